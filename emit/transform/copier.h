/* emit/transform/copier.h - Copies iterations of a simple loop in closed SSA form, folding what is constant in them.
 * The copies leave through the loop's own exits. The loop itself stays as it was. */
#ifndef MIRC_COPIER_H
#define MIRC_COPIER_H
#include "emit/analysis/checks.h"
#include "emit/analysis/flow.h"

typedef struct {
    const Flow *flow;
    const Loop *loop;
    LLVMBasicBlockRef open; /* where the next iteration goes; it has no terminator yet. NULL if none can follow */
    Map values;             /* by original and iteration */
    uint64_t iteration;
    LLVMBasicBlockRef way_out; /* if set, a block without phis that stands for every exit but the failures */
} Copier;

/* Starts before the first iteration, at the end of the preheader. From there only `copier_bypass` leads to the loop. */
Copier copier_start(Flow *flow, const Loop *loop);
/* Goes on only if `condition` is `goes_on_when`; otherwise the loop itself runs, from its start. */
void copier_bypass(Copier *copier, LLVMValueRef condition, bool goes_on_when);

/* What stands for the value in the present iteration. An instruction that is set beforehand is not copied. */
LLVMValueRef copier_get(const Copier *copier, LLVMValueRef value);
void copier_set(Copier *copier, LLVMValueRef value, LLVMValueRef fresh);
void copier_assume(Copier *copier, Claim claim);
void copy_iteration(Copier *copier);
/* Makes the next iteration the present one. */
void copier_advance(Copier *copier);

/* Ends `from` by going on in the loop itself, at the present iteration. */
void copier_resume(const Copier *copier, LLVMBasicBlockRef from);
/* Starts a new loop, and returns its header. */
LLVMBasicBlockRef copier_open_loop(Copier *copier);
/* Leads from the iteration just copied back to that header, whose iteration becomes the present one. Returns the branch
 * that does, or NULL. */
LLVMValueRef copier_close_loop(Copier *copier, LLVMBasicBlockRef header);
/* Both, around `count` iterations. */
LLVMValueRef copy_as_loop(Copier *copier, unsigned count);
#endif
