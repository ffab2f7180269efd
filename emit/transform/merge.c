/* A merged check tests only the ends of each run of indices. When it fails, cold code finds which check did. */
#include "emit/analysis/algebra.h"
#include "emit/analysis/effects.h"
#include "emit/analysis/intervals.h"
#include "emit/analysis/limits.h"
#include "emit/analysis/loops.h"
#include "emit/transform/gather.h"
#include "emit/transform/transform.h"

enum { LONGEST_RUN = 1 << 24, MOST_EARLY_BYTES = 64 };

typedef struct Condition Condition;
struct Condition {
    Claim claim;
    const Guard *guard;
    uint32_t failure; /* the first gathered check that fails in the same way */

    Comparison comparison;
    Polynomial left, right;
    Condition *run;              /* the first one that differs from it by a constant on the left; may be itself */
    Condition *lowest, *highest; /* of the run that it starts */
    bool is_mixed;               /* that run holds different failures, or one of another run stands for it */
    bool is_implied;             /* by a condition whose left side is never less */
};
typedef VEC(Condition) Conditions;

typedef struct {
    Flow *flow;
    const Intervals *intervals; /* that rely on no check; or NULL */
    const Node *anchor;
    int64_t early_bytes;
    GatheredChecks checks;
    Conditions conditions;
    Values passes; /* for each failure, its part of the merged check, or NULL */
    Map copies;    /* in the cold code */
} Merger;

static void list_conditions(Merger *merger) {
    for (uint32_t i = 0; i < merger->checks.count; i++) {
        const Gathered *gathered = &merger->checks.items[i];
        uint32_t failure = 0;
        while (!same_failure(&merger->checks.items[failure].failure, &gathered->failure)) failure++;
        Claims parts = {0};
        split_claim((Claim){gathered->check.condition, gathered->check.passes_when}, &parts);
        vec_each (part, &parts)
            vec_push(&merger->conditions, (Condition){.claim = *part, .guard = gathered->guard, .failure = failure});
    }
}

static uint64_t greatest_at_anchor(const Merger *merger, LLVMValueRef value) {
    Interval known = merger->intervals ? interval_at(merger->intervals, value, merger->anchor) : (Interval){-1, 0};
    return known.least >= 0 ? (uint64_t)known.greatest : greatest_value(value);
}

/* Whether its terms and a constant up to `constant` add up without wrapping around. */
static bool cannot_wrap(const Merger *merger, const Polynomial *sum, int64_t constant) {
    uint128 total = (uint64_t)constant;
    each_term (term, sum) {
        uint128 greatest = (uint64_t)term->factor;
        for (unsigned i = 0; i < term->degree && !(greatest >> 64); i++)
            greatest *= greatest_at_anchor(merger, term->atoms[i]);
        total += greatest >> 64 ? (uint128)1 << 64 : greatest;
    }
    return !(total >> sum->bits);
}

static bool share_limit(const Condition *a, const Condition *b) {
    return a->comparison.predicate == b->comparison.predicate && a->right.constant == b->right.constant &&
           polynomial_same_terms(&a->right, &b->right);
}

/* Between two indices that pass, all do, unless the way from one to the other wraps around. */
static bool can_join(const Merger *merger, const Condition *run, const Condition *added) {
    if (run->run != run || !share_limit(run, added)) return false;
    int64_t first = run->left.constant, offset = added->left.constant;
    if (!polynomial_same_terms(&run->left, &added->left) || run->left.bits < 32) return false;
    if (first < -LONGEST_RUN || first > LONGEST_RUN || offset < -LONGEST_RUN || offset > LONGEST_RUN) return false;
    if (!(greatest_value(run->comparison.right) >> (run->left.bits - 1))) return true;
    return first >= 0 && offset >= 0 && cannot_wrap(merger, &run->left, LONGEST_RUN);
}

