/* emit/ir.h - Short ways to walk, question and edit LLVM IR. */
#ifndef MIRC_IR_H
#define MIRC_IR_H
#include "support/map.h"
#include "support/text.h"
#include "support/vec.h"
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#define SPECIAL_REGISTER "llvm.nvvm.read.ptx.sreg."

typedef VEC(LLVMValueRef) Values;

/* Each of these declares its first argument. The loop's body may move or erase that one item. */
#define EACH_OF(Type, item, first, next)                                                                               \
    for (Type item = (first), item##_next; (item) && (item##_next = next(item), true); (item) = item##_next)
#define each_function(function, module)                                                                                \
    EACH_OF(LLVMValueRef, function, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define each_variable(variable, module) EACH_OF(LLVMValueRef, variable, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define each_block(block, function)                                                                                    \
    EACH_OF(LLVMBasicBlockRef, block, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define each_instruction(instruction, block)                                                                           \
    EACH_OF(LLVMValueRef, instruction, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define each_phi(phi, block) EACH_OF(LLVMValueRef, phi, LLVMIsAPHINode(LLVMGetFirstInstruction(block)), next_phi)
#define each_use(use, value) EACH_OF(LLVMUseRef, use, LLVMGetFirstUse(value), LLVMGetNextUse)
#define each_instruction_in(instruction, function)                                                                     \
    EACH_OF(LLVMValueRef, instruction, LLVMGetFirstInstruction(LLVMGetFirstBasicBlock(function)), next_in_function)
LLVMValueRef next_phi(LLVMValueRef phi);
LLVMValueRef next_in_function(LLVMValueRef instruction);

Text name_of(LLVMValueRef value);
LLVMModuleRef module_of(LLVMValueRef instruction);
LLVMValueRef function_of(LLVMValueRef instruction);
/* Of an instruction or a constant expression; zero for any other value. */
LLVMOpcode opcode_of(LLVMValueRef value);
static inline LLVMValueRef operand(LLVMValueRef user, unsigned index) { return LLVMGetOperand(user, index); }
static inline unsigned operand_count(LLVMValueRef user) { return (unsigned)LLVMGetNumOperands(user); }
bool has_one_use(LLVMValueRef value);
bool is_pointer(LLVMValueRef value);
/* The width of an integer; zero for any other value. */
unsigned integer_bits(LLVMValueRef value);
/* Whether it is an integer constant of at most 64 bits. `*number` is sign-extended. */
bool is_number(LLVMValueRef value, int64_t *number);

/* The bytes that a `getelementptr` moves for each step of its first index. */
uint64_t element_size(LLVMModuleRef module, LLVMValueRef address);

/* The function that an instruction calls by name, or NULL. */
LLVMValueRef callee_of(LLVMValueRef value);
/* Whether it calls a function whose name starts so. */
bool calls(LLVMValueRef value, const char *prefix);
/* `holder` is a function, or a call, which also has its callee's attributes. */
LLVMAttributeRef find_attribute(LLVMValueRef holder, const char *name);
void add_attribute(LLVMValueRef function, const char *name, uint64_t number);
void remove_attribute(LLVMValueRef function, const char *name);
uint64_t instruction_count(LLVMValueRef function);
bool is_kernel(LLVMValueRef function);
LLVMValueRef find_metadata(LLVMValueRef instruction, const char *name);
/* A NULL `node` removes it. */
void set_metadata(LLVMValueRef instruction, const char *name, LLVMValueRef node);
/* Metadata that says nothing but its name. */
void set_mark(LLVMValueRef instruction, const char *name);

LLVMValueRef first_non_phi(LLVMBasicBlockRef block);
LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block);
void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef block);
/* Whether it is a conditional branch whose condition is no constant. */
bool is_open_branch(LLVMValueRef terminator);
/* Where a terminator is sure to go, or NULL. `condition`, unless NULL, stands for its own. */
LLVMBasicBlockRef certain_successor(LLVMValueRef terminator, LLVMValueRef condition);
/* Changes the terminator alone, and no phi. */
void redirect(LLVMBasicBlockRef from, LLVMBasicBlockRef old, LLVMBasicBlockRef fresh);
LLVMBasicBlockRef new_block_before(LLVMBasicBlockRef next);
/* Moves all that precedes `instruction`, and the edges into its block, to a new block, which is left without a
 * terminator. */
LLVMBasicBlockRef split_before(LLVMValueRef instruction);

/* The one builder of this thread, put in that place. Each call moves it. */
LLVMBuilderRef builder_before(LLVMValueRef instruction);
LLVMBuilderRef builder_at_end(LLVMBasicBlockRef block);
/* Inserts a detached instruction, or moves one, keeping its source position. */
void place(LLVMBuilderRef builder, LLVMValueRef instruction);
void replace_instruction(LLVMValueRef old, LLVMValueRef fresh);
void replace_operand(LLVMValueRef user, LLVMValueRef old, LLVMValueRef fresh);

LLVMTypeRef integer_type(LLVMBuilderRef builder, unsigned bits);
LLVMValueRef number_like(LLVMValueRef model, int64_t number);
LLVMValueRef build_byte_offset(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef bytes);
LLVMValueRef build_low_half(LLVMBuilderRef builder, LLVMValueRef wide);
/* Calls an intrinsic that is overloaded on the type of its first argument, or has none. */
LLVMValueRef build_intrinsic(LLVMBuilderRef builder, const char *name, LLVMValueRef *arguments, unsigned count);
/* These five do without an instruction where they can. Where `a` is NULL, the result is `b`. */
LLVMValueRef build_truth(LLVMBuilderRef builder, bool truth);
LLVMValueRef build_frozen(LLVMBuilderRef builder, LLVMValueRef value);
LLVMValueRef build_sum(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef build_both(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef build_least(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b);
/* What the instruction would give with these operands, if that takes no instruction; else NULL. */
LLVMValueRef fold_instruction(LLVMValueRef instruction, const LLVMValueRef *operands);
#endif
