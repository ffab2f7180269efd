#include "emit/analysis/loops.h"
#include "emit/analysis/range.h"
#include "emit/transform/rehearse.h"
#include "emit/transform/transform.h"

enum { MOST_GUARDED_ITERATIONS = 64 };

/* A branch that is to go one way, unless a part of its condition that was not proven says otherwise. */
typedef struct {
    LLVMValueRef branch;
    bool way;
    Claims unproven;
} Reduction;
typedef VEC(Reduction) Reductions;

/* Returns whether any part was proven. */
static bool prove_way(Nest *nest, const Node *block, bool way, Reductions *reductions) {
    Reduction reduction = {terminator_of(block), way, {0}};
    Claims parts = {0};
    split_claim((Claim){LLVMGetCondition(reduction.branch), way}, &parts);
    vec_each (part, &parts) {
        if (!nest_prove(nest, block, *part)) vec_push(&reduction.unproven, *part);
    }
    if (reduction.unproven.count < parts.count) vec_push(reductions, reduction);
    return reduction.unproven.count < parts.count;
}

static bool is_reduced(const Reductions *reductions, LLVMValueRef branch, bool way) {
    vec_each (reduction, reductions) {
        if (reduction->branch == branch) return reduction->way == way;
    }
    return false;
}

static bool prove_guard(Nest *nest, const Node *guard, const Node *guarded, Reductions *reductions) {
    const Algebra *algebra = &nest->algebra;
    LLVMValueRef branch = terminator_of(guard);
    if (!is_open_branch(branch)) return false;
    bool way = flow_block(algebra->flow, LLVMGetSuccessor(branch, 0)) == guarded;
    /* One that is the same throughout may be a border too, but a flag is as likely off as on. */
    Comparison test;
    bool compares_order = claim_as_comparison((Claim){LLVMGetCondition(branch), way}, &test) &&
                          test.predicate != LLVMIntEQ && test.predicate != LLVMIntNE && !LLVMIsConstant(test.right);
    if (!compares_order && !varies_in(algebra->flow, algebra->scope, LLVMGetCondition(branch))) return false;
    if (is_reduced(reductions, branch, way)) return true;
    if (is_reduced(reductions, branch, !way)) return false;
    return prove_way(nest, guard, way, reductions) && !vec_last(reductions).unproven.count;
}

/* A proof covers every iteration, so for a block that some skip it may fail although nothing panics. Returns whether
 * none does. With `guards`, it may prove that of the branches on the way. */
static bool runs_in_every_iteration(Nest *nest, const Node *block, Reductions *guards) {
    const Flow *flow = nest->algebra.flow;
    const Loop *loop = block->loop;
    if (!loop_is_simple(flow, loop)) return false;
    bool is_every = node_dominates(block, loop->latch);
    if (is_every && loop == nest->algebra.scope) return true;
    if (is_every) block = loop->preheader;
    const Node *above = block->dominator;
    LLVMValueRef branch = terminator_of(above);
    Check check;
    if (block->predecessors.count != 1 || above->loop != block->loop)
        return is_every && runs_in_every_iteration(nest, block, guards);
    bool skips_empty_loop =
        is_every && is_open_branch(branch) && !varies_in(flow, nest->algebra.scope, LLVMGetCondition(branch));
    if (skips_empty_loop || certain_successor(branch, NULL) || find_check(above->ref, &check))
        return runs_in_every_iteration(nest, above, guards);
    if (node_dominates(block, block->loop->latch)) return runs_in_every_iteration(nest, block, guards);
    return guards && runs_in_every_iteration(nest, above, guards) && prove_guard(nest, above, block, guards);
}

/* With `through_guards`, the fast loop is for the threads that no border keeps from an access, as in a stencil. */
static Reductions prove_checks(Nest *nest, bool through_guards) {
    Reductions reductions = {0};
    vec_each (block, &nest->algebra.scope->blocks) {
        Check check;
        if (!find_check((*block)->ref, &check)) continue;
        NestMark mark = nest_mark(nest, *block);
        uint32_t count_before = reductions.count;
        if (runs_in_every_iteration(nest, *block, through_guards ? &reductions : NULL) &&
            prove_way(nest, *block, check.passes_when, &reductions))
            continue;
        nest_undo(nest, mark);
        reductions.count = count_before;
    }
    return reductions;
}

