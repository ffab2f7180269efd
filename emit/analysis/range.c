#include "emit/analysis/range.h"
#include "emit/analysis/limits.h"

#define EXTENSION_MARK "mirc.distributes"
/* Each part of a span is a product of small numbers, so three and a moderate start fit 64 bits. */
enum { MOST_SPAN_PARTS = 3 };

/* A proof in the making. Without a place it proves nothing, and trusts the marks. */
typedef struct {
    Nest *nest;
    const Node *at;
    Pretest pretest;
} Proof;

typedef struct {
    LLVMValueRef least, span;
    unsigned parts;
} Range;

Nest *nest_of(const Flow *flow, const Loop *outermost) {
    Nest *nest = NEW(Nest);
    nest->algebra = (Algebra){.flow = flow, .scope = outermost};
    nest->pretest.before = terminator_of(outermost->preheader);
    return nest;
}

const CountedExits *nest_exits(Nest *nest, const Loop *loop) {
    CountedExits *exits = map_get(&nest->exits, loop, 0);
    if (exits) return exits;
    exits = NEW(CountedExits);
    *exits = count_exits(&nest->algebra, loop, &nest->pretest);
    map_put(&nest->exits, loop, 0, exits);
    return exits;
}

static bool is_fixed(const Proof *proof, const Polynomial *polynomial) {
    return is_invariant(proof->nest->algebra.flow, proof->nest->algebra.scope, polynomial);
}

static LLVMValueRef find_variable(const Proof *proof, const Polynomial *polynomial, bool (*is_wanted)(LLVMValueRef)) {
    const Algebra *algebra = &proof->nest->algebra;
    each_term (term, polynomial) {
        for (unsigned i = 0; i < term->degree; i++) {
            LLVMValueRef atom = term->atoms[i];
            if (atom_varies_in(algebra->flow, algebra->scope, atom) && (!is_wanted || is_wanted(atom))) return atom;
        }
    }
    return NULL;
}

/* A guess, which the pretest confirms. */
static bool looks_negative(const Polynomial *step) {
    return step->count ? step->terms[0].factor < 0 : step->constant < 0;
}

static LLVMValueRef last_counter(Proof *proof, const Loop *loop) {
    const CountedExits *exits = map_get(&proof->nest->exits, loop, 0);
    if (!exits || !loop_holds(loop, proof->at)) return NULL;
    LLVMValueRef last = NULL;
    LLVMBuilderRef builder = pretest_builder(&proof->pretest);
    vec_each (exit, exits) {
        LLVMValueRef own = exit->repeats;
        if (exit->block != proof->at && node_dominates(exit->block, proof->at)) {
            LLVMValueRef repeats_any = LLVMBuildICmp(builder, LLVMIntNE, own, number_like(own, 0), "");
            own = LLVMBuildSub(builder, own, LLVMBuildZExt(builder, repeats_any, LLVMTypeOf(own), ""), "");
        }
        last = build_least(builder, last, own);
    }
    return last;
}

/* The greatest value of a counter, or of what programs keep in range by a remainder, a minimum or a mask. */
static LLVMValueRef build_greatest(Proof *proof, LLVMValueRef variable) {
    Algebra *algebra = &proof->nest->algebra;
    if (LLVMValueIsBasicBlock(variable))
        return last_counter(proof, flow_block(algebra->flow, LLVMValueAsBasicBlock(variable))->loop);
    LLVMOpcode opcode = opcode_of(variable);
    if (proof->nest->bounds_data && greatest_value(variable) <= UINT8_MAX)
        return pretest_value(&proof->pretest, polynomial_constant(64, (int64_t)greatest_value(variable)));
    if (opcode != LLVMURem && opcode != LLVMAnd && !calls(variable, "llvm.umin.")) return NULL;
    for (unsigned i = opcode == LLVMURem; i < 2; i++) {
        Polynomial bound = polynomial_of(algebra, operand(variable, i));
        if (!is_fixed(proof, &bound) || (opcode == LLVMAnd && !bound.count)) continue;
        bound = polynomial_offset(bound, opcode == LLVMURem ? -1 : 0);
        return pretest_limit(&proof->pretest, pretest_value(&proof->pretest, bound), MAGNITUDE_SMALL);
    }
    return NULL;
}

