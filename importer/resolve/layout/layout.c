/* The layout of each kind of type, and the questions asked of a finished one. */
#include "importer/resolve/layout/layout_rules.h"
#include <assert.h>

enum { SIZE_LIMIT_BITS = 61, LAST_CHAR = 0x10FFFF };

Scalar full_scalar(ScalarKind kind, unsigned size, bool is_signed) {
    return (Scalar){.kind = kind, .size = (uint8_t)size, .is_signed = is_signed, .high = size_mask(size)};
}

Scalar scalar_without_validity(Scalar scalar) {
    Scalar loose = full_scalar(scalar.kind, scalar.size, scalar.is_signed);
    loose.may_be_uninit = true;
    return loose;
}

static Scalar ranged(Scalar scalar, uint128 low, uint128 high) {
    scalar.low = low;
    scalar.high = high;
    return scalar;
}

Niche scalar_niche(Scalar scalar, uint64_t offset) {
    return scalar_is_full_range(&scalar) ? (Niche){0} : (Niche){true, offset, scalar};
}

uint128 niche_room(const Niche *niche) {
    return niche->exists ? (niche->scalar.low - niche->scalar.high - 1) & size_mask(niche->scalar.size) : 0;
}

unsigned unsigned_size_for(uint128 value) {
    unsigned size = 1;
    while (value > size_mask(size)) size *= 2;
    return size;
}

uint64_t checked_size(const Type *type, uint128 size) {
    if (size >> SIZE_LIMIT_BITS)
        fatal("values of the type `%s` are too big for the GPU\nhelp: a type must take less than 2^%d bytes",
              type_name(type), SIZE_LIMIT_BITS);
    return (uint64_t)size;
}

Layout scalar_layout(Scalar scalar) {
    return (Layout){.size = scalar.size,
                    .align = scalar.size,
                    .is_sized = true,
                    .form = FORM_SCALAR,
                    .scalars = {scalar},
                    .niche = scalar_niche(scalar, 0)};
}

Layout pair_layout(Scalar first, Scalar second) {
    Layout pair = {.is_sized = true, .form = FORM_PAIR, .scalars = {first, second}};
    pair.align = larger(first.size, second.size);
    pair.second_offset = align_up(first.size, second.size);
    pair.size = align_up(pair.second_offset + second.size, pair.align);
    Niche in_first = scalar_niche(first, 0), in_second = scalar_niche(second, pair.second_offset);
    pair.niche = niche_room(&in_first) >= niche_room(&in_second) ? in_first : in_second;
    return pair;
}

void adopt_form(Layout *layout, const Layout *model) {
    layout->form = model->form;
    layout->scalars[0] = model->scalars[0];
    layout->scalars[1] = model->scalars[1];
    layout->second_offset = model->second_offset;
}

FieldLayouts field_layouts(TypeList fields) {
    FieldLayouts layouts = {NEW_ARRAY(const Layout *, fields.count), fields.count};
    for (uint32_t i = 0; i < fields.count; i++) layouts.items[i] = layout_of(fields.items[i]);
    return layouts;
}

static Scalar address_scalar(bool may_be_null) {
    return ranged(full_scalar(SCALAR_POINTER, POINTER_SIZE, false), !may_be_null, UINT64_MAX);
}

static Layout pointer_layout(const Type *type) {
    Scalar address = address_scalar(type->kind == TYPE_PTR);
    switch (type_tail(type_element(type))->kind) {
    case TYPE_STR:
    case TYPE_SLICE: return pair_layout(address, full_scalar(SCALAR_INT, POINTER_SIZE, false));
    case TYPE_DYN: return pair_layout(address, address_scalar(false));
    default: return scalar_layout(address);
    }
}

static Layout array_layout(const Type *type) {
    const Layout *element = layout_of(type_element(type));
    uint64_t length = type_length(type);
    return (Layout){.size = checked_size(type, (uint128)element->size * length),
                    .align = element->align,
                    .is_sized = true,
                    .is_uninhabited = length && element->is_uninhabited,
                    .niche = length ? element->niche : (Niche){0}};
}

