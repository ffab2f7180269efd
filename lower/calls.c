#include "lower/calls.h"
#include "importer/model/walk.h"
#include "importer/passes/collect.h"
#include "importer/passes/panics.h"
#include "importer/resolve/instances/vtable.h"
#include "importer/resolve/traits/traits.h"
#include "lower/foreign.h"
#include "lower/functions.h"
#include "lower/globals.h"
#include "lower/intrinsics.h"
#include "lower/sites.h"

/* The callee writes its result whenever it likes, so it gets the destination itself only if it cannot also read it. */
static bool can_write_in_place(const Call *call) {
    const MirPlace *destination = &call->terminator->place;
    if (mir_is_indirect(destination) || call->result.align < call->result.layout->align) return false;
    vec_each (argument, &call->terminator->args)
        if (argument->kind != OPERAND_CONSTANT && argument->place.local == destination->local) return false;
    return true;
}

static void add_argument(Lowering *l, Scalars *arguments, Value value) {
    for (unsigned i = 0; i < layout_scalar_count(value.layout); i++) vec_push(arguments, value.scalars[i]);
    if (!value.address) return;
    if (value.layout->is_sized && (!value.is_moved || value.align < value.layout->align)) {
        Place copy = place_temporary(l, value.type);
        place_write(l, copy, value);
        value.address = copy.address;
    }
    vec_push(arguments, value.address);
    if (value.metadata) vec_push(arguments, value.metadata);
}

static LLVMValueRef build_indirect_call(Lowering *l, LLVMValueRef pointer, const Type *result, Scalars arguments) {
    LLVMTypeRef *parameters = NEW_ARRAY(LLVMTypeRef, arguments.count);
    for (uint32_t i = 0; i < arguments.count; i++) parameters[i] = LLVMTypeOf(arguments.items[i]);
    LLVMTypeRef type = LLVMFunctionType(result_type(l, result), parameters, arguments.count, false);
    LLVMValueRef call = LLVMBuildCall2(l->builder, type, pointer, arguments.items, arguments.count, "");
    ir_add_flag(call, "nounwind");
    ir_add_flag(call, "convergent");
    return call;
}

/* A hand-written call, or an `extern` declaration of a Rust function, need not match what it calls. */
static LLVMValueRef build_direct_call(Lowering *l, const Callable *callee, Scalars arguments) {
    bool fits = LLVMCountParams(callee->function) == arguments.count;
    for (uint32_t i = 0; fits && i < arguments.count; i++) {
        LLVMTypeRef wanted = LLVMTypeOf(LLVMGetParam(callee->function, i)), given = LLVMTypeOf(arguments.items[i]);
        if (wanted == given) continue;
        fits = (wanted == l->pointer || wanted == l->i64) && (given == l->pointer || given == l->i64);
        if (fits) arguments.items[i] = ir_coerce(l, arguments.items[i], wanted);
    }
    if (!fits)
        fatal_at(l->frame.at, "the operands of this call are not those that `%s` takes\nhelp: make the types agree",
                 instance_name(callee->instance));
    return ir_call(l, callee->function, arguments);
}

/* Calls `callee` or, if that is NULL, `pointer`. */
static void call_code(Lowering *l, const Call *call, const Callable *callee, LLVMValueRef pointer,
                      bool passes_location) {
    Scalars arguments = {0};
    Place result = call->result;
    bool is_in_memory = layout_is_in_memory(result.layout);
    if (is_in_memory && !can_write_in_place(call)) result = place_temporary(l, result.type);
    if (is_in_memory) vec_push(&arguments, result.address);
    for (uint32_t i = 0; i < call->count; i++) add_argument(l, &arguments, call->args[i]);
    if (passes_location) vec_push(&arguments, location_number(l, call->terminator));

    LLVMValueRef returned =
        callee ? build_direct_call(l, callee, arguments) : build_indirect_call(l, pointer, result.type, arguments);
    if (call->terminator->target == NO_BLOCK) return;
    if (LLVMTypeOf(returned) != result_type(l, result.type))
        fatal_at(l->frame.at, "this call does not return a `%s`\nhelp: make the types agree", type_name(result.type));
    if (is_in_memory) place_write(l, call->result, place_read(l, result));
    if (result.layout->form == FORM_SCALAR) call_return(l, call, returned);
    if (result.layout->form != FORM_PAIR) return;
    LLVMValueRef first = LLVMBuildExtractValue(l->builder, returned, 0, "");
    place_write(l, result, value_of(result.type, first, LLVMBuildExtractValue(l->builder, returned, 1, "")));
}

