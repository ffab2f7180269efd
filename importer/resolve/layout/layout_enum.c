/* The layout of enums: with a tag of their own, or with the tag in a niche of the largest variant if that is better. */
#include "importer/resolve/interpret/arithmetic.h"
#include "importer/resolve/layout/layout_rules.h"
#include <stdlib.h>

enum { C_ENUM_SIZE = 4, WIDEST_INTEGER = 16 };

typedef struct {
    Record record;
    bool is_uninhabited;
    bool is_absent; /* uninhabited and taking no room, so it needs no tag */
} Variant;

typedef struct {
    const Type *type;
    Repr repr;
    bool is_fixed; /* by its `repr`: no field moves and no niche is used */
    Variant *variants;
    uint32_t count;
} Enum;

/* One way to lay the enum out. */
typedef struct {
    Layout layout;
    Layout *records;    /* of each variant */
    uint64_t **offsets; /* of each variant's fields */
} Candidate;

static Enum describe(const Type *type) {
    Enum subject = {.type = type, .repr = item_repr(type->item), .count = type_variant_count(type)};
    subject.is_fixed = subject.repr.is_c || subject.repr.integer;
    subject.variants = NEW_ARRAY(Variant, subject.count);
    for (uint32_t v = 0; v < subject.count; v++) {
        Variant *variant = &subject.variants[v];
        FieldLayouts fields = field_layouts(type_fields(type, v));
        variant->record =
            (Record){.owner = type, .fields = fields, .repr = subject.repr, .keeps_order = subject.is_fixed};
        bool is_trivial = true;
        for (uint32_t i = 0; i < fields.count; i++) {
            variant->is_uninhabited |= fields.items[i]->is_uninhabited;
            is_trivial &= layout_is_trivial(fields.items[i]);
        }
        variant->is_absent = variant->is_uninhabited && is_trivial && !subject.is_fixed;
    }
    return subject;
}

/* Lays each variant out behind the prefix, and makes the whole as large and as aligned as any of them. */
static Candidate overlay_variants(const Enum *subject, uint64_t prefix_size, uint64_t prefix_align) {
    Candidate candidate = {.layout = {.align = 1, .is_sized = true, .is_uninhabited = true},
                           .records = NEW_ARRAY(Layout, subject->count),
                           .offsets = NEW_ARRAY(uint64_t *, subject->count)};
    VariantLayout *variants = NEW_ARRAY(VariantLayout, subject->count);
    Layout *whole = &candidate.layout;
    for (uint32_t v = 0; v < subject->count; v++) {
        Record record = subject->variants[v].record;
        record.prefix_size = prefix_size;
        record.prefix_align = prefix_align;
        candidate.offsets[v] = NEW_ARRAY(uint64_t, record.fields.count);
        candidate.records[v] = record_layout(&record, candidate.offsets[v]);
        variants[v] = (VariantLayout){candidate.offsets[v], subject->variants[v].is_uninhabited};
        whole->size = larger(whole->size, candidate.records[v].size);
        whole->align = larger(whole->align, candidate.records[v].align);
        whole->is_uninhabited &= variants[v].is_uninhabited;
    }
    whole->size = checked_size(subject->type, align_up(whole->size, whole->align));
    whole->variants = variants;
    return candidate;
}

/* Widens the valid range by `count` values and returns the first of them. The side nearer to zero is taken, so that
 * `None` is zero where it can be. */
static uint128 claim_values(Scalar *scalar, uint128 count) {
    uint128 mask = size_mask(scalar->size), new_high = (scalar->high + count) & mask;
    bool grows_down = false;
    if (scalar->low <= scalar->high)
        grows_down = scalar->low <= mask - scalar->high ? count <= scalar->low : new_high && new_high <= scalar->high;
    if (grows_down) return scalar->low = (scalar->low - count) & mask;
    uint128 first = (scalar->high + 1) & mask;
    scalar->high = new_high;
    return first;
}

/* Moves each variant that would cover the tag behind it. Returns whether all of them still fit. */
static bool clear_the_tag(const Enum *subject, Candidate *candidate) {
    const Tag *tag = &candidate->layout.tag;
    for (uint32_t v = 0; v < subject->count; v++) {
        const Layout *record = &candidate->records[v];
        if (v == tag->untagged_variant || record->size <= tag->offset) continue;
        uint64_t shift = align_up(tag->offset + tag->scalar.size, record->align);
        if (shift + record->size > candidate->layout.size) return false;
        for (uint32_t i = 0; i < subject->variants[v].record.fields.count; i++) candidate->offsets[v][i] += shift;
    }
    return true;
}

