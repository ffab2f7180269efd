/* emit/analysis/loops.h - What a loop costs, and what was asked of it. */
#ifndef MIRC_LOOPS_H
#define MIRC_LOOPS_H
#include "emit/analysis/algebra.h"

typedef struct {
    unsigned cost;                             /* of one pass through each of its blocks */
    bool is_convergent;                        /* threads that enter it together must run the same copy of it */
    bool is_unique;                            /* something in it must not be copied */
    bool has_local_access, has_distant_access; /* to memory that is, or is not, known to be the thread's own */
    bool writes;                               /* memory, or may see the writes of others */
} LoopBody;
LoopBody loop_body(const Loop *loop);
/* Whether its blocks will be one once the checks that are gone are swept away. */
bool loop_is_straight(const Loop *loop);
/* Whether the value follows from the scope's counter by sums and comparisons. */
bool only_counts(Algebra *algebra, LLVMValueRef value);
bool loop_only_counts(const Flow *flow, const Loop *loop);
/* What an iteration of the scope costs once unrolled: without counting, addressing, and checks of counters. */
unsigned loop_work(Algebra *algebra);

enum {
    UNROLL_UNASKED = -3,
    UNROLL_DONE = -2,     /* by mirc; ptxas may go further */
    UNROLL_FALLBACK = -1, /* it runs only if a faster form cannot, so nothing more is spent on it */
    UNROLL_FULLY = 0,
    UNROLL_NEVER = 1, /* and any greater number is a factor */
};
int unroll_request(const Loop *loop);
/* Makes the request of the loop that this branch repeats. */
void request_unroll(LLVMValueRef branch, int request);
#endif
