/* emit/analysis/algebra.h - Integers and addresses as polynomials in other values and in loops' counters.
 * A loop's counter is the number of iterations before the present one; its atom is the header block. */
#ifndef MIRC_ALGEBRA_H
#define MIRC_ALGEBRA_H
#include "emit/analysis/flow.h"
#include "emit/analysis/polynomial.h"

typedef struct {
    const Flow *flow;
    const Loop *scope; /* it and the loops inside have counters, and must be in closed SSA form; may be NULL */
    bool expands_all;  /* or else what is computed before the scope mostly stays an atom, which is cheap to use */
    Map known;
} Algebra;

/* Never one that grew too large, unless the value is neither a pointer nor an integer of 2 to 64 bits. */
Polynomial polynomial_of(Algebra *algebra, LLVMValueRef value);

static inline LLVMValueRef counter_of(const Loop *loop) { return LLVMBasicBlockAsValue(loop->header->ref); }
/* Whether the atom, which may be a counter, can change while the loop runs. */
bool atom_varies_in(const Flow *flow, const Loop *loop, LLVMValueRef atom);
/* Whether it can be computed before the loop. */
bool is_invariant(const Flow *flow, const Loop *loop, const Polynomial *polynomial);

/* `start + step * counter`. */
typedef struct {
    Polynomial start, step;
} Affine;
/* Returns false unless both parts are invariant. */
bool as_affine(const Flow *flow, const Loop *loop, Polynomial polynomial, Affine *affine);
#endif
