/* importer/resolve/layout/layout.h - Where a concrete type keeps its bytes: exactly rustc's layout for nvptx64. */
#ifndef MIRC_LAYOUT_H
#define MIRC_LAYOUT_H
#include "importer/resolve/layout/fields.h"

enum { POINTER_SIZE = 8 };

typedef enum { SCALAR_INT, SCALAR_FLOAT, SCALAR_POINTER } ScalarKind;

/* `bool`, `char` and most tags are integers with a range. A scalar is aligned to its size. */
typedef struct {
    ScalarKind kind;
    uint8_t size; /* in bytes */
    bool is_signed;
    bool may_be_uninit; /* in a union, or in some of an enum's variants; its range is then full */
    uint128 low, high;  /* the valid bit patterns, inclusive; they wrap around if `low > high` */
} Scalar;

/* A field of a scalar or pair is zero-sized, or is the whole value, or is the scalar at its offset. Its own scalar can
 * be of another kind: `Result<usize, &u8>` keeps both payloads in a pointer. */
typedef enum {
    FORM_MEMORY, /* also everything zero-sized, unsized, or `repr(simd)`, and every array */
    FORM_SCALAR, /* scalars[0] is the whole value */
    FORM_PAIR,   /* scalars[0] at offset 0 and scalars[1] at `second_offset`; the rest is padding */
} LayoutForm;

typedef enum {
    TAG_NONE,   /* only `sole_variant` can exist. Every type but an enum or a coroutine is so, with variant 0 */
    TAG_DIRECT, /* the tag is the discriminant, truncated; `scalar.is_signed` says how to extend it again */
    /* If `tag - niche_start`, wrapping at the tag's size, is at most `last_niched - first_niched`, the variant is
     * `first_niched` plus that difference. Otherwise it is `untagged_variant`. */
    TAG_NICHE,
} TagKind;

typedef struct {
    TagKind kind;
    uint32_t sole_variant;
    Scalar scalar; /* may be a pointer under TAG_NICHE */
    uint64_t offset;
    uint32_t untagged_variant, first_niched, last_niched;
    uint128 niche_start;
} Tag;

typedef struct {
    const uint64_t *offsets; /* of its fields, in declaration order, from the start of the whole value */
    bool is_uninhabited;
} VariantLayout;

/* A scalar with invalid values, which an enum around it may use as a tag. */
typedef struct {
    bool exists;
    uint64_t offset;
    Scalar scalar;
} Niche;

typedef struct {
    /* If the type is unsized these are its least: a struct's `size` is then the offset of its tail, rounded up. */
    uint64_t size, align;
    bool is_sized, is_uninhabited;
    LayoutForm form;
    Scalar scalars[2];
    uint64_t second_offset;
    Tag tag;
    const VariantLayout *variants; /* `type_variant_count` of them, for a type that has `type_fields` */
    const uint64_t *upvar_offsets; /* of a coroutine */
    Niche niche;                   /* the one with most room */
} Layout;

/* Computed once per type. A type of 2^61 bytes or more is an error, as it is for rustc. */
const Layout *layout_of(const Type *type);

/* `variant` and `field` as for `type_fields`. For an unsized field this is its least offset, which holds for `str` and
 * slices; a field that ends in a `dyn` lies there rounded up to its run-time alignment (at most `item_repr().pack`). */
uint64_t type_field_offset(const Type *type, uint32_t variant, uint32_t field);

/* Whether making a value of this inhabited variant stores a tag, and if so which bits. */
bool type_variant_tag(const Type *type, uint32_t variant, uint128 *bits);
/* The variant that a stored tag means, or NO_VARIANT if it means none. Under TAG_NONE `bits` is ignored. */
uint32_t type_tagged_variant(const Type *type, uint128 bits);
#define NO_VARIANT UINT32_MAX

static inline bool layout_is_zero_sized(const Layout *layout) { return layout->is_sized && layout->size == 0; }
static inline uint64_t align_up(uint64_t offset, uint64_t align) { return (offset + align - 1) & ~(align - 1); }
/* All ones in the low `size` bytes, from 1 to 16. */
static inline uint128 size_mask(uint64_t size) { return ~(uint128)0 >> (128 - 8 * size); }
static inline bool scalar_is_full_range(const Scalar *scalar) {
    return ((scalar->high + 1) & size_mask(scalar->size)) == scalar->low;
}
#endif
