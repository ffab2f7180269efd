/* emit/partition.h - Groups of kernels that compile apart, and whose PTX can be joined.
 * They depend on the module alone, so the output is the same on any number of cores. */
#ifndef MIRC_PARTITION_H
#define MIRC_PARTITION_H
#include "emit/ir.h"

typedef struct {
    unsigned count;
    Map owners; /* the part of each kernel, and of each variable that must exist once */
} Partition;

Partition partition_module(LLVMModuleRef module);
/* Removes all that the part does not need. */
void partition_keep(const Partition *partition, LLVMModuleRef module, unsigned part);
/* Gives what other parts may also hold a name of its own. */
void partition_rename(LLVMModuleRef module, unsigned part);
#endif