/* LLVM turns `x + 1 < 8` into `x < 7`. This gives all such comparisons one right side again. */
static void align_constants(const Merger *merger, Condition *condition) {
    enum { COMMON_LIMIT = LONGEST_RUN / 2 };
    Polynomial *left = &condition->left, *right = &condition->right;
    if (!polynomial_is_constant(right) || (uint64_t)right->constant > COMMON_LIMIT) return;
    if (left->bits < 32 || (uint64_t)left->constant > COMMON_LIMIT || !cannot_wrap(merger, left, LONGEST_RUN)) return;
    left->constant += COMMON_LIMIT - right->constant;
    right->constant = COMMON_LIMIT;
}

static void find_runs(Merger *merger) {
    Algebra algebra = {.flow = merger->flow, .expands_all = true};
    vec_each (added, &merger->conditions) {
        added->run = added->lowest = added->highest = added;
        if (added->guard || !claim_as_comparison(added->claim, &added->comparison)) continue;
        if (added->comparison.predicate != LLVMIntULT && added->comparison.predicate != LLVMIntULE) continue;
        added->left = polynomial_of(&algebra, added->comparison.left);
        added->right = polynomial_of(&algebra, added->comparison.right);
        align_constants(merger, added);
        Condition *run = merger->conditions.items;
        while (run != added && !can_join(merger, run, added)) run++;
        added->run = run;
        run->is_mixed |= run->failure != added->failure;
        if (added->left.constant < run->lowest->left.constant) run->lowest = added;
        if (added->left.constant > run->highest->left.constant) run->highest = added;
    }
}

static bool only_adds(const Polynomial *sum) {
    each_term (term, sum) {
        if (term->factor < 0) return false;
    }
    return sum->bits == 64 && sum->constant >= 0;
}

static bool implies(const Condition *strong, const Condition *weak) {
    if (strong->is_implied || !share_limit(strong, weak)) return false;
    Polynomial excess = polynomial_add(strong->left, -1, weak->left);
    return excess.count && only_adds(&excess);
}

/* Of the rows of a tile, `i + k * width`, the last one decides. */
static void find_implied(Merger *merger) {
    VEC(Condition *) ends = {0};
    vec_each (run, &merger->conditions) {
        const Polynomial *left = &run->highest->left;
        if (run->run == run && only_adds(&run->lowest->left) && cannot_wrap(merger, left, left->constant))
            vec_push(&ends, run->highest);
    }
    vec_each (weak, &ends) {
        for (uint32_t i = ends.count; i-- > 0 && !(*weak)->is_implied;) {
            if (!implies(ends.items[i], *weak)) continue;
            (*weak)->is_implied = true;
            (*weak)->run->is_mixed |= (*weak)->failure != ends.items[i]->failure;
        }
    }
}

static bool decides_run(const Merger *merger, const Condition *condition) {
    const Condition *run = condition->run;
    if (run->highest->is_implied) return false;
    if (condition == run->highest) return true;
    return condition == run->lowest &&
           (condition->left.constant < 0 || !cannot_wrap(merger, &run->left, run->highest->left.constant));
}

/* Hot code moves what it needs to the end of `block`. Cold code copies it there. */
static LLVMValueRef bring(Merger *merger, LLVMValueRef value, LLVMBasicBlockRef block, bool is_cold) {
    if (is_available(merger->flow, merger->anchor, value)) return value;
    LLVMValueRef brought = map_get(&merger->copies, value, 0);
    if (brought) return brought;
    brought = is_cold ? LLVMInstructionClone(value) : value;
    for (unsigned i = 0; i < operand_count(value); i++)
        LLVMSetOperand(brought, i, bring(merger, operand(value, i), block, is_cold));
    place(builder_at_end(block), brought);
    if (is_cold) map_put(&merger->copies, value, 0, brought);
    return brought;
}

/* Frozen, since it may be computed from what only an earlier check or a guard makes meaningful. */
static LLVMValueRef build_condition(Merger *merger, const Condition *condition, LLVMBasicBlockRef block, bool is_cold) {
    LLVMValueRef value = bring(merger, condition->claim.value, block, is_cold);
    LLVMValueRef passes = build_claim(builder_at_end(block), (Claim){value, condition->claim.holds});
    for (const Guard *guard = condition->guard; guard; guard = guard->outer) {
        value = bring(merger, guard->claim.value, block, is_cold);
        LLVMBuilderRef builder = builder_at_end(block);
        passes = LLVMBuildOr(builder, build_claim(builder, (Claim){value, !guard->claim.holds}),
                             build_frozen(builder, passes), "");
    }
    return build_frozen(builder_at_end(block), passes);
}

