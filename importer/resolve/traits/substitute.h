/* importer/resolve/traits/substitute.h - Puts arguments into generic types, and matches generic types against others.
 */
#ifndef MIRC_SUBSTITUTE_H
#define MIRC_SUBSTITUTE_H
#include "importer/model/type.h"

const Type *substitute(const Type *type, TypeList args);
TypeList substitute_all(TypeList types, TypeList args);
/* Also replaces each associated type and const argument with its value, once nothing in it is generic. */
const Type *concretize(const Type *type, TypeList args);
TypeList concretize_all(TypeList types, TypeList args);

typedef struct {
    const Type **values; /* for each parameter; NULL while it is unbound */
    uint32_t count;
    bool ignores_binders;
    bool skipped; /* met an associated type or constant, which can be compared only once all is bound */
} Match;

Match match_new(uint32_t parameter_count, bool ignores_binders);
static inline TypeList match_values(const Match *match) { return (TypeList){match->values, match->count}; }
/* Binds the parameters of `pattern`. Those of `type` are taken as plain types. */
bool match_type(Match *match, const Type *pattern, const Type *type);
bool match_all(Match *match, TypeList patterns, TypeList types);
/* Whether each parameter in the types has its value. */
bool match_covers(const Match *match, TypeList types);

/* Equal but for where lifetimes are bound. */
bool types_alike(const Type *a, const Type *b);
bool type_lists_alike(TypeList a, TypeList b);
bool type_has_binder(TypeList types);
#endif
