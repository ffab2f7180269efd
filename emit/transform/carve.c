/* In a `for` over `chain`, `flat_map` or `chunks`, the iterator's state decides how each step goes, so nothing counts.
 * But long runs of iterations decide alike. Each kind of run gets a loop of its own, in which the state does count. */
#include "emit/transform/carve.h"
#include "emit/analysis/checks.h"
#include "emit/analysis/effects.h"
#include "emit/analysis/loops.h"
#include "emit/transform/copier.h"

enum { LARGEST_CARVED = 160, MOST_CLAIMS = 6, MOST_RUNS = 3, DEEPEST_CLAIM = 4 };

/* The iterations in which all the claims hold. Each is about the header's phis alone. */
typedef struct {
    Claim claims[MOST_CLAIMS];
    unsigned count;
    const Node *decided[MOST_CLAIMS], *chosen[MOST_CLAIMS]; /* for each claim, the branch and where it goes */
} Run;

typedef struct {
    Flow *flow;
    const Loop *loop;
    VEC(Run) runs;
} Carver;

static bool takes_edge(const Carver *carver, const Run *run, const Node *from, const Node *to, Map *reached) {
    for (unsigned i = 0; i < run->count; i++)
        if (run->decided[i] == from && run->chosen[i] != to) return false;
    return loop_holds(carver->loop, from) && map_get(reached, from, 0);
}

/* What each phi below the header is within the run, where that is one value. */
static Map resolve_phis(const Carver *carver, const Run *run) {
    Map known = {0};
    map_put(&known, carver->loop->header, 0, carver->loop->header);
    vec_each (block, &carver->loop->blocks) {
        if (*block == carver->loop->header) continue;
        vec_each (from, &(*block)->predecessors) {
            if (!takes_edge(carver, run, *from, *block, &known)) continue;
            bool is_first = !map_get(&known, *block, 0);
            map_put(&known, *block, 0, *block);
            each_phi (phi, (*block)->ref) {
                LLVMValueRef incoming = incoming_from(phi, (*from)->ref), same = map_get(&known, incoming, 0);
                if (same) incoming = same;
                map_put(&known, phi, 0, is_first || map_get(&known, phi, 0) == incoming ? incoming : phi);
            }
        }
    }
    return known;
}

static LLVMValueRef resolved(const Map *known, LLVMValueRef value) {
    LLVMValueRef same = map_get(known, value, 0);
    return same ? same : value;
}

static bool is_state(const Carver *carver, LLVMValueRef value) {
    return LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == carver->loop->header->ref;
}

static LLVMValueRef next_of(const Carver *carver, LLVMValueRef state) {
    return incoming_from(state, carver->loop->latch->ref);
}

/* With `known`, the state must also stay as it is during the run. */
static bool follows_from_state(const Carver *carver, LLVMValueRef value, const Map *known, int depth) {
    if (!varies_in(carver->flow, carver->loop, value)) return true;
    if (is_state(carver, value)) return !known || resolved(known, next_of(carver, value)) == value;
    if (depth > DEEPEST_CLAIM || motion_of(value) != MOTION_FREE) return false;
    for (unsigned i = 0; i < operand_count(value); i++)
        if (!follows_from_state(carver, operand(value, i), known, depth + 1)) return false;
    return true;
}

static bool counts_in_run(const Carver *carver, LLVMValueRef value, const Map *known) {
    if (!is_state(carver, value)) return false;
    LLVMValueRef next = resolved(known, next_of(carver, value));
    LLVMOpcode opcode = opcode_of(next);
    if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMGetElementPtr) return false;
    return resolved(known, operand(next, 0)) == value && follows_from_state(carver, operand(next, 1), known, 0);
}

static bool stays_true(const Carver *carver, Claim claim, const Map *known) {
    if (follows_from_state(carver, claim.value, known, 0)) return true;
    bool is_test = LLVMIsAICmpInst(claim.value) && LLVMIsConstant(operand(claim.value, 1));
    LLVMValueRef state = is_test ? operand(claim.value, 0) : claim.value;
    if (!is_state(carver, state)) return false;
    LLVMValueRef operands[] = {resolved(known, next_of(carver, state)), is_test ? operand(claim.value, 1) : NULL};
    return (is_test ? fold_instruction(claim.value, operands) : operands[0]) == number_like(claim.value, claim.holds);
}

/* Whether only counting ends the run, and something counts in it that does not in the whole loop. */
static bool is_countable(const Carver *carver, const Run *run) {
    Map known = resolve_phis(carver, run);
    bool gains = false;
    for (unsigned i = 0; i < run->count && map_get(&known, carver->loop->latch, 0); i++) {
        Comparison comparison;
        if (stays_true(carver, run->claims[i], &known)) continue;
        if (!claim_as_comparison(run->claims[i], &comparison) || comparison.predicate == LLVMIntEQ) return false;
        bool is_left = counts_in_run(carver, comparison.left, &known);
        LLVMValueRef counter = is_left ? comparison.left : comparison.right,
                     limit = is_left ? comparison.right : comparison.left;
        if (!counts_in_run(carver, counter, &known) || !follows_from_state(carver, limit, &known, 0)) return false;
        gains |= LLVMIsAPHINode(next_of(carver, counter)) != NULL;
    }
    return gains;
}

