/* rustc has checked that of two overlapping impls one specializes the other, so it is enough to find which. */
#include "importer/resolve/traits/specialize.h"
#include "importer/resolve/names/generics.h"
#include "importer/resolve/traits/impls.h"
#include "importer/resolve/traits/substitute.h"

enum { BLANKET_DEPTH = 3 };

static bool header_covers(const Item *general, const Item *specific, Match *match) {
    *match = match_new(generics_of(general)->count, false);
    return match_all(match, impl_header(general)->args, impl_header(specific)->args);
}

static bool is_assumed(const Item *impl, ItemUse goal) {
    vec_each (predicate, predicates_of(impl)) {
        ItemUses implied =
            predicate->value ? (ItemUses){0} : trait_ancestry(predicate->subject.item, predicate->subject.args);
        vec_each (trait, &implied)
            if (trait->item == goal.item && type_lists_alike(trait->args, goal.args)) return true;
    }
    return false;
}

static bool clauses_follow(const Item *assumed, const Item *general, const Match *match, unsigned depth);

static bool goal_follows(const Item *assumed, ItemUse goal, unsigned depth) {
    if (is_assumed(assumed, goal)) return true;
    if (strcmp(lang_name(goal.item), "sized") == 0) return goal.args.items[0]->kind != TYPE_PARAMETER;
    Items impls = depth ? impl_candidates(goal.item, goal.args) : (Items){0};
    vec_each (impl, &impls) {
        Match match = match_new(generics_of(*impl)->count, false);
        if (match_all(&match, impl_header(*impl)->args, goal.args) && clauses_follow(assumed, *impl, &match, depth - 1))
            return true;
    }
    return false;
}

static bool is_bound_alike(const Item *impl, const Predicate *wanted) {
    vec_each (predicate, predicates_of(impl)) {
        if (predicate->subject.item == wanted->subject.item &&
            type_lists_alike(predicate->subject.args, wanted->subject.args))
            return true;
    }
    return false;
}

/* Whether the where-clauses of `general`, under `match`, follow from those of `assumed`. */
static bool clauses_follow(const Item *assumed, const Item *general, const Match *match, unsigned depth) {
    vec_each (predicate, predicates_of(general)) {
        if (!match_covers(match, predicate->subject.args)) continue;
        Predicate goal = {{predicate->subject.item, substitute_all(predicate->subject.args, match_values(match))},
                          NULL};
        if (!(predicate->value ? is_bound_alike(assumed, &goal) : goal_follows(assumed, goal.subject, depth)))
            return false;
    }
    return true;
}

static bool can_be_specialized(const Item *impl) {
    const ItemRecord *records = impl->crate->records;
    uint32_t member = item_record(impl)->first_child;
    while (member && !(records[member].flags & IS_DEFAULT)) member = records[member].next_sibling;
    return member || !item_record(impl)->first_child;
}

static bool is_more_specific(const Item *a, const Item *b) {
    Match a_for_b, b_for_a;
    bool b_covers = header_covers(b, a, &a_for_b), a_covers = header_covers(a, b, &b_for_a);
    if (a_covers != b_covers) return b_covers;
    if (can_be_specialized(a) != can_be_specialized(b)) return can_be_specialized(b);
    b_covers = b_covers && clauses_follow(a, b, &a_for_b, BLANKET_DEPTH);
    a_covers = a_covers && clauses_follow(b, a, &b_for_a, BLANKET_DEPTH);
    if (a_covers == b_covers && item_record(a)->first_child)
        fatal("two impls of `%s` apply, and mirc cannot tell which is the more specific\nhelp: give the general one's "
              "bounds to the other too",
              item_path(impl_header(a)->trait));
    return b_covers;
}

void sort_by_specificity(ItemUses *impls) {
    for (uint32_t sorted = 1; sorted < impls->count; sorted++) {
        ItemUse next = impls->items[sorted];
        uint32_t place = sorted;
        for (; place && is_more_specific(next.item, impls->items[place - 1].item); place--)
            impls->items[place] = impls->items[place - 1];
        impls->items[place] = next;
    }
}
