#include "importer/resolve/instances/shim.h"
#include "importer/model/build.h"
#include "importer/resolve/instances/callee.h"
#include "importer/resolve/instances/drop_glue.h"
#include "importer/resolve/instances/signature.h"
#include "importer/resolve/layout/fields.h"
#include <assert.h>
#include <string.h>

typedef VEC(Operand) Arguments;

static OperandList as_list(const Arguments *arguments) { return (OperandList){arguments->items, arguments->count}; }

static const Type *result_of(const Type *signature) { return signature->args.items[signature->args.count - 1]; }

static MirBuilder begin_like(const Type *callable) {
    const Type *signature = type_signature(callable);
    return mir_begin(result_of(signature), (TypeList){signature->args.items, signature->args.count - 1});
}

static void add_parameters(Arguments *arguments, const Body *body, LocalId first) {
    for (LocalId local = first; local <= body->parameter_count; local++)
        vec_push(arguments, mir_move(mir_local(body, local)));
}

static Body *finish(MirBuilder *builder) {
    mir_return(builder);
    return builder->body;
}

static Body *finish_with(MirBuilder *builder, Rvalue result) {
    mir_assign(builder, mir_local(builder->body, 0), result);
    return finish(builder);
}

/* `transmute` is the one intrinsic that stable code can pass as a value, and MIR has it only as a cast. */
static void call_for_result(MirBuilder *builder, Instance *callee, const Arguments *arguments) {
    MirPlace result = mir_local(builder->body, 0);
    if (callee->kind == INSTANCE_INTRINSIC && strcmp(callee->item->name, "transmute") == 0 && arguments->count)
        mir_assign(builder, result, mir_cast(CAST_TRANSMUTE, arguments->items[0]));
    else
        mir_call(builder, result, callee, as_list(arguments));
}

static Body *drop_shim(const Instance *shim) { return drop_glue_body(shim->args.items[0]); }

static Body *clone_shim(const Instance *shim) {
    const Type *type = shim->args.items[0];
    MirBuilder builder = mir_begin(type, TYPE_LIST(type_ref(type, false)));
    MirPlace original = mir_deref(mir_local(builder.body, 1));
    if (type->kind == TYPE_FN_DEF || type->kind == TYPE_FN_PTR)
        return finish_with(&builder, mir_use(mir_copy(original)));
    if (type->kind == TYPE_COROUTINE)
        fatal("`%s` cannot be cloned\nhelp: make a second coroutine instead", type_name(type));

    TypeList fields = type_fields(type, 0);
    Arguments clones = {0};
    for (uint32_t i = 0; i < fields.count; i++) {
        const Type *field = fields.items[i];
        MirPlace reference =
            mir_temporary(&builder, type_ref(field, false), mir_address(mir_field(original, i, field)));
        MirPlace clone = mir_add_local(builder.body, field);
        Instance *method = resolve_callee(type_of_item(TYPE_FN_DEF, lang_item("clone_fn"), TYPE_LIST(field)));
        mir_call(&builder, clone, method, OPERANDS(mir_move(reference)));
        vec_push(&clones, mir_move(clone));
    }
    return finish_with(&builder, mir_aggregate(0, as_list(&clones)));
}

static Body *constructor_shim(const Instance *shim) {
    const Item *adt = shim->item->kind == ITEM_VARIANT ? shim->item->parent : shim->item;
    const Type *type = type_of_item(TYPE_ADT, adt, shim->args);
    uint32_t variant = variant_index(shim->item);
    MirBuilder builder = mir_begin(type, type_fields(type, variant));
    Arguments fields = {0};
    add_parameters(&fields, builder.body, 1);
    return finish_with(&builder, mir_aggregate(variant, as_list(&fields)));
}

/* rustc writes a closure's kind as `i8` for `Fn`, `i16` for `FnMut` and `i32` for `FnOnce`. */
static const Type *environment_type(const Type *closure) {
    unsigned kind = closure->args.items[closure->args.count - 3]->bits;
    return kind == 32 ? closure : type_ref(closure, kind == 16);
}

static Operand environment_of(MirBuilder *builder, MirPlace closure) {
    const Type *type = environment_type(closure.type);
    return mir_move(type == closure.type ? closure : mir_temporary(builder, type, mir_address(closure)));
}

/* An async closure's body returns a future that borrows its captures. Only `async_call` and `async_call_mut` may return
 * that one; for the other methods the arguments and the captures move into a future of their own. */