static void find_runs(Carver *carver, const Node *block, Run run) {
    LLVMValueRef branch = terminator_of(block);
    Check check;
    if (block != carver->loop->latch && LLVMGetNumSuccessors(branch) == 1) {
        find_runs(carver, flow_block(carver->flow, LLVMGetSuccessor(branch, 0)), run);
    } else if (block == carver->loop->latch || !is_open_branch(branch) || find_check(block->ref, &check) ||
               !follows_from_state(carver, LLVMGetCondition(branch), NULL, 0)) {
        if (carver->runs.count < MOST_RUNS && is_countable(carver, &run)) vec_push(&carver->runs, run);
    } else {
        for (unsigned side = 0; side < 2; side++) {
            const Node *next = flow_block(carver->flow, LLVMGetSuccessor(branch, side));
            Claims parts = {0};
            split_claim((Claim){LLVMGetCondition(branch), side == 0}, &parts);
            if (!loop_holds(carver->loop, next) || run.count + parts.count > MOST_CLAIMS) continue;
            Run longer = run;
            vec_each (part, &parts) {
                longer.decided[longer.count] = block;
                longer.chosen[longer.count] = next;
                longer.claims[longer.count++] = *part;
            }
            find_runs(carver, next, longer);
        }
    }
}

static LLVMValueRef copy_expression(Copier *copier, LLVMValueRef value) {
    if (!varies_in(copier->flow, copier->loop, value) || LLVMIsAPHINode(value)) return copier_get(copier, value);
    LLVMValueRef fresh = LLVMInstructionClone(value);
    for (unsigned i = 0; i < operand_count(value); i++)
        LLVMSetOperand(fresh, i, copy_expression(copier, operand(value, i)));
    place(builder_at_end(copier->open), fresh);
    return fresh;
}

/* Copies an iteration as the body of `while condition`, which `header` tests, and goes on after that loop. */
static void finish_while(Copier *copier, LLVMBasicBlockRef header, LLVMValueRef condition) {
    LLVMBasicBlockRef original = copier->loop->preheader->ref, body = new_block_before(original);
    copier->open = body;
    copy_iteration(copier);
    copier_close_loop(copier, header);
    copier->open = new_block_before(original);
    LLVMBuildCondBr(builder_at_end(header), condition, body, copier->open);
}

static void carve_run(Copier *copier, const Run *run) {
    LLVMBasicBlockRef header = copier_open_loop(copier);
    LLVMValueRef holds = NULL;
    for (unsigned i = 0; i < run->count; i++) {
        Claim claim = {copy_expression(copier, run->claims[i].value), run->claims[i].holds};
        LLVMBuilderRef builder = builder_at_end(header);
        LLVMValueRef own = build_claim(builder, claim);
        holds = holds ? LLVMBuildSelect(builder, holds, own, build_truth(builder, false), "") : own;
    }
    for (unsigned i = 0; i < run->count; i++) copier_assume(copier, run->claims[i]);
    finish_while(copier, header, holds);
}

/* Each iteration of the loop now starts with the runs, and then takes one step of any kind. */
static void carve_runs(const Carver *carver) {
    const Loop *loop = carver->loop;
    Copier copier = copier_start(carver->flow, loop);
    LLVMBasicBlockRef header = copier_open_loop(&copier);
    vec_each (run, &carver->runs) carve_run(&copier, run);
    LLVMBuildBr(builder_at_end(copier.open), loop->header->ref);
    LLVMValueRef outer = LLVMGetFirstInstruction(header);
    each_phi (phi, loop->header->ref) {
        add_incoming(outer, next_of(carver, phi), loop->latch->ref);
        outer = LLVMGetNextInstruction(outer);
    }
    each_phi (phi, loop->header->ref) replace_instruction(phi, copier_get(&copier, phi));
    redirect(loop->latch->ref, loop->header->ref, header);
}

static LLVMValueRef other_operand(LLVMValueRef least, LLVMValueRef known) {
    if (!calls(least, "llvm.umin.")) return NULL;
    return operand(least, 0) == known ? operand(least, 1) : operand(least, 1) == known ? operand(least, 0) : NULL;
}

/* The size in `left -= min(left, size)`, or NULL. */
static LLVMValueRef chunk_size(LLVMValueRef left, LLVMValueRef next) {
    if (!LLVMIsAInstruction(next) || operand_count(next) < 2 || operand(next, 0) != left) return NULL;
    if (calls(next, "llvm.usub.sat.")) return operand(next, 1);
    return opcode_of(next) == LLVMSub ? other_operand(operand(next, 1), left) : NULL;
}

