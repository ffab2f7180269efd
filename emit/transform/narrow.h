/* emit/transform/narrow.h - Which 64-bit operations can do with 32 bits. The GPU has no wider ones: it strings together
 * two for a sum, three for a product and dozens for a quotient. */
#ifndef MIRC_NARROW_H
#define MIRC_NARROW_H
#include "emit/analysis/intervals.h"

/* About how many machine instructions narrowing the instruction saves; zero if it cannot be narrowed. */
unsigned narrowing_gain(const Intervals *intervals, LLVMValueRef instruction);
/* What a saturating conversion of a float to 64 bits gives, cut off at 2^32 - 1. */
LLVMValueRef build_narrow_conversion(LLVMValueRef wide);
#endif
