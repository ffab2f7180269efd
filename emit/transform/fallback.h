/* emit/transform/fallback.h - Plain copies of a whole kernel, for the launches that its fast form does not serve. */
#ifndef MIRC_FALLBACK_H
#define MIRC_FALLBACK_H
#include "emit/analysis/flow.h"

/* A function with the kernel's present body, which the caller deletes. */
LLVMValueRef set_copy_aside(LLVMValueRef kernel);
/* Adds to the kernel a copy of `original`, which may be itself, and a new first block without a terminator that holds
 * the local variables of both. Returns the copy's start. */
LLVMBasicBlockRef add_fallback(LLVMValueRef kernel, LLVMValueRef original);
#endif
