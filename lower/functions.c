#include "lower/functions.h"
#include "lower/assembly.h"
#include "lower/foreign.h"

static void scan_call(Lowering *l, Callable *caller, const Terminator *call) {
    const Instance *instance = call->callee;
    bool wants_location = instance && instance->tracks_caller;
    if (!instance || instance->kind == INSTANCE_VIRTUAL) {
        caller->is_convergent = true;
    } else if (instance->kind == INSTANCE_FOREIGN) {
        caller->is_convergent |= foreign_is_convergent(instance->item);
    } else if (instance_has_body(instance) && instance->body) {
        /* Callees come first, so one that is not yet scanned is part of a recursion. */
        const Callable *callee = map_get(&l->callables, instance, 0);
        caller->is_convergent |= !callee || callee->is_convergent;
        caller->declares_shared |= callee && callee->declares_shared;
        wants_location |= callee && callee->takes_location;
    }
    caller->takes_location |= wants_location && !call->at.file;
}

static void scan(Lowering *l, Instance *instance) {
    Callable *callable = NEW(Callable);
    *callable = (Callable){.instance = instance, .takes_location = instance->tracks_caller};
    map_put(&l->callables, instance, 0, callable);
    vec_each (block, &instance->body->blocks) {
        const Terminator *terminator = &block->terminator;
        if (terminator->kind == TERMINATOR_CALL) scan_call(l, callable, terminator);
        if (terminator->kind == TERMINATOR_ASSERT && !terminator->at.file) callable->takes_location = true;
        if (terminator->kind != TERMINATOR_ASM) continue;
        callable->is_convergent |= !terminator->assembly->is_pure;
        callable->declares_shared |= assembly_declares_shared(terminator->assembly);
    }
}

static Callable *scanned(Lowering *l, const Instance *instance) {
    const Program *program = l->lowered->program;
    while (l->scanned_count < program->instances.count) scan(l, program->instances.items[l->scanned_count++]);
    return map_get(&l->callables, instance, 0);
}

LLVMTypeRef result_type(Lowering *l, const Type *type) {
    const Layout *layout = layout_of(type);
    if (layout->form == FORM_MEMORY) return l->no_result;
    LLVMTypeRef first = scalar_type(l, &layout->scalars[0]);
    if (layout->form == FORM_SCALAR) return first;
    return LLVMStructTypeInContext(l->context, (LLVMTypeRef[]){first, scalar_type(l, &layout->scalars[1])}, 2, false);
}

void describe_function(Lowering *l, Instance *instance, LLVMValueRef function) {
    const Callable *callable = scanned(l, instance);
    ir_add_flag(function, "nounwind");
    if (callable->is_convergent) ir_add_flag(function, "convergent");
    if (callable->declares_shared) ir_add_flag(function, "noduplicate");
    if (instance->body->locals.items[0].type->kind == TYPE_NEVER) ir_add_flag(function, "noreturn");
    if (instance->kind != INSTANCE_ITEM || LLVMGetFunctionCallConv(function) == LLVMPTXKernelCallConv) return;
    Text manner = {0};
    if (item_attribute(instance->item, "cold", NULL)) ir_add_flag(function, "cold");
    if (!item_attribute(instance->item, "inline", &manner)) return;
    if (text_is(manner, "never"))
        ir_add_flag(function, "noinline");
    else
        ir_add_flag(function, text_is(manner, "always") && !callable->declares_shared ? "alwaysinline" : "inlinehint");
}

static void describe_parameter(LLVMValueRef function, unsigned position, const Type *type) {
    const Layout *layout = layout_of(type);
    if (layout_is_in_memory(layout)) {
        ir_add_attribute(function, position, "align", layout->align);
        if (layout->is_sized) ir_add_attribute(function, position, "dereferenceable", layout->size);
    } else if (type->kind == TYPE_REF) {
        /* Not `noalias`: other threads write through references to shared memory while this one waits at a barrier. */
        ir_add_attribute(function, position, "nonnull", 0);
    }
}

