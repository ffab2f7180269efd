/* emit/analysis/pretest.h - A test before a loop, of the conditions under which a faster form of it is right. */
#ifndef MIRC_PRETEST_H
#define MIRC_PRETEST_H
#include "emit/analysis/polynomial.h"

/* Two small numbers can be multiplied, and four moderate ones added, within 64 bits. */
typedef enum { MAGNITUDE_SMALL, MAGNITUDE_MODERATE, MAGNITUDE_COUNT } Magnitude;
enum { SMALL_BITS = 31, MODERATE_BITS = 62 };

/* A copy of it is a draft: what is added there can be forgotten, and leaves only dead code. */
typedef struct {
    LLVMValueRef before;                   /* the instruction before which all its code goes */
    LLVMValueRef passes;                   /* NULL while nothing is required */
    LLVMValueRef limited[MAGNITUDE_COUNT]; /* the `or` of the numbers that must be no larger */
} Pretest;

static inline LLVMBuilderRef pretest_builder(const Pretest *pretest) { return builder_before(pretest->before); }
static inline LLVMValueRef pretest_value(const Pretest *pretest, Polynomial polynomial) {
    return polynomial_build(pretest_builder(pretest), polynomial);
}
void pretest_require(Pretest *pretest, LLVMValueRef condition);
void pretest_compare(Pretest *pretest, LLVMValueRef left, LLVMIntPredicate predicate, LLVMValueRef right);
/* Returns the number, extended to 64 bits in a way that shows how small it is. */
LLVMValueRef pretest_limit(Pretest *pretest, LLVMValueRef number, Magnitude magnitude);
/* Whether all holds, as an `i1`, which may be a constant. */
LLVMValueRef pretest_finish(Pretest *pretest);
#endif
