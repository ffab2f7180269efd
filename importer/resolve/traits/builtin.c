#include "importer/resolve/traits/builtin.h"
#include "importer/resolve/instances/callee.h"
#include "importer/resolve/instances/signature.h"
#include "importer/resolve/layout/coroutine.h"
#include "importer/resolve/layout/fields.h"
#include "importer/resolve/names/generics.h"
#include "importer/resolve/traits/substitute.h"
#include "importer/resolve/traits/traits.h"

enum { RESUME_FROM_END = 4, YIELD_FROM_END = 3, RETURN_FROM_END = 2, PROJECTION_DEPTH_LIMIT = 1024 };

static Answer answer(bool holds) { return holds ? HOLDS : FAILS; }
static bool is(const char *name, const char *wanted) { return strcmp(name, wanted) == 0; }

static bool all_have(const Item *trait, TypeList types) {
    for (uint32_t i = 0; i < types.count; i++)
        if (!trait_holds(trait, TYPE_LIST(types.items[i]))) return false;
    return true;
}

static const Type *coroutine_part(const Type *coroutine, uint32_t from_end) {
    return coroutine->args.items[coroutine->args.count - from_end];
}

static bool is_future(const Type *type) {
    return type->kind == TYPE_COROUTINE && type_is_lang(coroutine_part(type, RESUME_FROM_END), "ResumeTy");
}

/* The lang item of the trait that runs it. Only the body of a `gen` block takes it unpinned. */
static const char *coroutine_trait(const Type *coroutine) {
    Text header = item_body_header(coroutine->item);
    if (text_find(header, "(_1: &")) return "iterator";
    return is_future(coroutine) ? "future_trait" : "coroutine";
}

CallKind trait_call_kind(const Item *trait) {
    const char *name = lang_name(trait);
    if (starts_with(name, "async_")) name += strlen("async_");
    return is(name, "fn")        ? CALL_BY_REFERENCE
           : is(name, "fn_mut")  ? CALL_BY_MUTABLE
           : is(name, "fn_once") ? CALL_ONCE
                                 : 0;
}

static bool can_call(const Item *trait, const Type *callable, const Type *arguments) {
    const Type *signature = type_signature(callable);
    bool is_closure = callable->kind == TYPE_CLOSURE || callable->kind == TYPE_ASYNC_CLOSURE;
    if (is_closure ? closure_kind(callable) > trait_call_kind(trait) : signature->is_unsafe || signature->abi)
        return false;
    if (starts_with(lang_name(trait), "async_") && !type_implements(type_last(signature->args), "future_trait"))
        return false;
    return arguments->kind == TYPE_TUPLE &&
           type_lists_alike(arguments->args, type_list_head(signature->args, signature->args.count - 1));
}

static Answer copies(const Item *trait, const Type *type) {
    switch (type->kind) {
    case TYPE_FN_DEF:
    case TYPE_FN_PTR: return HOLDS;
    case TYPE_PATTERN: return answer(all_have(trait, type_list_head(type->args, 1)));
    case TYPE_TUPLE:
    case TYPE_CLOSURE:
    case TYPE_ASYNC_CLOSURE: return answer(all_have(trait, type_fields(type, 0)));
    default: return ASK_IMPLS;
    }
}

static bool unsizes(const Type *from, const Type *to) {
    if (from->kind == TYPE_ARRAY && to->kind == TYPE_SLICE) return type_element(from) == type_element(to);
    if (to->kind == TYPE_DYN) {
        ItemUse principal = dyn_principal(to, from);
        for (uint32_t i = principal.item != NULL; i < to->args.count; i++)
            if (to->args.items[i]->kind == TYPE_BOUND && !trait_holds(to->args.items[i]->item, TYPE_LIST(from)))
                return false;
        return (from->kind == TYPE_DYN || type_is_sized(from)) &&
               (!principal.item || trait_holds(principal.item, principal.args));
    }
    if (from->kind != TYPE_ADT || from->item != to->item || from->item->kind != ITEM_STRUCT) return false;
    return type_fields(from, 0).count && unsizes(type_last(type_fields(from, 0)), type_last(type_fields(to, 0)));
}

bool dyn_has_trait(const Item *trait, TypeList args) {
    const Type *self = args.items[0];
    if (self->kind != TYPE_DYN) return false;
    for (uint32_t i = 0; trait_is_auto(trait) && i < self->args.count; i++)
        if (self->args.items[i]->item == trait) return true;
    ItemUse principal = dyn_principal(self, self);
    ItemUses ancestry = principal.item ? trait_ancestry(principal.item, principal.args) : (ItemUses){0};
    vec_each (bound, &ancestry)
        if (bound->item == trait && type_lists_alike(bound->args, args)) return true;
    return false;
}

static bool alias_holds(const Item *alias, TypeList args) {
    ItemUses bounds = trait_supertraits(alias, args);
    vec_each (bound, &bounds)
        if (!trait_holds(bound->item, bound->args)) return false;
    return item_bounds_hold(alias, args);
}

