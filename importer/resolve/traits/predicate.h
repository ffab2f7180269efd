/* importer/resolve/traits/predicate.h - Checks where-clauses, and finds the parameters that only they determine. */
#ifndef MIRC_PREDICATE_H
#define MIRC_PREDICATE_H
#include "importer/resolve/names/generics.h"
#include "importer/resolve/traits/substitute.h"

/* Binds what `Trait<Item = T>` determines. Without `checks_traits`, takes it that each trait holds. */
bool satisfy_predicates(const Predicates *predicates, Match *match, bool checks_traits);
/* The first of the item's own that does not hold, with these arguments put in; or NULL. */
const Predicate *unmet_predicate(const Item *item, TypeList args);
#endif