static void declare(Lowering *l, Callable *callable) {
    const Body *body = callable->instance->body;
    VEC(LLVMTypeRef) parameters = {0};
    unsigned *positions = NEW_ARRAY(unsigned, body->parameter_count + 1);
    for (LocalId local = 0; local <= body->parameter_count; local++) {
        const Type *type = body->locals.items[local].type;
        const Layout *layout = layout_of(type);
        positions[local] = parameters.count + 1;
        if (layout_is_in_memory(layout)) vec_push(&parameters, l->pointer);
        if (!layout->is_sized) vec_push(&parameters, immediate_type(l, type_metadata(type)));
        for (unsigned i = 0; local && i < layout_scalar_count(layout); i++)
            vec_push(&parameters, scalar_type(l, &layout->scalars[i]));
    }
    if (callable->takes_location) vec_push(&parameters, l->i32);

    const Type *result = body->locals.items[0].type;
    LLVMTypeRef type = LLVMFunctionType(result_type(l, result), parameters.items, parameters.count, false);
    const Item *item = callable->instance->item;
    const char *name = item ? item_path(item) : instance_name(callable->instance);
    callable->function = LLVMAddFunction(l->module, ir_unique_name(l, name), type);
    LLVMSetLinkage(callable->function, LLVMInternalLinkage);
    LLVMSetUnnamedAddress(callable->function, LLVMGlobalUnnamedAddr);
    describe_function(l, callable->instance, callable->function);
    for (LocalId local = !layout_is_in_memory(layout_of(result)); local <= body->parameter_count; local++)
        describe_parameter(callable->function, positions[local], body->locals.items[local].type);
}

Callable *callable_of(Lowering *l, Instance *instance) {
    Callable *callable = scanned(l, instance);
    if (!callable->function) {
        declare(l, callable);
        vec_push(&l->reached, callable);
    }
    return callable;
}

/* Whoever calls through a pointer does not know that the target takes a location. */
static LLVMValueRef build_thunk(Lowering *l, const Callable *target) {
    LLVMTypeRef type = LLVMGlobalGetValueType(target->function);
    unsigned count = LLVMCountParamTypes(type) - 1;
    LLVMTypeRef *parameters = NEW_ARRAY(LLVMTypeRef, count + 1), result = LLVMGetReturnType(type);
    LLVMGetParamTypes(type, parameters);
    LLVMValueRef thunk =
        LLVMAddFunction(l->module, ir_unique_name(l, "thunk"), LLVMFunctionType(result, parameters, count, false));
    LLVMSetLinkage(thunk, LLVMInternalLinkage);
    ir_add_flag(thunk, "nounwind");
    if (target->is_convergent) ir_add_flag(thunk, "convergent");

    LLVMValueRef *arguments = NEW_ARRAY(LLVMValueRef, count + 1);
    LLVMGetParams(thunk, arguments);
    arguments[count] = ir_i32(l, 0);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(l->context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(l->context, thunk, ""));
    LLVMValueRef call = LLVMBuildCall2(builder, type, target->function, arguments, count + 1, "");
    LLVMBuildRet(builder, result == l->no_result ? NULL : call);
    LLVMDisposeBuilder(builder);
    return thunk;
}

LLVMValueRef function_address(Lowering *l, Instance *instance) {
    const Callable *callable = callable_of(l, instance);
    if (callable->takes_location == instance->tracks_caller) return callable->function;
    LLVMValueRef thunk = map_get(&l->thunks, instance, 0);
    if (!thunk) map_put(&l->thunks, instance, 0, thunk = build_thunk(l, callable));
    return thunk;
}

Value *receive_parameters(Lowering *l) {
    const Body *body = l->frame.body;
    LLVMValueRef function = l->frame.function;
    Value *values = NEW_ARRAY(Value, body->parameter_count + 1);
    unsigned next = 0;
    for (LocalId local = 0; local <= body->parameter_count; local++) {
        Value *value = &values[local];
        *value = value_of(body->locals.items[local].type, NULL, NULL);
        if (layout_is_in_memory(value->layout)) value->address = LLVMGetParam(function, next++);
        if (!value->layout->is_sized) value->metadata = LLVMGetParam(function, next++);
        for (unsigned i = 0; local && i < layout_scalar_count(value->layout); i++)
            value->scalars[i] = LLVMGetParam(function, next++);
    }
    if (next < LLVMCountParams(function)) l->frame.location = LLVMGetParam(function, next);
    return values;
}
