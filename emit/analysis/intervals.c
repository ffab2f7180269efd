#include "emit/analysis/intervals.h"
#include "emit/analysis/checks.h"
#include "emit/analysis/limits.h"

/* A phi that still grows after the exact rounds takes the next of a few bounds, so that the search ends. */
enum { EXACT_ROUNDS = 2, MOST_ROUNDS = 16, MOST_FACTS = 8 };

typedef struct Fact {
    Comparison comparison;
    const Node *from, *to; /* the edge along which it holds */
    const struct Fact *next;
    unsigned count;
} Fact;

static const Interval nothing = {1, 0};

static bool is_empty(Interval a) { return a.least > a.greatest; }
static int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t greater(int64_t a, int64_t b) { return a > b ? a : b; }

static Interval anything(LLVMValueRef value) {
    unsigned bits = integer_bits(value);
    return bits && bits < 64 ? (Interval){0, (int64_t)((1ULL << bits) - 1)} : (Interval){INT64_MIN, INT64_MAX};
}

static Interval hull(Interval a, Interval b) {
    if (is_empty(a) || is_empty(b)) return is_empty(a) ? b : a;
    return (Interval){lesser(a.least, b.least), greater(a.greatest, b.greatest)};
}

static Interval interval_of(const Intervals *intervals, LLVMValueRef value) {
    const Interval *known = map_get(&intervals->known, value, 0);
    if (known) return *known;
    if (LLVMIsAConstantInt(value) && integer_bits(value) <= 64) {
        int64_t number = (int64_t)LLVMConstIntGetZExtValue(value);
        return (Interval){number, number};
    }
    uint64_t greatest = LLVMIsAArgument(value) ? greatest_value(value) : UINT64_MAX;
    return greatest <= INT64_MAX ? (Interval){0, (int64_t)greatest} : anything(value);
}

/* Along the edge from `from` to `block` if there is a `from`, else within `block`. */
static Interval refined(const Intervals *intervals, LLVMValueRef value, const Node *from, const Node *block) {
    Interval result = interval_of(intervals, value);
    for (const Fact *fact = map_get(&intervals->facts, value, 0); fact; fact = fact->next) {
        bool is_that_edge = fact->from == from && fact->to == block;
        if (!is_that_edge && !(fact->to->predecessors.count == 1 && node_dominates(fact->to, from ? from : block)))
            continue;
        Comparison is = fact->comparison;
        Interval other = interval_of(intervals, is.left == value ? is.right : is.left);
        int64_t gap = is.predicate == LLVMIntULT;
        if (is_empty(other)) return nothing;
        if (is.predicate == LLVMIntNE) {
            if (other.least == other.greatest && other.least == result.least && result.least < INT64_MAX)
                result.least++;
        } else if (is.left == value && other.least >= 0) {
            result = (Interval){greater(result.least, 0), lesser(result.greatest, other.greatest - gap)};
        } else if (is.right == value && result.least >= 0 && other.least >= 0 && other.least < INT64_MAX) {
            result.least = greater(result.least, other.least + gap);
        }
    }
    return result;
}

Interval interval_at(const Intervals *intervals, LLVMValueRef value, const Node *block) {
    Interval result = refined(intervals, value, NULL, block);
    return is_empty(result) ? anything(value) : result;
}

static Interval unless_wrapping(LLVMValueRef value, int128 least, int128 greatest) {
    Interval whole = anything(value);
    return least < whole.least || greatest > whole.greatest ? whole : (Interval){(int64_t)least, (int64_t)greatest};
}

static Interval product(LLVMValueRef value, Interval a, Interval b) {
    int128 corners[] = {(int128)a.least * b.least, (int128)a.least * b.greatest, (int128)a.greatest * b.least,
                        (int128)a.greatest * b.greatest};
    int128 least = corners[0], greatest = corners[0];
    for (size_t i = 1; i < COUNT_OF(corners); i++) {
        least = corners[i] < least ? corners[i] : least;
        greatest = corners[i] > greatest ? corners[i] : greatest;
    }
    return unless_wrapping(value, least, greatest);
}

