#include "emit/analysis/pretest.h"
#include "emit/analysis/limits.h"

static const unsigned magnitude_bits[MAGNITUDE_COUNT] = {SMALL_BITS, MODERATE_BITS};

void pretest_require(Pretest *pretest, LLVMValueRef condition) {
    pretest->passes = build_both(pretest_builder(pretest), pretest->passes, condition);
}

void pretest_compare(Pretest *pretest, LLVMValueRef left, LLVMIntPredicate predicate, LLVMValueRef right) {
    pretest_require(pretest, LLVMBuildICmp(pretest_builder(pretest), predicate, left, right, ""));
}

LLVMValueRef pretest_limit(Pretest *pretest, LLVMValueRef number, Magnitude magnitude) {
    LLVMBuilderRef builder = pretest_builder(pretest);
    LLVMTypeRef wide = integer_type(builder, 64);
    LLVMValueRef extended = LLVMBuildZExtOrBitCast(builder, number, wide, ""), *limited = &pretest->limited[magnitude];
    if (greatest_value(number) >> magnitude_bits[magnitude])
        *limited = *limited ? LLVMBuildOr(builder, *limited, extended, "") : extended;
    if (magnitude != MAGNITUDE_SMALL || integer_bits(number) <= 32) return extended;
    return LLVMBuildZExt(builder, LLVMBuildTrunc(builder, number, integer_type(builder, 32), ""), wide, "");
}

LLVMValueRef pretest_finish(Pretest *pretest) {
    for (int i = 0; i < MAGNITUDE_COUNT; i++) {
        LLVMValueRef limited = pretest->limited[i];
        if (limited) pretest_compare(pretest, limited, LLVMIntULT, number_like(limited, 1LL << magnitude_bits[i]));
    }
    LLVMBuilderRef builder = pretest_builder(pretest);
    return pretest->passes ? build_frozen(builder, pretest->passes) : build_truth(builder, true);
}
