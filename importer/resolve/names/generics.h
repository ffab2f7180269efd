/* importer/resolve/names/generics.h - What an item's declaration says, in terms of its generic parameters.
 * The parameters of the impl or trait around an item come before its own, and a trait's start with `Self`. */
#ifndef MIRC_GENERICS_H
#define MIRC_GENERICS_H
#include "importer/parse/declaration.h"
#include "importer/resolve/index/crate.h"
#include "importer/resolve/traits/select.h"

typedef struct Generics {
    const Item *item;
    const struct Generics *parent;
    const Declaration *syntax; /* only its parameters are sure to be there */
    uint32_t first_own, count; /* `Self` is not among a trait's own */
} Generics;

/* Those that are in scope in an item: for a variant, field or closure, the ones of the item around it. */
const Generics *generics_of(const Item *item);
/* NULL for `Self`. */
const ParameterSyntax *generics_parameter(const Generics *generics, uint32_t position);
const Declaration *declaration_of(const Item *item);
const Type *type_parameter(uint32_t position);
TypeList identity_arguments(const Item *item);

/* The `type` of its declaration. Each `impl Trait` in a function's result is one more parameter after the last. */
const Type *declared_type(const Item *item);

typedef struct {
    const Item *trait; /* NULL for an inherent impl */
    TypeList args;     /* `Self`, then the trait's */
    bool is_negative;
} ImplHeader;
const ImplHeader *impl_header(const Item *impl);

/* A trait that must hold or, if `value` is set, an associated type that must equal it. */
typedef struct {
    ItemUse subject;
    const Type *value;
} Predicate;
typedef VEC(Predicate) Predicates;

/* Its own bounds and where-clauses, implied `Sized` included; not its parent's, nor a trait's supertraits. */
const Predicates *predicates_of(const Item *item);
/* Adds what `subject: bounds` says, where `scope` declares it. */
void add_predicates(Predicates *predicates, const Item *scope, const Type *subject, const SyntaxList *bounds);

/* The bounds on `Self` that a trait declares. */
SyntaxList supertrait_bounds(const Item *trait);
/* The associated type, constant or function, as a trait declares it; or NULL. */
const Item *member_named(const Item *owner, Text name, bool is_type);
/* The name of its `#[lang]`, or "". */
const char *lang_name(const Item *item);
#endif
