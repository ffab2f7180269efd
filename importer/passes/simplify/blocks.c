/* Tidies the graph of blocks. */
#include "importer/passes/simplify/steps.h"
#include "support/scratch.h"

typedef struct {
    uint32_t entries;
    bool is_resolved;
    BlockId resolved; /* where a jump to this block may go instead */
} BlockState;

static bool is_only(const Block *block, TerminatorKind kind) {
    return !block->statements.count && block->terminator.kind == kind;
}

/* A cycle of empty blocks resolves to one of them, which then jumps to itself for ever. */
static BlockId skip_empty_blocks(const Body *body, BlockState *states, BlockId start) {
    BlockId end = start;
    uint32_t length = 0;
    for (; !states[end].is_resolved && is_only(&body->blocks.items[end], TERMINATOR_GOTO); length++) {
        states[end].is_resolved = true;
        states[end].resolved = end;
        end = body->blocks.items[end].terminator.target;
    }
    if (states[end].is_resolved) end = states[end].resolved;
    for (BlockId id = start; length--; id = body->blocks.items[id].terminator.target) states[id].resolved = end;
    return end;
}

/* A two-way `match` becomes a plain branch. A wider one keeps telling LLVM that no other value comes. */
static void narrow_switch(const Body *body, Terminator *choice) {
    if (choice->cases.count == 2 && is_only(&body->blocks.items[choice->target], TERMINATOR_UNREACHABLE))
        choice->target = choice->cases.items[--choice->cases.count].target;
    uint32_t kept = 0;
    vec_each (arm, &choice->cases)
        if (arm->target != choice->target) choice->cases.items[kept++] = *arm;
    choice->cases.count = kept;
    if (!kept) choice->kind = TERMINATOR_GOTO;
}

static void shorten_edges(Body *body, BlockState *states) {
    BlockId *pending = SCRATCH_ARRAY(BlockId, body->blocks.count);
    states[0].entries = 1;
    for (uint32_t count = 1; count;) {
        Terminator *terminator = &body->blocks.items[pending[--count]].terminator;
        for (uint32_t edge = successor_count(terminator); edge--;) {
            BlockId *target = successor_slot(terminator, edge);
            *target = skip_empty_blocks(body, states, *target);
        }
        if (terminator->kind == TERMINATOR_SWITCH) narrow_switch(body, terminator);
        for (uint32_t edge = successor_count(terminator); edge--;) {
            BlockId next = successor_at(terminator, edge);
            if (!states[next].entries++) pending[count++] = next;
        }
    }
}

static bool absorbs_next(const Block *block, const BlockState *states) {
    return block->terminator.kind == TERMINATOR_GOTO && states[block->terminator.target].entries == 1;
}

static void merge_line(Body *body, Block *head, const BlockState *states) {
    uint32_t total = head->statements.count;
    for (const Block *block = head; absorbs_next(block, states); total += block->statements.count)
        block = &body->blocks.items[block->terminator.target];
    vec_reserve(&head->statements, total);
    while (absorbs_next(head, states)) {
        const Block *next = &body->blocks.items[head->terminator.target];
        vec_each (statement, &next->statements) head->statements.items[head->statements.count++] = *statement;
        head->terminator = next->terminator;
    }
}

void tidy_blocks(Body *body) {
    uint32_t count = body->blocks.count;
    if (count == 1) return;
    ScratchMark mark = scratch_mark();
    BlockState *states = SCRATCH_ARRAY(BlockState, count);
    bool *is_absorbed = SCRATCH_ARRAY(bool, count);
    shorten_edges(body, states);
    for (BlockId id = 0; id < count; id++)
        if (states[id].entries && absorbs_next(&body->blocks.items[id], states))
            is_absorbed[body->blocks.items[id].terminator.target] = true;
    for (BlockId id = 0; id < count; id++)
        if (states[id].entries && !is_absorbed[id]) merge_line(body, &body->blocks.items[id], states);
    scratch_release(mark);
    body_order_blocks(body);
}
