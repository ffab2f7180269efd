#include "lower/body.h"
#include "importer/model/walk.h"
#include "lower/assembly.h"
#include "lower/calls.h"
#include "lower/functions.h"
#include "lower/lines.h"
#include "lower/sites.h"
#include "lower/statements.h"
#include "lower/variables.h"
#include "support/scratch.h"
#include <assert.h>

typedef struct {
    Storage *locals;
    bool *is_mentioned, *needs_memory;
} Survey;

static void survey_place(void *context, MirPlace *place, Access access) {
    Survey *survey = context;
    survey->is_mentioned[place->local] = true;
    bool is_inside = true;
    for (uint32_t i = 0; i < place->projection_count; i++) {
        const Projection *step = &place->projections[i];
        is_inside &= step->kind != PROJECT_DEREF;
        if (step->kind == PROJECT_INDEX) survey->is_mentioned[step->index] = true;
        if (is_inside && layout_is_in_memory(layout_of(step->type))) survey->needs_memory[place->local] = true;
    }
    if (is_inside && access == ACCESS_ADDRESS)
        survey->needs_memory[place->local] = survey->locals[place->local].is_borrowed = true;
}

static void survey_operand(void *context, Operand *operand) {
    if (operand->kind != OPERAND_CONSTANT) survey_place(context, &operand->place, ACCESS_READ);
}

static void allocate_locals(Lowering *l, const Value *parameters) {
    Body *body = l->frame.body;
    uint32_t count = body->locals.count;
    l->frame.locals = SCRATCH_ARRAY(Storage, count);
    Survey survey = {l->frame.locals, SCRATCH_ARRAY(bool, count), SCRATCH_ARRAY(bool, count)};
    visit_body(body, &(MirVisitor){survey_operand, survey_place, &survey});
    for (LocalId local = 0; local < count; local++) {
        if (!survey.is_mentioned[local]) continue;
        const Type *type = body->locals.items[local].type;
        Storage *storage = &l->frame.locals[local];
        if (local <= body->parameter_count && parameters[local].address) {
            storage->address = parameters[local].address;
            storage->metadata = parameters[local].metadata;
        } else if (!layout_of(type)->is_sized) {
            fatal_at(body->at, "a variable of the unsized type `%s` cannot be stored\nhelp: put it behind a pointer",
                     type_name(type));
        } else if (survey.needs_memory[local] || layout_is_in_memory(layout_of(type))) {
            storage->address = place_temporary(l, type).address;
        }
    }
    variables_begin(l);
    for (LocalId local = 1; local <= body->parameter_count; local++)
        if (survey.is_mentioned[local]) place_write(l, place_local(l, local), parameters[local]);
}

static void lower_return(Lowering *l) {
    const Layout *layout = layout_of(l->frame.body->locals.items[0].type);
    if (layout->form == FORM_MEMORY || l->frame.is_kernel) {
        LLVMBuildRetVoid(l->builder);
        return;
    }
    Value result = place_read(l, place_local(l, 0));
    if (layout->form == FORM_SCALAR)
        LLVMBuildRet(l->builder, result.scalars[0]);
    else
        LLVMBuildAggregateRet(l->builder, result.scalars, 2);
}

static bool is_dead_end(const Lowering *l, BlockId id) {
    const Block *block = &l->frame.body->blocks.items[id];
    return block->terminator.kind == TERMINATOR_UNREACHABLE && !block->statements.count;
}

static void branch_on_case(Lowering *l, LLVMValueRef value, SwitchCase only, BlockId otherwise) {
    if (LLVMIsAZExtInst(value) && only.value <= 1 && LLVMTypeOf(LLVMGetOperand(value, 0)) == l->i1)
        value = LLVMGetOperand(value, 0);
    bool is_inverted = LLVMTypeOf(value) == l->i1 && only.value == 0;
    if (LLVMTypeOf(value) != l->i1) value = ir_compare(l, LLVMIntEQ, value, ir_like(value, only.value));
    LLVMBasicBlockRef if_equal = edge_to(l, only.target), if_not = edge_to(l, otherwise);
    LLVMBuildCondBr(l->builder, value, is_inverted ? if_not : if_equal, is_inverted ? if_equal : if_not);
}

