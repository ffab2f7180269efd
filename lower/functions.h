/* lower/functions.h - Instances as LLVM functions, and how they call each other.
 * A scalar or pair travels as its scalars. A value in memory travels as the address of a copy that the callee owns,
 * followed by its metadata if it is unsized. A result in memory is written through an address that comes first. */
#ifndef MIRC_FUNCTIONS_H
#define MIRC_FUNCTIONS_H
#include "lower/places.h"

/* Declares the function and queues its body. The instance is one of the program's. */
Callable *callable_of(Lowering *l, Instance *instance);
/* What a function pointer or a vtable holds. */
LLVMValueRef function_address(Lowering *l, Instance *instance);
LLVMTypeRef result_type(Lowering *l, const Type *type);
/* Gives a function, or a kernel's entry, the attributes that its instance calls for. */
void describe_function(Lowering *l, Instance *instance, LLVMValueRef function);
/* The values of the parameters of the frame's function, by local. Local 0 has just the address for the result. */
Value *receive_parameters(Lowering *l);
#endif
