/* emit/libdevice.h - NVIDIA's maths library, which is read only if the module calls it. */
#ifndef MIRC_LIBDEVICE_H
#define MIRC_LIBDEVICE_H
#include <llvm-c/TargetMachine.h>

/* Gives a body to each `__nv_*` function that the module calls, and inlines it. */
void libdevice_link(LLVMModuleRef module, LLVMTargetMachineRef machine);
#endif