static void reduce_branch(const Reduction *reduction) {
    LLVMBuilderRef builder = builder_before(reduction->branch);
    LLVMValueRef holds = build_truth(builder, true);
    vec_each (claim, &reduction->unproven)
        holds = build_both(builder, holds, build_frozen(builder, build_claim(builder, *claim)));
    LLVMSetCondition(reduction->branch, build_claim(builder, (Claim){holds, reduction->way}));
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

/* An outer loop whose count the pretest has found can keep it in one register, and whatever it counted with in none. */
static void count_down(const Nest *nest, const Loop *loop) {
    const CountedExits *exits = map_get(&nest->exits, loop, 0);
    if (!loop->children.count || !exits || exits->count != 1) return;
    CountedExit exit = exits->items[0];
    if (exit.block != loop->latch || !exit.is_whole) return;
    LLVMBuilderRef builder = pretest_builder(&nest->pretest);
    LLVMValueRef repeats = LLVMBuildTrunc(builder, exit.repeats, integer_type(builder, 32), "");
    LLVMValueRef left = LLVMBuildPhi(builder_before(first_non_phi(loop->header->ref)), LLVMTypeOf(repeats), "");
    LLVMValueRef branch = terminator_of(loop->latch);
    builder = builder_before(branch);
    add_incoming(left, repeats, loop->preheader->ref);
    add_incoming(left, LLVMBuildSub(builder, left, number_like(left, 1), ""), loop->latch->ref);
    LLVMIntPredicate predicate = LLVMGetSuccessor(branch, 0) == loop->header->ref ? LLVMIntNE : LLVMIntEQ;
    LLVMSetCondition(branch, LLVMBuildICmp(builder, predicate, left, number_like(left, 0), ""));
}

static bool reduces_guard(const Reductions *reductions) {
    vec_each (reduction, reductions) {
        Check check;
        if (!find_check(LLVMGetInstructionParent(reduction->branch), &check)) return true;
    }
    return false;
}

/* A proof of the first kind fails only if the program panics, or is huge. The others are guesses that mostly hold. */
typedef enum { FOR_SURE_CHECKS, FOR_LIKELY_CHECKS, FOR_GUARDS_ONLY } Purpose;

static bool version_loop(Flow *flow, const Loop *loop, Purpose purpose, Growth *growth) {
    bool through_guards = purpose != FOR_SURE_CHECKS;
    if (!loop_is_simple(flow, loop) || unroll_request(loop) == UNROLL_FALLBACK) return false;
    LoopBody body = loop_body(loop);
    if (body.is_convergent || !body.has_distant_access || body.cost > growth->left) return false;
    Nest *nest = nest_of(flow, loop);
    nest->bounds_data = through_guards;
    Reductions reductions = prove_checks(nest, through_guards);
    if (!reductions.count || (purpose == FOR_GUARDS_ONLY && !reduces_guard(&reductions))) return false;
    LLVMValueRef passes = pretest_finish(&nest->pretest);
    if (!LLVMIsAConstantInt(passes) || LLVMIsNull(passes)) {
        growth_take(growth, body.cost);
        Copier copier = copier_start(flow, loop);
        copier_bypass(&copier, passes, false);
        copy_as_fallback(&copier);
    }
    vec_each (reduction, &reductions) reduce_branch(reduction);
    nest_mark_extensions(nest);
    if (purpose == FOR_SURE_CHECKS) count_down(nest, loop);
    return true;
}

/* Here a proof that fails costs little, so checks behind guards are proven as if there were none. */
static bool rehearse_loop(Flow *flow, const Loop *loop) {
    Rehearsal rehearsal;
    if (!loop_is_simple(flow, loop) || unroll_request(loop) == UNROLL_FALLBACK) return false;
    if (!loop_body(loop).is_convergent || !plan_rehearsal(&rehearsal, flow, loop)) return false;
    Nest *nest = nest_of(flow, loop);
    Reductions reductions = {0};
    vec_each (block, &loop->blocks) {
        Check check;
        if (find_check((*block)->ref, &check)) prove_way(nest, *block, check.passes_when, &reductions);
    }
    if (!reductions.count) return false;
    LLVMValueRef passes = pretest_finish(&nest->pretest);
    Copier copier = copier_start(flow, loop);
    copier_bypass(&copier, passes, false);
    build_rehearsal(&rehearsal, &copier);
    vec_each (reduction, &reductions) reduce_branch(reduction);
    return true;
}

bool version_loops(LLVMValueRef function, Growth *growth) {
    Flow *flow = flow_of(function);
    bool changed = false;
    vec_each (loop, &flow->loops) {
        changed |= rehearse_loop(flow, *loop);
        changed |= version_loop(flow, *loop, FOR_SURE_CHECKS, growth);
        changed |= version_loop(flow, *loop, FOR_LIKELY_CHECKS, growth);
    }
    return changed;
}

bool version_guarded_constant_loops(LLVMValueRef function, Growth *growth) {
    Flow *flow = flow_of(function);
    bool changed = false;
    vec_each (loop, &flow->loops) {
        CountedExit exit;
        if ((*loop)->blocks.count < 3 || loop_body(*loop).has_local_access) continue;
        if (find_constant_exit(flow, *loop, MOST_GUARDED_ITERATIONS, &exit))
            changed |= version_loop(flow, *loop, FOR_GUARDS_ONLY, growth);
    }
    return changed;
}
