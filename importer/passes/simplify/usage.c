#include "importer/passes/simplify/usage.h"
#include "importer/model/build.h"
#include "support/map.h"
#include "support/scratch.h"

typedef struct {
    Usage *usage;
    int step;
} Counter;

static inline void count_place(void *context, MirPlace *place, Access access) {
    const Counter *counter = context;
    for (uint32_t i = 0; i < place->projection_count; i++) {
        const Projection *step = &place->projections[i];
        if (step->kind == PROJECT_DEREF) access = ACCESS_READ;
        if (step->kind == PROJECT_INDEX) counter->usage[step->index].reads += counter->step;
    }
    Usage *usage = &counter->usage[place->local];
    if (access == ACCESS_READ) usage->reads += counter->step;
    if (access == ACCESS_WRITE) usage->writes += counter->step;
    if (access == ACCESS_ADDRESS) usage->addresses += counter->step;
}

static inline void count_operand(void *counter, Operand *operand) {
    if (operand->kind != OPERAND_CONSTANT) count_place(counter, &operand->place, ACCESS_READ);
}

static inline void count_statement(Counter counter, Statement *statement) {
    if (!assigns_undefined(statement)) visit_statement(statement, &(MirVisitor){count_operand, count_place, &counter});
}

void uncount_statement(Usage *usage, Statement *statement) { count_statement((Counter){usage, -1}, statement); }

Usage *count_usage(Body *body) {
    Usage *usage = SCRATCH_ARRAY(Usage, body->locals.count);
    Counter counter = {usage, 1};
    usage[0].reads = 1;
    for (LocalId local = 1; local <= body->parameter_count; local++)
        usage[local] = (Usage){.writes = 1, .addresses = !layout_of(body->locals.items[local].type)->is_sized};
    vec_each (block, &body->blocks) {
        vec_each (statement, &block->statements) count_statement(counter, statement);
        if (block->terminator.kind == TERMINATOR_GOTO) continue;
        visit_terminator(&block->terminator, &(MirVisitor){count_operand, count_place, &counter});
        vec_each (argument, &block->terminator.args)
            if (argument->kind == OPERAND_MOVE && type_is_in_memory(argument->place.type))
                usage[argument->place.local].writes += !mir_is_indirect(&argument->place);
    }
    return usage;
}

bool only_wraps(const Statement *statement) {
    const Rvalue *value = &statement->value;
    if (statement->kind != STATEMENT_ASSIGN || value->kind != RVALUE_AGGREGATE || value->operand_count != 1)
        return false;
    const Type *type = statement->place.type;
    return type->kind == TYPE_ADT && type->item->kind != ITEM_ENUM && !item_repr(type->item).is_simd &&
           layout_of(type)->size == layout_of(operand_type(value->operands))->size;
}

Operand blank_operand(const Type *type) {
    static Map blanks;
    Constant *blank = map_get(&blanks, type, 0);
    if (!blank) {
        blank = NEW(Constant);
        *blank = (Constant){.kind = type_is_zero_sized(type) ? CONSTANT_ZERO_SIZED : CONSTANT_UNDEFINED, .type = type};
        map_put(&blanks, type, 0, blank);
    }
    return mir_constant(blank);
}
