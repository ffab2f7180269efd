/* lower/operators.h - Arithmetic, comparisons and numeric casts on single scalars of a Rust type. */
#ifndef MIRC_OPERATORS_H
#define MIRC_OPERATORS_H
#include "lower/places.h"

/* Any operator but BINARY_OFFSET and those that report overflow. */
LLVMValueRef build_binary(Lowering *l, BinaryOp op, const Type *type, LLVMValueRef left, LLVMValueRef right);
/* Any operator, also on wide pointers. */
Value lower_binary(Lowering *l, BinaryOp op, Value left, Value right, const Type *result);
LLVMValueRef build_negation(Lowering *l, const Type *type, LLVMValueRef value);
/* Rust's `as`. */
LLVMValueRef build_numeric_cast(Lowering *l, const Type *from, const Type *to, LLVMValueRef value);
/* Calls libdevice's function for an `f16`, `f32` or `f64`, given its name for `double`. */
LLVMValueRef build_libdevice_call(Lowering *l, const char *name, const Type *type, Scalars arguments);
#endif
