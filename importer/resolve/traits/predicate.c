#include "importer/resolve/traits/predicate.h"
#include "importer/resolve/traits/builtin.h"

/* An associated type in a where-clause means something only if its trait holds. */
static bool is_well_formed(TypeList types, TypeList args) {
    for (uint32_t i = 0; i < types.count; i++) {
        const Type *type = types.items[i];
        if (!type->is_generic) continue;
        if (!is_well_formed(type->args, args)) return false;
        if (type->kind != TYPE_PROJECTION) continue;
        TypeList trait_args = type_list_head(type->args, generics_of(type->item)->first_own);
        if (!trait_holds(type->item->parent, concretize_all(trait_args, args))) return false;
    }
    return true;
}

static bool predicate_holds(const Predicate *predicate, Match *match, bool checks_traits) {
    if (!predicate->value && !checks_traits) return true;
    TypeList values = match_values(match);
    if (checks_traits && !is_well_formed(predicate->subject.args, values)) return false;
    TypeList args = concretize_all(predicate->subject.args, values);
    if (!predicate->value) return trait_holds(predicate->subject.item, args);
    const Type *actual = associated_type(predicate->subject.item, args);
    match->skipped = false;
    if (!match_type(match, predicate->value, actual)) return false;
    if (!match->skipped || !checks_traits || !match_covers(match, TYPE_LIST(predicate->value))) return true;
    return is_well_formed(TYPE_LIST(predicate->value), values) &&
           types_alike(concretize(predicate->value, values), actual);
}

/* `F: FnMut(A) -> B` need not come after the clause that determines `A`, so this goes round until nothing is left. */
bool satisfy_predicates(const Predicates *predicates, Match *match, bool checks_traits) {
    bool *is_done = NEW_ARRAY(bool, predicates->count);
    match->ignores_binders = true;
    for (bool progresses = true; progresses;) {
        progresses = false;
        for (uint32_t i = 0; i < predicates->count; i++) {
            if (is_done[i] || !match_covers(match, predicates->items[i].subject.args)) continue;
            if (!predicate_holds(&predicates->items[i], match, checks_traits)) return false;
            progresses = is_done[i] = true;
        }
    }
    return true;
}

const Predicate *unmet_predicate(const Item *item, TypeList args) {
    Match match = match_new(args.count, true);
    for (uint32_t i = 0; i < args.count; i++) match.values[i] = args.items[i];
    vec_each (predicate, predicates_of(item)) {
        if (!match_covers(&match, predicate->subject.args) || predicate_holds(predicate, &match, true)) continue;
        Predicate unmet = {{predicate->subject.item, substitute_all(predicate->subject.args, args)},
                           predicate->value ? substitute(predicate->value, args) : NULL};
        return arena_copy(&unmet, sizeof unmet);
    }
    return NULL;
}
