/* emit/analysis/limits.h - How large a number can be, and how far an object reaches. */
#ifndef MIRC_LIMITS_H
#define MIRC_LIMITS_H
#include "emit/ir.h"

/* An upper bound on an integer of at most 64 bits, as unsigned. It relies on no promise not to overflow. */
uint64_t greatest_value(LLVMValueRef value);

/* The same 64-bit value, with a note for `greatest_value` that it is at most `greatest`. */
LLVMValueRef build_vouched(LLVMBuilderRef builder, LLVMValueRef value, uint32_t greatest);
/* Whether the kernel's parameter is or holds a `usize`. */
bool is_size(LLVMValueRef parameter);

/* A slice that the kernel was given, which can be read whole at any time. */
typedef struct {
    LLVMValueRef parameter; /* that holds the length: alone, or as the second of a pair */
    int64_t element_size, alignment;
} GivenSlice;
bool find_given_slice(LLVMValueRef pointer, GivenSlice *slice);
bool is_length_of(LLVMValueRef value, const GivenSlice *slice);
LLVMValueRef build_length(LLVMBuilderRef builder, const GivenSlice *slice);

/* The pointer without its offsets and casts. */
LLVMValueRef object_of(LLVMValueRef pointer);
/* Whether the pointer seems to lead to a local variable: a guess, to judge costs by. */
bool is_local(LLVMValueRef pointer);
/* The bytes that a load or a store touches. */
int64_t access_size(LLVMValueRef access);
#endif
