#include "emit/analysis/loops.h"
#include "emit/analysis/range.h"
#include "emit/transform/copier.h"
#include "emit/transform/transform.h"

typedef struct {
    Check check;
    Claims unproven;
} Reduction;
typedef VEC(Reduction) Reductions;

/* A proof covers every iteration. For a block that some skip, it could fail although the program never panics. */
static bool runs_in_every_iteration(const Flow *flow, const Loop *outermost, const Node *block) {
    for (;;) {
        const Loop *loop = block->loop;
        if (!loop_is_simple(flow, loop) || !node_dominates(block, loop->latch)) return false;
        if (loop == outermost) return true;
        block = loop->preheader;
        /* An inner loop is skipped when it is empty. */
        LLVMValueRef guard = terminator_of(block->dominator);
        if (block->predecessors.count == 1 && is_open_branch(guard) &&
            !varies_in(flow, outermost, LLVMGetCondition(guard)))
            block = block->dominator;
    }
}

static Reductions prove_checks(const Flow *flow, Nest *nest) {
    const Loop *outermost = nest->algebra.scope;
    Reductions reductions = {0};
    vec_each (block, &outermost->blocks) {
        Reduction reduction = {0};
        if (!find_check((*block)->ref, &reduction.check) || !runs_in_every_iteration(flow, outermost, *block)) continue;
        Claims parts = {0};
        split_claim((Claim){reduction.check.condition, reduction.check.passes_when}, &parts);
        vec_each (part, &parts) {
            if (!nest_prove(nest, *block, *part)) vec_push(&reduction.unproven, *part);
        }
        if (reduction.unproven.count < parts.count) vec_push(&reductions, reduction);
    }
    return reductions;
}

static void reduce_check(const Reduction *reduction) {
    LLVMBuilderRef builder = builder_before(reduction->check.branch);
    LLVMValueRef passes = build_truth(builder, true);
    vec_each (claim, &reduction->unproven)
        passes = build_both(builder, passes, build_frozen(builder, build_claim(builder, *claim)));
    LLVMSetCondition(reduction->check.branch, build_claim(builder, (Claim){passes, reduction->check.passes_when}));
}

static void copy_as_fallback(Copier *copier) {
    VEC(int) requests = {0};
    Loops inner = {0};
    vec_each (block, &copier->loop->blocks) {
        Loop *loop = (*block)->loop;
        if (loop != copier->loop && loop->latch == *block) vec_push(&inner, loop);
    }
    /* The copies of inner loops inherit the request. */
    vec_each (loop, &inner) {
        vec_push(&requests, unroll_request(*loop));
        request_unroll(terminator_of((*loop)->latch), UNROLL_FALLBACK);
    }
    LLVMValueRef repeat = copy_as_loop(copier, 1);
    if (repeat) request_unroll(repeat, UNROLL_FALLBACK);
    for (uint32_t i = 0; i < inner.count; i++) request_unroll(terminator_of(inner.items[i]->latch), requests.items[i]);
}

static bool version_loop(Flow *flow, const Loop *loop, Growth *growth) {
    if (!loop_is_simple(flow, loop)) return false;
    LoopBody body = loop_body(loop);
    if (body.is_convergent || !body.has_distant_access || body.cost > growth->left) return false;
    Nest *nest = nest_of(flow, loop);
    Reductions reductions = prove_checks(flow, nest);
    if (!reductions.count) return false;
    LLVMValueRef passes = pretest_finish(&nest->pretest);
    if (!LLVMIsAConstantInt(passes) || LLVMIsNull(passes)) {
        growth_take(growth, body.cost);
        Copier copier = copier_start(flow, loop);
        copier_bypass(&copier, passes, false);
        copy_as_fallback(&copier);
    }
    vec_each (reduction, &reductions) reduce_check(reduction);
    nest_mark_extensions(nest);
    return true;
}

bool version_loops(LLVMValueRef function, Growth *growth) {
    Flow *flow = flow_of(function);
    bool changed = false;
    vec_each (loop, &flow->loops) changed |= version_loop(flow, *loop, growth);
    return changed;
}
