#include "importer/resolve/traits/traits.h"
#include "importer/resolve/names/scope.h"
#include "importer/resolve/traits/predicate.h"

enum { ANCESTRY_LIMIT = 1024 };

Items trait_members(const Item *trait) {
    Items members = {0};
    const ItemRecord *records = trait->crate->records;
    for (uint32_t child = item_record(trait)->first_child; child; child = records[child].next_sibling)
        if (records[child].name) vec_push(&members, crate_item(trait->crate, child));
    return members;
}

static ItemUse supertrait(const Item *trait, Syntax *bound, TypeList args) {
    Scope scope = source_scope(trait);
    ItemUse generic = resolve_bound(&scope, bound, type_parameter(0));
    return (ItemUse){generic.item,
                     (type_tuple(args)->is_generic ? substitute_all : concretize_all)(generic.args, args)};
}

ItemUses trait_supertraits(const Item *trait, TypeList args) {
    SyntaxList bounds = supertrait_bounds(trait);
    ItemUses supertraits = {0};
    vec_each (bound, &bounds) vec_push(&supertraits, supertrait(trait, *bound, args));
    return supertraits;
}

static _Noreturn void refuse_cycle(const Item *trait) {
    fatal("`%s` has more than %d supertraits\nhelp: no trait may be its own supertrait", item_path(trait),
          ANCESTRY_LIMIT);
}

ItemUses trait_ancestry(const Item *trait, TypeList args) {
    static Map known;
    const Type *key = type_tuple(args);
    const ItemUses *cached = map_get(&known, trait, key->id);
    if (cached) return *cached;
    ItemUses all = {0};
    vec_push(&all, (ItemUse){trait, key->args});
    for (uint32_t next = 0; next < all.count; next++) {
        if (next > ANCESTRY_LIMIT) refuse_cycle(trait);
        ItemUses direct = trait_supertraits(all.items[next].item, all.items[next].args);
        vec_each (found, &direct) {
            bool is_new = true;
            vec_each (old, &all) is_new &= old->item != found->item || !type_lists_equal(old->args, found->args);
            if (is_new) vec_push(&all, *found);
        }
    }
    all.capacity = all.count;
    map_put(&known, trait, key->id, arena_copy(&all, sizeof all));
    return all;
}

static bool has_type_within(const Item *trait, Text name, unsigned steps) {
    if (member_named(trait, name, true)) return true;
    if (!steps) refuse_cycle(trait);
    Scope scope = source_scope(trait);
    SyntaxList bounds = supertrait_bounds(trait);
    vec_each (bound, &bounds)
        if (has_type_within(bound_trait(&scope, *bound), name, steps - 1)) return true;
    return false;
}

bool trait_has_type(const Item *trait, Text name) { return has_type_within(trait, name, ANCESTRY_LIMIT); }

ItemUse trait_declaring(ItemUse trait, Text name) {
    if (member_named(trait.item, name, true)) return trait;
    Scope scope = source_scope(trait.item);
    SyntaxList bounds = supertrait_bounds(trait.item);
    vec_each (bound, &bounds) {
        if (trait_has_type(bound_trait(&scope, *bound), name))
            return trait_declaring(supertrait(trait.item, *bound, trait.args), name);
    }
    return (ItemUse){0};
}

ItemUse dyn_principal(const Type *dyn_type, const Type *self) {
    const Type *first = dyn_type->args.items[0];
    if (trait_is_auto(first->item)) return (ItemUse){0};
    Types args = {0};
    vec_push(&args, self);
    for (uint32_t i = 0; i < first->args.count; i++) vec_push(&args, first->args.items[i]);
    return (ItemUse){first->item, type_list(args)};
}

bool trait_is_auto(const Item *trait) { return item_has(trait, IS_AUTO); }

static bool requires_sized_self(const Item *method) {
    vec_each (predicate, predicates_of(method)) {
        if (predicate->value || predicate->subject.args.items[0] != type_parameter(0)) continue;
        ItemUses implied = trait_ancestry(predicate->subject.item, predicate->subject.args);
        vec_each (trait, &implied)
            if (trait->item == lang_item("sized")) return true;
    }
    return false;
}

bool method_is_virtual(const Item *method) {
    return method->kind == ITEM_FUNCTION && !generics_of(method)->syntax->parameters.count &&
           declaration_of(method)->has_receiver && !requires_sized_self(method);
}

bool method_takes_self_by_value(const Item *method) {
    const Declaration *declaration = declaration_of(method);
    const Syntax *receiver = declaration->has_receiver ? declaration->inputs.items[0] : NULL;
    return receiver && syntax_is_name(receiver) && text_is(receiver->segments.items[0].name, "Self");
}

bool item_bounds_hold(const Item *item, TypeList args) { return !unmet_predicate(item, args); }
