#include "importer/passes/simplify/sink.h"
#include "importer/model/build.h"

/* How many statements ahead the reader is looked for. */
enum { FARTHEST_READER = 8 };

static bool may_overlap(const MirPlace *a, const MirPlace *b, const Usage *usage) {
    bool a_is_indirect = mir_is_indirect(a), b_is_indirect = mir_is_indirect(b);
    if (a_is_indirect == b_is_indirect) return a_is_indirect || a->local == b->local;
    return usage[a_is_indirect ? b->local : a->local].addresses != 0;
}

/* Whether writing one place may change what is in the other, or where that is. */
static bool disturbs(const MirPlace *written, const MirPlace *read, const Usage *usage) {
    if (may_overlap(written, read, usage) || may_overlap(written, &(MirPlace){.local = read->local}, usage))
        return true;
    for (uint32_t i = 0; i < read->projection_count; i++) {
        const Projection *step = &read->projections[i];
        if (step->kind == PROJECT_INDEX && may_overlap(written, &(MirPlace){.local = step->index}, usage)) return true;
    }
    return false;
}

static bool disturbs_operands(const MirPlace *written, const Rvalue *value, const Usage *usage) {
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (value->operands[i].kind != OPERAND_CONSTANT && disturbs(written, &value->operands[i].place, usage))
            return true;
    return false;
}

static Operand *operand_rooted_at(Statement *statement, LocalId local) {
    for (uint32_t i = 0; i < statement->value.operand_count; i++) {
        Operand *operand = &statement->value.operands[i];
        if (operand->kind != OPERAND_CONSTANT && operand->place.local == local) return operand;
    }
    return NULL;
}

/* Where the reader puts all of an operand of this type. `type` is NULL if it does anything else. */
static MirPlace destination_of(const Statement *reader, const Type *type) {
    if (is_use(reader) && reader->place.type == type) return reader->place;
    TypeList fields = only_wraps(reader) ? type_fields(reader->place.type, 0) : (TypeList){0};
    for (uint32_t i = 0; i < fields.count; i++)
        if (fields.items[i] == type) return mir_field(reader->place, i, type);
    return (MirPlace){0};
}

static bool take_over(Statement *reader, Operand *operand, const Statement *maker) {
    const Operand *source = maker->value.operands;
    const MirPlace *made = &maker->place;
    if (is_use(maker) && !made->projection_count && source->kind != OPERAND_CONSTANT &&
        source->place.type == made->type) {
        *operand = mir_copy(mir_extend(source->place, operand->place, 0));
        return true;
    }
    if (operand->place.projection_count || layout_of(made->type)->size != layout_of(operand->place.type)->size)
        return false;
    MirPlace destination = destination_of(reader, operand->place.type);
    if (!destination.type) return false;
    reader->place = mir_extend(destination, *made, 0);
    reader->value = maker->value;
    return true;
}

static bool sink_memory(const Statement *maker, Statement *following, uint32_t count, const Usage *usage) {
    for (Statement *next = following; next < following + count && next < following + FARTHEST_READER; next++) {
        if (next->kind != STATEMENT_ASSIGN || next->place.local == maker->place.local) return false;
        /* The reader is held to this too: what is in memory is not built on top of what it is built from. */
        if (disturbs_operands(&next->place, &maker->value, usage)) return false;
        Operand *operand = operand_rooted_at(next, maker->place.local);
        if (operand) return take_over(next, operand, maker);
    }
    return false;
}

static bool sink_register(const Statement *maker, Statement *next) {
    if (maker->place.projection_count) return false;
    if (!is_use(next) || next->place.projection_count || next->place.type != maker->place.type) return false;
    if (!is_bare_local(next->value.operands) || next->value.operands->place.local != maker->place.local) return false;
    next->value = maker->value;
    next->at = maker->at;
    return true;
}

bool sink_into_reader(const Statement *maker, Statement *following, uint32_t count, Usage *usage) {
    if (!count || maker->kind != STATEMENT_ASSIGN) return false;
    for (uint32_t i = 0; i < maker->place.projection_count; i++)
        if (maker->place.projections[i].kind != PROJECT_FIELD) return false;
    Usage *temporary = &usage[maker->place.local];
    if (temporary->reads != 1 || temporary->addresses || assigns_undefined(maker)) return false;
    if (type_is_in_memory(maker->place.type) ? !sink_memory(maker, following, count, usage)
                                             : !sink_register(maker, following))
        return false;
    temporary->reads--;
    temporary->writes--;
    return true;
}
