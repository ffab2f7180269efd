/* Where CUDA C++ has `int`, Rust has `usize`. Nearly every launch has sizes that 32 bits hold, and all its threads
 * agree on whether it does. So a kernel that gains by it tests that once, and runs a plain copy of itself if not. A
 * thread for which a later guess turns out wrong starts again in that copy. */
#include "emit/analysis/checks.h"
#include "emit/analysis/effects.h"
#include "emit/analysis/guesses.h"
#include "emit/analysis/limits.h"
#include "emit/analysis/loops.h"
#include "emit/transform/fallback.h"
#include "emit/transform/narrow.h"
#include "emit/transform/transform.h"

enum {
    GREATEST_LENGTH = INT32_MAX,
    LARGEST_COPIED = 1500,
    MOST_COPIED_GROWTH = 300,
    LOOP_WEIGHT = 16,
    LEAST_GAIN = 16,
    LEAST_GAIN_PERCENT = 8,
    AMPLE_GAIN = 32, /* outside all loops, which may turn out to be short */
};

static LLVMValueRef register_read(LLVMValueRef value, const char *name) {
    return LLVMIsAZExtInst(value) && calls(operand(value, 0), name) ? value : NULL;
}

/* Where this thread's block starts along x, or where the grid ends. */
static bool counts_threads(LLVMValueRef value) {
    for (unsigned i = 0; opcode_of(value) == LLVMMul && i < 2; i++) {
        LLVMValueRef blocks = operand(value, !i);
        if (register_read(operand(value, i), SPECIAL_REGISTER "ntid.x") &&
            (register_read(blocks, SPECIAL_REGISTER "ctaid.x") || register_read(blocks, SPECIAL_REGISTER "nctaid.x")))
            return true;
    }
    return false;
}

static Assumptions find_sizes(LLVMValueRef kernel) {
    Assumptions sizes = {0};
    for (LLVMValueRef parameter = LLVMGetFirstParam(kernel); parameter; parameter = LLVMGetNextParam(parameter)) {
        if (!LLVMGetFirstUse(parameter) || !is_size(parameter)) continue;
        LLVMValueRef previous = LLVMGetPreviousParam(parameter);
        bool is_length = previous && is_pointer(previous) && greatest_value(parameter) <= INT64_MAX;
        if (integer_bits(parameter))
            vec_push(&sizes, (Assumption){parameter, is_length ? GREATEST_LENGTH : GREATEST_SIZE});
        each_use (use, parameter) {
            LLVMValueRef user = LLVMGetUser(use);
            if (LLVMIsAExtractValueInst(user) && integer_bits(user))
                vec_push(&sizes, (Assumption){user, GREATEST_LENGTH});
        }
    }
    each_instruction_in (instruction, kernel) {
        if (integer_bits(instruction) == 64 && counts_threads(instruction))
            vec_push(&sizes, (Assumption){instruction, GREATEST_SIZE});
    }
    return sizes;
}

/* The passes that follow take the counting and addressing out of a counted loop anyway. */
static bool gains_enough(const Flow *flow, const Assumptions *sizes) {
    const Intervals *plain = intervals_of(flow, &(Assumptions){0}, true), *small = intervals_of(flow, sizes, true);
    unsigned long gain = 0, outer_gain = 0, cost = 0, size = 0;
    Algebra algebra = {.flow = flow};
    vec_each (block, &flow->blocks) {
        const Loop *loop = (*block)->loop;
        unsigned long weight = !loop ? 1 : !loop->parent ? LOOP_WEIGHT : LOOP_WEIGHT * LOOP_WEIGHT;
        if (algebra.scope != loop) algebra = (Algebra){.flow = flow, .scope = loop};
        bool is_staged = loop && loop_body(loop).has_distant_access;
        each_instruction (instruction, (*block)->ref) {
            if (++size > LARGEST_COPIED) return false;
            cost += weight * instruction_cost(instruction);
            unsigned saved = narrowing_gain(small, instruction);
            if (!saved || narrowing_gain(plain, instruction) || (is_staged && only_counts(&algebra, instruction)))
                continue;
            gain += weight * saved;
            outer_gain += loop ? 0 : saved;
        }
    }
    return outer_gain >= AMPLE_GAIN || (gain >= LEAST_GAIN && gain * 100 >= cost * LEAST_GAIN_PERCENT);
}

static LLVMValueRef build_register(LLVMBuilderRef builder, const char *name) {
    return LLVMBuildZExt(builder, build_intrinsic(builder, name, NULL, 0), integer_type(builder, 64), "");
}

