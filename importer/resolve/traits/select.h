/* importer/resolve/traits/select.h - Which impl serves a concrete type. Arguments of a trait start with `Self`. */
#ifndef MIRC_SELECT_H
#define MIRC_SELECT_H
#include "importer/model/type.h"

typedef struct {
    const Item *item;
    TypeList args;
} ItemUse;

/* Built-in and auto traits too. */
bool trait_holds(const Item *trait, TypeList args);
/* For a trait with `#[lang = name]` and no argument but `Self`: "copy", "freeze", "unpin", "drop".. */
bool type_implements(const Type *type, const char *name);

/* The most specific impl written in source, with its arguments; `item` is NULL if there is none. */
ItemUse select_impl(const Item *trait, TypeList args);
/* The definition of a trait's method, constant or type for these arguments (the trait's, then the member's own): from
 * the most specific impl that has one, or else the trait's default. `item` is NULL if no impl is written in source. */
ItemUse select_member(const Item *member, TypeList args);
/* The method or constant of an inherent impl, with the impl's arguments; `item` is NULL if there is none. */
ItemUse select_inherent(const Type *type, Text name);
/* For a member of a trait that these arguments do not implement. */
_Noreturn void refuse_missing_impl(const Item *member, TypeList args);
#endif
