/* emit/legalize/legalize.h - Rewrites what NVPTX or ptxas would get wrong, refuse, or do the long way.
 * The results are opaque to the optimizer, so these run last. */
#ifndef MIRC_LEGALIZE_H
#define MIRC_LEGALIZE_H
#include "emit/ir.h"

/* Keeps generic the pointers that may be a constant such as null, where inferring their space would go wrong. */
void pin_constant_pointers(LLVMModuleRef module);
/* After address spaces are inferred, at every level of optimization. */
void legalize_module(LLVMModuleRef module);
Text legalize_ptx(Text ptx);

/* An `atomicrmw` or `cmpxchg`. `has_stack` says whether a pointer of unknown origin can lead into the stack. */
void legalize_atomic(LLVMValueRef atomic, bool has_stack);
/* A call of `llvm.memcpy`, `llvm.memmove` or `llvm.memset`. */
void legalize_block_access(LLVMValueRef call);
Text legalize_narrow_stores(Text ptx);
#endif
