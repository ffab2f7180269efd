/* emit/analysis/checks.h - Branches that either go on or panic, and the comparisons that they test. */
#ifndef MIRC_CHECKS_H
#define MIRC_CHECKS_H
#include "emit/analysis/flow.h"
#include "emit/analysis/polynomial.h"

typedef struct {
    LLVMValueRef branch, condition;
    bool passes_when; /* the value of `condition` that goes on */
    LLVMBasicBlockRef next, failure;
} Check;

/* Whether every path from the block soon ends without returning. */
bool is_failure(LLVMBasicBlockRef block);
/* Whether the block ends in a check. */
bool find_check(LLVMBasicBlockRef block, Check *check);
/* Makes its condition a constant, which leaves the edges as they are. */
void remove_check(const Check *check);

/* Says that a conditional branch seldom takes its second way. */
void expect_first_way(LLVMValueRef branch);
/* Whether it lies on the way that the function's first branch seldom takes. Such code is best left plain: it must not
 * be what decides how many registers the kernel has. */
bool is_in_rare_copy(const Flow *flow, const Node *block);

/* The claim that an `i1` has a certain value. */
typedef struct {
    LLVMValueRef value;
    bool holds;
} Claim;
typedef VEC(Claim) Claims;
LLVMValueRef build_claim(LLVMBuilderRef builder, Claim claim);
/* Appends claims that are all true exactly if `whole` is, in the order in which they are safe to evaluate. */
void split_claim(Claim whole, Claims *parts);

/* `left predicate right`, where the predicate is equality, inequality, or "less" with or without "or equal". */
typedef struct {
    LLVMIntPredicate predicate;
    LLVMValueRef left, right;
} Comparison;
bool claim_as_comparison(Claim claim, Comparison *comparison);
/* Turns a signed comparison into an unsigned one. Returns whether it was signed. */
bool make_unsigned(LLVMIntPredicate *predicate, Polynomial *left, Polynomial *right);
#endif
