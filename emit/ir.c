#include "emit/ir.h"
#include <llvm-c/DebugInfo.h>
#include <string.h>

LLVMValueRef next_phi(LLVMValueRef phi) { return LLVMIsAPHINode(LLVMGetNextInstruction(phi)); }

LLVMValueRef next_in_function(LLVMValueRef instruction) {
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    if (next) return next;
    LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

Text name_of(LLVMValueRef value) {
    Text name = {0};
    name.start = LLVMGetValueName2(value, &name.length);
    return name;
}

LLVMValueRef function_of(LLVMValueRef instruction) {
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMModuleRef module_of(LLVMValueRef instruction) { return LLVMGetGlobalParent(function_of(instruction)); }

LLVMOpcode opcode_of(LLVMValueRef value) {
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

bool has_one_use(LLVMValueRef value) {
    LLVMUseRef first = LLVMGetFirstUse(value);
    return first && !LLVMGetNextUse(first);
}

bool is_pointer(LLVMValueRef value) { return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind; }

unsigned integer_bits(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
}

bool is_number(LLVMValueRef value, int64_t *number) {
    if (!LLVMIsAConstantInt(value) || !integer_bits(value) || integer_bits(value) > 64) return false;
    *number = LLVMConstIntGetSExtValue(value);
    return true;
}

uint64_t element_size(LLVMModuleRef module, LLVMValueRef address) {
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGetGEPSourceElementType(address));
}

LLVMValueRef callee_of(LLVMValueRef value) {
    return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

bool calls(LLVMValueRef value, const char *prefix) {
    LLVMValueRef callee = callee_of(value);
    return callee && text_starts_with(name_of(callee), prefix);
}

static unsigned attribute_kind(const char *name) { return LLVMGetEnumAttributeKindForName(name, strlen(name)); }

LLVMAttributeRef find_attribute(LLVMValueRef holder, const char *name) {
    unsigned kind = attribute_kind(name);
    if (LLVMIsAFunction(holder)) return LLVMGetEnumAttributeAtIndex(holder, LLVMAttributeFunctionIndex, kind);
    LLVMAttributeRef own = LLVMGetCallSiteEnumAttribute(holder, LLVMAttributeFunctionIndex, kind);
    LLVMValueRef callee = callee_of(holder);
    return own || !callee ? own : LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex, kind);
}

void add_attribute(LLVMValueRef function, const char *name, uint64_t number) {
    LLVMAttributeRef attribute = LLVMCreateEnumAttribute(LLVMGetValueContext(function), attribute_kind(name), number);
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute);
}

void remove_attribute(LLVMValueRef function, const char *name) {
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

uint64_t instruction_count(LLVMValueRef function) {
    uint64_t count = 0;
    each_block (block, function) {
        each_instruction (instruction, block) count++;
    }
    return count;
}

bool is_kernel(LLVMValueRef function) { return LLVMGetFunctionCallConv(function) == LLVMPTXKernelCallConv; }

static unsigned metadata_kind(LLVMValueRef instruction, const char *name) {
    return LLVMGetMDKindIDInContext(LLVMGetValueContext(instruction), name, (unsigned)strlen(name));
}

LLVMValueRef find_metadata(LLVMValueRef instruction, const char *name) {
    return LLVMHasMetadata(instruction) ? LLVMGetMetadata(instruction, metadata_kind(instruction, name)) : NULL;
}

void set_metadata(LLVMValueRef instruction, const char *name, LLVMValueRef node) {
    LLVMSetMetadata(instruction, metadata_kind(instruction, name), node);
}

void set_mark(LLVMValueRef instruction, const char *name) {
    LLVMContextRef context = LLVMGetValueContext(instruction);
    set_metadata(instruction, name, LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
}

LLVMValueRef first_non_phi(LLVMBasicBlockRef block) {
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(instruction)) instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block) {
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingBlock(phi, i) == block) return LLVMGetIncomingValue(phi, i);
    return NULL;
}

void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef block) {
    LLVMAddIncoming(phi, &value, &block, 1);
}

bool is_open_branch(LLVMValueRef terminator) {
    return LLVMIsABranchInst(terminator) && !certain_successor(terminator, NULL);
}

LLVMBasicBlockRef certain_successor(LLVMValueRef terminator, LLVMValueRef condition) {
    unsigned count = LLVMGetNumSuccessors(terminator);
    if (count <= 1) return count ? LLVMGetSuccessor(terminator, 0) : NULL;
    if (!condition) condition = operand(terminator, 0);
    if (!LLVMIsAConstantInt(condition)) return NULL;
    if (LLVMIsABranchInst(terminator)) return LLVMGetSuccessor(terminator, (unsigned)LLVMIsNull(condition));
    for (unsigned i = 1; i < count; i++)
        if (LLVMGetSwitchCaseValue(terminator, i) == condition) return LLVMGetSuccessor(terminator, i);
    return LLVMGetSwitchDefaultDest(terminator);
}

void redirect(LLVMBasicBlockRef from, LLVMBasicBlockRef old, LLVMBasicBlockRef fresh) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(from);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
        if (LLVMGetSuccessor(terminator, i) == old) LLVMSetSuccessor(terminator, i, fresh);
}

LLVMBasicBlockRef new_block_before(LLVMBasicBlockRef next) {
    return LLVMInsertBasicBlockInContext(LLVMGetValueContext(LLVMBasicBlockAsValue(next)), next, "");
}

LLVMBasicBlockRef split_before(LLVMValueRef instruction) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction), head = new_block_before(block);
    Values edges = {0};
    each_use (use, LLVMBasicBlockAsValue(block)) vec_push(&edges, LLVMGetUser(use));
    vec_each (edge, &edges) redirect(LLVMGetInstructionParent(*edge), block, head);
    LLVMBuilderRef builder = builder_at_end(head);
    while (LLVMGetFirstInstruction(block) != instruction) place(builder, LLVMGetFirstInstruction(block));
    return head;
}

