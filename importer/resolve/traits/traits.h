/* importer/resolve/traits/traits.h - What a trait's declaration says, for concrete arguments. They start with `Self`.
 */
#ifndef MIRC_TRAITS_H
#define MIRC_TRAITS_H
#include "importer/resolve/traits/select.h"

typedef VEC(ItemUse) ItemUses;

/* Methods, constants and types, in declaration order. */
Items trait_members(const Item *trait);
/* The direct supertraits, in declaration order. Also takes generic arguments. */
ItemUses trait_supertraits(const Item *trait, TypeList args);
/* The trait itself, then its supertraits at any distance, each once. */
ItemUses trait_ancestry(const Item *trait, TypeList args);
/* The principal trait of a `dyn`, with `self` put before its arguments; `item` is NULL if it has only auto traits. */
ItemUse dyn_principal(const Type *dyn_type, const Type *self);
/* Whether the trait or a supertrait has an associated type of that name. */
bool trait_has_type(const Item *trait, Text name);
/* The one that has it; `item` is NULL if none does. */
ItemUse trait_declaring(ItemUse trait, Text name);
bool trait_is_auto(const Item *trait);

/* Whether a method has an entry in vtables: it takes `self`, is not generic, and does not ask for `Self: Sized`. */
bool method_is_virtual(const Item *method);
/* Whether the receiver is `self` itself. */
bool method_takes_self_by_value(const Item *method);
/* Whether the item's own bounds and where-clauses hold. */
bool item_bounds_hold(const Item *item, TypeList args);
#endif
