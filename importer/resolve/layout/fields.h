/* importer/resolve/layout/fields.h - What concrete types are made of. */
#ifndef MIRC_FIELDS_H
#define MIRC_FIELDS_H
#include "importer/model/type.h"

/* From `#[repr]`. `pack` and `align` are in bytes, 0 if not given; `integer` is NULL if not given. */
typedef struct {
    bool is_c, is_transparent, is_simd;
    uint64_t pack, align;
    const Type *integer;
} Repr;
Repr item_repr(const Item *adt);

/* An enum has its variants, a coroutine its states, and every other type one variant. */
uint32_t type_variant_count(const Type *type);
/* The fields of a struct, union, enum variant or tuple, or the upvars of a closure, in declaration order.
 * A coroutine's upvars are its fields in variant WHOLE_COROUTINE; a state's are the locals saved in it. */
TypeList type_fields(const Type *type, uint32_t variant);
#define WHOLE_COROUTINE UINT32_MAX
const char *type_field_name(const Type *adt, uint32_t variant, uint32_t field);
const Item *type_variant_item(const Type *adt, uint32_t variant);
/* The position of a variant in its enum; 0 for a struct or union. */
uint32_t variant_index(const Item *variant);
/* Whether some variant's discriminant is written out. */
bool enum_has_explicit_discriminants(const Item *item);

/* The integer type that `discriminant(..)` gives: `isize` or the `repr` of an enum, `u32` for a coroutine, else `u8`.
 */
const Type *type_discriminant_type(const Type *type);
/* Truncated to that type, then zero-extended. */
uint128 type_discriminant(const Type *type, uint32_t variant);

/* The last field of nested structs and tuples: `str`, a slice, a `dyn` or a foreign type if the type is unsized. */
const Type *type_tail(const Type *type);
bool type_is_sized(const Type *type);
/* Whether a struct's last field, as declared, is unsized for some arguments. */
bool item_tail_may_be_unsized(const Item *structure);
/* What a pointer to it holds beside the address: `()`, `usize` or `DynMetadata<dyn ..>`. */
const Type *type_metadata(const Type *pointee);
#endif