static void lower_switch(Lowering *l, const Terminator *terminator) {
    LLVMValueRef value = lower_operand(l, &terminator->operand).scalars[0];
    if (LLVMTypeOf(value) == l->pointer) value = ir_coerce(l, value, l->i64);
    const SwitchCase *cases = terminator->cases.items;
    uint32_t count = terminator->cases.count;
    if (count == 1 || (count == 2 && is_dead_end(l, terminator->target))) {
        branch_on_case(l, value, cases[0], count == 1 ? terminator->target : cases[1].target);
        return;
    }
    LLVMValueRef choice = LLVMBuildSwitch(l->builder, value, edge_to(l, terminator->target), count);
    for (uint32_t i = 0; i < count; i++)
        LLVMAddCase(choice, ir_like(value, cases[i].value), edge_to(l, cases[i].target));
}

static void lower_assert(Lowering *l, const Terminator *terminator) {
    if (terminator->assert_kind == ASSERT_BOUNDS && l->frame.is_kernel &&
        item_attribute(l->frame.instance->item, "mirc::unchecked_indexing", NULL)) {
        continue_in(l, terminator->target);
        return;
    }
    LLVMValueRef condition = lower_operand(l, &terminator->operand).scalars[0];
    LLVMBasicBlockRef passed = edge_to(l, terminator->target), failed = ir_new_block(l);
    LLVMBuildCondBr(l->builder, condition, terminator->expected ? passed : failed,
                    terminator->expected ? failed : passed);
    LLVMPositionBuilderAtEnd(l->builder, failed);
    Text cause = text_of(assert_kinds[terminator->assert_kind].message);
    Scalars values = {0};
    if (!is_for_gpu(l) && text_find(cause, "{}")) {
        vec_each (argument, &terminator->args)
            vec_push(&values, ir_resize(l, lower_operand(l, argument).scalars[0], l->i64, false));
    }
    /* What follows the colon says nothing without the values. */
    if (is_for_gpu(l) && text_find(cause, ": ")) cause = text_between(cause.start, text_find(cause, ": "));
    build_panic(l, terminator, cause, values);
    LLVMBuildUnreachable(l->builder);
}

static void lower_terminator(Lowering *l, const Terminator *terminator) {
    switch (terminator->kind) {
    case TERMINATOR_SWITCH: lower_switch(l, terminator); return;
    case TERMINATOR_RETURN: lower_return(l); return;
    case TERMINATOR_ASSERT: lower_assert(l, terminator); return;
    case TERMINATOR_CALL: lower_call(l, terminator); break;
    case TERMINATOR_ASM: lower_assembly(l, terminator->assembly); break;
    case TERMINATOR_DROP: assert(!"the importer resolves every drop"); break;
    case TERMINATOR_GOTO:
    case TERMINATOR_UNREACHABLE: break;
    }
    if (successor_count(terminator))
        continue_in(l, terminator->target);
    else
        LLVMBuildUnreachable(l->builder);
}

void begin_function(Lowering *l, const Instance *instance, LLVMValueRef function) {
    l->frame = (Frame){.instance = instance,
                       .body = instance->body,
                       .function = function,
                       .is_kernel = LLVMGetFunctionCallConv(function) == LLVMPTXKernelCallConv};
    diagnostic_set_chain(&instance->chain);
    LLVMPositionBuilderAtEnd(l->builder, ir_new_block(l));
    lines_enter_function(l);
    lines_move_to(l, instance->body->at);
}

void lower_body(Lowering *l, const Value *parameters) {
    Body *body = l->frame.body;
    body_order_blocks(body);
    ScratchMark mark = scratch_mark();
    allocate_locals(l, parameters);
    continue_in(l, 0);
    for (BlockId id = 0; id < body->blocks.count; id++) {
        const Block *block = &body->blocks.items[id];
        if (!enter_block(l, id)) continue;
        vec_each (statement, &block->statements) {
            lines_move_to(l, statement->at);
            lower_statement(l, statement);
        }
        lines_move_to(l, block->terminator.at);
        lower_terminator(l, &block->terminator);
    }
    variables_finish(l);
    scratch_release(mark);
}