static Body *finish_with_consuming_future(MirBuilder *builder, MirPlace closure, Arguments *upvars) {
    TypeList captures = type_fields(closure.type, 0);
    for (uint32_t i = 0; i < captures.count; i++) vec_push(upvars, mir_copy(mir_field(closure, i, captures.items[i])));
    return finish_with(builder, mir_aggregate(0, as_list(upvars)));
}

static Body *call_shim(const Instance *shim) {
    const Type *callable = shim->args.items[0];
    const Type *tuple = shim->args.items[1];
    Text method = text_of(shim->item->name);
    bool is_async = text_skip(&method, "async_"), is_owned = text_is(method, "call_once");
    bool consumes =
        callable->kind == TYPE_ASYNC_CLOSURE && (is_owned || !is_async) && environment_type(callable) != callable;
    const Type *receiver = is_owned ? callable : type_ref(callable, text_is(method, "call_mut"));
    const Type *result = consumes ? consuming_future(callable) : result_of(type_signature(callable));
    MirBuilder builder = mir_begin(result, TYPE_LIST(receiver, tuple));
    MirPlace self = is_owned ? mir_local(builder.body, 1) : mir_deref(mir_local(builder.body, 1));
    bool is_closure = callable->kind != TYPE_FN_DEF && callable->kind != TYPE_FN_PTR;

    Arguments arguments = {0};
    if (is_closure && !consumes) vec_push(&arguments, environment_of(&builder, self));
    for (uint32_t i = 0; i < tuple->args.count; i++)
        vec_push(&arguments, mir_move(mir_field(mir_local(builder.body, 2), i, tuple->args.items[i])));

    if (consumes) return finish_with_consuming_future(&builder, self, &arguments);
    if (callable->kind == TYPE_FN_PTR)
        mir_call_pointer(&builder, mir_local(builder.body, 0), mir_copy(self), as_list(&arguments));
    else
        call_for_result(&builder, is_closure ? closure_instance(callable) : resolve_callee(callable), &arguments);
    if (is_owned && is_closure && environment_type(callable) != callable) mir_drop(&builder, self);
    return finish(&builder);
}

static Body *closure_pointer_shim(const Instance *shim) {
    const Type *closure = shim->args.items[0];
    MirBuilder builder = begin_like(closure);
    Arguments arguments = {0};
    MirPlace self = mir_temporary(&builder, closure, mir_aggregate(0, (OperandList){0}));
    vec_push(&arguments, environment_of(&builder, self));
    add_parameters(&arguments, builder.body, 1);
    call_for_result(&builder, closure_instance(closure), &arguments);
    return finish(&builder);
}

static Body *pointer_address_shim(const Instance *shim) {
    MirBuilder builder = mir_begin(type_ptr(type_unit(), false), TYPE_LIST(shim->args.items[0]));
    return finish_with(&builder, mir_cast(CAST_POINTER, mir_copy(mir_local(builder.body, 1))));
}

/* A target that tracks its caller is told its own position, as with rustc. */
static Body *finish_by_forwarding(MirBuilder *builder, Instance *target, const Arguments *arguments) {
    if (target->tracks_caller && target->item) builder->at = item_location(target->item);
    call_for_result(builder, target, arguments);
    return finish(builder);
}

static Body *reify_shim(const Instance *shim) {
    MirBuilder builder = begin_like(shim->args.items[0]);
    Arguments arguments = {0};
    add_parameters(&arguments, builder.body, 1);
    return finish_by_forwarding(&builder, shim->target, &arguments);
}

static Body *by_pointer_shim(const Instance *shim) {
    MirBuilder builder = begin_like(shim->args.items[0]);
    Local *self = &builder.body->locals.items[1];
    self->type = type_ptr(self->type, true);
    Arguments arguments = {0};
    vec_push(&arguments, mir_move(mir_deref(mir_local(builder.body, 1))));
    add_parameters(&arguments, builder.body, 2);
    return finish_by_forwarding(&builder, shim->target, &arguments);
}

static Body *(*const shim_writers[])(const Instance *shim) = {
    [INSTANCE_DROP_GLUE] = drop_shim,
    [INSTANCE_CLONE] = clone_shim,
    [INSTANCE_CONSTRUCTOR] = constructor_shim,
    [INSTANCE_CALL] = call_shim,
    [INSTANCE_CLOSURE_POINTER] = closure_pointer_shim,
    [INSTANCE_POINTER_ADDRESS] = pointer_address_shim,
    [INSTANCE_REIFY] = reify_shim,
    [INSTANCE_BY_POINTER] = by_pointer_shim,
};

Body *shim_body(const Instance *shim) {
    assert(shim_writers[shim->kind]);
    return shim_writers[shim->kind](shim);
}
