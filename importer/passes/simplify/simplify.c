#include "importer/passes/simplify/simplify.h"
#include "importer/passes/simplify/steps.h"
#include "support/scratch.h"

/* A round opens one level of nested aggregates or references. Whatever is left after these is LLVM's. */
enum { MOST_ROUNDS = 10 };

static Usage *clean_up(Body *body) {
    tidy_blocks(body);
    Usage *usage = count_usage(body);
    remove_dead_statements(body, usage);
    return usage;
}

static bool run_round(Body *body) {
    ScratchMark mark = scratch_mark();
    Usage *usage = clean_up(body);
    bool made_work = split_aggregates(body, usage);
    if (made_work) usage = count_usage(body);
    made_work |= propagate_values(body, usage);
    made_work |= thread_jumps(body, usage);
    scratch_release(mark);
    return made_work;
}

void simplify_instance(Instance *instance) {
    Body *body = instance->body;
    ScratchMark mark = scratch_mark();
    inline_calls(body);
    for (unsigned round = 1; run_round(body) && round < MOST_ROUNDS;) round++;
    Usage *usage = clean_up(body);
    remove_dead_locals(body, usage);
    build_result_in_place(body, usage[0]);
    offer_for_inlining(instance);
    scratch_release(mark);
}
