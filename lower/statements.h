/* lower/statements.h - Assignments and the other statements of a block. */
#ifndef MIRC_STATEMENTS_H
#define MIRC_STATEMENTS_H
#include "lower/places.h"

void lower_statement(Lowering *l, const Statement *statement);
/* Writes the bytes of `value` to a place of any type of the same size. */
void write_transmuted(Lowering *l, Place to, Value value);
void build_assumption(Lowering *l, LLVMValueRef condition);
/* Copies `count` values of the type that the pointers point to. Returns the call. */
LLVMValueRef build_copy(Lowering *l, Value from, Value to, LLVMValueRef count, bool may_overlap);
#endif