static bool compares_index(const Condition *condition) {
    return !condition->guard && condition->comparison.predicate == LLVMIntULT &&
           integer_bits(condition->comparison.left) == 64;
}

static bool are_alike(const Condition *a, const Condition *b) {
    return compares_index(a) && compares_index(b) && a->comparison.right == b->comparison.right &&
           opcode_of(a->comparison.left) == opcode_of(b->comparison.left);
}

static bool holds(const Values *values, LLVMValueRef value) {
    vec_each (old, values) {
        if (*old == value) return true;
    }
    return false;
}

static void add_once(Values *values, LLVMValueRef value) {
    if (!holds(values, value)) vec_push(values, value);
}

/* How to find the greatest of some numbers: among them all, or from the greatest of their operands. */
typedef struct Maximum {
    Values values;
    struct Maximum *operands[2];
    unsigned cost; /* in machine instructions */
} Maximum;

static bool is_narrow(const Merger *merger, LLVMValueRef value) {
    return greatest_at_anchor(merger, value) <= UINT32_MAX;
}

/* Whether they are each of some left operands with each of some right ones, under one operation that grows with both.
 */
static bool split_operands(const Merger *merger, const Values *values, Values sides[2]) {
    LLVMOpcode opcode = opcode_of(values->items[0]);
    if (opcode != LLVMAdd && opcode != LLVMMul && opcode != LLVMShl) return false;
    Map pairs = {0};
    uint32_t pair_count = 0;
    vec_each (value, values) {
        if (opcode_of(*value) != opcode) return false;
        LLVMValueRef left = operand(*value, 0), right = operand(*value, 1);
        if (opcode != LLVMShl && sides[0].count && (holds(&sides[1], left) || holds(&sides[0], right)))
            left = right, right = operand(*value, 0);
        uint128 a = greatest_at_anchor(merger, left), b = greatest_at_anchor(merger, right);
        if ((opcode == LLVMAdd ? a + b : opcode == LLVMMul ? a * b : b < 64 ? a << b : ~(uint128)0) >> 64) return false;
        add_once(&sides[0], left);
        add_once(&sides[1], right);
        pair_count += !map_get(&pairs, left, (uintptr_t)right);
        map_put(&pairs, left, (uintptr_t)right, *value);
    }
    return pair_count == sides[0].count * sides[1].count;
}

static Maximum *plan_maximum(const Merger *merger, Values values) {
    enum { WIDE_MAXIMUM = 4, OPERATION = 2 };
    Maximum *plan = NEW(Maximum);
    *plan = (Maximum){.values = values, .cost = values.count - 1};
    bool are_narrow = true;
    vec_each (value, &values) are_narrow &= is_narrow(merger, *value);
    if (!are_narrow) plan->cost *= WIDE_MAXIMUM;
    Values sides[2] = {0};
    if (values.count == 1 || !split_operands(merger, &values, sides)) return plan;
    Maximum *left = plan_maximum(merger, sides[0]), *right = plan_maximum(merger, sides[1]);
    unsigned cost = left->cost + right->cost + OPERATION;
    if (cost < plan->cost) *plan = (Maximum){values, {left, right}, cost};
    return plan;
}

static LLVMValueRef build_maximum(Merger *merger, const Maximum *plan, LLVMBasicBlockRef block) {
    if (plan->operands[0]) {
        LLVMValueRef left = build_maximum(merger, plan->operands[0], block);
        LLVMValueRef right = build_maximum(merger, plan->operands[1], block);
        return LLVMBuildBinOp(builder_at_end(block), opcode_of(plan->values.items[0]), left, right, "");
    }
    LLVMValueRef greatest = NULL;
    vec_each (value, &plan->values) {
        LLVMValueRef both[] = {bring(merger, *value, block, false), greatest};
        greatest = greatest ? build_intrinsic(builder_at_end(block), "llvm.umax", both, 2) : both[0];
    }
    return greatest;
}

