#include "runtime/cpu/barrier.h"
#include "runtime/cpu/threads.h"
#include "runtime/cpu/workers.h"

enum { BARRIERS_PER_BLOCK = 16 };

typedef struct {
    uint32_t arrived, votes;
    uint32_t last_votes; /* stays until all have read it, as the next round needs them all */
    bool is_waiting[BLOCK_THREAD_LIMIT];
} Barrier;

static Barrier barriers[BARRIERS_PER_BLOCK];

static void release(Barrier *barrier) {
    for (uint32_t thread = 0; thread < barrier->arrived; thread++) {
        if (barrier->is_waiting[thread]) thread_wake(thread);
        barrier->is_waiting[thread] = false;
    }
    barrier->last_votes = barrier->votes;
    barrier->arrived = barrier->votes = 0;
}

uint64_t barrier_wait(const Operands *operands) {
    if (operands->bits[0] >= BARRIERS_PER_BLOCK)
        worker_fail("uses barrier %u, but a block has %d", (unsigned)operands->bits[0], BARRIERS_PER_BLOCK);
    Barrier *barrier = &barriers[operands->bits[0]];
    uint32_t count = threads_per_block();
    barrier->votes += operands->variant != BARRIER_SYNC && operands->bits[1];
    if (++barrier->arrived == count) {
        release(barrier);
    } else {
        barrier->is_waiting[registers.thread.number] = true;
        thread_wait();
    }
    if (operands->variant == BARRIER_ALL) return barrier->last_votes == count;
    return operands->variant == BARRIER_ANY ? barrier->last_votes > 0 : barrier->last_votes;
}

void barrier_fail(void) {
    const Barrier *barrier = barriers;
    uint32_t waiter = 0, absentee = 0;
    while (!barrier->arrived) barrier++;
    while (!barrier->is_waiting[waiter]) waiter++;
    while (barrier->is_waiting[absentee]) absentee++;
    threads_fail_to_meet(waiter, absentee, "a barrier",
                         format("every thread of a block must reach each barrier, and only %u of %u did",
                                barrier->arrived, threads_per_block()));
}
