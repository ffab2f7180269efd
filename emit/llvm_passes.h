/* emit/llvm_passes.h - LLVM's own passes, named as `opt -passes=` names them. */
#ifndef MIRC_LLVM_PASSES_H
#define MIRC_LLVM_PASSES_H
#include <llvm-c/TargetMachine.h>

/* Sets the options that LLVM keeps for the whole process. Call it before any pass; only the first call acts. */
void llvm_configure(void);

/* Without a `machine`, a pass assumes no target. */
void run_module_passes(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine);
void run_function_passes(LLVMValueRef function, const char *passes, LLVMTargetMachineRef machine);
#endif
