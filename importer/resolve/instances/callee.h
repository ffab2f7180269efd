/* importer/resolve/instances/callee.h - From a function as code names it to the instance that runs. */
#ifndef MIRC_CALLEE_H
#define MIRC_CALLEE_H
#include "importer/model/instance.h"

/* What a call of a TYPE_FN_DEF runs. `drop_in_place::<T>` gives INSTANCE_DROP_GLUE. */
Instance *resolve_callee(const Type *function);
/* The same, but fit to be pointed to: it has a body and does not track its caller. Also takes a closure. */
Instance *resolve_pointee(const Type *function);
/* The body of a closure, to be called with its environment and each argument. */
Instance *closure_instance(const Type *closure);
/* The body that `core` offers for an intrinsic that a back end leaves alone, or NULL. */
Instance *intrinsic_fallback(const Instance *intrinsic);

/* The TYPE_FN_PTR that describes a function item, function pointer or closure (without its environment). */
const Type *type_signature(const Type *callable);
#endif
