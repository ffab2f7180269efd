/* runtime/signature/shape.h - What the bytes of a kernel's argument mean.
 * Shapes form no cycle: a pointer back into a type that holds it points to an opaque shape. */
#ifndef MIRC_SHAPE_H
#define MIRC_SHAPE_H
#include "support/text.h"
#include "support/vec.h"

typedef enum {
    SHAPE_BOOL,
    SHAPE_CHAR,
    SHAPE_INT,
    SHAPE_UINT,
    SHAPE_FLOAT,
    SHAPE_BFLOAT,
    SHAPE_POINTER, /* element */
    SHAPE_SLICE,   /* element: an address, then a count */
    SHAPE_STR,     /* element: as a slice of bytes */
    SHAPE_ARRAY,   /* element, length */
    SHAPE_STRUCT,  /* variants: just one. Also a tuple or a closure */
    SHAPE_ENUM,    /* variants: those that can exist */
    SHAPE_OPAQUE,  /* only bytes: a union, `f128`, a function pointer, a `dyn` */
    SHAPE_KIND_COUNT,
} ShapeKind;

enum { SHAPE_DEPTH_LIMIT = 64 };

typedef struct Shape Shape;

typedef struct {
    const char *name; /* its position, in a tuple */
    uint64_t offset;
    const Shape *shape;
} ShapeField;

typedef struct {
    const char *name; /* "" for a tuple */
    bool has_tag;     /* at most one variant of an enum has none: it is what any other tag means */
    uint128 tag;
    VEC(ShapeField) fields;
} ShapeVariant;

struct Shape {
    ShapeKind kind;
    const char *name; /* as Rust spells the type, without module paths */
    uint64_t size, align;
    bool is_nonzero;  /* of an integer or a pointer */
    bool is_writable; /* of a pointer, a slice or a `DisjointSlice`: the kernel may change the elements */
    const Shape *element;
    uint64_t length;
    uint64_t tag_offset, tag_size;
    VEC(ShapeVariant) variants;
};

static inline bool shape_is_scalar(const Shape *shape) { return shape->kind <= SHAPE_BFLOAT; }
static inline bool shape_is_buffer(const Shape *shape) {
    return shape->kind >= SHAPE_POINTER && shape->kind <= SHAPE_STR;
}

/* A struct that is a slice in all but name: one pointer, one `usize`, and perhaps a `u32` row width. */
typedef struct {
    const ShapeField *pointer, *length, *row_width;
} SliceFields;
bool shape_is_slice_struct(const Shape *shape, SliceFields *fields);

/* The variant that `value`, of a struct or enum, is in. NULL if its tag means none. */
const ShapeVariant *shape_variant_of(const Shape *shape, const uint8_t *value);
static inline bool field_is_positional(const ShapeField *field) { return *field->name >= '0' && *field->name <= '9'; }

/* Little-endian integers of up to 16 bytes. */
uint128 bits_load(const uint8_t *bytes, uint64_t size);
void bits_store(uint8_t *bytes, uint64_t size, uint128 bits);
#endif
