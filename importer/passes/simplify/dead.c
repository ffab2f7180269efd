/* Removes what nothing reads, and temporaries that are only moved on. */
#include "importer/passes/simplify/sink.h"
#include "importer/passes/simplify/steps.h"
#include "support/scratch.h"

static bool is_dead(const Statement *statement, const Usage *usage) {
    const MirPlace *place = &statement->place;
    const Operand *source = statement->value.operands;
    if (statement->kind == STATEMENT_COPY) return false;
    if (statement->kind == STATEMENT_ASSUME)
        return source->kind == OPERAND_CONSTANT && source->constant->kind == CONSTANT_SCALAR && source->constant->bits;
    if (!usage[place->local].reads && !usage[place->local].addresses && !mir_is_indirect(place)) return true;
    if (is_use(statement) && !place->projection_count && is_bare_local(source) && source->place.local == place->local)
        return true;
    bool stores_operand =
        is_use(statement) || (statement->kind == STATEMENT_ASSIGN && statement->value.kind == RVALUE_REPEAT);
    if (stores_operand && source->kind == OPERAND_CONSTANT && source->constant->is_uninitialized) return true;
    return type_is_zero_sized(place->type);
}

/* Going backwards, a statement is met after those that read its result, loops aside. */
void remove_dead_statements(Body *body, Usage *usage) {
    for (BlockId id = body->blocks.count; id--;) {
        Block *block = &body->blocks.items[id];
        Statement *statements = block->statements.items;
        uint32_t first_kept = block->statements.count;
        for (uint32_t i = block->statements.count; i--;) {
            Statement *statement = &statements[i];
            if (is_dead(statement, usage))
                uncount_statement(usage, statement);
            else if (!sink_into_reader(statement, &statements[first_kept], block->statements.count - first_kept,
                                       usage) &&
                     --first_kept != i)
                statements[first_kept] = *statement;
        }
        if (!first_kept) continue;
        block->statements.items += first_kept;
        block->statements.count -= first_kept;
        block->statements.capacity -= first_kept;
    }
}

/* They matter only where they stop a value in a register from living round a loop. */
static void drop_idle_undefined(Block *block, const Usage *usage) {
    uint32_t kept = 0;
    vec_each (statement, &block->statements) {
        const MirPlace *place = &statement->place;
        if (assigns_undefined(statement) && (!usage[place->local].reads || type_is_in_memory(place->type))) continue;
        block->statements.items[kept++] = *statement;
    }
    block->statements.count = kept;
}

void remove_dead_locals(Body *body, const Usage *usage) {
    vec_each (block, &body->blocks) drop_idle_undefined(block, usage);
    LocalId *new_number = SCRATCH_ARRAY(LocalId, body->locals.count);
    uint32_t kept = 0;
    for (LocalId local = 0; local < body->locals.count; local++) {
        if (!usage[local].reads && !usage[local].writes && !usage[local].addresses) continue;
        new_number[local] = kept;
        body->locals.items[kept++] = body->locals.items[local];
    }
    if (kept == body->locals.count) return;
    body->locals.count = kept;
    vec_each (block, &body->blocks) block_renumber_locals(block, new_number);
}
