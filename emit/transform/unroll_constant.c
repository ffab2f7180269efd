#include "emit/analysis/loops.h"
#include "emit/analysis/trips.h"
#include "emit/transform/arrays.h"
#include "emit/transform/copier.h"
#include "emit/transform/transform.h"

enum {
    MOST_REQUESTED_ITERATIONS = 4096,
    /* Instructions that one loop may add, if it frees no array. */
    ALWAYS_UNROLLED = 48,
    MOST_UNROLLED_WORK = 512,
    LARGEST_UNROLLED = 1600,
};

static void unroll_fully(Flow *flow, const Loop *loop, const CountedExit *exit, uint64_t repeats) {
    Copier copier = copier_start(flow, loop);
    for (uint64_t i = 0; i <= repeats && copier.open; i++) {
        copier_assume(&copier, (Claim){exit->stays.value, exit->stays.holds == (i < repeats)});
        copy_iteration(&copier);
        copier_advance(&copier);
    }
    if (copier.open) LLVMBuildUnreachable(builder_at_end(copier.open));
}

/* ptxas unrolls plain arithmetic itself. What it cannot do is merge checks, or read a table. */
static bool is_short(const Flow *flow, const Loop *loop, const LoopBody *body, long repeats) {
    long added = repeats * body->cost;
    if (added <= ALWAYS_UNROLLED && (!repeats || !loop->children.count)) return true;
    /* In any other function, what looks like distant memory is mostly a caller's array. */
    if (added > LARGEST_UNROLLED || !body->has_distant_access || !is_kernel(function_of(terminator_of(loop->header))))
        return false;
    if (loop->children.count) return is_short_triangle(flow, loop, LARGEST_UNROLLED);
    return repeats * loop_work(&(Algebra){.flow = flow, .scope = loop}) <= MOST_UNROLLED_WORK;
}

static bool unroll_if_worthwhile(Flow *flow, const Loop *loop, bool frees_array, Growth *growth) {
    int request = unroll_request(loop);
    if (request == UNROLL_NEVER || request == UNROLL_FALLBACK) return false;
    unsigned most = request == UNROLL_FULLY ? MOST_REQUESTED_ITERATIONS
                    : request > 0           ? (unsigned)request
                                            : MOST_UNROLLED_ITERATIONS;
    CountedExit exit;
    if (!find_constant_exit(flow, loop, most, &exit)) return false;
    LoopBody body = loop_body(loop);
    uint64_t repeats = LLVMConstIntGetZExtValue(exit.repeats);
    long added = (long)repeats * body.cost;
    if (body.is_unique) return false;
    if (request == UNROLL_UNASKED) {
        if (!frees_array && !is_short(flow, loop, &body, (long)repeats)) return false;
        if (!growth_take(growth, added)) return false;
    }
    unroll_fully(flow, loop, &exit, repeats);
    return true;
}

/* A loop around one that changed waits for the next round. */
static bool unroll_inside_out(Flow *flow, const Loop *loop, const Map *array_loops, Growth *growth) {
    bool changed = false;
    vec_each (child, &loop->children) changed |= unroll_inside_out(flow, *child, array_loops, growth);
    return changed || unroll_if_worthwhile(flow, loop, map_get(array_loops, loop, 0) != NULL, growth);
}

bool unroll_constant_loops(LLVMValueRef function, Growth *growth) {
    Flow *flow = flow_of(function);
    Map array_loops = find_array_loops(flow, growth->left);
    bool changed = false;
    vec_each (loop, &flow->loops) {
        if (!(*loop)->parent) changed |= unroll_inside_out(flow, *loop, &array_loops, growth);
    }
    return changed;
}
