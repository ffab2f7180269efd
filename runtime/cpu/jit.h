/* runtime/cpu/jit.h - A retargeted module, as machine code in this process. */
#ifndef MIRC_CPU_JIT_H
#define MIRC_CPU_JIT_H
#include <llvm-c/Types.h>
#include <stdbool.h>

typedef struct {
    void (*initialize)(void);
    void (*run_thread)(void **parameters);
} HostProgram;

HostProgram jit_compile(LLVMModuleRef module, bool optimizes);
#endif
