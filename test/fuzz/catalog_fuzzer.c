/* A file of catalog rows, as `--intrinsics` takes one. Each row is then called, which must give valid LLVM IR. */
#include "lower/catalog_row.h"
#include "lower/operation.h"
#include "test/fuzz/harness.h"
#include <llvm-c/Analysis.h>

enum { ROWS_CALLED = 4 };

static LLVMTypeRef scalar_type(LLVMContextRef context, const RowOperand *operand) {
    if (operand->kind == OPERAND_POINTER) return LLVMPointerTypeInContext(context, 0);
    if (operand->kind != OPERAND_FLOAT) return LLVMIntTypeInContext(context, operand->bits);
    if (operand->bits == 16) return LLVMHalfTypeInContext(context);
    return operand->bits == 32 ? LLVMFloatTypeInContext(context) : LLVMDoubleTypeInContext(context);
}

typedef struct {
    const Row *row;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
} Trial;

static void call_row(void *context) {
    const Trial *trial = context;
    LLVMContextRef types = LLVMGetModuleContext(trial->module);
    LLVMValueRef kernel =
        LLVMAddFunction(trial->module, "kernel", LLVMFunctionType(LLVMVoidTypeInContext(types), NULL, 0, false));
    LLVMPositionBuilderAtEnd(trial->builder, LLVMAppendBasicBlockInContext(types, kernel, ""));
    Scalars operands = {0};
    vec_each (parameter, &trial->row->parameters)
        for (unsigned i = 0; i < row_scalar_count(parameter); i++)
            vec_push(&operands, LLVMConstNull(scalar_type(types, parameter)));
    catalog_signature(trial->row);
    operation_build(trial->row, operands, (OperationSite){.builder = trial->builder, .kernel = kernel});
    LLVMBuildUnreachable(trial->builder);
    LLVMVerifyModule(trial->module, LLVMAbortProcessAction, NULL);
}

void fuzz_one(Text input) {
    Rows rows = rows_read(input, "input.yaml", NULL);
    for (uint32_t i = 0; i < rows.count && i < ROWS_CALLED; i++) {
        LLVMContextRef context = LLVMContextCreate();
        Trial trial = {rows.items[i], LLVMModuleCreateWithNameInContext("", context),
                       LLVMCreateBuilderInContext(context)};
        diagnostic_attempt(call_row, &trial);
        LLVMDisposeBuilder(trial.builder);
        LLVMContextDispose(context);
    }
}