static Layout pattern_layout(const Type *type) {
    Layout layout = *layout_of(type->args.items[0]);
    Scalar *scalar = &layout.scalars[0];
    if (type->args.count == 1)
        scalar->low = 1;
    else
        *scalar = ranged(*scalar, type->args.items[1]->value, type->args.items[2]->value);
    layout.niche = scalar_niche(*scalar, 0);
    static const uint64_t base_offset = 0;
    static const VariantLayout base_as_field = {.offsets = &base_offset};
    layout.variants = &base_as_field;
    return layout;
}

static Layout with_one_variant(Layout layout, const uint64_t *offsets) {
    VariantLayout variant = {offsets, layout.is_uninhabited};
    layout.variants = COPY_ARRAY(VariantLayout, &variant, 1);
    return layout;
}

static Layout fields_layout(const Type *type, Record record) {
    record.owner = type;
    record.fields = field_layouts(type_fields(type, 0));
    uint64_t *offsets = NEW_ARRAY(uint64_t, record.fields.count);
    return with_one_variant(record_layout(&record, offsets), offsets);
}

/* A vector is aligned to its size, which is first rounded up to a power of two unless it is packed. */
static Layout simd_layout(const Type *type, Repr repr) {
    Layout layout = fields_layout(type, (Record){0});
    layout.align = 1;
    while (repr.pack ? layout.size && layout.size % (2 * layout.align) == 0 : layout.align < layout.size)
        layout.align *= 2;
    layout.size = align_up(layout.size, layout.align);
    return layout;
}

static unsigned digit_value(char digit) { return (unsigned)(digit <= '9' ? digit - '0' : (digit | ' ') - 'a' + 10); }

/* Reads the integer literal in an attribute, if the item has that attribute. */
static bool attribute_number(const Item *item, const char *name, uint128 *number) {
    Text text;
    if (!item_attribute(item, name, &text)) return false;
    text = text_trim(text);
    unsigned base = 10;
    if (text_starts_with(text, "0x")) base = 16;
    if (text_starts_with(text, "0o")) base = 8;
    if (text_starts_with(text, "0b")) base = 2;
    *number = 0;
    for (size_t i = base == 10 ? 0 : 2; i < text.length; i++) {
        if (text.start[i] == '_') continue;
        if (digit_value(text.start[i]) >= base) break;
        *number = *number * base + digit_value(text.start[i]);
    }
    return true;
}

static void apply_declared_range(Layout *layout, const Item *item) {
    if (layout->form == FORM_MEMORY) return;
    Scalar *scalar = &layout->scalars[0];
    attribute_number(item, "rustc_layout_scalar_valid_range_start", &scalar->low);
    attribute_number(item, "rustc_layout_scalar_valid_range_end", &scalar->high);
    Niche leading = scalar_niche(*scalar, 0);
    if (leading.exists && niche_room(&leading) >= niche_room(&layout->niche)) layout->niche = leading;
}

static void hide_niches(Layout *layout) {
    layout->niche = (Niche){0};
    for (int i = 0; i < 2; i++)
        if (layout->scalars[i].size)
            layout->scalars[i] = ranged(layout->scalars[i], 0, size_mask(layout->scalars[i].size));
}

static Layout struct_layout(const Type *type) {
    Repr repr = item_repr(type->item);
    if (repr.is_simd) return simd_layout(type, repr);
    Layout layout = fields_layout(type, (Record){.repr = repr,
                                                 .keeps_order = repr.is_c || type_is_lang(type, "owned_box"),
                                                 .keeps_last = item_tail_may_be_unsized(type->item)});
    if (type_is_lang(type, "unsafe_cell") || type_is_lang(type, "unsafe_pinned"))
        hide_niches(&layout);
    else
        apply_declared_range(&layout, type->item);
    return layout;
}

static Layout adt_layout(const Type *type) {
    if (type->item->kind == ITEM_ENUM) return enum_layout(type);
    if (type->item->kind == ITEM_STRUCT) return struct_layout(type);
    FieldLayouts fields = field_layouts(type_fields(type, 0));
    return with_one_variant(union_layout(fields, item_repr(type->item)), NEW_ARRAY(uint64_t, fields.count));
}

