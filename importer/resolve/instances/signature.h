/* importer/resolve/instances/signature.h - The types that only a body's header gives: what an `impl Trait` result
 * really is. */
#ifndef MIRC_RESOLVE_SIGNATURE_H
#define MIRC_RESOLVE_SIGNATURE_H
#include "importer/model/type.h"

/* The type of a parameter of the item's body, or with 0 of its result. */
const Type *header_type(const Item *item, TypeList args, uint32_t local);
/* The type of a closure or coroutine, which its body takes by value, by reference or pinned. */
const Type *type_in_header(const Item *closure, TypeList args);
/* The value of `{anon_assoc#N}` of a trait's method. */
const Type *opaque_result(const Item *method, TypeList args, uint32_t number);
/* What an async closure returns when the call consumes it. */
const Type *consuming_future(const Type *closure);
#endif
