/* emit/analysis/intervals.h - The least and greatest values of a function's integers, given the branches that lead to
 * their uses. A 64-bit integer is read as signed, a narrower one as unsigned. */
#ifndef MIRC_INTERVALS_H
#define MIRC_INTERVALS_H
#include "emit/analysis/flow.h"

typedef struct {
    int64_t least, greatest;
} Interval;

static inline bool fits_unsigned(Interval a) { return a.least >= 0 && a.greatest <= UINT32_MAX; }
static inline bool fits_signed(Interval a) { return a.least >= INT32_MIN && a.greatest <= INT32_MAX; }

typedef struct {
    const Flow *flow;
    Map known; /* by value */
    Map facts; /* for a value, the branches that compare it */
} Intervals;

/* That a value lies between zero and `greatest`. */
typedef struct {
    LLVMValueRef value;
    int64_t greatest;
} Assumption;
typedef VEC(Assumption) Assumptions;

Intervals *intervals_of(const Flow *flow, const Assumptions *assumptions, bool trusts_checks);
/* Of an integer of at most 64 bits, where `block` uses it. */
Interval interval_at(const Intervals *intervals, LLVMValueRef value, const Node *block);
#endif
