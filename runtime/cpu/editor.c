#include "runtime/cpu/editor.h"

Editor editor_open(LLVMModuleRef module) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    return (Editor){.module = module,
                    .context = context,
                    .builder = LLVMCreateBuilderInContext(context),
                    .i8 = LLVMInt8TypeInContext(context),
                    .i32 = LLVMInt32TypeInContext(context),
                    .i64 = LLVMInt64TypeInContext(context),
                    .pointer = LLVMPointerTypeInContext(context, 0)};
}

void editor_close(Editor *editor) { LLVMDisposeBuilder(editor->builder); }

void editor_walk(Editor *editor, void (*visit)(Editor *editor, LLVMValueRef instruction, void *context),
                 void *context) {
    for (LLVMValueRef function = LLVMGetFirstFunction(editor->module); function;
         function = LLVMGetNextFunction(function)) {
        editor->operands = NULL;
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
            for (LLVMValueRef instruction = LLVMGetFirstInstruction(block), next; instruction; instruction = next) {
                next = LLVMGetNextInstruction(instruction);
                LLVMPositionBuilderBefore(editor->builder, instruction);
                visit(editor, instruction, context);
            }
    }
}

LLVMValueRef editor_address(const Editor *editor, const void *address) {
    return LLVMConstIntToPtr(LLVMConstInt(editor->i64, (uintptr_t)address, false), editor->pointer);
}

/* Zero for a type that is no scalar. */
static unsigned bit_width(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind: return LLVMGetIntTypeWidth(type);
    case LLVMFloatTypeKind: return 32;
    case LLVMDoubleTypeKind:
    case LLVMPointerTypeKind: return 64;
    default: return 0;
    }
}

bool editor_can_pass(LLVMTypeRef type) { return bit_width(type) > 0 && bit_width(type) <= 64; }

static LLVMValueRef to_bits(const Editor *editor, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind) return LLVMBuildPtrToInt(editor->builder, value, editor->i64, "");
    value = LLVMBuildBitCast(editor->builder, value, LLVMIntTypeInContext(editor->context, bit_width(type)), "");
    return LLVMBuildZExt(editor->builder, value, editor->i64, "");
}

LLVMValueRef editor_from_bits(const Editor *editor, LLVMValueRef bits, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind) return LLVMBuildIntToPtr(editor->builder, bits, type, "");
    bits = LLVMBuildTrunc(editor->builder, bits, LLVMIntTypeInContext(editor->context, bit_width(type)), "");
    return LLVMBuildBitCast(editor->builder, bits, type, "");
}

static void reserve_operands(Editor *editor) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(editor->builder));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(editor->context);
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    editor->operands = LLVMBuildAlloca(builder, LLVMArrayType2(editor->i64, sizeof(Operands) / sizeof(uint64_t)), "");
    LLVMDisposeBuilder(builder);
}

static void store_operand(const Editor *editor, size_t offset, LLVMValueRef bits) {
    LLVMValueRef index = LLVMConstInt(editor->i64, offset, false);
    LLVMBuildStore(editor->builder, bits, LLVMBuildGEP2(editor->builder, editor->i8, editor->operands, &index, 1, ""));
}

LLVMValueRef editor_call(Editor *editor, Operation *operation, uint64_t variant, const LLVMValueRef *values,
                         unsigned count) {
    if (!editor->operands) reserve_operands(editor);
    store_operand(editor, offsetof(Operands, variant), LLVMConstInt(editor->i64, variant, false));
    store_operand(editor, offsetof(Operands, call), LLVMConstInt(editor->i64, editor->calls++, false));
    for (unsigned i = 0; i < count; i++)
        store_operand(editor, offsetof(Operands, bits) + i * sizeof(uint64_t), to_bits(editor, values[i]));
    return LLVMBuildCall2(editor->builder, LLVMFunctionType(editor->i64, &editor->pointer, 1, false),
                          editor_address(editor, (const void *)operation), &editor->operands, 1, "");
}

Text llvm_name(LLVMValueRef value) {
    Text name;
    name.start = LLVMGetValueName2(value, &name.length);
    return name;
}
