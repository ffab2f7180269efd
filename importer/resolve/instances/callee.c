#include "importer/resolve/instances/callee.h"
#include "importer/resolve/instances/vtable.h"
#include "importer/resolve/names/generics.h"
#include "importer/resolve/traits/builtin.h"
#include "importer/resolve/traits/traits.h"

static Instance *instance_of(InstanceKind kind, const Item *item, TypeList args) {
    return instance_intern((Instance){kind, item, args, .slot = 0});
}

static Instance *call_of(CallKind kind, TypeList args) {
    const char *trait = kind == CALL_ONCE ? "fn_once" : kind == CALL_BY_MUTABLE ? "fn_mut" : "fn";
    return instance_of(INSTANCE_CALL, item_children(lang_item(trait), ITEM_FUNCTION).items[0], args);
}

static Instance *builtin_method(const Item *method, TypeList args) {
    const Item *trait = method->parent;
    const Type *self = args.items[0];
    TypeList trait_args = type_list_head(args, generics_of(trait)->count);
    if (self->kind == TYPE_DYN && dyn_has_trait(trait, trait_args) && method_is_virtual(method))
        return instance_intern((Instance){INSTANCE_VIRTUAL, method, args, .slot = vtable_slot(method, args)});
    const char *name = lang_name(trait);
    if (!*name) return NULL;
    if (trait_call_kind(trait) && self->kind == TYPE_ASYNC_CLOSURE) return instance_of(INSTANCE_CALL, method, args);
    if (trait_call_kind(trait) && type_is_callable(self)) return call_of(trait_call_kind(trait), args);
    if (strcmp(name, "fn_ptr_trait") == 0) return instance_of(INSTANCE_POINTER_ADDRESS, NULL, args);
    if (strcmp(name, "clone") == 0 &&
        (type_is_callable(self) || self->kind == TYPE_TUPLE || self->kind == TYPE_PATTERN))
        return method->has_body ? instance_of(INSTANCE_ITEM, method, args) : instance_of(INSTANCE_CLONE, NULL, args);
    bool resumes = self->kind == TYPE_COROUTINE && builtin_trait(trait, trait_args) == HOLDS;
    if (!resumes) return NULL;
    return method->has_body ? instance_of(INSTANCE_ITEM, method, args) : closure_instance(self);
}

static Instance *find_callee(const Item *item, TypeList args) {
    if (item->kind != ITEM_FUNCTION) return instance_of(INSTANCE_CONSTRUCTOR, item, args);
    if (item->is_intrinsic) return instance_of(INSTANCE_INTRINSIC, item, args);
    if (item->is_foreign) {
        const Item *defined = item_exporting(item_symbol(item));
        return defined && defined->kind == ITEM_FUNCTION ? instance_of(INSTANCE_ITEM, defined, args)
                                                         : instance_of(INSTANCE_FOREIGN, item, args);
    }
    if (item == lang_item("drop_in_place")) return instance_of(INSTANCE_DROP_GLUE, NULL, args);
    if (item->parent->kind != ITEM_TRAIT) return instance_of(INSTANCE_ITEM, item, args);
    Instance *builtin = builtin_method(item, args);
    if (builtin) return builtin;
    ItemUse defined = select_member(item, args);
    if (!defined.item) refuse_missing_impl(item, args);
    return instance_of(INSTANCE_ITEM, defined.item, defined.args);
}

Instance *resolve_callee(const Type *function) {
    static Map known;
    Instance *callee = map_get(&known, function, 0);
    if (!callee) map_put(&known, function, 0, callee = find_callee(function->item, function->args));
    return callee;
}

Instance *resolve_pointee(const Type *function) {
    if (function->kind != TYPE_FN_DEF) return instance_of(INSTANCE_CLOSURE_POINTER, NULL, TYPE_LIST(function));
    Instance *callee = resolve_callee(function);
    if (instance_has_body(callee) && !callee->tracks_caller) return callee;
    return instance_intern((Instance){INSTANCE_REIFY, .args = TYPE_LIST(function), .target = callee});
}

Instance *closure_instance(const Type *closure) { return instance_of(INSTANCE_ITEM, closure->item, closure->args); }

Instance *intrinsic_fallback(const Instance *intrinsic) {
    return intrinsic->item->has_body ? instance_of(INSTANCE_ITEM, intrinsic->item, intrinsic->args) : NULL;
}
