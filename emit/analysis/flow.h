/* emit/analysis/flow.h - A function's reachable blocks, their dominators and its natural loops.
 * It is a snapshot: it knows nothing of blocks that are added later. */
#ifndef MIRC_FLOW_H
#define MIRC_FLOW_H
#include "emit/ir.h"

typedef struct Node Node;
typedef struct Loop Loop;
typedef VEC(Node *) Nodes;
typedef VEC(Loop *) Loops;

struct Node {
    LLVMBasicBlockRef ref;
    uint32_t order; /* its place in `Flow.blocks` */
    Nodes predecessors;
    Node *dominator;                /* the immediate one; the entry's is itself */
    uint32_t tree_start, tree_size; /* its span in a preorder walk of the dominator tree */
    Loop *loop;                     /* the innermost one that holds it, or NULL */
};

struct Loop {
    Node *header;
    Node *preheader, *latch; /* the one block that enters it and the one that repeats it; NULL if there are more */
    Nodes blocks;            /* in reverse postorder, those of inner loops too */
    Loop *parent;
    Loops children;
};

typedef struct {
    Nodes blocks; /* in reverse postorder */
    Loops loops;  /* all of them, each before those inside it */
    Map by_ref;
    bool is_irreducible; /* some cycle has two entrances, and so is no loop */
} Flow;

Flow *flow_of(LLVMValueRef function);
/* NULL for a block that is new or unreachable. */
Node *flow_block(const Flow *flow, LLVMBasicBlockRef ref);
/* The block of an instruction; NULL for any other value. */
Node *flow_home(const Flow *flow, LLVMValueRef value);

/* Moves all but the terminator to a new, open block before it, which counts as the same node. */
LLVMBasicBlockRef flow_split(Flow *flow, Node *block);

bool node_dominates(const Node *above, const Node *below);
/* `block` may be NULL. */
bool loop_holds(const Loop *loop, const Node *block);
/* Whether it is an instruction inside the loop. */
bool varies_in(const Flow *flow, const Loop *loop, LLVMValueRef value);
/* Whether it has a preheader and a latch, as every loop that is transformed must. */
bool loop_is_simple(const Flow *flow, const Loop *loop);
static inline LLVMValueRef terminator_of(const Node *block) { return LLVMGetBasicBlockTerminator(block->ref); }
#endif
