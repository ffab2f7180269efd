/* The threads of a warp that take different arms of a `match` run them one after another. */
#include "emit/analysis/effects.h"
#include "emit/analysis/flow.h"
#include "emit/transform/transform.h"

enum { MOST_FLATTENED_ARMS = 6, DEAREST_FLATTENED = 16 };

static bool is_impossible(LLVMBasicBlockRef block) { return LLVMIsAUnreachableInst(first_non_phi(block)) != NULL; }

/* Where the arm leads if it is harmless, and only the switch leads to it; else the arm itself. */
static LLVMBasicBlockRef end_of_arm(const Flow *flow, LLVMBasicBlockRef arm, unsigned *cost) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(arm);
    if (flow_block(flow, arm)->predecessors.count != 1 || !LLVMIsABranchInst(branch) || LLVMIsConditional(branch))
        return arm;
    each_instruction (instruction, arm) {
        if (instruction != branch && motion_of(instruction) != MOTION_FREE) return arm;
        *cost += instruction != branch ? instruction_cost(instruction) : 0;
    }
    return LLVMGetSuccessor(branch, 0);
}

static LLVMValueRef value_from_arm(LLVMValueRef phi, LLVMValueRef choice, unsigned arm) {
    LLVMBasicBlockRef block = LLVMGetSuccessor(choice, arm);
    return incoming_from(phi, block == LLVMGetInstructionParent(phi) ? LLVMGetInstructionParent(choice) : block);
}

/* The block in which all arms from `first` on meet, if running them all is cheap; else NULL. */
static LLVMBasicBlockRef find_cheap_join(const Flow *flow, LLVMValueRef choice, unsigned first) {
    unsigned count = LLVMGetNumSuccessors(choice), cost = 0;
    LLVMBasicBlockRef join = NULL;
    for (unsigned i = first; i < count; i++) {
        LLVMBasicBlockRef end = end_of_arm(flow, LLVMGetSuccessor(choice, i), &cost);
        if (join && end != join) return NULL;
        join = end;
    }
    if (!join || flow_block(flow, join)->predecessors.count != count - first) return NULL;
    each_phi (phi, join) {
        for (unsigned i = first + 1; i < count; i++)
            cost += value_from_arm(phi, choice, i) != value_from_arm(phi, choice, first);
    }
    return cost + count - first <= DEAREST_FLATTENED ? join : NULL;
}

static bool flatten(const Flow *flow, LLVMValueRef choice) {
    unsigned count = LLVMGetNumSuccessors(choice), first = is_impossible(LLVMGetSuccessor(choice, 0));
    LLVMBasicBlockRef join = count - first <= MOST_FLATTENED_ARMS ? find_cheap_join(flow, choice, first) : NULL;
    if (!join) return false;
    for (unsigned i = first; i < count; i++) {
        LLVMBasicBlockRef arm = LLVMGetSuccessor(choice, i);
        each_instruction (instruction, arm) {
            if (arm != join && !LLVMIsATerminatorInst(instruction)) place(builder_before(choice), instruction);
        }
    }
    each_phi (phi, join) {
        LLVMBuilderRef builder = builder_before(choice);
        LLVMValueRef usual = value_from_arm(phi, choice, first), chosen = usual;
        for (unsigned i = first + 1; i < count; i++) {
            LLVMValueRef own = value_from_arm(phi, choice, i);
            if (own == usual) continue;
            LLVMValueRef test =
                LLVMBuildICmp(builder, LLVMIntEQ, operand(choice, 0), LLVMGetSwitchCaseValue(choice, i), "");
            chosen = LLVMBuildSelect(builder, test, own, chosen, "");
        }
        replace_instruction(phi, chosen);
    }
    return true;
}

bool flatten_switches(LLVMValueRef function) {
    Flow *flow = NULL;
    bool changed = false;
    each_block (block, function) {
        LLVMValueRef choice = LLVMIsASwitchInst(LLVMGetBasicBlockTerminator(block));
        if (choice && !flow) flow = flow_of(function);
        if (choice && flow_block(flow, block)) changed |= flatten(flow, choice);
    }
    return changed;
}

void drop_impossible_default(LLVMValueRef choice) {
    unsigned last = LLVMGetNumSuccessors(choice) - 1;
    LLVMBasicBlockRef impossible = LLVMGetSuccessor(choice, 0);
    if (!last || !LLVMIsAUnreachableInst(LLVMGetFirstInstruction(impossible))) return;
    LLVMValueRef fresh =
        LLVMBuildSwitch(builder_before(choice), operand(choice, 0), LLVMGetSuccessor(choice, last), last - 1);
    for (unsigned i = 1; i < last; i++)
        LLVMAddCase(fresh, LLVMGetSwitchCaseValue(choice, i), LLVMGetSuccessor(choice, i));
    LLVMInstructionEraseFromParent(choice);
}