/* Of operands that are not negative. */
static Interval of_naturals(LLVMValueRef value, Interval a, Interval b) {
    int64_t larger = greater(a.greatest, b.greatest);
    switch (opcode_of(value)) {
    case LLVMOr:
    case LLVMXor: return (Interval){0, larger ? (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)larger)) : 0};
    case LLVMLShr: return (Interval){0, a.greatest >> lesser(b.least, 63)};
    case LLVMUDiv: return (Interval){0, a.greatest / greater(b.least, 1)};
    case LLVMURem: return (Interval){0, lesser(a.greatest, greater(b.greatest - 1, 0))};
    default: break;
    }
    if (calls(value, "llvm.umax.")) return (Interval){greater(a.least, b.least), larger};
    return calls(value, "llvm.usub.sat.") ? (Interval){0, a.greatest} : anything(value);
}

static Interval of_two(LLVMValueRef value, Interval a, Interval b) {
    LLVMOpcode opcode = opcode_of(value);
    if (is_empty(a) || is_empty(b)) return nothing;
    if (opcode == LLVMAdd) return unless_wrapping(value, (int128)a.least + b.least, (int128)a.greatest + b.greatest);
    if (opcode == LLVMSub) return unless_wrapping(value, (int128)a.least - b.greatest, (int128)a.greatest - b.least);
    if (opcode == LLVMMul) return product(value, a, b);
    if (opcode == LLVMShl && b.least >= 0 && b.greatest < 62)
        return product(value, a, (Interval){1LL << b.least, 1LL << b.greatest});
    if ((opcode == LLVMAnd || calls(value, "llvm.umin.")) && (a.least >= 0 || b.least >= 0))
        return (Interval){0, lesser(a.least < 0 ? INT64_MAX : a.greatest, b.least < 0 ? INT64_MAX : b.greatest)};
    return a.least >= 0 && b.least >= 0 ? of_naturals(value, a, b) : anything(value);
}

static Interval of_cast(LLVMValueRef value, Interval a) {
    Interval whole = anything(value), source = anything(operand(value, 0));
    if (is_empty(a)) return nothing;
    if (opcode_of(value) == LLVMSExt && a.greatest > source.greatest / 2)
        return unless_wrapping(value, -(source.greatest / 2) - 1, source.greatest / 2);
    if (a.least < 0 || a.greatest > whole.greatest) a = whole;
    uint64_t vouched = opcode_of(value) == LLVMTrunc ? greatest_value(value) : UINT64_MAX;
    return vouched < (uint64_t)a.greatest ? (Interval){0, (int64_t)vouched} : a;
}

/* In `x == 0 ? y : x`, the last is not zero. */
static Interval of_choice(const Intervals *intervals, LLVMValueRef choice, const Node *block) {
    Interval other = refined(intervals, operand(choice, 2), NULL, block);
    LLVMValueRef tested = operand(choice, 2);
    if (LLVMIsAZExtInst(tested)) tested = operand(tested, 0);
    Comparison test;
    if (claim_as_comparison((Claim){operand(choice, 0), true}, &test) && test.predicate == LLVMIntEQ &&
        (test.left == tested || test.left == operand(choice, 2)) && LLVMIsNull(test.right) && other.least == 0)
        other.least = 1;
    return hull(refined(intervals, operand(choice, 1), NULL, block), other);
}

static Interval evaluate(const Intervals *intervals, LLVMValueRef value, const Node *block) {
    LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMPHI) {
        Interval all = nothing;
        for (unsigned i = 0; i < LLVMCountIncoming(value); i++) {
            const Node *from = flow_block(intervals->flow, LLVMGetIncomingBlock(value, i));
            if (from && !LLVMIsPoison(operand(value, i)))
                all = hull(all, refined(intervals, operand(value, i), from, block));
        }
        return all;
    }
    if (opcode == LLVMSelect) return of_choice(intervals, value, block);
    if (opcode == LLVMZExt || opcode == LLVMSExt || (opcode == LLVMTrunc && integer_bits(operand(value, 0)) <= 64))
        return of_cast(value, refined(intervals, operand(value, 0), NULL, block));
    if (opcode == LLVMFreeze && LLVMIsAArgument(operand(value, 0))) return interval_of(intervals, operand(value, 0));
    if (LLVMIsABinaryOperator(value) || calls(value, "llvm.um") || calls(value, "llvm.usub.sat."))
        return of_two(value, refined(intervals, operand(value, 0), NULL, block),
                      refined(intervals, operand(value, 1), NULL, block));
    uint64_t greatest = greatest_value(value);
    return greatest <= INT64_MAX ? (Interval){0, (int64_t)greatest} : anything(value);
}

