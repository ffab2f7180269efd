/* importer/resolve/layout/layout_rules.h - What the files that compute layouts share. Everyone else uses layout.h. */
#ifndef MIRC_LAYOUT_RULES_H
#define MIRC_LAYOUT_RULES_H
#include "importer/resolve/layout/layout.h"

typedef struct {
    const Layout **items;
    uint32_t count;
} FieldLayouts;
FieldLayouts field_layouts(TypeList fields);

/* Fields that lie one after another: a struct, a tuple, or one variant. */
typedef struct {
    const Type *owner; /* named if the record is too big */
    FieldLayouts fields;
    Repr repr;
    bool keeps_order;
    bool keeps_last;                    /* the last field may be unsized, so it is never moved */
    uint64_t prefix_size, prefix_align; /* room for a tag before the fields; 0 if there is none */
} Record;

/* `offsets` gets each field's. The result has no `variants`. */
Layout record_layout(const Record *record, uint64_t *offsets);
Layout union_layout(FieldLayouts fields, Repr repr);
Layout enum_layout(const Type *type);
Layout coroutine_layout(const Type *type);

Scalar full_scalar(ScalarKind kind, unsigned size, bool is_signed);
/* The same kind and size, holding anything or nothing. */
Scalar scalar_without_validity(Scalar scalar);
Layout scalar_layout(Scalar scalar);
Layout pair_layout(Scalar first, Scalar second);
/* Gives `layout` the form and scalars of `model`. */
void adopt_form(Layout *layout, const Layout *model);
Niche scalar_niche(Scalar scalar, uint64_t offset);
/* How many invalid values it has. */
uint128 niche_room(const Niche *niche);
/* The size of the smallest unsigned integer that holds `value`. */
unsigned unsigned_size_for(uint128 value);
/* Refuses a size past the limit. */
uint64_t checked_size(const Type *type, uint128 size);

static inline uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }
static inline uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }
/* Whether a field changes nothing about the layout around it. */
static inline bool layout_is_trivial(const Layout *layout) {
    return layout_is_zero_sized(layout) && layout->align == 1;
}
#endif