/* One comparison for them all, or NULL. Indices read from memory are mostly narrow, so their maximum is cheap. */
static LLVMValueRef build_joint_passes(Merger *merger, Condition **alike, uint32_t count, LLVMBasicBlockRef block) {
    enum { WIDE_COMPARISON = 2 };
    Values indices = {0};
    for (uint32_t i = 0; i < count; i++) add_once(&indices, alike[i]->comparison.left);
    const Maximum *plan = plan_maximum(merger, indices);
    if (plan->cost > (count - 1) * WIDE_COMPARISON) return NULL;
    LLVMValueRef greatest = build_maximum(merger, plan, block);
    LLVMValueRef limit = bring(merger, alike[0]->comparison.right, block, false);
    LLVMBuilderRef builder = builder_at_end(block);
    return build_frozen(builder, LLVMBuildICmp(builder, LLVMIntULT, greatest, limit, ""));
}

static LLVMValueRef build_passes(Merger *merger, uint32_t failure, LLVMBasicBlockRef block, bool is_cold) {
    bool is_mixed = false;
    vec_each (condition, &merger->conditions) is_mixed |= condition->failure == failure && condition->run->is_mixed;
    if (is_cold && !is_mixed) return merger->passes.items[failure];
    VEC(Condition *) tested = {0};
    vec_each (condition, &merger->conditions) {
        bool is_single = is_cold && condition->run->is_mixed;
        if (is_single ? condition->failure == failure
                      : condition->run->failure == failure && decides_run(merger, condition))
            vec_push(&tested, condition);
    }
    LLVMValueRef passes = NULL;
    for (uint32_t first = 0, end = 1; first < tested.count; first = end++) {
        while (!is_cold && end < tested.count && are_alike(tested.items[first], tested.items[end])) end++;
        LLVMValueRef joint =
            end - first > 1 ? build_joint_passes(merger, tested.items + first, end - first, block) : NULL;
        for (uint32_t i = first; i < (joint ? first + 1 : end); i++) {
            LLVMValueRef part = joint ? joint : build_condition(merger, tested.items[i], block, is_cold);
            passes = build_both(builder_at_end(block), passes, part);
        }
    }
    return passes;
}

static void build_failure(Merger *merger, const Failure *failure, LLVMBasicBlockRef operands_in,
                          LLVMBasicBlockRef block) {
    LLVMValueRef call = LLVMInstructionClone(failure->call);
    for (unsigned i = 0; i < operand_count(call); i++)
        LLVMSetOperand(call, i, bring(merger, failure->operands[i], operands_in, true));
    place(builder_at_end(block), call);
    LLVMBuildUnreachable(builder_at_end(block));
}

static LLVMBasicBlockRef build_cold_code(Merger *merger) {
    LLVMValueRef function = function_of(terminator_of(merger->anchor));
    LLVMContextRef context = LLVMGetValueContext(function);
    LLVMBasicBlockRef first = LLVMAppendBasicBlockInContext(context, function, ""), block = first;
    uint32_t last = 0;
    vec_each (condition, &merger->conditions) last = condition->failure > last ? condition->failure : last;
    for (uint32_t i = 0; i < last; i++) {
        LLVMValueRef passes = build_passes(merger, i, block, true);
        if (!passes) continue;
        LLVMBasicBlockRef failed = LLVMAppendBasicBlockInContext(context, function, "");
        LLVMBasicBlockRef next = LLVMAppendBasicBlockInContext(context, function, "");
        build_failure(merger, &merger->checks.items[i].failure, block, failed);
        LLVMBuildCondBr(builder_at_end(block), passes, next, failed);
        block = next;
    }
    build_failure(merger, &merger->checks.items[last].failure, block, block);
    return first;
}