/* Modulo 2^64, the polynomial is `least` plus at most `span`. */
static bool find_range(Proof *proof, Polynomial polynomial, Range *range) {
    LLVMValueRef below = NULL, variable = NULL;
    *range = (Range){.span = pretest_value(&proof->pretest, polynomial_constant(64, 0))};
    while ((variable = find_variable(proof, &polynomial, NULL))) {
        Polynomial step = polynomial_extract(&polynomial, variable);
        LLVMValueRef greatest = is_fixed(proof, &step) ? build_greatest(proof, variable) : NULL;
        if (!greatest) return false;
        bool descends = looks_negative(&step);
        LLVMValueRef stride = pretest_value(&proof->pretest, polynomial_scale(step, descends ? -1 : 1));
        stride = pretest_limit(&proof->pretest, stride, MAGNITUDE_SMALL);
        LLVMBuilderRef builder = pretest_builder(&proof->pretest);
        LLVMValueRef part = LLVMBuildMul(builder, greatest, stride, "");
        range->span = build_sum(builder, range->span, part);
        if (descends) below = build_sum(builder, below, part);
        if (++range->parts > MOST_SPAN_PARTS) return false;
    }
    if (!polynomial.bits) return false;
    range->least = pretest_value(&proof->pretest, polynomial);
    if (below) range->least = LLVMBuildSub(pretest_builder(&proof->pretest), range->least, below, "");
    return true;
}

/* Requires that the polynomial does not wrap around, and returns its greatest value. */
static LLVMValueRef require_unwrapped(Proof *proof, Polynomial polynomial) {
    Range range;
    if (!find_range(proof, polynomial, &range)) return NULL;
    pretest_limit(&proof->pretest, range.least, MAGNITUDE_MODERATE);
    return build_sum(pretest_builder(&proof->pretest), range.least, range.span);
}

static bool require_below(Proof *proof, Polynomial polynomial, LLVMIntPredicate predicate, Polynomial limit) {
    LLVMValueRef greatest = require_unwrapped(proof, polynomial);
    if (greatest) pretest_compare(&proof->pretest, greatest, predicate, pretest_value(&proof->pretest, limit));
    return greatest != NULL;
}

static Polynomial extend_fixed(const Proof *proof, Polynomial narrow, bool is_signed) {
    LLVMBuilderRef builder = pretest_builder(&proof->pretest);
    LLVMValueRef wide =
        LLVMBuildIntCast2(builder, polynomial_build(builder, narrow), integer_type(builder, 64), is_signed, "");
    int64_t number = 0;
    return is_number(wide, &number) ? polynomial_constant(64, number) : polynomial_atom(64, wide);
}

/* The same sum in 64 bits, which is the extension of the narrow one as long as it stays in the narrow range. */
static Polynomial widen(Proof *proof, Polynomial narrow, bool is_signed) {
    if (narrow.bits == 64 || !narrow.bits) return narrow;
    unsigned bits = narrow.bits;
    Polynomial wide = polynomial_constant(64, 0);
    LLVMValueRef variable = NULL;
    while ((variable = find_variable(proof, &narrow, NULL))) {
        Polynomial step = polynomial_extract(&narrow, variable);
        if (!is_fixed(proof, &step)) return (Polynomial){0};
        int64_t sign = looks_negative(&step) ? -1 : 1;
        Polynomial stride = extend_fixed(proof, polynomial_scale(step, sign), true);
        wide = polynomial_add(wide, sign, polynomial_multiply(stride, polynomial_atom(64, variable)));
    }
    bool varies = wide.count != 0;
    wide = polynomial_add(wide, 1, extend_fixed(proof, narrow, is_signed));
    if (!proof->at || !varies) return wide;
    Polynomial from_least = polynomial_offset(wide, is_signed ? 1LL << (bits - 1) : 0);
    Polynomial greatest = polynomial_constant(64, (int64_t)((1ULL << bits) - 1));
    return require_below(proof, from_least, LLVMIntULE, greatest) ? wide : (Polynomial){0};
}

static bool is_extension(LLVMValueRef value) {
    return (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value)) && integer_bits(value) == 64;
}

static bool is_marked_extension(LLVMValueRef value) {
    return is_extension(value) && find_metadata(value, EXTENSION_MARK);
}

static Polynomial read_wide(Proof *proof, Polynomial polynomial) {
    for (int rounds = 0; rounds < MOST_TERMS && polynomial.bits == 64; rounds++) {
        LLVMValueRef extension = find_variable(proof, &polynomial, proof->at ? is_extension : is_marked_extension);
        if (!extension) break;
        Polynomial narrow = polynomial_of(&proof->nest->algebra, operand(extension, 0));
        Polynomial factor = polynomial_extract(&polynomial, extension);
        Polynomial wide = widen(proof, narrow, LLVMIsASExtInst(extension) != NULL);
        polynomial = polynomial_add(polynomial, 1, polynomial_multiply(factor, wide));
        if (proof->at) vec_push(&proof->nest->extensions, extension);
    }
    return widen(proof, polynomial, false);
}

