#include "emit/analysis/trips.h"

CountedExits find_exits(const Flow *flow, const Loop *loop) {
    CountedExits exits = {0};
    vec_each (block, &loop->blocks) {
        LLVMValueRef branch = terminator_of(*block);
        if ((*block)->loop != loop || !node_dominates(*block, loop->latch) || !is_open_branch(branch)) continue;
        bool stays_when = loop_holds(loop, flow_block(flow, LLVMGetSuccessor(branch, 0)));
        LLVMBasicBlockRef other = LLVMGetSuccessor(branch, stays_when);
        if (loop_holds(loop, flow_block(flow, other)) || is_failure(other)) continue;
        Claims parts = {0};
        split_claim((Claim){LLVMGetCondition(branch), stays_when}, &parts);
        vec_each (part, &parts) vec_push(&exits, (CountedExit){*block, *part, parts.count == 1, NULL});
    }
    return exits;
}

/* The loop goes on while `left predicate right`, which is inequality or an unsigned "less". */
typedef struct {
    LLVMIntPredicate predicate;
    Polynomial left, right;
} Race;

static int64_t constant_divisor(LLVMValueRef value) {
    int64_t number = 0;
    if (!LLVMIsABinaryOperator(value) || !is_number(operand(value, 1), &number) || number <= 0) return 0;
    if (opcode_of(value) == LLVMLShr) return number < SMALL_BITS ? 1LL << number : 0;
    return opcode_of(value) == LLVMUDiv && !(number >> SMALL_BITS) ? number : 0;
}

static bool is_fixed(const Algebra *algebra, const Polynomial *polynomial) {
    return is_invariant(algebra->flow, algebra->scope, polynomial);
}

/* Looks through what hides a recurrence: `(i as usize) < n`, and the `n < (end - pointer) / size` of slice iterators.
 */
static Race race_of(Algebra *algebra, Comparison comparison, Pretest *pretest) {
    Race race = {comparison.predicate, polynomial_of(algebra, comparison.left),
                 polynomial_of(algebra, comparison.right)};
    if (make_unsigned(&race.predicate, &race.left, &race.right) || !pretest) return race;
    int64_t divisor = race.predicate == LLVMIntNE ? 0 : constant_divisor(comparison.right);
    if (divisor && race.left.bits == 64 && is_fixed(algebra, &race.left) && !is_fixed(algebra, &race.right)) {
        pretest_limit(pretest, pretest_value(pretest, race.left), MAGNITUDE_SMALL);
        Polynomial needed = polynomial_scale(polynomial_offset(race.left, race.predicate == LLVMIntULT), divisor);
        return (Race){LLVMIntULE, needed, polynomial_of(algebra, operand(comparison.right, 0))};
    }
    if (LLVMIsAZExtInst(comparison.left) && integer_bits(operand(comparison.left, 0)) == 32 &&
        is_fixed(algebra, &race.right) && !is_fixed(algebra, &race.left)) {
        LLVMValueRef limit = pretest_value(pretest, race.right);
        pretest_compare(pretest, limit, LLVMIntULE, number_like(limit, UINT32_MAX));
        race.left = polynomial_of(algebra, operand(comparison.left, 0));
        race.right = polynomial_add(polynomial_constant(32, 0), 1, race.right);
    }
    return race;
}

/* A variable one is made safe to divide by wherever the pretest stands. */
static LLVMValueRef build_step(Pretest *pretest, Polynomial step) {
    LLVMValueRef value = pretest_value(pretest, step);
    if (LLVMIsConstant(value)) return value;
    pretest_compare(pretest, value, LLVMIntNE, number_like(value, 0));
    LLVMValueRef operands[] = {build_frozen(pretest_builder(pretest), value), number_like(value, 1)};
    return build_intrinsic(pretest_builder(pretest), "llvm.umax", operands, 2);
}

static LLVMValueRef count_until_equal(Pretest *pretest, Polynomial distance, Polynomial step) {
    if (polynomial_is_constant(&step) && step.constant < 0) {
        distance = polynomial_scale(distance, -1);
        step = polynomial_scale(step, -1);
    }
    bool cannot_wrap = step.constant == 1 || (step.bits == 64 && !(step.constant >> SMALL_BITS));
    if (polynomial_is_constant(&step) && cannot_wrap && polynomial_divide(&distance, step.constant))
        return pretest_value(pretest, distance);
    LLVMValueRef whole = pretest_value(pretest, distance), stride = build_step(pretest, step);
    LLVMValueRef count = LLVMBuildUDiv(pretest_builder(pretest), whole, stride, "");
    pretest_compare(pretest, LLVMBuildMul(pretest_builder(pretest), count, stride, ""), LLVMIntEQ, whole);
    return count;
}

