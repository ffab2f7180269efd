/* importer/resolve/names/scope.h - From the syntax of a type or path to what it means in one item. */
#ifndef MIRC_SCOPE_H
#define MIRC_SCOPE_H
#include "importer/resolve/names/generics.h"
#include "importer/resolve/names/names.h"

typedef enum {
    IN_SOURCE, /* a declaration: the result is generic, and nothing in it is normalized */
    IN_MIR,    /* a body: the result is concrete */
    IN_PREFIX, /* the impl on the way to an item inside a method: every generic parameter is TYPE_UNKNOWN */
} ScopeKind;

typedef struct Scope {
    ScopeKind kind;
    const Item *item;
    TypeList args; /* for the generic parameters of `item`: IN_MIR, or to evaluate a const argument */
    const Section *section;
    Location at;         /* of the statement being read */
    uint32_t id;         /* for `Syntax.meaning_scope` */
    uint32_t local_uses; /* counts the names that could mean something else in another scope */
    uint32_t choice_count;
    bool forgets;      /* no meaning is kept or reused */
    bool is_tentative; /* what is found may rest on a wrong choice */
    /* Called for a name that MIR prints alike for `count` types. Returns which is meant, or does not return. */
    uint32_t (*choose)(struct Scope *scope, const Syntax *name, uint32_t count);
    struct Trial *trial; /* set while choices are being tried */
} Scope;

Scope source_scope(const Item *item);
Scope mir_scope(const Item *item, TypeList args);
_Noreturn void scope_error(const Scope *scope, const Syntax *where, const char *pattern, ...)
    __attribute__((format(printf, 3, 4)));
uint32_t scope_choose(Scope *scope, const Syntax *name, uint32_t count);

const Type *resolve_type(Scope *scope, Syntax *syntax);
const Type *source_type(const Item *item, Syntax *syntax);
const Type *type_function_pointer(TypeList signature, Text abi, bool is_unsafe);
/* A const argument, whose type is `expected`. */
const Type *resolve_const(Scope *scope, Syntax *syntax, const Type *expected);
/* `inherited`, then the item's own arguments from `segment`, with defaults for those left out. */
TypeList resolve_arguments(Scope *scope, const Item *item, TypeList inherited, const Segment *segment,
                           const Syntax *path);

const Item *bound_trait(Scope *scope, Syntax *bound);
ItemUse resolve_bound(Scope *scope, Syntax *bound, const Type *self);
/* The associated type that `segment` names in a trait or its supertraits. */
ItemUse resolve_associated(Scope *scope, ItemUse trait, const Segment *segment, const Syntax *path);

/* source_path.c */
const Type *source_path_type(Scope *scope, Syntax *path);
const Type *source_impl_trait(Scope *scope, const Syntax *type);
/* A const argument that is evaluated only when it is needed, by `evaluate_argument`. */
const Type *source_constant(Scope *scope, Syntax *syntax);
const Type *evaluate_argument(const Type *unevaluated);
ItemUse source_constant_path(Scope *scope, Syntax *path);

/* printed_path.c */
ItemUse printed_path(Scope *scope, Syntax *path, Namespace space);
const Item *printed_trait(Scope *scope, Syntax *path);
const Type *printed_path_type(Scope *scope, Syntax *path);
const Type *printed_impl_trait(Scope *scope, const Syntax *type);

/* unevaluated.c */
const Type *printed_unevaluated(Scope *scope, const Syntax *constant);
/* The value of a constant, as a generic argument. */
const Type *constant_argument(ItemUse use);

/* closure_type.c */
const Type *printed_closure(Scope *scope, Syntax *syntax);
/* Says that this is the type of the closure, so that no text need be read for it. */
void remember_closure(const Type *closure);

/* binder.c: for `Type.binder`. */
uint64_t binder_digest(const Scope *scope, const Syntax *binder);
#endif
