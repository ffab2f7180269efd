/* runtime/cpu/retarget.h - Gives a GPU's kernel and variables their form on the host. */
#ifndef MIRC_CPU_RETARGET_H
#define MIRC_CPU_RETARGET_H
#include "runtime/launch.h"
#include <llvm-c/Types.h>

/* `void (void **parameters)` */
#define THREAD_ENTRY "mirc.run_thread"
/* `void (void)`, which gives each static its first value. */
#define INITIALIZER_ENTRY "mirc.initialize"

/* Defines THREAD_ENTRY and drops all that it does not reach. Refuses a launch that the kernel's bounds forbid. */
void retarget_kernel(LLVMModuleRef module, const Launch *launch);
/* Moves shared and writable variables to memory that the right workers see, and defines INITIALIZER_ENTRY. */
void retarget_variables(LLVMModuleRef module, const Launch *launch);
/* The bytes of static shared memory, until `retarget_variables`. */
uint64_t shared_variables_size(LLVMModuleRef module);
#endif
