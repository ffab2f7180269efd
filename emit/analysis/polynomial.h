/* emit/analysis/polynomial.h - Sums of products of IR values, modulo a power of two.
 * An atom stands for its unsigned value. A pointer is a 64-bit number. */
#ifndef MIRC_POLYNOMIAL_H
#define MIRC_POLYNOMIAL_H
#include "emit/ir.h"

enum { MOST_ATOMS = 3, MOST_TERMS = 8 };

typedef struct {
    int64_t factor;
    unsigned degree;
    LLVMValueRef atoms[MOST_ATOMS];
} Term;

/* One that grew too large has zero `bits`, as has all that is computed from it. */
typedef struct {
    unsigned bits, count;
    int64_t constant;
    Term terms[MOST_TERMS];
} Polynomial;

#define each_term(term, polynomial)                                                                                    \
    for (const Term *term = (polynomial)->terms; (term) < (polynomial)->terms + (polynomial)->count; (term)++)

Polynomial polynomial_constant(unsigned bits, int64_t constant);
Polynomial polynomial_atom(unsigned bits, LLVMValueRef atom);
/* `a + factor * b`, at the width of `a`. */
Polynomial polynomial_add(Polynomial a, int64_t factor, Polynomial b);
Polynomial polynomial_scale(Polynomial a, int64_t factor);
Polynomial polynomial_offset(Polynomial a, int64_t constant);
Polynomial polynomial_multiply(Polynomial a, Polynomial b);
/* Divides each factor, or returns false if one is no multiple. */
bool polynomial_divide(Polynomial *a, int64_t divisor);

static inline bool polynomial_is_constant(const Polynomial *a) { return a->bits && !a->count; }
static inline bool polynomial_is_zero(const Polynomial *a) { return polynomial_is_constant(a) && !a->constant; }
/* Whether they differ in their constants at most. */
bool polynomial_same_terms(const Polynomial *a, const Polynomial *b);
/* Removes from `*a` the terms that hold `atom`, and returns them divided by it. */
Polynomial polynomial_extract(Polynomial *a, LLVMValueRef atom);
/* The one pointer in it, if it is that pointer plus a number; else NULL. */
LLVMValueRef polynomial_base(const Polynomial *a);

/* As an integer of its width. */
LLVMValueRef polynomial_build(LLVMBuilderRef builder, Polynomial a);
/* As an offset from its base, which it must have. */
LLVMValueRef polynomial_build_pointer(LLVMBuilderRef builder, Polynomial a);
#endif