static LLVMBuilderRef builder_in(LLVMContextRef context) {
    static _Thread_local LLVMBuilderRef builder;
    if (!builder || LLVMGetBuilderContext(builder) != context) builder = LLVMCreateBuilderInContext(context);
    return builder;
}

LLVMBuilderRef builder_before(LLVMValueRef instruction) {
    LLVMBuilderRef builder = builder_in(LLVMGetValueContext(instruction));
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
    return builder;
}

LLVMBuilderRef builder_at_end(LLVMBasicBlockRef block) {
    LLVMBuilderRef builder = builder_in(LLVMGetValueContext(LLVMBasicBlockAsValue(block)));
    LLVMPositionBuilderAtEnd(builder, block);
    LLVMValueRef last = LLVMGetLastInstruction(block);
    LLVMSetCurrentDebugLocation2(builder, last ? LLVMInstructionGetDebugLoc(last) : NULL);
    return builder;
}

void place(LLVMBuilderRef builder, LLVMValueRef instruction) {
    if (LLVMGetInstructionParent(instruction)) LLVMInstructionRemoveFromParent(instruction);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
    LLVMInsertIntoBuilder(builder, instruction);
}

void replace_instruction(LLVMValueRef old, LLVMValueRef fresh) {
    LLVMReplaceAllUsesWith(old, fresh);
    LLVMInstructionEraseFromParent(old);
}

void replace_operand(LLVMValueRef user, LLVMValueRef old, LLVMValueRef fresh) {
    for (unsigned i = 0; i < operand_count(user); i++)
        if (operand(user, i) == old) LLVMSetOperand(user, i, fresh);
}

LLVMTypeRef integer_type(LLVMBuilderRef builder, unsigned bits) {
    return LLVMIntTypeInContext(LLVMGetBuilderContext(builder), bits);
}

LLVMValueRef number_like(LLVMValueRef model, int64_t number) {
    unsigned bits = integer_bits(model);
    uint64_t mask = bits < 64 ? (1ULL << bits) - 1 : UINT64_MAX;
    return LLVMConstInt(LLVMTypeOf(model), (uint64_t)number & mask, bits > 64);
}

LLVMValueRef build_byte_offset(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef bytes) {
    return LLVMIsNull(bytes) ? pointer : LLVMBuildGEP2(builder, integer_type(builder, 8), pointer, &bytes, 1, "");
}

LLVMValueRef build_low_half(LLVMBuilderRef builder, LLVMValueRef wide) {
    LLVMTypeRef type = integer_type(builder, 32);
    if (LLVMIsAZExtInst(wide) || LLVMIsASExtInst(wide))
        return LLVMBuildIntCast2(builder, operand(wide, 0), type, LLVMIsASExtInst(wide) != NULL, "");
    return LLVMBuildTrunc(builder, wide, type, "");
}

LLVMValueRef build_intrinsic(LLVMBuilderRef builder, const char *name, LLVMValueRef *arguments, unsigned count) {
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMTypeRef overload = count ? LLVMTypeOf(arguments[0]) : NULL;
    LLVMValueRef callee =
        LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name, strlen(name)), &overload, count != 0);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, arguments, count, "");
}

LLVMValueRef build_truth(LLVMBuilderRef builder, bool truth) {
    return LLVMConstInt(integer_type(builder, 1), truth, false);
}

LLVMValueRef build_frozen(LLVMBuilderRef builder, LLVMValueRef value) {
    return LLVMIsAConstantInt(value) ? value : LLVMBuildFreeze(builder, value, "");
}

LLVMValueRef build_sum(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b) {
    if (!a || LLVMIsNull(a)) return b;
    return LLVMIsNull(b) ? a : LLVMBuildAdd(builder, a, b, "");
}

LLVMValueRef build_both(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b) {
    if (!a) return b;
    if (LLVMIsAConstantInt(a)) return LLVMIsNull(a) ? a : b;
    if (LLVMIsAConstantInt(b)) return LLVMIsNull(b) ? b : a;
    return LLVMBuildAnd(builder, a, b, "");
}

LLVMValueRef build_least(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b) {
    return a ? LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULT, a, b, ""), a, b, "") : b;
}

LLVMValueRef fold_instruction(LLVMValueRef instruction, const LLVMValueRef *operands) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMSelect) return LLVMIsAConstantInt(operands[0]) ? operands[1 + LLVMIsNull(operands[0])] : NULL;
    if (!integer_bits(instruction)) return NULL;
    if ((opcode == LLVMAnd || opcode == LLVMOr) && integer_bits(instruction) == 1) {
        for (int i = 0; i < 2; i++)
            if (LLVMIsAConstantInt(operands[i]))
                return operands[LLVMIsNull(operands[i]) == (opcode == LLVMAnd) ? i : !i];
    }
    for (unsigned i = 0; i < operand_count(instruction); i++)
        if (!LLVMIsAConstantInt(operands[i])) return NULL;
    LLVMBuilderRef builder = builder_in(LLVMGetValueContext(instruction));
    if (opcode == LLVMFreeze) return operands[0];
    if (opcode == LLVMICmp)
        return LLVMBuildICmp(builder, LLVMGetICmpPredicate(instruction), operands[0], operands[1], "");
    if (LLVMIsACastInst(instruction)) return LLVMBuildCast(builder, opcode, operands[0], LLVMTypeOf(instruction), "");
    return LLVMIsABinaryOperator(instruction) ? LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "") : NULL;
}