static Interval widened(LLVMValueRef phi, Interval old, Interval fresh) {
    static const int64_t bounds[] = {1 << 20, INT32_MAX, UINT32_MAX, INT64_MAX};
    size_t step = 0;
    while (bounds[step] < fresh.greatest) step++;
    if (fresh.greatest > old.greatest) fresh.greatest = lesser(bounds[step], anything(phi).greatest);
    if (fresh.least < old.least) fresh.least = fresh.least >= 0 ? 0 : fresh.least >= INT32_MIN ? INT32_MIN : INT64_MIN;
    return fresh;
}

static void add_fact(Intervals *intervals, LLVMValueRef value, Fact fact) {
    fact.next = map_get(&intervals->facts, value, 0);
    fact.count = fact.next ? fact.next->count + 1 : 1;
    if (!LLVMIsConstant(value) && fact.count <= MOST_FACTS)
        map_put(&intervals->facts, value, 0, COPY_ARRAY(Fact, &fact, 1));
}

static void find_facts(Intervals *intervals, const Node *block) {
    LLVMValueRef branch = terminator_of(block);
    if (!is_open_branch(branch) || LLVMGetSuccessor(branch, 0) == LLVMGetSuccessor(branch, 1)) return;
    for (unsigned side = 0; side < 2; side++) {
        Claims parts = {0};
        if (!is_failure(LLVMGetSuccessor(branch, side)))
            split_claim((Claim){LLVMGetCondition(branch), side == 0}, &parts);
        vec_each (part, &parts) {
            Fact fact = {.from = block, .to = flow_block(intervals->flow, LLVMGetSuccessor(branch, side))};
            if (!claim_as_comparison(*part, &fact.comparison) || is_pointer(fact.comparison.left)) continue;
            LLVMIntPredicate predicate = fact.comparison.predicate;
            if (predicate != LLVMIntULT && predicate != LLVMIntULE && predicate != LLVMIntNE) continue;
            add_fact(intervals, fact.comparison.left, fact);
            if (predicate != LLVMIntNE) add_fact(intervals, fact.comparison.right, fact);
        }
    }
}

typedef struct {
    LLVMValueRef value;
    const Node *block;
    Interval *interval;
} Variable;

static bool improve(const Intervals *intervals, const Variable *variable, int round) {
    Interval old = *variable->interval, fresh = hull(old, evaluate(intervals, variable->value, variable->block));
    if (is_empty(fresh) || (fresh.least == old.least && fresh.greatest == old.greatest)) return false;
    if (round >= EXACT_ROUNDS && !is_empty(old) && LLVMIsAPHINode(variable->value))
        fresh = widened(variable->value, old, fresh);
    *variable->interval = fresh;
    return true;
}

Intervals *intervals_of(const Flow *flow, const Assumptions *assumptions, bool trusts_checks) {
    Intervals *intervals = NEW(Intervals);
    intervals->flow = flow;
    vec_each (assumed, assumptions)
        map_put(&intervals->known, assumed->value, 0, COPY_ARRAY(Interval, (&(Interval){0, assumed->greatest}), 1));
    VEC(Variable) variables = {0};
    vec_each (block, &flow->blocks) {
        Check check;
        if (trusts_checks || !find_check((*block)->ref, &check)) find_facts(intervals, *block);
        each_instruction (value, (*block)->ref) {
            if (integer_bits(value) < 2 || integer_bits(value) > 64 || map_get(&intervals->known, value, 0)) continue;
            vec_push(&variables, (Variable){value, *block, COPY_ARRAY(Interval, &nothing, 1)});
            map_put(&intervals->known, value, 0, vec_last(&variables).interval);
        }
    }
    bool changed = true;
    for (int round = 0; changed && round < MOST_ROUNDS; round++) {
        changed = false;
        vec_each (variable, &variables) changed |= improve(intervals, variable, round);
    }
    if (changed)
        vec_each (variable, &variables) *variable->interval = anything(variable->value);
    return intervals;
}
