#include "importer/model/build.h"

MirPlace mir_add_local(Body *body, const Type *type) {
    vec_push(&body->locals, (Local){.type = type});
    return mir_local(body, body->locals.count - 1);
}

BlockId mir_add_block(Body *body) {
    vec_push(&body->blocks, (Block){.terminator = {.kind = TERMINATOR_UNREACHABLE, .target = NO_BLOCK}});
    return body->blocks.count - 1;
}

MirPlace mir_extend(MirPlace base, MirPlace rest, uint32_t first) {
    uint32_t added = rest.projection_count - first;
    if (!added) return base;
    if (!base.projection_count) return (MirPlace){base.local, added, rest.projections + first, rest.type};
    Projection *steps = NEW_ARRAY(Projection, base.projection_count + added);
    for (uint32_t i = 0; i < base.projection_count; i++) steps[i] = base.projections[i];
    for (uint32_t i = 0; i < added; i++) steps[base.projection_count + i] = rest.projections[first + i];
    return (MirPlace){base.local, base.projection_count + added, steps, rest.type};
}

MirPlace mir_project(MirPlace base, Projection step) {
    Projection *steps = NEW_ARRAY(Projection, base.projection_count + 1);
    for (uint32_t i = 0; i < base.projection_count; i++) steps[i] = base.projections[i];
    steps[base.projection_count] = step;
    return (MirPlace){base.local, base.projection_count + 1, steps, step.type};
}

MirPlace mir_deref(MirPlace pointer) {
    return mir_project(pointer, (Projection){.kind = PROJECT_DEREF, .type = type_element(pointer.type)});
}

MirPlace mir_field(MirPlace base, uint32_t index, const Type *type) {
    return mir_project(base, (Projection){.kind = PROJECT_FIELD, .index = index, .type = type});
}

MirPlace mir_downcast(MirPlace base, uint32_t variant) {
    return mir_project(base, (Projection){.kind = PROJECT_DOWNCAST, .index = variant, .type = base.type});
}

static Rvalue with_operands(Rvalue value, OperandList operands) {
    value.operands = COPY_ARRAY(Operand, operands.items, operands.count);
    value.operand_count = operands.count;
    return value;
}

Rvalue mir_use(Operand operand) { return with_operands((Rvalue){.kind = RVALUE_USE}, OPERANDS(operand)); }

Rvalue mir_address(MirPlace place) { return (Rvalue){.kind = RVALUE_ADDRESS, .place = place}; }

Rvalue mir_discriminant(MirPlace place) { return (Rvalue){.kind = RVALUE_DISCRIMINANT, .place = place}; }

Rvalue mir_cast(CastKind cast, Operand operand) {
    return with_operands((Rvalue){.kind = RVALUE_CAST, .cast = cast}, OPERANDS(operand));
}

Rvalue mir_unary(UnaryOp op, Operand operand) {
    return with_operands((Rvalue){.kind = RVALUE_UNARY, .unary = op}, OPERANDS(operand));
}

Rvalue mir_binary(BinaryOp op, Operand left, Operand right) {
    return with_operands((Rvalue){.kind = RVALUE_BINARY, .binary = op}, OPERANDS(left, right));
}

Rvalue mir_aggregate(uint32_t variant, OperandList fields) {
    return with_operands((Rvalue){.kind = RVALUE_AGGREGATE, .variant = variant}, fields);
}

MirBuilder mir_begin(const Type *result, TypeList parameters) {
    Body *body = NEW(Body);
    body->parameter_count = parameters.count;
    mir_add_local(body, result);
    for (uint32_t i = 0; i < parameters.count; i++) mir_add_local(body, parameters.items[i]);
    return (MirBuilder){.body = body, .block = mir_add_block(body)};
}

void mir_assign(MirBuilder *builder, MirPlace place, Rvalue value) {
    vec_push(&builder->body->blocks.items[builder->block].statements,
             (Statement){.kind = STATEMENT_ASSIGN, .at = builder->at, .place = place, .value = value});
}

MirPlace mir_temporary(MirBuilder *builder, const Type *type, Rvalue value) {
    MirPlace temporary = mir_add_local(builder->body, type);
    mir_assign(builder, temporary, value);
    return temporary;
}

void mir_terminate(MirBuilder *builder, Terminator terminator) {
    terminator.at = builder->at;
    builder->body->blocks.items[builder->block].terminator = terminator;
}

void mir_goto(MirBuilder *builder, BlockId target) {
    mir_terminate(builder, (Terminator){.kind = TERMINATOR_GOTO, .target = target});
}

void mir_return(MirBuilder *builder) {
    mir_terminate(builder, (Terminator){.kind = TERMINATOR_RETURN, .target = NO_BLOCK});
}

void mir_branch(MirBuilder *builder, Operand condition, BlockId if_true, BlockId if_false) {
    Terminator branch = {.kind = TERMINATOR_SWITCH, .operand = condition, .target = if_true};
    vec_push(&branch.cases, (SwitchCase){0, if_false});
    mir_terminate(builder, branch);
}

static void terminate_and_go_on(MirBuilder *builder, Terminator terminator, OperandList args) {
    for (uint32_t i = 0; i < args.count; i++) vec_push(&terminator.args, args.items[i]);
    terminator.target = mir_add_block(builder->body);
    mir_terminate(builder, terminator);
    builder->block = terminator.target;
}

void mir_call(MirBuilder *builder, MirPlace result, Instance *callee, OperandList args) {
    terminate_and_go_on(builder, (Terminator){.kind = TERMINATOR_CALL, .place = result, .callee = callee}, args);
}

void mir_call_pointer(MirBuilder *builder, MirPlace result, Operand pointer, OperandList args) {
    terminate_and_go_on(builder, (Terminator){.kind = TERMINATOR_CALL, .place = result, .operand = pointer}, args);
}

void mir_drop(MirBuilder *builder, MirPlace place) {
    terminate_and_go_on(builder, (Terminator){.kind = TERMINATOR_DROP, .place = place}, (OperandList){0});
}
