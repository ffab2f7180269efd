/* emit/analysis/range.h - The values that an index takes in a nest of loops, as bounds computed before the nest. */
#ifndef MIRC_RANGE_H
#define MIRC_RANGE_H
#include "emit/analysis/trips.h"

typedef struct {
    Algebra algebra; /* whose scope is the outermost loop */
    Pretest pretest;
    bool bounds_data;  /* takes a byte or a masked value to reach all that it can, as the index of a table does */
    Map exits;         /* the `CountedExits` of each loop */
    Values extensions; /* those that keep a sum a sum if the pretest passes */
} Nest;

Nest *nest_of(const Flow *flow, const Loop *outermost);
const CountedExits *nest_exits(Nest *nest, const Loop *loop);

typedef struct {
    Pretest pretest;
    uint32_t extension_count;
} NestMark;
/* Undoing forgets the proofs made since the mark, which must all be for `at` or blocks that dominate it. */
NestMark nest_mark(Nest *nest, const Node *at);
void nest_undo(Nest *nest, NestMark mark);

/* Adds to the pretest what makes the claim true whenever `at` is reached. Returns false if it finds nothing that does.
 */
bool nest_prove(Nest *nest, const Node *at, Claim claim);
/* Likewise, that `0 <= offset < limit`, for an invariant limit of 64 bits. */
bool nest_prove_below(Nest *nest, const Node *at, Polynomial offset, Polynomial limit);

/* Records in the IR what `Nest.extensions` says. Call it once the nest is entered only if the pretest passes. */
void nest_mark_extensions(const Nest *nest);
/* `polynomial_of`, which here also sees through marked extensions. */
Polynomial nest_polynomial(Nest *nest, LLVMValueRef value);
#endif
