/* emit/transform/arrays.h - Which loops to unroll so that local arrays can live in registers. */
#ifndef MIRC_ARRAYS_H
#define MIRC_ARRAYS_H
#include "emit/analysis/flow.h"

enum { MOST_UNROLLED_ITERATIONS = 256 };

/* A set of loops. It holds those of an array only if unrolling them all would make each of its indices a constant, and
 * add at most `allowance` instructions. */
Map find_array_loops(const Flow *flow, long allowance);
/* Whether unrolling the loop gives all those inside it constant lengths, and the whole at most that size. */
bool is_short_triangle(const Flow *flow, const Loop *loop, long allowance);
#endif