Answer builtin_trait(const Item *trait, TypeList args) {
    const Type *self = args.items[0];
    const char *name = lang_name(trait);
    if (trait->kind == ITEM_TRAIT_ALIAS) return answer(alias_holds(trait, args));
    if (is(name, "sized")) return answer(type_is_sized(self));
    if (dyn_has_trait(trait, args)) return HOLDS;
    if (!*name) return ASK_IMPLS;
    if (is(name, "copy") || is(name, "clone") || is(name, "trivial_clone")) return copies(trait, self);
    if (trait_call_kind(trait) && type_is_callable(self)) return answer(can_call(trait, self, args.items[1]));
    if (is(name, "meta_sized")) return answer(type_tail(self)->kind != TYPE_FOREIGN);
    if (is(name, "pointee_sized") || is(name, "destruct") || is(name, "pointee_trait") || is(name, "discriminant_kind"))
        return HOLDS;
    if (is(name, "tuple_trait")) return answer(self->kind == TYPE_TUPLE);
    if (is(name, "fn_ptr_trait")) return answer(self->kind == TYPE_FN_PTR);
    if (is(name, "unsize")) return answer(unsizes(self, args.items[1]));
    if (self->kind != TYPE_COROUTINE) return ASK_IMPLS;
    if (is(name, "unpin") && is_future(self)) return FAILS;
    return is(name, coroutine_trait(self)) ? HOLDS : ASK_IMPLS;
}

bool auto_trait_holds(const Item *trait, const Type *type) {
    switch (type->kind) {
    case TYPE_DYN:
    case TYPE_FOREIGN: return false;
    case TYPE_ARRAY:
    case TYPE_SLICE:
    case TYPE_REF:
    case TYPE_PTR:
    case TYPE_PATTERN: return all_have(trait, type_list_head(type->args, 1));
    case TYPE_COROUTINE:
        return all_have(trait, type_fields(type, WHOLE_COROUTINE)) &&
               all_have(trait, coroutine_states(type)->saved_types);
    default: break;
    }
    if (type_is_lang(type, "phantom_data")) return all_have(trait, type->args);
    for (uint32_t variant = 0; variant < type_variant_count(type); variant++)
        if (!all_have(trait, type_fields(type, variant))) return false;
    return true;
}

/* A `dyn` does not list the associated types that its trait fixes, as in `trait Bytes: Iterator<Item = u8>`. */
static const Type *dyn_associated_type(const Item *member, TypeList args) {
    const Type *self = args.items[0];
    const Type *bound = NULL;
    for (uint32_t i = 0; i < self->args.count; i++) {
        if (self->args.items[i]->item != member) continue;
        if (bound && bound != type_element(self->args.items[i]))
            fatal("`%s` binds `%s` twice, and MIR does not say for which supertrait each is\nhelp: fix one of them in "
                  "the trait's declaration",
                  type_name(self), member->name);
        bound = type_element(self->args.items[i]);
    }
    ItemUse principal = dyn_principal(self, self);
    ItemUses ancestry = trait_ancestry(principal.item, principal.args);
    vec_each (trait, &ancestry) {
        Predicates implied = {0};
        SyntaxList bounds = supertrait_bounds(trait->item);
        add_predicates(&implied, trait->item, type_parameter(0), &bounds);
        vec_each (predicate, &implied) {
            if (predicate->subject.item == member &&
                type_lists_alike(concretize_all(predicate->subject.args, trait->args), args))
                return concretize(predicate->value, trait->args);
        }
    }
    return bound;
}

static const Type *call_result(const Item *member, const Type *callable) {
    const Type *result = type_last(type_signature(callable)->args);
    if (callable->kind == TYPE_ASYNC_CLOSURE && strcmp(member->name, "CallRefFuture") != 0)
        result = consuming_future(callable);
    if (!is(lang_name(member), "async_fn_once_output")) return result;
    return associated_type(item_member(lang_item("future_trait"), "Output"), TYPE_LIST(result));
}

static const Type *builtin_type(const Item *member, TypeList args) {
    const Item *trait = member->parent;
    const Type *self = args.items[0];
    const char *name = lang_name(trait);
    if (is(name, "pointee_trait")) return type_metadata(self);
    if (is(name, "discriminant_kind")) return type_discriminant_type(self);
    if (dyn_has_trait(trait, type_list_head(args, generics_of(trait)->count))) return dyn_associated_type(member, args);
    if (trait_call_kind(trait) && type_is_callable(self)) return call_result(member, self);
    if (self->kind != TYPE_COROUTINE || !is(name, coroutine_trait(self))) return NULL;
    return coroutine_part(self,
                          is(member->name, "Yield") || is(member->name, "Item") ? YIELD_FROM_END : RETURN_FROM_END);
}

const Type *associated_type(const Item *member, TypeList args) {
    static Map known;
    static unsigned depth;
    const Type *key = type_tuple(args), *value = map_get(&known, member, key->id);
    if (value) return value;
    if (++depth > PROJECTION_DEPTH_LIMIT)
        fatal("working out `%s` takes more than %d nested steps\nhelp: look for an associated type that is defined by "
              "itself",
              item_path(member), PROJECTION_DEPTH_LIMIT);
    value = builtin_type(member, key->args);
    ItemUse defined = value ? (ItemUse){0} : select_member(member, key->args);
    if (defined.item) value = concretize(declared_type(defined.item), defined.args);
    depth--;
    if (!value) refuse_missing_impl(member, key->args);
    map_put(&known, member, key->id, value);
    return value;
}