static void choose_niche_form(const Enum *subject, Candidate *candidate) {
    Layout *layout = &candidate->layout;
    const Layout *host = &candidate->records[layout->tag.untagged_variant];
    if (host->form == FORM_MEMORY || host->size != layout->size || host->align != layout->align) return;
    for (uint32_t v = 0; v < subject->count; v++)
        if (v != layout->tag.untagged_variant && candidate->records[v].size) return;
    adopt_form(layout, host);
    bool tag_is_second = layout->tag.offset != 0;
    layout->scalars[tag_is_second] = layout->tag.scalar;
    if (layout->form == FORM_PAIR)
        layout->scalars[!tag_is_second] = scalar_without_validity(layout->scalars[!tag_is_second]);
}

static bool try_niche_layout(const Enum *subject, Layout *result) {
    Candidate candidate = overlay_variants(subject, 0, 0);
    Tag *tag = &candidate.layout.tag;
    *tag = (Tag){.kind = TAG_NICHE, .first_niched = NO_VARIANT};
    for (uint32_t v = 0; v < subject->count; v++)
        if (candidate.records[v].size >= candidate.records[tag->untagged_variant].size) tag->untagged_variant = v;
    for (uint32_t v = 0; v < subject->count; v++) {
        if (v == tag->untagged_variant || subject->variants[v].is_absent) continue;
        if (tag->first_niched == NO_VARIANT) tag->first_niched = v;
        tag->last_niched = v;
    }
    const Niche *niche = &candidate.records[tag->untagged_variant].niche;
    uint128 needed = (uint128)(tag->last_niched - tag->first_niched) + 1;
    if (niche_room(niche) < needed) return false;
    tag->offset = niche->offset;
    tag->scalar = niche->scalar;
    tag->niche_start = claim_values(&tag->scalar, needed);
    if (!clear_the_tag(subject, &candidate)) return false;
    candidate.layout.niche = scalar_niche(tag->scalar, tag->offset);
    choose_niche_form(subject, &candidate);
    *result = candidate.layout;
    return true;
}

/* Discriminants from `first` up to `last`, wrapping around if that is less. */
typedef struct {
    int128 first, last;
} Span;

static int compare_discriminants(const void *left, const void *right) {
    int128 a = *(const int128 *)left, b = *(const int128 *)right;
    return (a > b) - (a < b);
}

/* The span that holds every discriminant in use and leaves out the widest gap among them. */
static Span discriminant_span(const Enum *subject) {
    const Type *integer = type_discriminant_type(subject->type);
    bool is_signed = integer->kind == TYPE_INT;
    int128 *used = NEW_ARRAY(int128, subject->count);
    uint32_t count = 0;
    for (uint32_t v = 0; v < subject->count; v++) {
        if (subject->variants[v].is_uninhabited && !subject->repr.is_c) continue;
        uint128 bits = type_discriminant(subject->type, v);
        used[count++] = is_signed ? bits_sign_extend(bits, integer->bits) : (int128)bits;
    }
    if (!count) return (Span){0, 0};
    qsort(used, count, sizeof *used, compare_discriminants);

    Span span = {used[0], used[count - 1]};
    uint128 widest = 0;
    for (uint32_t i = 1; i < count; i++) {
        uint128 gap = (uint128)used[i] - (uint128)used[i - 1];
        if (gap < widest) continue;
        widest = gap;
        span = (Span){used[i], used[i - 1]};
    }
    uint128 highest = size_mask(integer->bits / 8) >> is_signed;
    uint128 gap_around_ends = highest - ((uint128)used[count - 1] - (uint128)used[0]);
    return gap_around_ends >= widest ? (Span){used[0], used[count - 1]} : span;
}

static unsigned signed_size_for(int128 value) { return unsigned_size_for((uint128)(value < 0 ? ~value : value) << 1); }

static Scalar narrowest_tag(const Enum *subject, Span span) {
    const Type *declared = subject->repr.integer;
    if (declared) return full_scalar(SCALAR_INT, declared->bits / 8, declared->kind == TYPE_INT);
    uint64_t if_unsigned = larger(unsigned_size_for((uint128)span.first), unsigned_size_for((uint128)span.last));
    uint64_t if_signed = larger(signed_size_for(span.first), signed_size_for(span.last));
    uint64_t size = larger(smaller(if_unsigned, if_signed), subject->repr.is_c ? C_ENUM_SIZE : 1);
    return full_scalar(SCALAR_INT, (unsigned)size, if_signed < if_unsigned);
}

/* The alignment of the field that comes first in memory and is not trivial, or UINT64_MAX. Behind a tag fields are
 * sorted by rising alignment, so of several at one offset that is the least aligned. */
static uint64_t leading_align(FieldLayouts fields, const uint64_t *offsets) {
    uint64_t offset = UINT64_MAX, align = UINT64_MAX;
    for (uint32_t i = 0; i < fields.count; i++) {
        if (layout_is_trivial(fields.items[i]) || offsets[i] > offset) continue;
        align = offsets[i] < offset ? fields.items[i]->align : smaller(align, fields.items[i]->align);
        offset = offsets[i];
    }
    return align;
}

