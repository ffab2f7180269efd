/* Jump threading. A way is never followed into the head of a loop, so no loop gains a second entry or loses its
 * back edge. */
#include "importer/passes/simplify/fold.h"
#include "importer/passes/simplify/steps.h"
#include "support/scratch.h"

enum { MOST_STATEMENTS = 24, MOST_BLOCKS = 8, MOST_CASES = 64 };

typedef struct {
    uint32_t line; /* in which the value was stored; it is known only there */
    Known value;
} Slot;

typedef struct {
    Body *body;
    const Usage *usage;
    uint32_t *entries;
    bool *heads_loop;
    Slot *slots;
    uint32_t line;
} Threader;

static Known value_of_place(const Threader *threader, const MirPlace *place) {
    const Slot *slot = &threader->slots[place->local];
    return !place->projection_count && slot->line == threader->line ? slot->value : (Known){0};
}

static Known value_of(const Threader *threader, const Operand *operand) {
    return operand->kind == OPERAND_CONSTANT ? known_constant(operand) : value_of_place(threader, &operand->place);
}

static void execute(Threader *threader, const Statement *statement) {
    const MirPlace *place = &statement->place;
    const Rvalue *value = &statement->value;
    if (statement->kind == STATEMENT_ASSUME || statement->kind == STATEMENT_COPY) return;
    Known result = {0};
    if (statement->kind == STATEMENT_ASSIGN && !place->projection_count && !threader->usage[place->local].addresses) {
        Known first = value->operand_count ? value_of(threader, &value->operands[0]) : (Known){0};
        Known second = value->operand_count > 1 ? value_of(threader, &value->operands[1]) : (Known){0};
        if (value->kind == RVALUE_DISCRIMINANT) first = value_of_place(threader, &value->place);
        if (first.is_known || second.is_known) result = fold_scalar(value, place->type, first, second);
    }
    threader->slots[place->local] = (Slot){threader->line, result};
}

/* Runs ahead of the jump that ends `from`. If that decides switches, takes over the statements up to the last one. */
static bool thread_from(Threader *threader, Block *from) {
    const Statement *passed[MOST_STATEMENTS];
    uint32_t count = 0;
    uint32_t taken = 0;
    BlockId target = NO_BLOCK;
    BlockId next = from->terminator.target;
    for (unsigned length = 0; length < MOST_BLOCKS && !threader->heads_loop[next]; length++) {
        const Block *block = &threader->body->blocks.items[next];
        const Terminator *terminator = &block->terminator;
        if (terminator->kind != TERMINATOR_GOTO && terminator->kind != TERMINATOR_SWITCH) break;
        if (count + block->statements.count > MOST_STATEMENTS || terminator->cases.count > MOST_CASES) break;
        vec_each (statement, &block->statements) execute(threader, passed[count++] = statement);
        next = terminator->target;
        if (terminator->kind == TERMINATOR_GOTO) continue;
        Known condition = value_of(threader, &terminator->operand);
        if (!condition.is_known) break;
        next = target = switch_target(terminator, condition.bits);
        taken = count;
    }
    if (target == NO_BLOCK) return false;
    vec_reserve(&from->statements, from->statements.count + taken);
    for (uint32_t i = 0; i < taken; i++) vec_push(&from->statements, statement_copy(passed[i]));
    from->terminator.target = target;
    threader->entries[target]++;
    return true;
}

static void forget_result(void *context, MirPlace *place, Access access) {
    Threader *threader = context;
    if (access == ACCESS_WRITE) threader->slots[place->local].line = 0;
}

static void ignore_operand(void *context, Operand *operand) { (void)context, (void)operand; }

/* Returns whether the body has a switch at all. */
static bool find_loop_heads(const Body *body, bool *heads_loop) {
    bool has_switch = false;
    for (BlockId id = 0; id < body->blocks.count; id++) {
        const Terminator *terminator = &body->blocks.items[id].terminator;
        has_switch |= terminator->kind == TERMINATOR_SWITCH;
        for (uint32_t edge = successor_count(terminator); edge--;)
            heads_loop[successor_at(terminator, edge)] |= successor_at(terminator, edge) <= id;
    }
    return has_switch;
}

bool thread_jumps(Body *body, const Usage *usage) {
    Threader threader = {.body = body, .usage = usage, .heads_loop = SCRATCH_ARRAY(bool, body->blocks.count)};
    if (!find_loop_heads(body, threader.heads_loop)) return false;
    threader.entries = count_entries(body);
    threader.slots = SCRATCH_ARRAY(Slot, body->locals.count);
    bool has_threaded = false;
    for (BlockId id = 0; id < body->blocks.count; id++) {
        Block *block = &body->blocks.items[id];
        if (!continues_line(body, threader.entries, id)) threader.line++;
        vec_each (statement, &block->statements) execute(&threader, statement);
        if (block->terminator.kind != TERMINATOR_GOTO) {
            visit_terminator(&block->terminator, &(MirVisitor){ignore_operand, forget_result, &threader});
        } else if (threader.entries[block->terminator.target] > 1) {
            has_threaded |= thread_from(&threader, block);
            threader.line++;
        }
    }
    return has_threaded;
}
