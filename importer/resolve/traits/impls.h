/* importer/resolve/traits/impls.h - Finds the impls whose headers could fit a type, without reading the others. */
#ifndef MIRC_IMPLS_H
#define MIRC_IMPLS_H
#include "importer/resolve/index/crate.h"
#include "importer/resolve/traits/select.h"

/* Fills in `crate->impls`. */
void index_impls(Crate *crate);
/* Those for any type come first. */
Items impl_candidates(const Item *trait, TypeList args);
/* Whether some impl of an auto trait is for this kind of type, whatever its arguments. */
bool has_impl_for_kind(const Item *trait, const Type *type);
/* The members of that name in inherent impls. */
Items inherent_candidates(const Type *type, Text name);
#endif