static LLVMValueRef build_test(LLVMBuilderRef builder, const Assumptions *sizes) {
    LLVMValueRef all[2] = {0}, are_small = NULL;
    bool has_threads = false;
    vec_each (size, sizes) {
        LLVMValueRef value = size->value;
        if (LLVMIsAExtractValueInst(value)) {
            value = LLVMBuildExtractValue(builder, operand(value, 0), 1, "");
        } else if (LLVMIsAInstruction(value)) {
            if (has_threads) continue;
            has_threads = true;
            value = build_register(builder, SPECIAL_REGISTER "nctaid.x");
            value = LLVMBuildMul(builder, value, build_register(builder, SPECIAL_REGISTER "ntid.x"), "");
        }
        LLVMValueRef *alike = &all[size->greatest == GREATEST_LENGTH];
        *alike = *alike ? LLVMBuildOr(builder, *alike, value, "") : value;
    }
    for (int i = 0; i < 2; i++)
        if (all[i])
            are_small = build_both(builder, are_small,
                                   LLVMBuildICmp(builder, LLVMIntULE, all[i],
                                                 number_like(all[i], i ? GREATEST_LENGTH : GREATEST_SIZE), ""));
    return are_small;
}

static void rely_on(const Flow *flow, Assumption size) {
    Values users = {0};
    each_use (use, size.value) {
        if (flow_home(flow, LLVMGetUser(use))) vec_push(&users, LLVMGetUser(use));
    }
    LLVMValueRef next = LLVMIsAInstruction(size.value) ? LLVMGetNextInstruction(size.value)
                                                       : LLVMGetFirstInstruction(flow->blocks.items[0]->ref);
    LLVMValueRef small = build_vouched(builder_before(next), size.value, (uint32_t)size.greatest);
    vec_each (user, &users) replace_operand(*user, size.value, small);
}

/* The last place for testing a guess: what comes before is harmless if it is wrong. */
static LLVMValueRef first_reliance(LLVMValueRef guess) {
    while (motion_of(guess) == MOTION_FREE) guess = LLVMGetNextInstruction(guess);
    return guess;
}

static void test_guesses(const Assumption *guess, const Assumption *end, LLVMBasicBlockRef fallback) {
    while (guess < end) {
        LLVMValueRef next = first_reliance(guess->value), all = NULL;
        LLVMBuilderRef builder = builder_before(next);
        for (; guess < end && first_reliance(guess->value) == next; guess++) {
            LLVMValueRef value = build_frozen(builder, guess->value);
            all = all ? LLVMBuildOr(builder, all, value, "") : value;
        }
        LLVMValueRef are_small = LLVMBuildICmp(builder, LLVMIntULE, all, number_like(all, GREATEST_SIZE), "");
        LLVMBasicBlockRef rest = LLVMGetInstructionParent(next);
        expect_first_way(LLVMBuildCondBr(builder_at_end(split_before(next)), are_small, rest, fallback));
    }
}

static bool can_copy(LLVMValueRef kernel) {
    each_instruction_in (instruction, kernel) {
        if (LLVMIsACallInst(instruction) && find_attribute(instruction, "noduplicate")) return false;
    }
    return true;
}

bool specialize_for_small_sizes(LLVMValueRef kernel, LLVMValueRef rolled) {
    Assumptions sizes = find_sizes(kernel);
    Flow *flow = flow_of(kernel);
    if (!sizes.count || flow->blocks.count > LARGEST_COPIED / 4) return false;
    Assumptions certain = sizes;
    add_guesses(flow, &sizes);
    if (!gains_enough(flow, &sizes) || !can_copy(kernel)) return false;
    /* Unrolled, with its 64-bit indices and all its checks, the copy would be what needs the most registers. */
    bool has_grown = rolled && instruction_count(kernel) > instruction_count(rolled) + MOST_COPIED_GROWTH;
    LLVMBasicBlockRef fallback = add_fallback(kernel, has_grown ? rolled : kernel);
    LLVMBuilderRef builder = builder_at_end(LLVMGetEntryBasicBlock(kernel));
    expect_first_way(LLVMBuildCondBr(builder, build_test(builder, &certain), flow->blocks.items[0]->ref, fallback));
    vec_each (size, &sizes) {
        LLVMValueRef wide = size->value;
        if (LLVMIsACallInst(wide)) replace_instruction(wide, size->value = build_narrow_conversion(wide));
        rely_on(flow, *size);
    }
    test_guesses(sizes.items + certain.count, sizes.items + sizes.count, fallback);
    return true;
}
