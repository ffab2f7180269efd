/* lower/operation_parts.h - A call being built, for the three forms of row. */
#ifndef MIRC_OPERATION_PARTS_H
#define MIRC_OPERATION_PARTS_H
#include "lower/catalog_row.h"
#include "lower/operation.h"

typedef struct {
    const Row *row;
    OperationSite site;
    LLVMModuleRef module;
    LLVMContextRef context;
    Scalars operands; /* as the instruction takes them */
} Operation;

/* Each returns the one result, a struct of them, or anything if there is none. */
LLVMValueRef operation_build_ptx(const Operation *operation);
LLVMValueRef operation_build_builtin(const Operation *operation);

/* The position of the operand's first scalar among those of `list`, which holds it. */
uint32_t operation_scalar_index(const RowOperands *list, const RowOperand *operand);
/* The type of a function that takes `arguments` and gives the results. */
LLVMTypeRef operation_function_type(const Operation *operation, Scalars arguments);
LLVMValueRef operation_call_intrinsic(const Operation *operation, const char *name, Scalars arguments);
/* Attaches `!kind !{value}`. */
void operation_annotate(const Operation *operation, LLVMValueRef instruction, const char *kind, LLVMMetadataRef value);
#endif
