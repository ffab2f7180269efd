/* emit/analysis/trips.h - The exits of a loop for which one can compute, before it starts, when they are taken. */
#ifndef MIRC_TRIPS_H
#define MIRC_TRIPS_H
#include "emit/analysis/algebra.h"
#include "emit/analysis/checks.h"
#include "emit/analysis/pretest.h"

/* A condition that every iteration tests, and must meet to go on. Panicking is no exit. */
typedef struct {
    const Node *block;
    Claim stays;
    bool is_whole;        /* nothing else makes its block leave the loop */
    LLVMValueRef repeats; /* in how many iterations it holds before it first fails: a small `i64` */
} CountedExit;
typedef VEC(CountedExit) CountedExits;

/* The conditions that each iteration must meet to go on, with no `repeats` yet. */
CountedExits find_exits(const Flow *flow, const Loop *loop);
/* Those of them that can be counted before the algebra's scope, as long as the pretest passes. */
CountedExits count_exits(Algebra *algebra, const Loop *loop, Pretest *pretest);
/* The least of their `repeats`. */
LLVMValueRef build_repeats(const CountedExits *exits, const Pretest *pretest);

/* Finds an exit that is taken after a constant number of iterations, if that is at most `most`. */
bool find_constant_exit(const Flow *flow, const Loop *loop, unsigned most, CountedExit *exit);
#endif