/* `left` and `right - left` are each free of wrapping and far from it, so their sum is too. */
static bool require_ordered(Proof *proof, Polynomial left, LLVMIntPredicate predicate, Polynomial right) {
    Polynomial gap = polynomial_offset(polynomial_add(right, -1, left), predicate == LLVMIntULT ? -1 : 0);
    Polynomial parts[] = {left, gap};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        LLVMValueRef greatest = require_unwrapped(proof, parts[i]);
        if (!greatest) return false;
        pretest_limit(&proof->pretest, greatest, MAGNITUDE_MODERATE);
    }
    return true;
}

/* LLVM joins two checks against one limit into that of their maximum, or for a power of two of their `or`. */
static bool joins_two(Comparison comparison) {
    int64_t limit = 0;
    if (comparison.predicate != LLVMIntULT) return false;
    if (opcode_of(comparison.left) != LLVMOr) return calls(comparison.left, "llvm.umax.");
    return !LLVMGetIsDisjoint(comparison.left) && is_number(comparison.right, &limit) && limit > 0 &&
           !(limit & (limit - 1));
}

static bool prove_comparison(Proof *proof, Comparison comparison) {
    LLVMIntPredicate predicate = comparison.predicate;
    if (joins_two(comparison))
        return prove_comparison(proof, (Comparison){predicate, operand(comparison.left, 0), comparison.right}) &&
               prove_comparison(proof, (Comparison){predicate, operand(comparison.left, 1), comparison.right});
    Algebra *algebra = &proof->nest->algebra;
    Polynomial left = polynomial_of(algebra, comparison.left), right = polynomial_of(algebra, comparison.right);
    if (make_unsigned(&predicate, &left, &right) && left.bits == 64) {
        /* Instead of half the range, this adds what makes numbers near zero moderate. */
        int64_t bias = INT64_MIN + (1LL << (MODERATE_BITS - 1));
        return require_ordered(proof, read_wide(proof, polynomial_offset(left, bias)), predicate,
                               read_wide(proof, polynomial_offset(right, bias)));
    }
    if (predicate == LLVMIntNE && polynomial_is_constant(&right) && (uint64_t)right.constant < 2)
        return prove_comparison(proof, (Comparison){LLVMIntULT, comparison.right, comparison.left});
    if (predicate != LLVMIntULT && predicate != LLVMIntULE) return false;
    left = read_wide(proof, left);
    right = read_wide(proof, right);
    return is_fixed(proof, &right) ? require_below(proof, left, predicate, right)
                                   : require_ordered(proof, left, predicate, right);
}

static bool prove_claim(Proof *proof, Claim claim) {
    Algebra *algebra = &proof->nest->algebra;
    if (!varies_in(algebra->flow, algebra->scope, claim.value)) {
        LLVMBuilderRef builder = pretest_builder(&proof->pretest);
        pretest_require(&proof->pretest, build_frozen(builder, build_claim(builder, claim)));
        return true;
    }
    Comparison comparison;
    return claim_as_comparison(claim, &comparison) && !is_pointer(comparison.left) &&
           prove_comparison(proof, comparison);
}

NestMark nest_mark(Nest *nest, const Node *at) {
    for (const Loop *loop = at->loop; loop != nest->algebra.scope->parent; loop = loop->parent) nest_exits(nest, loop);
    return (NestMark){nest->pretest, nest->extensions.count};
}

void nest_undo(Nest *nest, NestMark mark) {
    nest->pretest = mark.pretest;
    nest->extensions.count = mark.extension_count;
}

static bool accept_proof(const Proof *proof) {
    Pretest outcome = proof->pretest;
    if (LLVMIsNull(pretest_finish(&outcome))) return false;
    proof->nest->pretest = proof->pretest;
    return true;
}

bool nest_prove(Nest *nest, const Node *at, Claim claim) {
    NestMark mark = nest_mark(nest, at);
    Proof proof = {nest, at, mark.pretest};
    if (prove_claim(&proof, claim) && accept_proof(&proof)) return true;
    nest_undo(nest, mark);
    return false;
}

bool nest_prove_below(Nest *nest, const Node *at, Polynomial offset, Polynomial limit) {
    Proof proof = {nest, at, nest_mark(nest, at).pretest};
    return require_below(&proof, offset, LLVMIntULT, limit) && accept_proof(&proof);
}

void nest_mark_extensions(const Nest *nest) {
    vec_each (extension, &nest->extensions) set_mark(*extension, EXTENSION_MARK);
}

Polynomial nest_polynomial(Nest *nest, LLVMValueRef value) {
    Proof trust = {nest, NULL, nest->pretest};
    Polynomial polynomial = polynomial_of(&nest->algebra, value);
    return polynomial.bits == 64 ? read_wide(&trust, polynomial) : polynomial;
}
