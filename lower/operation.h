/* lower/operation.h - A call to a foreign function that names a catalog row, as LLVM instructions.
 * Operands and results travel as scalars: arrays and tuples are flattened in index order, `()` is nothing, a `bool`
 * is `i1`, and a pointer or reference is a generic `ptr`. */
#ifndef MIRC_OPERATION_H
#define MIRC_OPERATION_H
#include "importer/model/type.h"
#include "lower/catalog.h"
#include <llvm-c/Core.h>

typedef struct {
    LLVMBuilderRef builder; /* the instructions go where it stands; no block is added */
    LLVMValueRef kernel;    /* the entry whose own body holds the call, for launch bounds; else NULL */
    Location at;
} OperationSite;

typedef VEC(LLVMValueRef) Scalars;

/* Ends the compilation unless the types that the call passes and takes are the row's. */
void operation_check_signature(const Row *row, TypeList parameters, const Type *result, Location at);

/* Ends the compilation unless the row runs on `target`, which is zero if the user chose none. Raises `*needed`, which
 * starts as zero, to the oldest architecture that runs every row so far. */
void operation_check_architecture(const Row *row, RowArchitecture target, RowArchitecture *needed, Location at);

/* Returns the results. After a row that `never_returns`, the caller ends the block. */
Scalars operation_build(const Row *row, Scalars operands, OperationSite site);
#endif
