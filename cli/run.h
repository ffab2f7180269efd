/* cli/run.h - `mirc run`: binds the arguments, launches one kernel and prints what it wrote. */
#ifndef MIRC_RUN_H
#define MIRC_RUN_H
#include "lower/lower.h"
#include "runtime/signature/signature.h"
#include "support/string_list.h"

/* The words of the command line, unchecked. NULL where an option was not given. */
typedef struct {
    const char *device;                 /* --device */
    const char *grid, *block, *cluster; /* --grid, --block, --cluster */
    const char *shared_memory;          /* --shared-memory */
    const char *stack_size, *heap_size; /* --stack-size, --heap-size */
    bool times;                         /* --time */
    Strings arguments;                  /* NAME=VALUE */
    Strings saves;                      /* --save NAME=FILE */
} RunOptions;

/* Checks the options and chooses the device. `auto` says so when it falls back on the CPU. */
bool run_uses_gpu(const RunOptions *options);
/* The GPU's compute capability, such as 90, once `run_uses_gpu` has chosen it. */
unsigned run_gpu_architecture(void);

/* The kernel called `name`, or the only one if `name` is NULL. Otherwise an error lists them. */
const Signature *run_choose_kernel(const Signatures *signatures, const char *name);

/* Any failure, of the arguments or of the kernel, ends the process with its cause. */
void run_on_gpu(const RunOptions *options, const Signature *kernel, Text ptx);
/* Uses up the module, which has been through `optimize_for_cpu`. */
void run_on_cpu(const RunOptions *options, const Signature *kernel, const Lowered *lowered);
#endif
