/* emit/analysis/guesses.h - Values that are nearly always small, although nothing proves it, at places from which a
 * thread can start again because it has done nothing yet. */
#ifndef MIRC_GUESSES_H
#define MIRC_GUESSES_H
#include "emit/analysis/intervals.h"

enum { GREATEST_SIZE = (1 << 30) - 1 }; /* so that sums and differences fit 32 bits too */

/* Appends those that do not follow from `sizes` already, in the order in which they are computed. */
void add_guesses(const Flow *flow, Assumptions *sizes);
#endif
