/* runtime/cpu/editor.h - What the steps that rewrite a module for the host have in common. */
#ifndef MIRC_CPU_EDITOR_H
#define MIRC_CPU_EDITOR_H
#include "runtime/cpu/operands.h"
#include "support/text.h"
#include <llvm-c/Core.h>

typedef struct {
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMTypeRef i8, i32, i64, pointer;
    LLVMValueRef operands; /* the `Operands` on the stack of the function that last called an operation */
    uint64_t calls;
} Editor;

Editor editor_open(LLVMModuleRef module);
void editor_close(Editor *editor);
/* Calls `visit` for each instruction, with the builder before it. `visit` may erase that instruction. */
void editor_walk(Editor *editor, void (*visit)(Editor *editor, LLVMValueRef instruction, void *context), void *context);

LLVMValueRef editor_address(const Editor *editor, const void *address);
/* Builds a call of `operation`, with `values` of at most 64 bits each. Returns an `i64`. */
LLVMValueRef editor_call(Editor *editor, Operation *operation, uint64_t variant, const LLVMValueRef *values,
                         unsigned count);
/* Whether `editor_call` can pass a value of this type, and `editor_from_bits` can make one. */
bool editor_can_pass(LLVMTypeRef type);
LLVMValueRef editor_from_bits(const Editor *editor, LLVMValueRef bits, LLVMTypeRef type);

Text llvm_name(LLVMValueRef value);
#endif