static Layout compute_layout(const Type *type) {
    switch (type->kind) {
    case TYPE_BOOL: return scalar_layout(ranged(full_scalar(SCALAR_INT, 1, false), 0, 1));
    case TYPE_CHAR: return scalar_layout(ranged(full_scalar(SCALAR_INT, 4, false), 0, LAST_CHAR));
    case TYPE_INT:
    case TYPE_UINT: return scalar_layout(full_scalar(SCALAR_INT, type->bits / 8, type->kind == TYPE_INT));
    case TYPE_FLOAT: return scalar_layout(full_scalar(SCALAR_FLOAT, type->bits / 8, false));
    case TYPE_FN_PTR: return scalar_layout(address_scalar(false));
    case TYPE_REF:
    case TYPE_PTR: return pointer_layout(type);
    case TYPE_NEVER: return (Layout){.align = 1, .is_sized = true, .is_uninhabited = true};
    case TYPE_FN_DEF: return (Layout){.align = 1, .is_sized = true};
    case TYPE_STR:
    case TYPE_DYN:
    case TYPE_FOREIGN: return (Layout){.align = 1};
    case TYPE_SLICE: return (Layout){.align = layout_of(type_element(type))->align};
    case TYPE_ARRAY: return array_layout(type);
    case TYPE_PATTERN: return pattern_layout(type);
    case TYPE_TUPLE: return fields_layout(type, (Record){.keeps_last = true});
    case TYPE_CLOSURE:
    case TYPE_ASYNC_CLOSURE: return fields_layout(type, (Record){0});
    case TYPE_COROUTINE: return coroutine_layout(type);
    case TYPE_ADT: return adt_layout(type);
    default:
        fatal("the layout of `%s` is not known\nhelp: compile from the Rust source or from a full dump",
              type_name(type));
    }
}

const Layout *layout_of(const Type *type) {
    static VEC(const Layout *) known;
    static const Layout in_progress;
    while (known.count <= type->id) vec_push(&known, NULL);
    if (known.items[type->id] == &in_progress)
        fatal("the type `%s` contains itself\nhelp: put the inner value behind a pointer", type_name(type));
    if (!known.items[type->id]) {
        known.items[type->id] = &in_progress;
        Layout layout = compute_layout(type);
        known.items[type->id] = COPY_ARRAY(Layout, &layout, 1);
    }
    return known.items[type->id];
}

uint64_t type_field_offset(const Type *type, uint32_t variant, uint32_t field) {
    const Layout *layout = layout_of(type);
    if (variant == WHOLE_COROUTINE) return layout->upvar_offsets[field];
    assert(layout->variants);
    return layout->variants[variant].offsets[field];
}

bool type_variant_tag(const Type *type, uint32_t variant, uint128 *bits) {
    const Tag *tag = &layout_of(type)->tag;
    if (tag->kind == TAG_NONE || (tag->kind == TAG_NICHE && variant == tag->untagged_variant)) return false;
    *bits =
        tag->kind == TAG_DIRECT ? type_discriminant(type, variant) : tag->niche_start + (variant - tag->first_niched);
    *bits &= size_mask(tag->scalar.size);
    return true;
}

static bool variant_has_tag(const Type *type, uint32_t variant, uint128 bits) {
    uint128 own;
    return !layout_of(type)->variants[variant].is_uninhabited && type_variant_tag(type, variant, &own) && own == bits;
}

uint32_t type_tagged_variant(const Type *type, uint128 bits) {
    const Tag *tag = &layout_of(type)->tag;
    if (tag->kind == TAG_NONE) return tag->sole_variant;
    if (tag->kind == TAG_NICHE) {
        uint128 distance = (bits - tag->niche_start) & size_mask(tag->scalar.size);
        return distance <= tag->last_niched - tag->first_niched ? tag->first_niched + (uint32_t)distance
                                                                : tag->untagged_variant;
    }
    uint32_t count = type_variant_count(type);
    if (bits < count && variant_has_tag(type, (uint32_t)bits, bits)) return (uint32_t)bits;
    for (uint32_t variant = 0; variant < count; variant++)
        if (variant_has_tag(type, variant, bits)) return variant;
    return NO_VARIANT;
}