/* Whether the load reads the element of a given slice whose index the claim says is in range. */
static bool is_licensed(Algebra *algebra, LLVMValueRef load, Claim claim) {
    Comparison comparison;
    GivenSlice slice;
    Polynomial offset = polynomial_of(algebra, operand(load, 0));
    LLVMValueRef base = polynomial_base(&offset);
    if (!base || !find_given_slice(base, &slice) || !claim_as_comparison(claim, &comparison)) return false;
    if (comparison.predicate != LLVMIntULT || !is_length_of(comparison.right, &slice)) return false;
    polynomial_extract(&offset, base);
    offset = polynomial_add(offset, -slice.element_size, polynomial_of(algebra, comparison.left));
    return polynomial_is_constant(&offset) && offset.constant >= 0 &&
           offset.constant <= slice.element_size - access_size(load);
}

/* A load of constant data may follow its check up. */
static void bring_loads(Merger *merger, const Gathered *gathered) {
    Algebra algebra = {.flow = merger->flow, .expands_all = true};
    Claim claim = {gathered->check.condition, gathered->check.passes_when};
    LLVMBasicBlockRef block = merger->anchor->ref;
    each_instruction (load, gathered->check.next) {
        if (!is_plain_load(load) || motion_of(load) != MOTION_GUARDED || !is_licensed(&algebra, load, claim)) continue;
        if (!can_compute_at(merger->flow, merger->anchor, operand(load, 0))) continue;
        merger->early_bytes += access_size(load);
        if (merger->early_bytes > MOST_EARLY_BYTES) return;
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        LLVMInstructionRemoveFromParent(terminator);
        bring(merger, load, block, false);
        forget_promises(load);
        place(builder_at_end(block), terminator);
    }
}

static bool is_worth_merging(const Merger *merger) {
    if (merger->checks.count != 1) return merger->checks.count > 1;
    return flow_home(merger->flow, merger->checks.items[0].check.branch)->loop != merger->anchor->loop;
}

static bool merge_at(Flow *flow, const Intervals *intervals, Node *anchor) {
    Merger merger = {.flow = flow, .intervals = intervals, .anchor = anchor, .checks = gather_checks(flow, anchor)};
    if (!is_worth_merging(&merger)) return false;
    list_conditions(&merger);
    find_runs(&merger);
    find_implied(&merger);
    LLVMBasicBlockRef head = flow_split(flow, anchor);
    LLVMValueRef passes = NULL;
    for (uint32_t i = 0; i < merger.checks.count; i++) {
        LLVMValueRef part = build_passes(&merger, i, head, false);
        vec_push(&merger.passes, part);
        if (part) passes = build_both(builder_at_end(head), passes, part);
    }
    LLVMBasicBlockRef cold = build_cold_code(&merger);
    LLVMBuildCondBr(builder_at_end(head), passes, anchor->ref, cold);
    merger.copies = (Map){0};
    vec_each (gathered, &merger.checks) {
        if (gathered->is_overtaking && !gathered->guard) bring_loads(&merger, gathered);
        remove_check(&gathered->check);
    }
    return true;
}

static bool is_anchor(const Node *block) {
    if (block->loop && unroll_request(block->loop) == UNROLL_FALLBACK) return false;
    LLVMValueRef terminator = terminator_of(block);
    return is_open_branch(terminator) ? !is_failure(block->ref) : LLVMGetNumSuccessors(terminator) == 1;
}

bool merge_checks(LLVMValueRef function, bool has_small_sizes) {
    Flow *flow = flow_of(function);
    const Intervals *intervals = has_small_sizes ? intervals_of(flow, &(Assumptions){0}, false) : NULL;
    bool changed = false;
    vec_each (block, &flow->blocks)
        changed |= !is_in_rare_copy(flow, *block) && is_anchor(*block) && merge_at(flow, intervals, *block);
    return changed;
}

bool hoist_invariant_checks(LLVMValueRef function) {
    Flow *flow = flow_of(function);
    bool changed = false;
    vec_each (loop, &flow->loops) {
        if (!(*loop)->parent && loop_is_simple(flow, *loop) && unroll_request(*loop) != UNROLL_FALLBACK)
            changed |= merge_at(flow, NULL, (*loop)->preheader);
    }
    return changed;
}
