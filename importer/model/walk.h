/* importer/model/walk.h - Visits the parts of a body, copies it, and orders its blocks. */
#ifndef MIRC_WALK_H
#define MIRC_WALK_H
#include "importer/model/mir.h"

/* The cases of a switch come first, then `target` unless there is none. */
static inline uint32_t successor_count(const Terminator *terminator) {
    bool has_target = terminator->kind != TERMINATOR_RETURN && terminator->kind != TERMINATOR_UNREACHABLE &&
                      terminator->target != NO_BLOCK;
    return terminator->cases.count + has_target;
}
static inline BlockId *successor_slot(Terminator *terminator, uint32_t index) {
    return index < terminator->cases.count ? &terminator->cases.items[index].target : &terminator->target;
}
static inline BlockId successor_at(const Terminator *terminator, uint32_t index) {
    return index < terminator->cases.count ? terminator->cases.items[index].target : terminator->target;
}

/* Whether the place lies behind a pointer, and so outside its local. */
static inline bool mir_is_indirect(const MirPlace *place) {
    for (uint32_t i = 0; i < place->projection_count; i++)
        if (place->projections[i].kind == PROJECT_DEREF) return true;
    return false;
}

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_ADDRESS } Access;

/* `operand` gets each operand, then `place` each place that is not an operand. What is read comes before what is
 * written. Either may change what it is given. */
typedef struct {
    void (*operand)(void *context, Operand *operand);
    void (*place)(void *context, MirPlace *place, Access access);
    void *context;
} MirVisitor;

/* For a visitor of operands alone. */
void visit_no_place(void *context, MirPlace *place, Access access);
static inline void visit_statement(Statement *statement, const MirVisitor *visitor) {
    Rvalue *value = &statement->value;
    for (uint32_t i = 0; i < value->operand_count; i++) visitor->operand(visitor->context, &value->operands[i]);
    if (statement->kind == STATEMENT_ASSIGN && (value->kind == RVALUE_ADDRESS || value->kind == RVALUE_DISCRIMINANT))
        visitor->place(visitor->context, &value->place, value->kind == RVALUE_ADDRESS ? ACCESS_ADDRESS : ACCESS_READ);
    if (statement->kind == STATEMENT_ASSIGN || statement->kind == STATEMENT_SET_DISCRIMINANT)
        visitor->place(visitor->context, &statement->place, ACCESS_WRITE);
}
void visit_terminator(Terminator *terminator, const MirVisitor *visitor);
void visit_block(Block *block, const MirVisitor *visitor);
void visit_body(Body *body, const MirVisitor *visitor);

/* A copy shares only what never changes: types, constants and arrays of projections. */
Statement statement_copy(const Statement *statement);
Terminator terminator_copy(const Terminator *terminator);
Block block_copy(const Block *block);
Body *body_copy(const Body *body);

void block_renumber_locals(Block *block, const LocalId *new_number);

/* For each block, in scratch memory, how many edges lead to it. The function's entry counts as one. */
uint32_t *count_entries(const Body *body);
/* Whether the only way into a block is from the one numbered before it. */
bool continues_line(const Body *body, const uint32_t *entries, BlockId block);

/* Drops the blocks that block 0 does not reach, and numbers the rest in reverse postorder: every edge then leads to a
 * higher number, but for those that close a loop. */
void body_order_blocks(Body *body);
#endif