static LLVMValueRef count_while_less(Pretest *pretest, LLVMIntPredicate predicate, const Affine *left,
                                     Polynomial limit) {
    bool is_strict = predicate == LLVMIntULT;
    LLVMValueRef first = pretest_value(pretest, left->start), last = pretest_value(pretest, limit);
    Polynomial gap = polynomial_add(limit, -1, left->start);
    if (is_strict && polynomial_is_constant(&left->step) && left->step.constant == 1) {
        pretest_compare(pretest, first, LLVMIntULE, last);
        return pretest_value(pretest, gap);
    }
    /* The step that crosses the limit must not wrap around. */
    Polynomial headroom = polynomial_offset(polynomial_scale(left->step, -1), is_strict ? 0 : -1);
    pretest_compare(pretest, last, LLVMIntULE, pretest_value(pretest, headroom));
    LLVMValueRef stride = build_step(pretest, left->step);
    LLVMValueRef room = pretest_value(pretest, polynomial_offset(gap, is_strict ? -1 : 0));
    LLVMBuilderRef builder = pretest_builder(pretest);
    LLVMValueRef count = LLVMBuildAdd(builder, LLVMBuildUDiv(builder, room, stride, ""), number_like(room, 1), "");
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, predicate, first, last, ""), count, number_like(room, 0),
                           "");
}

/* The remainder, if the value is `x - x % size`. */
static LLVMValueRef rounds_down(LLVMValueRef value, LLVMValueRef size) {
    LLVMValueRef rest = opcode_of(value) == LLVMSub ? operand(value, 1) : NULL;
    bool matches = rest && opcode_of(rest) == LLVMURem && operand(rest, 0) == operand(value, 0);
    return matches && operand(rest, 1) == size && LLVMIsAInstruction(rest) ? rest : NULL;
}

/* `chunks_exact` goes on while `size <= left`. One division then gives both its remainder and its count. */
static LLVMValueRef count_chunks(const Algebra *algebra, const Loop *loop, Race race, Pretest *pretest) {
    Affine left;
    if (race.predicate != LLVMIntULE || race.left.count != 1 || race.left.bits != 64) return NULL;
    LLVMValueRef size = race.left.terms[0].atoms[0];
    Polynomial excess = polynomial_add(race.left, -1, polynomial_atom(64, size));
    if (!polynomial_is_zero(&excess) || !as_affine(algebra->flow, loop, race.right, &left)) return NULL;
    excess = polynomial_add(left.step, 1, race.left);
    if (!polynomial_is_zero(&excess) || !is_fixed(algebra, &left.start) || !is_fixed(algebra, &race.left)) return NULL;
    Polynomial skipped = polynomial_extract(&left.start, size);
    if (left.start.count != 1 || !polynomial_is_constant(&skipped) || -(uint64_t)skipped.constant > 1) return NULL;
    LLVMValueRef whole = left.start.terms[0].atoms[0], rest = rounds_down(whole, size);
    excess = polynomial_add(left.start, -1, polynomial_atom(64, whole));
    if (!rest || !polynomial_is_zero(&excess)) return NULL;
    LLVMValueRef count = LLVMBuildUDiv(builder_before(rest), operand(rest, 0), size, "");
    return build_sum(pretest_builder(pretest), count, number_like(count, skipped.constant));
}

static Polynomial complement(Polynomial a) { return polynomial_offset(polynomial_scale(a, -1), -1); }

static LLVMValueRef count_race(const Algebra *algebra, const Loop *loop, Race race, Pretest *pretest) {
    Affine left, right;
    if (race.predicate == LLVMIntNE) {
        if (!as_affine(algebra->flow, loop, polynomial_add(race.left, -1, race.right), &left)) return NULL;
        if (polynomial_is_zero(&left.step) || !is_fixed(algebra, &left.start) || !is_fixed(algebra, &left.step))
            return NULL;
        return count_until_equal(pretest, polynomial_scale(left.start, -1), left.step);
    }
    LLVMValueRef chunks = count_chunks(algebra, loop, race, pretest);
    if (chunks || race.predicate == LLVMIntEQ) return chunks;
    if (is_fixed(algebra, &race.left)) race = (Race){race.predicate, complement(race.right), complement(race.left)};
    if (!as_affine(algebra->flow, loop, race.left, &left) || !as_affine(algebra->flow, loop, race.right, &right))
        return NULL;
    if (!is_fixed(algebra, &left.start) || !is_fixed(algebra, &left.step) || !is_fixed(algebra, &race.right))
        return NULL;
    if (polynomial_is_constant(&left.step) && left.step.constant <= 0) return NULL;
    return count_while_less(pretest, race.predicate, &left, right.start);
}

static bool steps_by_one(Algebra *algebra, const Loop *loop, Comparison comparison) {
    Polynomial gap =
        polynomial_add(polynomial_of(algebra, comparison.left), -1, polynomial_of(algebra, comparison.right));
    Polynomial step = polynomial_extract(&gap, counter_of(loop));
    return polynomial_is_constant(&step) && (is_pointer(comparison.left) || step.constant == 1 || step.constant == -1);
}