static void call_instance(Lowering *l, const Call *call, Instance *instance) {
    const Callable *callee = callable_of(l, instance);
    call_code(l, call, callee, NULL, callee->takes_location);
}

void call_helper(Lowering *l, const Call *call, Instance *helper) {
    collect_helper(helper);
    call_instance(l, call, helper);
}

const Item *builtin_item(const char *name) { return item_at(format("compiler_builtins::%s", name)); }

LLVMValueRef call_builtin(Lowering *l, const char *name, Scalars arguments) {
    const Item *item = builtin_item(name);
    if (!item) fatal_at(l->frame.at, "the sysroot has no `compiler_builtins::%s`\nhelp: delete mirc's cache", name);
    Instance *helper = instance_intern((Instance){.kind = INSTANCE_ITEM, .item = item});
    collect_helper(helper);
    const Callable *callee = callable_of(l, helper);
    Scalars all = {0};
    vec_each (argument, &arguments) vec_push(&all, *argument);
    if (callee->takes_location) vec_push(&all, location_number(l, &(Terminator){.at = l->frame.at}));
    return build_direct_call(l, callee, all);
}

static void call_virtual(Lowering *l, const Call *call, Value *receiver) {
    const Instance *method = call->callee;
    LLVMValueRef data = receiver->address ? receiver->address : receiver->scalars[0];
    LLVMValueRef vtable = receiver->address ? receiver->metadata : receiver->scalars[1];
    *receiver = value_of(type_ptr(type_unit(), true), data, NULL);
    LLVMValueRef pointer = vtable_read(l, vtable, method->slot, l->pointer);
    if (method->slot != VTABLE_DROP) {
        call_code(l, call, NULL, pointer, method->tracks_caller && !method_takes_self_by_value(method->item));
        return;
    }
    LLVMBasicBlockRef dropping = ir_new_block(l), after = ir_new_block(l);
    LLVMBuildCondBr(l->builder, LLVMBuildIsNull(l->builder, pointer, ""), after, dropping);
    LLVMPositionBuilderAtEnd(l->builder, dropping);
    call_code(l, call, NULL, pointer, false);
    LLVMBuildBr(l->builder, after);
    LLVMPositionBuilderAtEnd(l->builder, after);
}

static void lower_report(Lowering *l, const Terminator *terminator) {
    const Operand *message = &terminator->args.items[0];
    Text cause =
        message->kind == OPERAND_CONSTANT ? constant_text(message->constant) : value_text(l, lower_operand(l, message));
    build_panic(l, terminator, cause.start ? cause : text_of("{}"), (Scalars){0});
}

void lower_call(Lowering *l, const Terminator *terminator) {
    Instance *callee = terminator->callee;
    if (callee && is_panic_report(callee, panic_mode(l->lowered->options.formats_panics))) {
        lower_report(l, terminator);
        return;
    }
    Value *args = NEW_ARRAY(Value, terminator->args.count);
    Call call = {terminator, callee, lower_place(l, &terminator->place), args, terminator->args.count};
    for (uint32_t i = 0; i < call.count; i++) args[i] = lower_operand(l, &terminator->args.items[i]);
    if (!callee)
        call_code(l, &call, NULL, lower_operand(l, &terminator->operand).scalars[0], false);
    else if (callee->kind == INSTANCE_INTRINSIC)
        lower_intrinsic(l, &call);
    else if (callee->kind == INSTANCE_FOREIGN)
        lower_foreign_call(l, &call);
    else if (callee->kind == INSTANCE_VIRTUAL)
        call_virtual(l, &call, &args[0]);
    else
        call_instance(l, &call, callee);
}
