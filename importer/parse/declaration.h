/* importer/parse/declaration.h - The header of one item, parsed when it is first needed. */
#ifndef MIRC_DECLARATION_H
#define MIRC_DECLARATION_H
#include "importer/parse/type_syntax.h"

typedef struct {
    Text name;
    Syntax *const_type; /* NULL for a type parameter */
    Syntax *fallback;   /* its default */
    Syntax *impl_trait; /* set if it was written as `impl Trait` in a parameter's type */
} ParameterSyntax;

/* One bound on a parameter, or one where-clause. */
typedef struct {
    Syntax *subject;
    SyntaxList bounds;
} Clause;

typedef struct {
    uint32_t lifetime_count;
    VEC(ParameterSyntax) parameters;
    VEC(Clause) clauses;
    SyntaxList bounds; /* supertraits, or an associated type's */
    Syntax *trait;     /* of an impl */
    bool is_negative;
    /* What an impl is for, a function's result, an alias's value, or the type of a field, constant or static. */
    Syntax *type;
    SyntaxList inputs;  /* of a function. A receiver written as `self` or `&self` is spelt with `Self` */
    SyntaxList opaques; /* each `impl Trait` in a function's result */
    bool has_receiver, is_variadic;
} Declaration;

/* The cursor is after the item's name, or after `impl`. With `generics_only`, a function that has no `impl Trait`
 * parameter gets just its parameters and their own bounds, which is all that calling it needs. */
Declaration *parse_declaration(Cursor cursor, ItemKind kind, bool generics_only);
#endif
