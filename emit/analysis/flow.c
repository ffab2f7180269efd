#include "emit/analysis/flow.h"

Node *flow_block(const Flow *flow, LLVMBasicBlockRef ref) { return map_get(&flow->by_ref, ref, 0); }

Node *flow_home(const Flow *flow, LLVMValueRef value) {
    return LLVMIsAInstruction(value) ? flow_block(flow, LLVMGetInstructionParent(value)) : NULL;
}

bool node_dominates(const Node *above, const Node *below) {
    return below->tree_start - above->tree_start < above->tree_size;
}

bool loop_holds(const Loop *loop, const Node *block) {
    for (const Loop *around = block ? block->loop : NULL; around; around = around->parent)
        if (around == loop) return true;
    return false;
}

bool varies_in(const Flow *flow, const Loop *loop, LLVMValueRef value) {
    return loop_holds(loop, flow_home(flow, value));
}

bool loop_is_simple(const Flow *flow, const Loop *loop) {
    return !flow->is_irreducible && loop->preheader && loop->latch;
}

LLVMBasicBlockRef flow_split(Flow *flow, Node *block) {
    LLVMBasicBlockRef head = split_before(terminator_of(block));
    map_put(&flow->by_ref, head, 0, block);
    return head;
}

typedef struct {
    Node *block;
    unsigned successors_left;
} Visit;

static Visit discover(Flow *flow, LLVMBasicBlockRef ref) {
    Node *block = NEW(Node);
    block->ref = ref;
    map_put(&flow->by_ref, ref, 0, block);
    return (Visit){block, LLVMGetNumSuccessors(terminator_of(block))};
}

static void order_blocks(Flow *flow, LLVMValueRef function) {
    VEC(Visit) stack = {0};
    Nodes finished = {0};
    vec_push(&stack, discover(flow, LLVMGetEntryBasicBlock(function)));
    while (stack.count) {
        Node *block = vec_last(&stack).block;
        if (vec_last(&stack).successors_left == 0) {
            vec_push(&finished, block);
            stack.count--;
            continue;
        }
        LLVMBasicBlockRef next = LLVMGetSuccessor(terminator_of(block), --vec_last(&stack).successors_left);
        if (!flow_block(flow, next)) vec_push(&stack, discover(flow, next));
        vec_push(&flow_block(flow, next)->predecessors, block);
    }
    while (finished.count) {
        vec_last(&finished)->order = flow->blocks.count;
        vec_push(&flow->blocks, finished.items[--finished.count]);
    }
}

static Node *common_dominator(Node *a, Node *b) {
    while (a != b) {
        if (a->order > b->order)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

static bool improve_dominator(Node *block) {
    Node *found = NULL;
    vec_each (predecessor, &block->predecessors) {
        if ((*predecessor)->dominator) found = found ? common_dominator(found, *predecessor) : *predecessor;
    }
    bool changed = found != block->dominator;
    block->dominator = found;
    return changed;
}

static void find_dominators(Nodes blocks) {
    blocks.items[0]->dominator = blocks.items[0];
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 1; i < blocks.count; i++) changed |= improve_dominator(blocks.items[i]);
    }
    /* A subtree first gets its offset within its parent's span, then the parent's start is added. */
    for (uint32_t i = blocks.count; i-- > 1;) {
        Node *block = blocks.items[i];
        block->tree_start = 1 + block->dominator->tree_size;
        block->dominator->tree_size += ++block->tree_size;
    }
    blocks.items[0]->tree_size++;
    for (uint32_t i = 1; i < blocks.count; i++) blocks.items[i]->tree_start += blocks.items[i]->dominator->tree_start;
}

/* Walks back from the latches. An inner loop, found earlier, is crossed in one step. */
static void claim_blocks(Loop *loop, Nodes pending) {
    loop->header->loop = loop;
    while (pending.count) {
        Node *block = pending.items[--pending.count];
        if (block->loop) {
            Loop *outermost = block->loop;
            while (outermost->parent) outermost = outermost->parent;
            if (outermost == loop) continue;
            outermost->parent = loop;
            block = outermost->header;
        } else {
            block->loop = loop;
        }
        vec_each (predecessor, &block->predecessors) vec_push(&pending, *predecessor);
    }
}

static void find_loop_at(Flow *flow, Node *header) {
    Nodes latches = {0};
    Node *entrance = NULL;
    vec_each (predecessor, &header->predecessors) {
        if (node_dominates(header, *predecessor))
            vec_push(&latches, *predecessor);
        else if ((*predecessor)->order < header->order)
            entrance = *predecessor;
        else
            flow->is_irreducible = true;
    }
    if (!latches.count) return;
    Loop *loop = NEW(Loop);
    loop->header = header;
    if (latches.count == 1) loop->latch = latches.items[0];
    if (entrance && header->predecessors.count == latches.count + 1 &&
        LLVMGetNumSuccessors(terminator_of(entrance)) == 1)
        loop->preheader = entrance;
    claim_blocks(loop, latches);
}

static void find_loops(Flow *flow) {
    for (uint32_t i = flow->blocks.count; i-- > 0;) find_loop_at(flow, flow->blocks.items[i]);
    vec_each (block, &flow->blocks) {
        Loop *loop = (*block)->loop;
        if (loop && loop->header == *block) {
            vec_push(&flow->loops, loop);
            if (loop->parent) vec_push(&loop->parent->children, loop);
        }
        for (; loop; loop = loop->parent) vec_push(&loop->blocks, *block);
    }
}

Flow *flow_of(LLVMValueRef function) {
    Flow *flow = NEW(Flow);
    order_blocks(flow, function);
    find_dominators(flow->blocks);
    find_loops(flow);
    return flow;
}
