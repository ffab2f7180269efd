/* importer/model/instance.h - Functions with all their generic arguments, one node per distinct function. */
#ifndef MIRC_INSTANCE_H
#define MIRC_INSTANCE_H
#include "importer/model/mir.h"

typedef enum {
    /* item, args. A closure's body takes its environment (by value, `&mut` or `&`, by its kind), then each argument. */
    INSTANCE_ITEM,
    /* These have no body: whoever meets the call does the work. */
    INSTANCE_INTRINSIC, /* item, args: matched by `item->name`. See `intrinsic_fallback` */
    INSTANCE_FOREIGN,   /* item: in an `extern` block, and exported by no crate. See `item_symbol` */
    /* item, args: a trait's method with `Self` a `dyn`. The first operand is a wide pointer, a struct around one, or an
     * unsized place; the callee, from entry `slot` of its vtable, takes the thin pointer. Slot 0 drops, and may be
     * null. */
    INSTANCE_VIRTUAL,
    /* The rest are shims, whose bodies `shim_body` writes. */
    INSTANCE_DROP_GLUE,   /* args: T. fn(*mut T) */
    INSTANCE_CLONE,       /* args: a tuple, closure, function item or function pointer T. fn(&T) -> T */
    INSTANCE_CONSTRUCTOR, /* item: a tuple struct or variant, args: its type's. fn(fields..) -> it */
    /* item: `call`, `call_mut` or `call_once`; args: a closure, function item or function pointer, and the tuple of its
     * arguments. Takes the two as the method does. `call_once` drops a closure that its body only borrows.
     * For an async closure the item may also be one of the three `async_call` methods. */
    INSTANCE_CALL,
    INSTANCE_CLOSURE_POINTER, /* args: a closure with no captures. fn(arguments..) */
    INSTANCE_POINTER_ADDRESS, /* args: a function pointer T. fn(T) -> *const () */
    /* target, args: its TYPE_FN_DEF. Calls a target that cannot be pointed to: one that has no body or tracks its
       caller. */
    INSTANCE_REIFY,
    /* target, args: its TYPE_FN_DEF. For a vtable: takes `*mut Self` where the target takes `Self`. */
    INSTANCE_BY_POINTER,
} InstanceKind;

struct Instance {
    InstanceKind kind;
    const Item *item;
    TypeList args;
    Instance *target;
    uint32_t slot;
    /* The rest is set by `instance_intern`. */
    uint32_t id; /* dense and the same on every run */
    /* `#[track_caller]`: takes, beside its operands, the location of the call. That is the call's `at`, unless the
     * caller tracks its own caller too (then it passes that on) and the call is not `is_own_location`. */
    bool tracks_caller;
    CallChain chain; /* how it was first reached */
    Body *body;      /* to lower: set for every instance of a `Program` */
};

Instance *instance_intern(Instance key);
static inline bool instance_has_body(const Instance *instance) {
    return instance->kind == INSTANCE_ITEM || instance->kind > INSTANCE_VIRTUAL;
}
/* For people: `core::mem::swap::<u8>`. Two instances can share one. */
const char *instance_name(const Instance *instance);
#endif
