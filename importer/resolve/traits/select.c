#include "importer/resolve/traits/select.h"
#include "importer/resolve/traits/builtin.h"
#include "importer/resolve/traits/impls.h"
#include "importer/resolve/traits/predicate.h"
#include "importer/resolve/traits/specialize.h"
#include "importer/resolve/traits/traits.h"

enum { PROOF_DEPTH_LIMIT = 1024 };

/* With `is_sure`, the caller knows that the impl applies if its header fits, and no where-clause is checked. */
static bool impl_applies(const Item *impl, TypeList args, bool ignores_binders, bool is_sure, ItemUse *use) {
    const ImplHeader *header = impl_header(impl);
    Match match = match_new(generics_of(impl)->count, ignores_binders);
    if (!match_all(&match, header->args, args)) return false;
    bool is_bound = true, skipped = match.skipped;
    for (uint32_t i = 0; i < match.count; i++) is_bound &= match.values[i] != NULL;
    if ((!is_sure || !is_bound) && !satisfy_predicates(predicates_of(impl), &match, !is_sure)) return false;
    for (uint32_t i = 0; i < match.count; i++)
        if (!match.values[i])
            fatal("nothing says what a generic parameter of `%s` is\nhelp: use it in the impl's type or trait",
                  item_path(impl));
    *use = (ItemUse){impl, match_values(&match)};
    return !skipped || type_lists_alike(concretize_all(header->args, use->args), args);
}

static bool header_fits(const Item *impl, TypeList args, bool ignores_binders) {
    Match match = match_new(generics_of(impl)->count, ignores_binders);
    return match_all(&match, impl_header(impl)->args, args);
}

/* The impls that apply. Subtyping, or an alias, can move a binder: they count only if some impl then fits. */
static ItemUses applicable(const Items *impls, TypeList args, bool one_applies) {
    ItemUses found = {0};
    for (unsigned ignores_binders = 0; ignores_binders < 2 && !found.count; ignores_binders++) {
        Items fitting = {0};
        vec_each (impl, impls) {
            if (header_fits(*impl, args, ignores_binders) && !(ignores_binders && header_fits(*impl, args, false)))
                vec_push(&fitting, *impl);
        }
        vec_each (impl, &fitting) {
            bool is_sure = one_applies && !found.count && impl == &vec_last(&fitting) && !type_has_binder(args);
            ItemUse use;
            if (impl_applies(*impl, args, ignores_binders, is_sure, &use)) vec_push(&found, use);
        }
    }
    return found;
}

/* The most specific first. */
static const ItemUses *applicable_impls(const Item *trait, TypeList args, bool one_applies) {
    static Map known;
    /* What is taken on trust is kept apart, since a meaning that is only being tried may not deserve it. */
    uint64_t checked = 2 * (uint64_t)type_tuple(args)->id, key = checked + one_applies;
    ItemUses *impls = map_get(&known, trait, checked);
    if (!impls) impls = map_get(&known, trait, key);
    if (impls) return impls;
    Items candidates = impl_candidates(trait, args);
    ItemUses found = applicable(&candidates, args, one_applies);
    impls = arena_copy(&found, sizeof found);
    sort_by_specificity(impls);
    if (impls->count) map_put(&known, trait, key, impls);
    return impls;
}

ItemUse select_impl(const Item *trait, TypeList args) {
    const ItemUses *impls = applicable_impls(trait, args, false);
    return impls->count && !impl_header(impls->items[0].item)->is_negative ? impls->items[0] : (ItemUse){0};
}

ItemUse select_member(const Item *member, TypeList args) {
    uint32_t inherited = generics_of(member)->first_own;
    const ItemUses *impls = applicable_impls(member->parent, type_list_head(args, inherited), true);
    vec_each (impl, impls) {
        const Item *defined = member_named(impl->item, text_of(member->name), member->kind == ITEM_ALIAS);
        if (!defined) continue;
        Types all = {0};
        for (uint32_t i = 0; i < impl->args.count; i++) vec_push(&all, impl->args.items[i]);
        for (uint32_t i = inherited; i < args.count; i++) vec_push(&all, args.items[i]);
        return (ItemUse){defined, type_list(all)};
    }
    return impls->count ? (ItemUse){member, args} : (ItemUse){0};
}

ItemUse select_inherent(const Type *type, Text name) {
    Items members = inherent_candidates(type, name), impls = {0};
    vec_each (member, &members)
        if ((*member)->kind != ITEM_ALIAS) vec_push(&impls, (*member)->parent);
    ItemUses found = applicable(&impls, TYPE_LIST(type), true);
    return found.count ? (ItemUse){member_named(found.items[0].item, name, false), found.items[0].args} : (ItemUse){0};
}

static bool prove(const Item *trait, TypeList args) {
    Answer builtin = builtin_trait(trait, args);
    if (builtin != ASK_IMPLS) return builtin == HOLDS;
    if (select_impl(trait, args).item) return true;
    return trait_is_auto(trait) && !has_impl_for_kind(trait, args.items[0]) && auto_trait_holds(trait, args.items[0]);
}

/* A goal met again while it is open holds for an auto trait, and fails for any other. */
bool trait_holds(const Item *trait, TypeList args) {
    static Map known;
    static const char holds, fails, open, unknown;
    static uint32_t depth, cycles_met;
    uint64_t key = type_tuple(args)->id;
    const char *state = map_get(&known, trait, key);
    if (state == &holds || state == &fails) return state == &holds;
    if (state == &open) {
        cycles_met++;
        return trait_is_auto(trait);
    }
    if (++depth > PROOF_DEPTH_LIMIT)
        fatal("proving `%s` takes more than %d nested steps\nhelp: look for a where-clause that asks for ever larger "
              "types",
              item_path(trait), PROOF_DEPTH_LIMIT);
    uint32_t cycles_before = cycles_met;
    map_put(&known, trait, key, &open);
    bool result = prove(trait, args);
    bool is_final = !--depth || cycles_met == cycles_before || result != trait_is_auto(trait);
    map_put(&known, trait, key, !is_final ? &unknown : result ? &holds : &fails);
    return result;
}

bool type_implements(const Type *type, const char *name) {
    const Item *trait = lang_item(name);
    return trait && trait_holds(trait, TYPE_LIST(type));
}

void refuse_missing_impl(const Item *member, TypeList args) {
    fatal(
        "no impl gives `%s`\nhelp: %s", item_use_name(member, args),
        vec_last(&loaded_crates)->text->is_stock
            ? "a stock dump has no impls; put its source beside it, or make a full dump with `mirc FILE.rs -o FILE.mir`"
            : "use a type that implements the trait");
}
