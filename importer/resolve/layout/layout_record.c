/* The layout of structs, tuples, variants and unions.
 * Fields are sorted so as to waste no padding, and so that the best niche lies near one end: that leaves an enum
 * around the record the longest run of bytes for its other variants. */
#include "importer/resolve/layout/layout_rules.h"
#include <stdlib.h>

typedef enum { NICHE_EARLY, NICHE_LATE } NicheSide;

/* Fields go into memory by rising keys, the first key deciding first. */
typedef struct {
    uint128 keys[3];
    uint32_t field;
} Rank;

/* The extremes among the fields that may move. */
typedef struct {
    uint64_t align;
    uint128 room;
} Extremes;

static int compare_ranks(const void *left, const void *right) {
    const Rank *a = left, *b = right;
    for (size_t i = 0; i < COUNT_OF(a->keys); i++)
        if (a->keys[i] != b->keys[i]) return a->keys[i] < b->keys[i] ? -1 : 1;
    return a->field < b->field ? -1 : 1;
}

static uint64_t packed_align(const Record *record, uint64_t align) {
    return record->repr.pack ? smaller(align, record->repr.pack) : align;
}

/* A field sorts as if it were as aligned as its size allows, so `[u8; 4]` goes with `u32`. */
static uint64_t sorting_align(const Record *record, const Layout *field, Extremes most, NicheSide side) {
    if (record->repr.pack) return packed_align(record, field->align);
    uint64_t by_size = (uint64_t)1 << __builtin_ctzll(larger(field->size, field->align));
    if (!most.room) return by_size;
    if (side == NICHE_EARLY) return smaller(by_size, most.align);
    return niche_room(&field->niche) == most.room ? field->align : by_size;
}

static Rank rank_field(const Record *record, uint32_t index, Extremes most, NicheSide side) {
    const Layout *field = record->fields.items[index];
    uint128 align = sorting_align(record, field, most, side), room = niche_room(&field->niche);
    if (record->prefix_size) return (Rank){{align, room}, index}; /* small fields fill the gap behind the tag */
    if (side == NICHE_EARLY) return (Rank){{~align, ~room, field->niche.offset}, index};
    uint128 behind_niche = field->size - field->niche.offset - field->niche.scalar.size;
    return (Rank){{~align, room, room ? ~behind_niche : 0}, index};
}

static Rank *memory_order(const Record *record, NicheSide side) {
    uint32_t count = record->fields.count;
    Rank *ranks = NEW_ARRAY(Rank, count);
    for (uint32_t i = 0; i < count; i++) ranks[i].field = i;
    if (record->keeps_order || count < 2) return ranks;

    uint32_t movable = count - record->keeps_last;
    Extremes most = {1, 0};
    for (uint32_t i = 0; i < movable; i++) {
        const Layout *field = record->fields.items[i];
        most.align = larger(most.align, field->align);
        if (niche_room(&field->niche) > most.room) most.room = niche_room(&field->niche);
    }
    for (uint32_t i = 0; i < movable; i++) ranks[i] = rank_field(record, i, most, side);
    qsort(ranks, movable, sizeof *ranks, compare_ranks);
    return ranks;
}

static Layout place_fields(const Record *record, NicheSide side, uint64_t *offsets) {
    Layout layout = {.align = larger(1, record->prefix_align), .is_sized = true};
    uint64_t end = align_up(record->prefix_size, layout.align);
    const Rank *order = memory_order(record, side);
    for (uint32_t i = 0; i < record->fields.count; i++) {
        const Layout *field = record->fields.items[order[i].field];
        if (!field->is_sized && !(record->keeps_last && i + 1 == record->fields.count))
            fatal("a field of `%s` has no fixed size\nhelp: only the last field of a struct may be unsized",
                  type_name(record->owner));
        uint64_t align = packed_align(record, field->align), offset = align_up(end, align);
        offsets[order[i].field] = offset;
        end = checked_size(record->owner, (uint128)offset + field->size);
        layout.align = larger(layout.align, align);
        layout.is_sized &= field->is_sized;
        layout.is_uninhabited |= field->is_uninhabited;
        uint128 room = niche_room(&field->niche), best = niche_room(&layout.niche);
        if (room > best || (room && room == best && side == NICHE_LATE)) {
            layout.niche = field->niche;
            layout.niche.offset += offset;
        }
    }
    layout.align = larger(layout.align, record->repr.align);
    layout.size = checked_size(record->owner, align_up(end, layout.align));
    return layout;
}

/* A record has the form of its one field that takes room, or is a pair of its two, if it adds no padding to them. */
static void choose_form(const Record *record, const uint64_t *offsets, Layout *layout) {
    uint32_t found[2], count = 0;
    for (uint32_t i = 0; i < record->fields.count; i++) {
        if (layout_is_zero_sized(record->fields.items[i])) continue;
        if (count == 2) return;
        found[count++] = i;
    }
    if (!count || !layout->is_sized) return;
    bool is_swapped = count == 2 && offsets[found[1]] < offsets[found[0]];
    uint32_t first = found[is_swapped];
    Layout model = *record->fields.items[first];
    if (count == 2) {
        uint32_t second = found[!is_swapped];
        const Layout *other = record->fields.items[second];
        if (model.form != FORM_SCALAR || other->form != FORM_SCALAR) return;
        model = pair_layout(model.scalars[0], other->scalars[0]);
        if (offsets[second] != model.second_offset) return;
    }
    if (model.form == FORM_SCALAR && record->repr.is_c) return; /* C passes such a struct unlike its field */
    if (offsets[first] == 0 && model.size == layout->size && model.align == layout->align) adopt_form(layout, &model);
}

Layout record_layout(const Record *record, uint64_t *offsets) {
    Layout layout = place_fields(record, NICHE_EARLY, offsets);
    uint64_t before = layout.niche.offset, behind = layout.size - before - layout.niche.scalar.size;
    if (layout.niche.exists && before && behind && !record->keeps_last) {
        uint64_t late_before = place_fields(record, NICHE_LATE, offsets).niche.offset;
        layout = place_fields(record, late_before > larger(before, behind) ? NICHE_LATE : NICHE_EARLY, offsets);
    }
    choose_form(record, offsets, &layout);
    return layout;
}

static bool same_scalars(const Layout *a, const Layout *b) {
    for (int i = 0; i < 2; i++)
        if (a->scalars[i].kind != b->scalars[i].kind || a->scalars[i].size != b->scalars[i].size ||
            a->scalars[i].is_signed != b->scalars[i].is_signed)
            return false;
    return true;
}

Layout union_layout(FieldLayouts fields, Repr repr) {
    Layout layout = {.align = 1, .is_sized = true};
    const Layout *model = NULL;
    bool is_uniform = !repr.is_c;
    for (uint32_t i = 0; i < fields.count; i++) {
        const Layout *field = fields.items[i];
        layout.size = larger(layout.size, field->size);
        layout.align = larger(layout.align, field->align);
        if (layout_is_zero_sized(field)) continue;
        is_uniform &= field->form != FORM_MEMORY && (!model || same_scalars(model, field));
        model = field;
    }
    if (repr.pack) layout.align = smaller(layout.align, repr.pack);
    layout.align = larger(layout.align, repr.align);
    layout.size = align_up(layout.size, layout.align);
    if (model && is_uniform && model->align == layout.align) {
        adopt_form(&layout, model);
        layout.scalars[0] = scalar_without_validity(layout.scalars[0]);
        if (layout.form == FORM_PAIR) layout.scalars[1] = scalar_without_validity(layout.scalars[1]);
    }
    return layout;
}
