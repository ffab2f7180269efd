/* importer/parse/outline.h - One quick pass over a crate's texts that finds where each item and body lies, so that
 * only those that are reached need parsing. Records hold offsets, not pointers, and are stored as they are. */
#ifndef MIRC_OUTLINE_H
#define MIRC_OUTLINE_H
#include "importer/parse/type_syntax.h"

enum {
    IS_PUBLIC = 1 << 0,
    IS_FOREIGN = 1 << 1,
    IS_MUTABLE = 1 << 2,
    IS_INTRINSIC = 1 << 3,
    IS_DEFAULT = 1 << 4, /* may be specialized */
    IS_SYNTHETIC = 1 << 5,
    IS_AUTO = 1 << 6,
    IS_PRELUDE = 1 << 7,
    IS_ASYNC = 1 << 8,
    IS_UNSAFE = 1 << 9,
    IS_TUPLE_LIKE = 1 << 10,
    IS_UNIT_LIKE = 1 << 11,
    IS_DEFINED = 1 << 12, /* its declaration has a body or value */
    IS_SIMPLE = 1 << 13,  /* an anonymous constant that is a literal or a path */
    IS_IN_WHERE_CLAUSE = 1 << 14,
    IS_NUMBERED = 1 << 15, /* `number` and `owner` were read from a body's header */
    IS_UNJOINED = 1 << 16, /* its declarations and bodies do not pair up */
    IS_UNDECLARED = 1 << 17,
    IS_KERNEL = 1 << 18,
    IS_RESERVED = 1 << 19, /* an impl that never applies */
    IS_RENAMED = 1 << 20,
    IS_IN_CLOSURE = 1 << 21,
    TRACKS_CALLER = 1 << 22,
};

/* Record 0 is the crate's root, so 0 also ends a list. */
typedef struct {
    uint32_t kind; /* an ItemKind */
    uint32_t flags;
    uint32_t name; /* in the strings */
    uint32_t parent, first_child, next_sibling;
    uint32_t owner; /* the parent in printed paths, which have no blocks but do have closures */
    /* The `#N` of printed paths. For a variant or field, its position. For a constant that stands in a declaration,
     * the record that has its body. */
    uint32_t number;
    uint32_t visible_in; /* a module, unless it is public */
    uint32_t attributes; /* in the declarations: the first that is no documentation, or else the item's start */
    /* In the declarations, what follows the name. For an import or `extern crate`, its path in the strings. */
    uint32_t start;
    uint32_t abi;              /* in the strings, or 0 */
    uint32_t body, const_body; /* in the bodies, plus one; 0 if there is none */
    uint32_t ordinal;          /* how many bodies come before `body` */
    uint32_t expansion;        /* its place in the order of macro expansion, if the declarations say */
} ItemRecord;

typedef enum { MARK_LANG, MARK_SYMBOL, MARK_ROLE } MarkKind;
typedef struct {
    MarkKind kind;
    Text name;
    uint32_t item;
} Mark;

typedef struct {
    VEC(ItemRecord) items;
    VEC(uint32_t) last_children;
    Buffer strings;
    VEC(Mark) marks;
} Outline;

/* Returns its number. */
uint32_t outline_add(Outline *outline, ItemKind kind, uint32_t parent, Text name);
uint32_t outline_add_string(Outline *outline, Text string);
void outline_declarations(const CrateText *crate, Outline *outline);

/* Finds an attribute in those that start at the cursor, and moves past it: see `item_attribute`. */
bool take_attribute(Cursor *cursor, const char *name, Text *value);

typedef struct {
    ItemKind kind; /* function, constant or static; closures count as functions */
    bool is_mutable;
    bool is_simple; /* a constant that is just a literal or another constant */
    VEC(Segment) path;
    uint32_t offset, const_offset, ordinal; /* as in ItemRecord */
    Text signature;                         /* the rest of its first line */
} BodyHeader;

typedef struct {
    uint32_t id, offset;
} AllocationHeader;

typedef struct {
    VEC(BodyHeader) bodies;
    VEC(AllocationHeader) allocations;
} BodyOutline;

/* Whether the bodies lack the comment that rustc starts a dump with. */
bool is_hand_written(const CrateText *crate);
BodyOutline outline_bodies(const CrateText *crate);
/* Takes `fn PATH`, `const PATH`, `static mut PATH` or a bare `PATH`. */
BodyHeader parse_body_header(Cursor *cursor);
/* Given the start of the template of an `asm!`, which is not escaped, returns its closing quote. */
const char *asm_template_end(const Cursor *cursor);
#endif
