/* lower/calls.h - Calls of every kind of callee. */
#ifndef MIRC_CALLS_H
#define MIRC_CALLS_H
#include "lower/places.h"

/* A call whose destination and operands are evaluated. */
typedef struct {
    const Terminator *terminator;
    const Instance *callee;
    Place result;
    const Value *args;
    uint32_t count;
} Call;

/* Leaves the block open, even if the callee never returns. */
void lower_call(Lowering *l, const Terminator *terminator);

/* Hands the call to Rust code that only the lowering knows it needs. */
void call_helper(Lowering *l, const Call *call, Instance *helper);
/* The function of that name in `compiler_builtins`, or NULL. */
const Item *builtin_item(const char *name);
/* Calls such a function, which takes and returns scalars. */
LLVMValueRef call_builtin(Lowering *l, const char *name, Scalars arguments);

static inline LLVMValueRef call_operand(const Call *call, uint32_t index) { return call->args[index].scalars[0]; }
static inline void call_return(Lowering *l, const Call *call, LLVMValueRef scalar) {
    place_write_scalar(l, call->result, 0, scalar);
}
#endif
