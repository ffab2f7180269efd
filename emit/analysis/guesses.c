#include "emit/analysis/guesses.h"
#include "emit/analysis/checks.h"
#include "emit/analysis/effects.h"
#include "emit/analysis/limits.h"

enum { MOST_GUESSES = 8, DEEPEST_SIZE = 6, FARTHEST_USE = 2 };

static bool leaves_trace(LLVMValueRef instruction) {
    if (motion_of(instruction) < MOTION_WRITES || calls(instruction, "llvm.lifetime.")) return false;
    if (LLVMIsAStoreInst(instruction)) return !LLVMIsAAllocaInst(object_of(address_of(instruction)));
    return !LLVMIsAPHINode(instruction) && !LLVMIsAAllocaInst(instruction) && !LLVMIsATerminatorInst(instruction);
}

/* Whether it is computed from the kernel's sizes alone. */
static bool is_derived(LLVMValueRef value, int depth) {
    if (LLVMIsAConstantInt(value) || LLVMIsAArgument(value)) return LLVMIsAConstantInt(value) || is_size(value);
    if (LLVMIsAExtractValueInst(value)) return is_size(operand(value, 0));
    if (++depth > DEEPEST_SIZE || !LLVMIsABinaryOperator(value)) return false;
    return is_derived(operand(value, 0), depth) && is_derived(operand(value, 1), depth);
}

/* As a term or a factor, a difference may well be negative: LLVM moves minus signs about. As a limit it hardly is. */
static bool serves_as_size(LLVMValueRef value, int distance) {
    each_use (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode = opcode_of(user);
        Comparison test;
        if (opcode == LLVMUDiv || opcode == LLVMURem || calls(user, "llvm.umin.")) return true;
        if (claim_as_comparison((Claim){user, true}, &test) &&
            (test.predicate == LLVMIntULT || test.predicate == LLVMIntULE) &&
            !is_derived(test.left == value ? test.right : test.left, 0))
            return true;
        if (opcode == LLVMAdd && LLVMIsConstant(operand(user, 1)) && distance < FARTHEST_USE &&
            serves_as_size(user, distance + 1))
            return true;
    }
    return false;
}

static bool is_likely_small(LLVMValueRef value) {
    if (integer_bits(value) != 64) return false;
    if (calls(value, "llvm.fptoui.sat.")) return true;
    LLVMOpcode opcode = opcode_of(value);
    if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul) return false;
    return !LLVMIsConstant(operand(value, 0)) && is_derived(value, 0) && serves_as_size(value, 0);
}

/* Threads that must meet cannot start again one by one. */
static bool has_meeting(const Flow *flow) {
    vec_each (block, &flow->blocks) {
        each_instruction (instruction, (*block)->ref) {
            if (is_convergent(instruction)) return true;
        }
    }
    return false;
}

/* Those before the first loop or trace on each path. */
static Values find_candidates(const Flow *flow) {
    Values candidates = {0};
    bool *ends_clean = NEW_ARRAY(bool, flow->blocks.count);
    vec_each (block, &flow->blocks) {
        bool is_clean = true;
        vec_each (from, &(*block)->predecessors) is_clean &= ends_clean[(*from)->order];
        each_instruction (instruction, (*block)->ref) {
            is_clean = is_clean && !leaves_trace(instruction);
            if (is_clean && is_likely_small(instruction)) vec_push(&candidates, instruction);
        }
        ends_clean[(*block)->order] = is_clean;
    }
    return candidates;
}

void add_guesses(const Flow *flow, Assumptions *sizes) {
    Values candidates = find_candidates(flow);
    if (!candidates.count || has_meeting(flow)) return;
    const Intervals *intervals = NULL;
    uint32_t most = sizes->count + MOST_GUESSES;
    vec_each (value, &candidates) {
        if (!intervals) intervals = intervals_of(flow, sizes, true);
        if (sizes->count == most || fits_unsigned(interval_at(intervals, *value, flow_home(flow, *value)))) continue;
        vec_push(sizes, (Assumption){*value, GREATEST_SIZE});
        intervals = NULL;
    }
}
