#include "importer/model/walk.h"
#include "support/scratch.h"
#include <string.h>

void visit_no_place(void *context, MirPlace *place, Access access) { (void)context, (void)place, (void)access; }

static void visit_assembly(InlineAsm *assembly, const MirVisitor *visitor) {
    vec_each (operand, &assembly->operands)
        if (operand->has_input || operand->kind != ASM_REGISTER) visitor->operand(visitor->context, &operand->input);
    vec_each (operand, &assembly->operands)
        if (operand->has_output) visitor->place(visitor->context, &operand->output, ACCESS_WRITE);
}

void visit_terminator(Terminator *terminator, const MirVisitor *visitor) {
    TerminatorKind kind = terminator->kind;
    if (kind == TERMINATOR_SWITCH || kind == TERMINATOR_ASSERT || (kind == TERMINATOR_CALL && !terminator->callee))
        visitor->operand(visitor->context, &terminator->operand);
    vec_each (argument, &terminator->args) visitor->operand(visitor->context, argument);
    if (kind == TERMINATOR_CALL) visitor->place(visitor->context, &terminator->place, ACCESS_WRITE);
    if (kind == TERMINATOR_DROP) visitor->place(visitor->context, &terminator->place, ACCESS_ADDRESS);
    if (kind == TERMINATOR_ASM) visit_assembly(terminator->assembly, visitor);
}

void visit_block(Block *block, const MirVisitor *visitor) {
    vec_each (statement, &block->statements) visit_statement(statement, visitor);
    visit_terminator(&block->terminator, visitor);
}

void visit_body(Body *body, const MirVisitor *visitor) {
    vec_each (block, &body->blocks) visit_block(block, visitor);
}

/* Gives a vector that was copied by assignment elements of its own. */
#define unshare(vec)                                                                                                   \
    ((vec)->capacity = (vec)->count,                                                                                   \
     (vec)->items = (vec)->count ? arena_copy((vec)->items, sizeof *(vec)->items * (vec)->count) : NULL)

Statement statement_copy(const Statement *statement) {
    Statement copy = *statement;
    if (copy.value.operand_count)
        copy.value.operands = COPY_ARRAY(Operand, copy.value.operands, copy.value.operand_count);
    return copy;
}

Terminator terminator_copy(const Terminator *terminator) {
    Terminator copy = *terminator;
    unshare(&copy.args);
    unshare(&copy.cases);
    if (copy.kind == TERMINATOR_ASM) {
        copy.assembly = COPY_ARRAY(InlineAsm, copy.assembly, 1);
        unshare(&copy.assembly->operands);
    }
    return copy;
}

Block block_copy(const Block *block) {
    Block copy = {.statements = block->statements, .terminator = terminator_copy(&block->terminator)};
    unshare(&copy.statements);
    vec_each (statement, &copy.statements) *statement = statement_copy(statement);
    return copy;
}

Body *body_copy(const Body *body) {
    Body *copy = COPY_ARRAY(Body, body, 1);
    unshare(&copy->locals);
    unshare(&copy->blocks);
    vec_each (block, &copy->blocks) *block = block_copy(block);
    return copy;
}

static void renumber_place(void *context, MirPlace *place, Access access) {
    (void)access;
    const LocalId *new_number = context;
    Projection *steps = NULL;
    place->local = new_number[place->local];
    for (uint32_t i = 0; i < place->projection_count; i++) {
        if (place->projections[i].kind != PROJECT_INDEX) continue;
        if (!steps) place->projections = steps = COPY_ARRAY(Projection, place->projections, place->projection_count);
        steps[i].index = new_number[steps[i].index];
    }
}

static void renumber_operand(void *context, Operand *operand) {
    if (operand->kind != OPERAND_CONSTANT) renumber_place(context, &operand->place, ACCESS_READ);
}

void block_renumber_locals(Block *block, const LocalId *new_number) {
    MirVisitor visitor = {renumber_operand, renumber_place, (void *)new_number};
    vec_each (statement, &block->statements) visit_statement(statement, &visitor);
    visit_terminator(&block->terminator, &visitor);
}

uint32_t *count_entries(const Body *body) {
    uint32_t *entries = SCRATCH_ARRAY(uint32_t, body->blocks.count);
    entries[0] = 1;
    vec_each (block, &body->blocks)
        for (uint32_t edge = successor_count(&block->terminator); edge--;)
            entries[successor_at(&block->terminator, edge)]++;
    return entries;
}

bool continues_line(const Body *body, const uint32_t *entries, BlockId block) {
    if (!block || entries[block] != 1) return false;
    const Terminator *previous = &body->blocks.items[block - 1].terminator;
    for (uint32_t edge = successor_count(previous); edge--;)
        if (successor_at(previous, edge) == block) return true;
    return false;
}

/* Fills `order` with the reachable blocks in postorder, and returns how many they are. */
static uint32_t find_postorder(const Body *body, BlockId *order) {
    BlockId *stack = SCRATCH_ARRAY(BlockId, body->blocks.count);
    uint32_t *edges_taken = SCRATCH_ARRAY(uint32_t, body->blocks.count);
    bool *is_seen = SCRATCH_ARRAY(bool, body->blocks.count);
    uint32_t depth = 1, count = 0;
    is_seen[0] = true;
    while (depth) {
        BlockId block = stack[depth - 1];
        const Terminator *terminator = &body->blocks.items[block].terminator;
        if (edges_taken[block] == successor_count(terminator)) {
            order[count++] = block;
            depth--;
            continue;
        }
        BlockId next = successor_at(terminator, edges_taken[block]++);
        if (!is_seen[next]) stack[depth++] = next;
        is_seen[next] = true;
    }
    return count;
}

void body_order_blocks(Body *body) {
    ScratchMark mark = scratch_mark();
    BlockId *order = SCRATCH_ARRAY(BlockId, body->blocks.count);
    BlockId *new_number = SCRATCH_ARRAY(BlockId, body->blocks.count);
    uint32_t count = find_postorder(body, order);
    bool moves = false;
    for (uint32_t i = 0; i < count; i++) {
        new_number[order[i]] = count - 1 - i;
        moves |= order[i] != count - 1 - i;
    }
    if (moves) {
        Block *ordered = SCRATCH_ARRAY(Block, count);
        for (uint32_t i = 0; i < count; i++) {
            Block *block = &ordered[count - 1 - i];
            *block = body->blocks.items[order[i]];
            for (uint32_t edge = successor_count(&block->terminator); edge--;) {
                BlockId *target = successor_slot(&block->terminator, edge);
                *target = new_number[*target];
            }
        }
        memcpy(body->blocks.items, ordered, sizeof(Block) * count);
    }
    body->blocks.count = count;
    scratch_release(mark);
}
