/* A call costs a GPU much: its arguments' address spaces are lost, and what they point to goes to local memory. So all
 * is inlined that the time to compile allows. */
#include "emit/analysis/checks.h"
#include "emit/transform/transform.h"

enum {
    ALWAYS_SMALL = 24,  /* instructions */
    MOST_COPIED = 1500, /* for one function, in all its callers together */
    /* Loops over a local table are unrolled in each copy, so beyond a few copies they weigh that much more. */
    FEW_COPIES = 3,
    LEAST_TABLE_BYTES = 128,
    UNROLLED_WEIGHT = 8,
};

typedef struct {
    unsigned long size; /* once its own callees are inlined */
    bool is_finished, is_recursive, is_inlined;
} Plan;

static bool has_table(LLVMValueRef function) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    each_instruction (variable, LLVMGetEntryBasicBlock(function)) {
        if (LLVMIsAAllocaInst(variable) &&
            LLVMABISizeOfType(layout, LLVMGetAllocatedType(variable)) >= LEAST_TABLE_BYTES)
            return flow_of(function)->loops.count != 0;
    }
    return false;
}

static bool is_worth_inlining(LLVMValueRef function, const Plan *plan) {
    if (plan->is_recursive || find_attribute(function, "noinline") || is_kernel(function)) return false;
    if (find_attribute(function, "alwaysinline")) return true;
    unsigned long copies = 0;
    each_use (use, function) copies++;
    if (!copies) return false;
    if (plan->size <= ALWAYS_SMALL || copies == 1) return true;
    bool is_cold = find_attribute(function, "cold") || is_failure(LLVMGetEntryBasicBlock(function));
    unsigned long weight = copies > FEW_COPIES && has_table(function) ? UNROLLED_WEIGHT : 1;
    return !is_cold && (copies - 1) * (plan->size - ALWAYS_SMALL) * weight <= MOST_COPIED;
}

static const Plan *plan_function(Map *plans, LLVMValueRef function) {
    Plan *plan = map_get(plans, function, 0);
    if (plan) {
        plan->is_recursive |= !plan->is_finished;
        return plan;
    }
    plan = NEW(Plan);
    map_put(plans, function, 0, plan);
    each_instruction_in (instruction, function) {
        LLVMValueRef callee = callee_of(instruction);
        const Plan *called = callee && !LLVMIsDeclaration(callee) ? plan_function(plans, callee) : NULL;
        plan->size += called && called->is_inlined ? called->size : 1;
    }
    plan->is_finished = true;
    plan->is_inlined = is_worth_inlining(function, plan);
    return plan;
}

bool choose_inlining(LLVMModuleRef module) {
    Map plans = {0};
    bool any = false;
    each_function (function, module) {
        if (LLVMIsDeclaration(function)) continue;
        bool is_inlined = plan_function(&plans, function)->is_inlined;
        if (is_inlined)
            add_attribute(function, "alwaysinline", 0);
        else
            remove_attribute(function, "alwaysinline");
        any |= is_inlined;
    }
    return any;
}
