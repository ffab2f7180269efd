/* importer/resolve/traits/builtin.h - The impls and associated types that the language gives and no source declares. */
#ifndef MIRC_BUILTIN_H
#define MIRC_BUILTIN_H
#include "importer/resolve/traits/select.h"

typedef enum { ASK_IMPLS, HOLDS, FAILS } Answer;
Answer builtin_trait(const Item *trait, TypeList args);
/* For a type that no impl of the trait mentions: whether all its parts have the trait. */
bool auto_trait_holds(const Item *trait, const Type *type);
/* Whether `Self` is a `dyn` that has the trait by its own bounds. */
bool dyn_has_trait(const Item *trait, TypeList args);

/* The value of a trait's associated type, built in or not, for concrete arguments. */
const Type *associated_type(const Item *member, TypeList args);

static inline bool type_is_callable(const Type *type) {
    return type->kind == TYPE_FN_DEF || type->kind == TYPE_FN_PTR || type->kind == TYPE_CLOSURE ||
           type->kind == TYPE_ASYNC_CLOSURE;
}

/* rustc writes a closure's kind as the integer type of this many bits. */
typedef enum { CALL_BY_REFERENCE = 8, CALL_BY_MUTABLE = 16, CALL_ONCE = 32 } CallKind;
static inline CallKind closure_kind(const Type *closure) { return closure->args.items[closure->args.count - 3]->bits; }
/* For `Fn`, `AsyncFn` and their like; 0 for any other trait. */
CallKind trait_call_kind(const Item *trait);
#endif
