/* emit/analysis/effects.h - What an instruction does besides giving a value, and so how far it may move. */
#ifndef MIRC_EFFECTS_H
#define MIRC_EFFECTS_H
#include "emit/ir.h"

typedef enum {
    MOTION_FREE,    /* may run anywhere that its operands are known, even where it did not */
    MOTION_GUARDED, /* may trap, but sees no memory that changes: a division, or a load of constant data */
    MOTION_READS,
    MOTION_WRITES, /* an ordinary store, which need not happen before a panic */
    MOTION_FIXED,  /* keeps its order with checks and with every access */
} Motion;
Motion motion_of(LLVMValueRef instruction);

/* Whether threads that run it together must go on doing so, or it must not be copied at all. */
bool is_convergent(LLVMValueRef instruction);
/* Of a fixed one: whether it is an atomic access, a barrier or the like, which a failed launch leaves no trace of. */
bool is_synchronization(LLVMValueRef instruction);
/* Whether the module prints, so that a barrier may be there to let that happen before a panic. */
static inline bool has_output(LLVMModuleRef module) { return LLVMGetNamedFunction(module, "vprintf") != NULL; }
/* Of a load, a store or an atomic operation: which operand is the address. Otherwise -1. */
int address_index(LLVMValueRef instruction);
static inline LLVMValueRef address_of(LLVMValueRef access) { return operand(access, (unsigned)address_index(access)); }
/* A load that is neither volatile nor atomic. */
bool is_plain_load(LLVMValueRef instruction);
/* Roughly how many machine instructions it stands for. */
unsigned instruction_cost(LLVMValueRef instruction);
/* Withdraws what a load says of its value, before it moves to where a check no longer vouches for that. */
void forget_promises(LLVMValueRef load);
#endif
