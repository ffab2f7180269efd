/* lower/variables.h - The blocks of the frame's body, and SSA form for the locals that have no address.
 * Such a local is one variable, or two parts if it is a pair. A phi is made only when it is read, so LLVM gets neither
 * stack slots nor dead phis to clean up. Blocks are entered in reverse postorder. */
#ifndef MIRC_VARIABLES_H
#define MIRC_VARIABLES_H
#include "lower/lowering.h"

/* Takes scratch memory. What is written before block 0 is entered is written in the function's entry block. */
void variables_begin(Lowering *l);
void variables_finish(Lowering *l);

bool enter_block(Lowering *l, BlockId block);
/* Notes one edge from where the builder stands, which the caller then builds. */
LLVMBasicBlockRef edge_to(Lowering *l, BlockId target);
/* Ends a block that has one successor. */
void continue_in(Lowering *l, BlockId target);

LLVMValueRef variable_read(Lowering *l, LocalId local, unsigned part, LLVMTypeRef type);
void variable_write(Lowering *l, LocalId local, unsigned part, LLVMValueRef value);
#endif