/* Grows the tag over the padding that every variant has behind it. Returns its new size. */
static unsigned widen_tag(const Enum *subject, Candidate *candidate, unsigned size) {
    uint64_t room = UINT64_MAX;
    for (uint32_t v = 0; v < subject->count; v++)
        room = smaller(room, leading_align(subject->variants[v].record.fields, candidate->offsets[v]));
    if (room <= size || room > WIDEST_INTEGER) return size;
    for (uint32_t v = 0; v < subject->count; v++)
        for (uint32_t i = 0; i < subject->variants[v].record.fields.count; i++)
            if (candidate->offsets[v][i] == size) candidate->offsets[v][i] = room;
    return (unsigned)room;
}

/* Whether one register can hold either scalar. If so, `shared` becomes that register. */
static bool merge_payloads(Scalar *shared, const Scalar *other) {
    if (shared->size != other->size || (shared->kind == SCALAR_FLOAT) != (other->kind == SCALAR_FLOAT)) return false;
    if (other->kind == SCALAR_POINTER) *shared = full_scalar(SCALAR_POINTER, other->size, false);
    return true;
}

/* The enum is a pair of tag and payload if no variant holds more than one scalar, and those agree. */
static void choose_tagged_form(const Enum *subject, Candidate *candidate) {
    Layout *layout = &candidate->layout;
    Scalar payload = {0};
    uint64_t payload_offset = 0;
    bool may_be_uninit = false;
    for (uint32_t v = 0; v < subject->count; v++) {
        FieldLayouts fields = subject->variants[v].record.fields;
        bool has_payload = false;
        for (uint32_t i = 0; i < fields.count; i++) {
            const Scalar *scalar = &fields.items[i]->scalars[0];
            if (layout_is_zero_sized(fields.items[i])) continue;
            if (has_payload || fields.items[i]->form != FORM_SCALAR) return;
            if (!payload.size) {
                payload = full_scalar(scalar->kind, scalar->size, scalar->is_signed);
                payload_offset = candidate->offsets[v][i];
            }
            if (candidate->offsets[v][i] != payload_offset || !merge_payloads(&payload, scalar)) return;
            has_payload = true;
            may_be_uninit |= scalar->may_be_uninit;
        }
        may_be_uninit |= !has_payload;
    }
    payload.may_be_uninit = may_be_uninit;
    Layout model = payload.size ? pair_layout(layout->tag.scalar, payload) : scalar_layout(layout->tag.scalar);
    if (model.second_offset == payload_offset && model.size == layout->size && model.align == layout->align)
        adopt_form(layout, &model);
}

static Layout tagged_layout(const Enum *subject) {
    Span span = discriminant_span(subject);
    Scalar tag = narrowest_tag(subject, span);
    uint64_t payload_align = tag.size;
    if (subject->repr.is_c) /* the payloads are one C union */
        for (uint32_t v = 0; v < subject->count; v++)
            for (uint32_t i = 0; i < subject->variants[v].record.fields.count; i++)
                payload_align = larger(payload_align, subject->variants[v].record.fields.items[i]->align);
    Candidate candidate = overlay_variants(subject, tag.size, payload_align);
    if (!subject->is_fixed) tag.size = (uint8_t)widen_tag(subject, &candidate, tag.size);
    tag.low = (uint128)span.first & size_mask(tag.size);
    tag.high = (uint128)span.last & size_mask(tag.size);
    candidate.layout.tag = (Tag){.kind = TAG_DIRECT, .scalar = tag};
    candidate.layout.niche = scalar_niche(tag, 0);
    choose_tagged_form(subject, &candidate);
    return candidate.layout;
}

/* For an enum with no variant that needs a tag but perhaps `sole`. */
static Layout untagged_layout(const Enum *subject, uint32_t sole) {
    Candidate candidate = overlay_variants(subject, 0, 0);
    Layout layout = {.align = 1, .is_sized = true, .is_uninhabited = true};
    if (sole != NO_VARIANT) {
        layout = candidate.records[sole];
        layout.tag.sole_variant = sole;
        Niche leading = layout.form == FORM_MEMORY ? (Niche){0} : scalar_niche(layout.scalars[0], 0);
        if (leading.exists && niche_room(&leading) >= niche_room(&layout.niche)) layout.niche = leading;
    }
    layout.variants = candidate.layout.variants;
    return layout;
}

Layout enum_layout(const Type *type) {
    Enum subject = describe(type);
    uint32_t present = 0, last_present = NO_VARIANT;
    for (uint32_t v = 0; v < subject.count; v++) {
        if (subject.variants[v].is_absent) continue;
        present++;
        last_present = v;
    }
    if (present == 0 || (present == 1 && !subject.is_fixed)) return untagged_layout(&subject, last_present);

    Layout tagged = tagged_layout(&subject), niched;
    if (subject.is_fixed || !try_niche_layout(&subject, &niched)) return tagged;
    if (niched.size != tagged.size) return niched.size < tagged.size ? niched : tagged;
    return niche_room(&niched.niche) > niche_room(&tagged.niche) ? niched : tagged;
}
