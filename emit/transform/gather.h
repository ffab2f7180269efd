/* emit/transform/gather.h - The checks that are sure to follow a block, and could be made at its end. */
#ifndef MIRC_GATHER_H
#define MIRC_GATHER_H
#include "emit/analysis/checks.h"
#include "emit/analysis/flow.h"

/* The branches that lead to a check, innermost first. */
typedef struct Guard {
    Claim claim;
    const struct Guard *outer;
} Guard;

enum { MOST_FAILURE_OPERANDS = 6 };

/* A call that never returns, and needs nothing but its operands. */
typedef struct {
    LLVMValueRef call;
    LLVMValueRef operands[MOST_FAILURE_OPERANDS];
} Failure;
bool same_failure(const Failure *a, const Failure *b);

typedef struct {
    Check check;
    const Guard *guard; /* NULL if it is always reached */
    Failure failure;
    bool is_overtaking; /* it leaves a loop, or passes a branch that stays behind */
} Gathered;
typedef VEC(Gathered) GatheredChecks;

/* In the order in which they ran, the block's own first. All that they use can be computed in `anchor`. */
GatheredChecks gather_checks(const Flow *flow, const Node *anchor);
/* Whether the value is known at the end of the block already. */
bool is_available(const Flow *flow, const Node *block, LLVMValueRef value);
/* Whether it is, or can be computed there cheaply and without harm. */
bool can_compute_at(const Flow *flow, const Node *anchor, LLVMValueRef value);
#endif
