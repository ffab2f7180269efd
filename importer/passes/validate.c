#include "importer/passes/validate.h"
#include "importer/model/walk.h"
#include "importer/passes/intrinsic_types.h"
#include "importer/passes/typing.h"
#include "importer/resolve/instances/callee.h"
#include "importer/resolve/layout/layout.h"
#include "support/scratch.h"
#include <stdlib.h>

typedef struct {
    const Body *body;
    Location at;
} Position;

static void expect_sized(Location at, const char *role, const Type *type) {
    expect_kind(at, role, type_is_sized(type), "a sized type", type);
}

static void visit_place(void *context, MirPlace *place, Access access) {
    const Position *position = context;
    check_place(position->body, position->at, place);
    /* What is wrong with the destination of a call is said when it is prepared. */
    if (access != ACCESS_WRITE && place->projection_count &&
        place->projections[place->projection_count - 1].kind == PROJECT_DOWNCAST)
        fatal_at(position->at, "a variant of `%s` is not a value; only its fields are" ILL_TYPED_HELP,
                 type_name(place->type));
}

static void visit_operand(void *position, Operand *operand) {
    if (operand->kind != OPERAND_CONSTANT) visit_place(position, &operand->place, ACCESS_READ);
}

static void check_copy(Location at, const Operand *operands) {
    const Type *source = operand_type(&operands[0]);
    const Type *destination = operand_type(&operands[1]);
    expect_kind(at, "the source", type_is_pointer(source), "a pointer", source);
    expect_kind(at, "the destination", type_is_pointer(destination), "a pointer", destination);
    expect_sized(at, "what is copied", type_element(source));
    expect_type(at, "what is overwritten", type_element(source), type_element(destination));
    expect_type(at, "the count", type_usize(), operand_type(&operands[2]));
}

static void check_statement(const Body *body, Statement *statement) {
    Location at = statement->at;
    const Rvalue *value = &statement->value;
    Position position = {body, at};
    visit_statement(statement, &(MirVisitor){visit_operand, visit_place, &position});
    for (uint32_t i = 0; i < value->operand_count; i++)
        expect_sized(at, "an operand", operand_type(&value->operands[i]));
    switch (statement->kind) {
    case STATEMENT_ASSIGN:
        visit_place(&position, &statement->place, ACCESS_READ);
        expect_sized(at, "the destination", statement->place.type);
        check_rvalue(at, value, statement->place.type);
        break;
    case STATEMENT_SET_DISCRIMINANT: check_variant(at, statement->place.type, value->variant); break;
    case STATEMENT_ASSUME:
        expect_type(at, "the condition", type_simple(TYPE_BOOL), operand_type(value->operands));
        break;
    case STATEMENT_COPY: check_copy(at, value->operands); break;
    }
}

static int compare_values(const void *a, const void *b) {
    return (*(const uint128 *)a > *(const uint128 *)b) - (*(const uint128 *)a < *(const uint128 *)b);
}

static void check_switch(const Terminator *choice) {
    const Type *type = operand_type(&choice->operand);
    expect_kind(choice->at, "the operand of `switchInt`",
                type_is_integer(type) || type->kind == TYPE_BOOL || type->kind == TYPE_CHAR,
                "an integer, `bool` or `char`", type);
    uint128 highest = type->kind == TYPE_BOOL ? 1 : size_mask(layout_of(type)->size);
    ScratchMark mark = scratch_mark();
    uint128 *values = SCRATCH_ARRAY(uint128, choice->cases.count);
    for (uint32_t i = 0; i < choice->cases.count; i++) values[i] = choice->cases.items[i].value;
    qsort(values, choice->cases.count, sizeof *values, compare_values);
    for (uint32_t i = 0; i < choice->cases.count; i++) {
        if (values[i] <= highest && (!i || values[i] != values[i - 1])) continue;
        Buffer value = {0};
        buffer_add_integer(&value, values[i], false);
        fatal_at(choice->at, "the case %s of this `switchInt` on `%s` %s" ILL_TYPED_HELP, buffer_string(&value),
                 type_name(type), values[i] > highest ? "is out of range" : "is given twice");
    }
    scratch_release(mark);
}

static void check_against(const Terminator *call, TypeList parameters, const Type *result, bool is_variadic) {
    if (call->args.count < parameters.count || (call->args.count > parameters.count && !is_variadic))
        fatal_at(call->at, "expected %u argument%s in this call, found %u" ILL_TYPED_HELP, parameters.count,
                 parameters.count == 1 ? "" : "s", call->args.count);
    for (uint32_t i = 0; i < parameters.count; i++) {
        const Type *given = operand_type(&call->args.items[i]);
        if (given != parameters.items[i])
            expect_type(call->at, format("argument %u", i + 1), parameters.items[i], given);
    }
    if (call->target != NO_BLOCK && result->kind != TYPE_NEVER)
        expect_type(call->at, "the destination of the call", result, call->place.type);
}

static void check_signature(const Terminator *call, const Type *signature) {
    TypeList parameters = {signature->args.items, signature->args.count - 1};
    check_against(call, parameters, signature->args.items[parameters.count], signature->is_variadic);
}

static void check_call(const Terminator *call) {
    const Instance *callee = call->callee;
    if (!callee) {
        const Type *pointer = operand_type(&call->operand);
        expect_kind(call->at, "what is called", pointer->kind == TYPE_FN_PTR, "a function", pointer);
        check_signature(call, pointer);
    } else if (!instance_has_body(callee) && item_is_declared(callee->item)) {
        if (callee->kind == INSTANCE_INTRINSIC) check_intrinsic_types(call->at, callee);
        check_signature(call, type_signature(type_of_item(TYPE_FN_DEF, callee->item, callee->args)));
    }
}

static void check_assert(const Terminator *check) {
    expect_type(check->at, "the condition", type_simple(TYPE_BOOL), operand_type(&check->operand));
    if (check->assert_kind != ASSERT_BOUNDS) return;
    if (check->args.count != 2) fatal_at(check->at, "a bounds check needs a length and an index" ILL_TYPED_HELP);
    vec_each (argument, &check->args) expect_type(check->at, "a length or index", type_usize(), operand_type(argument));
}

void validate_body(const Body *body) {
    for (LocalId local = 0; local < body->locals.count; local++) {
        const Type *type = body->locals.items[local].type;
        if ((!local || local > body->parameter_count) && !type_is_sized(type))
            expect_sized(body->at, format("the local `_%u`", local), type);
    }
    vec_each (block, &body->blocks) {
        vec_each (statement, &block->statements) check_statement(body, statement);
        Terminator *terminator = &block->terminator;
        visit_terminator(terminator, &(MirVisitor){visit_operand, visit_place, &(Position){body, terminator->at}});
        if (terminator->kind == TERMINATOR_SWITCH) check_switch(terminator);
        if (terminator->kind == TERMINATOR_CALL) check_call(terminator);
        if (terminator->kind == TERMINATOR_ASSERT) check_assert(terminator);
    }
}

void validate_call(const Terminator *call, const Body *callee) {
    ScratchMark mark = scratch_mark();
    const Type **parameters = SCRATCH_ARRAY(const Type *, callee->parameter_count);
    for (uint32_t i = 0; i < callee->parameter_count; i++) parameters[i] = callee->locals.items[i + 1].type;
    check_against(call, (TypeList){parameters, callee->parameter_count}, callee->locals.items[0].type, false);
    scratch_release(mark);
}
