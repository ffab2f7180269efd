#include "emit/transform/fallback.h"
#include "emit/analysis/loops.h"

static LLVMValueRef copied(const Map *copies, LLVMValueRef value) {
    LLVMValueRef copy = map_get(copies, value, 0);
    return copy ? copy : value;
}

static void link_copy(const Map *copies, LLVMValueRef original, LLVMValueRef copy) {
    for (unsigned i = 0; i < operand_count(original); i++) {
        LLVMValueRef value = copied(copies, operand(original, i));
        if (!LLVMIsAPHINode(original)) {
            LLVMSetOperand(copy, i, value);
            continue;
        }
        LLVMValueRef from = map_get(copies, LLVMBasicBlockAsValue(LLVMGetIncomingBlock(original, i)), 0);
        if (from) add_incoming(copy, value, LLVMValueAsBasicBlock(from));
    }
}

static void copy_body(const Flow *flow, LLVMValueRef from, LLVMValueRef into, Map *copies) {
    for (unsigned i = 0; i < LLVMCountParams(from); i++)
        map_put(copies, LLVMGetParam(from, i), 0, LLVMGetParam(into, i));
    Values originals = {0};
    vec_each (block, &flow->blocks) {
        LLVMBasicBlockRef fresh = LLVMAppendBasicBlockInContext(LLVMGetValueContext(into), into, "");
        map_put(copies, LLVMBasicBlockAsValue((*block)->ref), 0, LLVMBasicBlockAsValue(fresh));
        each_instruction (original, (*block)->ref) {
            LLVMBuilderRef builder = builder_at_end(fresh);
            LLVMValueRef copy = LLVMIsAPHINode(original) ? LLVMBuildPhi(builder, LLVMTypeOf(original), "")
                                                         : LLVMInstructionClone(original);
            if (!LLVMIsAPHINode(original)) place(builder, copy);
            map_put(copies, original, 0, copy);
            vec_push(&originals, original);
        }
    }
    vec_each (original, &originals) link_copy(copies, *original, copied(copies, *original));
}

LLVMValueRef set_copy_aside(LLVMValueRef kernel) {
    LLVMValueRef copy = LLVMAddFunction(LLVMGetGlobalParent(kernel), "", LLVMGlobalGetValueType(kernel));
    copy_body(flow_of(kernel), kernel, copy, &(Map){0});
    return copy;
}

static void move_variables(LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    each_instruction (variable, from) {
        if (LLVMIsAAllocaInst(variable)) place(builder_at_end(to), variable);
    }
}

LLVMBasicBlockRef add_fallback(LLVMValueRef kernel, LLVMValueRef original) {
    const Flow *flow = flow_of(original);
    LLVMBasicBlockRef start = LLVMGetEntryBasicBlock(kernel), entrance = new_block_before(start);
    Map copies = {0};
    move_variables(start, entrance);
    copy_body(flow, original, kernel, &copies);
    vec_each (loop, &flow->loops) {
        if ((*loop)->latch) request_unroll(copied(&copies, terminator_of((*loop)->latch)), UNROLL_FALLBACK);
    }
    start = LLVMValueAsBasicBlock(copied(&copies, LLVMBasicBlockAsValue(flow->blocks.items[0]->ref)));
    move_variables(start, entrance);
    return start;
}
