/* importer/model/type.h - Rust types and generic arguments, one node per distinct type.
 * Nodes are immutable and carry no free lifetimes, so `a == b` is type equality. Subtyping lets MIR assign between
 * types that differ in a `binder`, so an assignment's two sides are sure to share only their layout. */
#ifndef MIRC_TYPE_H
#define MIRC_TYPE_H
#include "importer/model/item.h"

typedef enum {
    TYPE_BOOL,
    TYPE_CHAR,
    TYPE_INT,
    TYPE_UINT,
    TYPE_FLOAT,
    TYPE_STR,
    TYPE_NEVER,
    TYPE_TUPLE,   /* args: the fields */
    TYPE_ARRAY,   /* args: element, length */
    TYPE_SLICE,   /* args: element */
    TYPE_REF,     /* args: pointee */
    TYPE_PTR,     /* args: pointee */
    TYPE_ADT,     /* item, args: its type and const arguments, defaults filled in */
    TYPE_FOREIGN, /* item */
    TYPE_FN_DEF,  /* item (a function, or the struct or variant that it constructs), args: its parents' and its own */
    TYPE_FN_PTR,  /* args: parameters, then the result */
    TYPE_CLOSURE, /* item, args: [parent arguments.., kind, signature, upvars] */
    TYPE_ASYNC_CLOSURE, /* item, args: as for a closure */
    TYPE_COROUTINE,     /* item, args: [parent arguments.., kind, resume, yield, return, upvars] */
    TYPE_DYN,           /* args: the principal TYPE_BOUND if any, then TYPE_BINDINGs, then auto traits as TYPE_BOUNDs */
    TYPE_BOUND,         /* item: a trait, args: its arguments without `Self` */
    TYPE_BINDING,       /* item: an associated type, args: its value */
    TYPE_PATTERN,       /* args: base, lowest, highest (inclusive); or the base alone, a pointer that is not null */
    TYPE_CONST,         /* a const argument. value: its bits, zero-extended; args: its type, then any fields */
    /* These stand only in generic code, so none leaves `resolve`. */
    TYPE_PARAMETER,   /* value: its position */
    TYPE_PROJECTION,  /* item: a trait's associated type, args: the trait's, then its own */
    TYPE_UNEVALUATED, /* a const argument in the declaration of `item`; value: a number for it; args: any that it needs
                       */
    TYPE_UNKNOWN,     /* stands in for a type that does not matter */
} TypeKind;

typedef struct Type Type;
typedef struct {
    const Type *const *items;
    uint32_t count;
} TypeList;

struct Type {
    TypeKind kind;
    uint8_t bits;          /* of an integer or float */
    bool is_pointer_sized; /* usize or isize */
    bool is_mutable;       /* of a reference or pointer */
    bool is_unsafe, is_variadic;
    bool is_generic; /* holds a kind that only generic code has; set by `type_intern` */
    bool has_binder; /* holds a function pointer or bound with one; set by `type_intern` */
    /* Of a function pointer or bound: a bit for each of its first 32 lifetimes that it binds, then a digest of which
     * are the same. */
    uint64_t binder;
    uint32_t depth; /* set by `type_intern` */
    uint32_t id;    /* dense and the same on every run; set by `type_intern` */
    const Item *item;
    const char *abi; /* of a function pointer: interned, NULL for Rust's own */
    TypeList args;
    uint128 value;
};

/* Returns the one node equal to `key`, whose args are copied if it is new. */
const Type *type_intern(Type key);
#define TYPE_LIST(...)                                                                                                 \
    ((TypeList){(const Type *const[]){__VA_ARGS__}, sizeof((const Type *const[]){__VA_ARGS__}) / sizeof(Type *)})

const Type *type_simple(TypeKind kind);
const Type *type_unit(void);
const Type *type_integer(unsigned bits, bool is_signed);
const Type *type_usize(void);
const Type *type_isize(void);
const Type *type_float(unsigned bits);
const Type *type_tuple(TypeList fields);
const Type *type_array(const Type *element, uint64_t length);
const Type *type_slice(const Type *element);
const Type *type_ref(const Type *pointee, bool is_mutable);
const Type *type_ptr(const Type *pointee, bool is_mutable);
const Type *type_of_item(TypeKind kind, const Item *item, TypeList args);
const Type *type_const(const Type *type, uint128 bits);
/* The type that `u8`, `str` and their like name; NULL for any other word. */
const Type *type_primitive(Text name);

typedef VEC(const Type *) Types;
static inline TypeList type_list(Types types) { return (TypeList){types.items, types.count}; }
/* The first `count` of a list, and all that follow them. */
static inline TypeList type_list_head(TypeList list, uint32_t count) { return (TypeList){list.items, count}; }
static inline TypeList type_list_tail(TypeList list, uint32_t count) {
    return (TypeList){list.count > count ? list.items + count : NULL, list.count - count};
}
bool type_lists_equal(TypeList a, TypeList b);

/* The element of an array or slice, or the pointee of a reference or pointer. */
static inline const Type *type_element(const Type *type) { return type->args.items[0]; }
static inline uint64_t type_length(const Type *array) { return (uint64_t)array->args.items[1]->value; }
static inline bool type_is_integer(const Type *type) { return type->kind == TYPE_INT || type->kind == TYPE_UINT; }
static inline bool type_is_pointer(const Type *type) { return type->kind == TYPE_REF || type->kind == TYPE_PTR; }
static inline const Type *type_last(TypeList list) { return list.items[list.count - 1]; }
/* Whether it is the struct, enum or union with `#[lang = name]`. */
bool type_is_lang(const Type *type, const char *name);

/* As `core::any::type_name` spells it. */
const char *type_name(const Type *type);
/* The same for an item with these generic arguments. */
const char *item_use_name(const Item *item, TypeList args);
#endif
