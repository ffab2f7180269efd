/* A large value that is built in a local and copied out just before the return is built in the result instead. Nothing
 * can tell: no pointer to the local outlives the return, and nothing else mentions the result. `array::from_fn` and
 * `array::map` would otherwise keep a second array in local memory. */
#include "importer/model/build.h"
#include "importer/passes/simplify/steps.h"

typedef struct {
    LocalId local;
    MirPlace home;
} Move;

static void move_place(void *context, MirPlace *place, Access access) {
    (void)access;
    const Move *move = context;
    if (place->local == move->local) *place = mir_extend(move->home, *place, 0);
}

static void move_operand(void *move, Operand *operand) {
    if (operand->kind != OPERAND_CONSTANT) move_place(move, &operand->place, ACCESS_READ);
}

/* Whether the place has all the bytes of its local. */
static bool is_whole(const Body *body, const MirPlace *place) {
    return !mir_is_indirect(place) &&
           layout_of(place->type)->size == layout_of(body->locals.items[place->local].type)->size;
}

static const Operand *whole_source(const Statement *statement) {
    const Rvalue *value = &statement->value;
    bool copies_bytes = value->kind == RVALUE_USE || (value->kind == RVALUE_CAST && value->cast == CAST_TRANSMUTE) ||
                        only_wraps(statement);
    return statement->kind == STATEMENT_ASSIGN && copies_bytes && value->operands->kind != OPERAND_CONSTANT
               ? value->operands
               : NULL;
}

/* The local that the block's last statement copies to the result before it returns, or 0. */
static LocalId local_returned(const Body *body, const Block *block) {
    if (block->terminator.kind != TERMINATOR_RETURN || !block->statements.count) return 0;
    const Statement *last = &vec_last(&block->statements);
    const Operand *source = whole_source(last);
    if (!source || last->place.local != 0 || source->place.local <= body->parameter_count) return 0;
    const Layout *from = layout_of(body->locals.items[source->place.local].type);
    const Layout *to = layout_of(body->locals.items[0].type);
    bool fits = from->size == to->size && from->align <= to->align;
    return fits && is_whole(body, &last->place) && is_whole(body, &source->place) ? source->place.local : 0;
}

/* The result, seen as another type. The pointer for that is made before all else. */
static MirPlace result_as(Body *body, const Type *type) {
    MirPlace result = mir_local(body, 0);
    if (type == result.type) return result;
    Block rest = body->blocks.items[0];
    body->blocks.items[0].statements = (Block){0}.statements;
    MirBuilder builder = {body, 0, body->at};
    MirPlace pointer = mir_temporary(&builder, type_ptr(result.type, true), mir_address(result));
    pointer = mir_temporary(&builder, type_ptr(type, true), mir_cast(CAST_POINTER, mir_copy(pointer)));
    vec_each (statement, &rest.statements) vec_push(&body->blocks.items[0].statements, *statement);
    return mir_deref(pointer);
}

void build_result_in_place(Body *body, Usage result) {
    if (layout_of(body->locals.items[0].type)->size <= LARGE_RESULT) return;
    if (result.writes != 1 || result.reads != 1 || result.addresses) return;
    vec_each (block, &body->blocks) {
        LocalId local = local_returned(body, block);
        if (!local) continue;
        block->statements.count--;
        Move move = {local, result_as(body, body->locals.items[local].type)};
        visit_body(body, &(MirVisitor){move_operand, move_place, &move});
        return;
    }
}
