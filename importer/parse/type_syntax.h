/* importer/parse/type_syntax.h - One grammar for types, paths and generic arguments, as declarations spell them and as
 * MIR prints them, verbosely or not. No name is resolved here. */
#ifndef MIRC_TYPE_SYNTAX_H
#define MIRC_TYPE_SYNTAX_H
#include "importer/model/type.h"
#include "importer/parse/cursor.h"

typedef struct Syntax Syntax;
typedef VEC(Syntax *) SyntaxList;

typedef enum {
    SEGMENT_NAME,
    SEGMENT_CLOSURE,   /* {closure#N} */
    SEGMENT_CONSTANT,  /* {constant#N} */
    SEGMENT_PROMOTED,  /* promoted[N] */
    SEGMENT_SYNTHETIC, /* {synthetic#N}: the body that an async closure runs when it is consumed */
    SEGMENT_OPAQUE,    /* {anon_assoc#N} */
    SEGMENT_IMPL,      /* <impl at ..> in a header, or `<impl T>` at the crate's root */
    SEGMENT_UNKNOWN,
} SegmentKind;

typedef struct {
    SegmentKind kind;
    uint32_t number; /* the N of `#N` or `[N]` */
    Text name;
    SyntaxList args;
    bool is_call_sugar; /* `Fn(A) -> B`, whose args are the tuple and the binding of `Output` */
} Segment;

typedef enum {
    SYNTAX_PATH,  /* segments, after `<self as trait>` if those are set */
    SYNTAX_REF,   /* parts: pointee; lifetime */
    SYNTAX_PTR,   /* parts: pointee */
    SYNTAX_TUPLE, /* parts */
    SYNTAX_ARRAY, /* parts: element, length */
    SYNTAX_SLICE, /* parts: element */
    SYNTAX_NEVER,
    SYNTAX_FN_PTR,     /* parts: parameters, result; name: the ABI */
    SYNTAX_FN_DEF,     /* parts: a path */
    SYNTAX_DYN,        /* parts: bounds */
    SYNTAX_IMPL,       /* parts: bounds. In MIR there are none, and `text` is the name of a parameter */
    SYNTAX_CLOSURE,    /* self: a path, or else `name` is its span; name: its ` closure_kind_ty=..` and the rest */
    SYNTAX_PATTERN,    /* parts: base, then lowest and highest (or NULL) unless it only excludes null */
    SYNTAX_LIFETIME,   /* text */
    SYNTAX_BINDING,    /* `Item = T`. segments: one; parts: the value */
    SYNTAX_CONSTRAINT, /* `Item: Bound`. segments: one; parts: bounds */
    SYNTAX_LITERAL,    /* value, two's complement; self: its type, if written */
    SYNTAX_BRANCH,     /* a compound constant. parts: its fields; self: its type */
    SYNTAX_EXPRESSION, /* a constant that only its body in the dump can compute; in MIR, `UnevaluatedConst { .. }` */
    SYNTAX_UNSUPPORTED,
} SyntaxKind;

struct Syntax {
    SyntaxKind kind;
    bool is_mutable, is_unsafe, is_variadic;
    bool is_global;    /* a path that starts with `::` */
    bool is_optional;  /* `?Sized` */
    bool is_parameter; /* printed with its position, as in `N/#1` */
    bool is_exclusive; /* a pattern whose end is not in it */
    /* For `resolve`: what the node meant in the scope with this id, or in every scope if that is 0. */
    uint32_t meaning_scope;
    bool is_being_resolved;
    const Type *meaning;
    Text text, name;
    Text lifetime; /* of a reference; of a function pointer or bound, what stands inside its `for<..>` */
    SyntaxList parts;
    VEC(Segment) segments;
    Syntax *self, *trait;
    uint128 value;
};

Syntax *new_syntax(SyntaxKind kind, const char *start);
Syntax *parse_type(Cursor *cursor);
Syntax *parse_path(Cursor *cursor);
/* A type, lifetime, constant or binding. */
Syntax *parse_generic_argument(Cursor *cursor);
/* The length of an array, up to its `]`. */
Syntax *parse_const_argument(Cursor *cursor);
/* Paths and lifetimes, joined by `+`. */
SyntaxList parse_bounds(Cursor *cursor);
/* Takes `for<..>` if it is next, and returns what was inside. */
Text take_binder(Cursor *cursor);
/* One segment of a path, without its arguments. */
Segment parse_segment(Cursor *cursor);

static inline bool syntax_is_name(const Syntax *syntax) {
    return syntax->kind == SYNTAX_PATH && !syntax->self && !syntax->is_global && syntax->segments.count == 1 &&
           !syntax->segments.items[0].args.count && syntax->segments.items[0].kind == SEGMENT_NAME;
}
#endif