CountedExits count_exits(Algebra *algebra, const Loop *loop, Pretest *pretest) {
    CountedExits counted = {0};
    if (!loop_is_simple(algebra->flow, loop)) return counted;
    CountedExits exits = find_exits(algebra->flow, loop);
    vec_each (exit, &exits) {
        Comparison comparison;
        Pretest draft = *pretest;
        if (!claim_as_comparison(exit->stays, &comparison)) continue;
        /* Beside another exit, one for equality may well be stepped over, which would fail the pretest. */
        if (counted.count && comparison.predicate == LLVMIntNE && !steps_by_one(algebra, loop, comparison)) continue;
        LLVMValueRef repeats = count_race(algebra, loop, race_of(algebra, comparison, &draft), &draft);
        if (!repeats) continue;
        exit->repeats = pretest_limit(&draft, repeats, MAGNITUDE_SMALL);
        Pretest outcome = draft;
        if (LLVMIsNull(pretest_finish(&outcome))) continue;
        vec_push(&counted, *exit);
        *pretest = draft;
    }
    return counted;
}

LLVMValueRef build_repeats(const CountedExits *exits, const Pretest *pretest) {
    LLVMValueRef least = NULL;
    vec_each (exit, exits) least = build_least(pretest_builder(pretest), least, exit->repeats);
    return least;
}

typedef struct {
    const Flow *flow;
    const Loop *loop;
    Map values; /* by value and iteration */
} Simulation;

static LLVMValueRef simulate(Simulation *simulation, LLVMValueRef value, unsigned iteration, int depth) {
    enum { DEEPEST = 16 };
    const Loop *loop = simulation->loop;
    if (LLVMIsAConstantInt(value)) return value;
    LLVMValueRef result = map_get(&simulation->values, value, iteration);
    if (result || depth > DEEPEST || !varies_in(simulation->flow, loop, value)) return result;
    if (LLVMIsAPHINode(value)) {
        if (LLVMGetInstructionParent(value) != loop->header->ref) return NULL;
        LLVMValueRef incoming = incoming_from(value, iteration ? loop->latch->ref : loop->preheader->ref);
        result = simulate(simulation, incoming, iteration ? iteration - 1 : 0, depth + 1);
    } else if (integer_bits(value) && operand_count(value) <= 3) {
        LLVMValueRef operands[3] = {0};
        for (unsigned i = 0; i < operand_count(value); i++)
            if (!(operands[i] = simulate(simulation, operand(value, i), iteration, depth + 1))) return NULL;
        result = fold_instruction(value, operands);
    }
    if (result) map_put(&simulation->values, value, iteration, result);
    return result;
}

/* For recurrences that are not sums, such as `mask /= 2`. */
static int64_t simulated_repeats(const Flow *flow, const Loop *loop, Claim stays, unsigned most) {
    Simulation simulation = {flow, loop, {0}};
    for (unsigned iteration = 0; iteration < most; iteration++) {
        LLVMValueRef outcome = simulate(&simulation, stays.value, iteration, 0);
        if (!outcome || !LLVMIsAConstantInt(outcome)) break;
        if ((bool)LLVMIsNull(outcome) == stays.holds) return iteration;
    }
    return -1;
}

/* For `pointer != end`, where neither is a number but their distance is. */
static int64_t repeats_until_equal(Algebra *algebra, Claim stays) {
    Comparison comparison;
    Affine gap;
    if (!claim_as_comparison(stays, &comparison) || comparison.predicate != LLVMIntNE) return -1;
    Race race = race_of(algebra, comparison, NULL);
    if (!as_affine(algebra->flow, algebra->scope, polynomial_add(race.right, -1, race.left), &gap)) return -1;
    if (!polynomial_is_constant(&gap.start) || !polynomial_is_constant(&gap.step)) return -1;
    int128 distance = gap.start.constant, step = -(int128)gap.step.constant;
    return step && distance % step == 0 && distance / step <= INT32_MAX ? (int64_t)(distance / step) : -1;
}

bool find_constant_exit(const Flow *flow, const Loop *loop, unsigned most, CountedExit *exit) {
    if (!loop_is_simple(flow, loop)) return false;
    Algebra algebra = {flow, loop, true, {0}};
    CountedExits exits = find_exits(flow, loop);
    bool found = false;
    vec_each (candidate, &exits) {
        int64_t repeats = repeats_until_equal(&algebra, candidate->stays);
        if (repeats < 0) repeats = simulated_repeats(flow, loop, candidate->stays, most);
        if (repeats < 0 || repeats >= most) continue;
        *exit = *candidate;
        exit->repeats = LLVMConstInt(LLVMInt64TypeInContext(LLVMGetValueContext(exit->stays.value)), repeats, false);
        most = (unsigned)repeats;
        found = true;
    }
    return found;
}