/* While `size < left` that is a plain step. The loop itself takes the last. */
static bool carve_whole_chunks(const Carver *carver) {
    each_phi (left, carver->loop->header->ref) {
        LLVMValueRef next = next_of(carver, left), size = chunk_size(left, next);
        if (!size || varies_in(carver->flow, carver->loop, size)) continue;
        request_unroll(terminator_of(carver->loop->latch), UNROLL_FALLBACK);
        Copier copier = copier_start(carver->flow, carver->loop);
        LLVMBasicBlockRef header = copier_open_loop(&copier);
        each_use (use, left) {
            if (other_operand(LLVMGetUser(use), left) == size) copier_set(&copier, LLVMGetUser(use), size);
        }
        each_use (use, next) {
            Comparison test;
            Claim is_done = {LLVMGetUser(use), true};
            if (claim_as_comparison(is_done, &test) && test.predicate == LLVMIntEQ && LLVMIsNull(test.right))
                copier_assume(&copier, (Claim){is_done.value, false});
        }
        LLVMBuilderRef builder = builder_at_end(header);
        copier_set(&copier, next, LLVMBuildSub(builder, copier_get(&copier, left), size, ""));
        finish_while(&copier, header, LLVMBuildICmp(builder, LLVMIntULT, size, copier_get(&copier, left), ""));
        copier_resume(&copier, copier.open);
        return true;
    }
    return false;
}

static void assume_whole_stride(Copier *copier, LLVMValueRef index, LLVMValueRef least, LLVMValueRef stride) {
    LLVMValueRef next = LLVMBuildAdd(builder_at_end(copier->open), copier_get(copier, index), stride, "");
    copier_set(copier, least, stride);
    each_use (use, index) {
        LLVMValueRef most = LLVMGetUser(use),
                     sum = calls(most, "llvm.umax.") ? operand(most, operand(most, 0) == index) : NULL;
        if (!sum || opcode_of(sum) != LLVMAdd) continue;
        if (operand(sum, 0) == index ? operand(sum, 1) == least : operand(sum, 0) == least && operand(sum, 1) == index)
            copier_set(copier, most, next);
    }
}

/* Finds `index += min(stride, end - index)`, which is how `step_by` moves a `zip`. Likewise a plain step until the
 * last. */
static bool carve_whole_strides(const Carver *carver) {
    each_instruction (least, carver->loop->header->ref) {
        if (!calls(least, "llvm.umin.")) continue;
        unsigned side = varies_in(carver->flow, carver->loop, operand(least, 1));
        LLVMValueRef left = operand(least, side), stride = operand(least, !side);
        if (opcode_of(left) == LLVMFreeze) left = operand(left, 0);
        if (opcode_of(left) != LLVMSub || !is_state(carver, operand(left, 1))) continue;
        LLVMValueRef end = operand(left, 0), index = operand(left, 1);
        if (varies_in(carver->flow, carver->loop, stride) || varies_in(carver->flow, carver->loop, end)) continue;
        Affine unused;
        Algebra algebra = {.flow = carver->flow, .scope = carver->loop};
        if (as_affine(carver->flow, carver->loop, polynomial_of(&algebra, index), &unused)) continue;
        request_unroll(terminator_of(carver->loop->latch), UNROLL_FALLBACK);
        Copier copier = copier_start(carver->flow, carver->loop);
        LLVMBuilderRef builder = builder_at_end(copier.open);
        LLVMValueRef last = build_intrinsic(builder, "llvm.usub.sat", (LLVMValueRef[]){end, stride}, 2);
        LLVMBasicBlockRef header = copier_open_loop(&copier);
        assume_whole_stride(&copier, index, least, stride);
        finish_while(&copier, header,
                     LLVMBuildICmp(builder_at_end(header), LLVMIntULT, copier_get(&copier, index), last, ""));
        copier_resume(&copier, copier.open);
        return true;
    }
    return false;
}

bool carve_loop(Flow *flow, const Loop *loop, Growth *growth) {
    LoopBody body = loop_body(loop);
    if (body.is_convergent || body.cost > LARGEST_CARVED || body.cost * MOST_RUNS > growth->left) return false;
    if (unroll_request(loop) != UNROLL_UNASKED) return false;
    Carver carver = {.flow = flow, .loop = loop};
    if (carve_whole_chunks(&carver) || carve_whole_strides(&carver)) return growth_take(growth, body.cost);
    if (!loop->children.count) find_runs(&carver, loop->header, (Run){0});
    if (carver.runs.count) carve_runs(&carver);
    return carver.runs.count && growth_take(growth, (long)body.cost * carver.runs.count);
}
