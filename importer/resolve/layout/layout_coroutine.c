/* The layout of coroutines: a common part with the upvars, the tag and the locals that cannot share their bytes, then
 * each state's own locals, on top of one another. */
#include "importer/resolve/layout/coroutine.h"
#include "importer/resolve/layout/layout_rules.h"

#define UNUSED UINT32_MAX
#define COMMON (UINT32_MAX - 1)

static uint32_t conflict_count(const CoroutineStates *states, uint32_t local) {
    uint32_t locals = states->saved_types.count, count = 0;
    for (uint32_t other = 0; other < locals; other++) count += states->conflicts[(size_t)local * locals + other];
    return count;
}

/* Of two locals that are live at once but saved in different states, the one with more conflicts becomes common. */
static void separate_conflicts(const CoroutineStates *states, uint32_t *homes) {
    uint32_t locals = states->saved_types.count;
    for (uint32_t a = 0; a < locals; a++) {
        if (homes[a] == COMMON) continue;
        for (uint32_t b = 0; b < locals; b++)
            if (states->conflicts[(size_t)a * locals + b] && homes[b] != COMMON && homes[a] != homes[b])
                homes[conflict_count(states, a) > conflict_count(states, b) ? a : b] = COMMON;
    }
}

/* For each saved local, the one state that holds it, or COMMON. */
static uint32_t *find_homes(const CoroutineStates *states) {
    uint32_t locals = states->saved_types.count, *homes = NEW_ARRAY(uint32_t, locals);
    for (uint32_t local = 0; local < locals; local++) homes[local] = UNUSED;
    for (uint32_t state = 0; state < states->states.count; state++)
        vec_each (local, &states->states.items[state].saved) homes[*local] = homes[*local] == UNUSED ? state : COMMON;
    separate_conflicts(states, homes);

    uint32_t some_home = COMMON;
    for (uint32_t local = 0; local < locals; local++) {
        if (homes[local] >= COMMON) continue;
        if (some_home != COMMON && homes[local] != some_home) return homes;
        some_home = homes[local];
    }
    for (uint32_t local = 0; local < locals; local++) homes[local] = COMMON; /* nothing would overlap */
    return homes;
}

/* Lays out `record`'s fields and then the saved locals that are given. Those may be uninitialised, so they lend no
 * niche. Each local's offset goes to `local_offsets`; the other fields' are returned in `offsets`. */
static Layout place_locals(const CoroutineStates *states, Record record, const CoroutineState *locals,
                           uint64_t *local_offsets, const uint64_t **offsets) {
    uint32_t given = record.fields.count, count = given + locals->saved.count;
    const Layout **fields = NEW_ARRAY(const Layout *, count);
    for (uint32_t i = 0; i < given; i++) fields[i] = record.fields.items[i];
    for (uint32_t i = given; i < count; i++) {
        const Layout *saved = layout_of(states->saved_types.items[locals->saved.items[i - given]]);
        Layout storage = union_layout((FieldLayouts){&saved, 1}, (Repr){0});
        fields[i] = COPY_ARRAY(Layout, &storage, 1);
    }
    record.fields = (FieldLayouts){fields, count};
    uint64_t *placed = NEW_ARRAY(uint64_t, count);
    Layout layout = record_layout(&record, placed);
    for (uint32_t i = given; i < count; i++) local_offsets[locals->saved.items[i - given]] = placed[i];
    *offsets = placed;
    return layout;
}

static Layout common_part(const Type *type, const uint32_t *homes, uint64_t *local_offsets) {
    const CoroutineStates *states = coroutine_states(type);
    Scalar tag = full_scalar(SCALAR_INT, unsigned_size_for(states->states.count - 1), false);
    tag.high = states->states.count - 1;
    Layout tag_layout = scalar_layout(tag);

    TypeList upvars = type_fields(type, WHOLE_COROUTINE);
    FieldLayouts fields = {NEW_ARRAY(const Layout *, upvars.count + 1), upvars.count + 1};
    for (uint32_t i = 0; i < upvars.count; i++) fields.items[i] = layout_of(upvars.items[i]);
    fields.items[upvars.count] = &tag_layout;
    CoroutineState common = {0};
    for (uint32_t local = 0; local < states->saved_types.count; local++)
        if (homes[local] == COMMON) vec_push(&common.saved, local);

    const uint64_t *offsets;
    Layout record = place_locals(states, (Record){.owner = type, .fields = fields}, &common, local_offsets, &offsets);
    return (Layout){.size = record.size,
                    .align = record.align,
                    .is_sized = true,
                    .is_uninhabited = record.is_uninhabited,
                    .tag = {.kind = TAG_DIRECT, .scalar = tag, .offset = offsets[upvars.count]},
                    .upvar_offsets = offsets};
}

Layout coroutine_layout(const Type *type) {
    const CoroutineStates *states = coroutine_states(type);
    const uint32_t *homes = find_homes(states);
    uint64_t *local_offsets = NEW_ARRAY(uint64_t, states->saved_types.count);
    Layout layout = common_part(type, homes, local_offsets);
    Record behind_common = {.owner = type, .prefix_size = layout.size, .prefix_align = layout.align};

    VariantLayout *variants = NEW_ARRAY(VariantLayout, states->states.count);
    for (uint32_t v = 0; v < states->states.count; v++) {
        const CoroutineState *state = &states->states.items[v];
        CoroutineState own = {0};
        vec_each (local, &state->saved)
            if (homes[*local] != COMMON) vec_push(&own.saved, *local);
        Layout record = place_locals(states, behind_common, &own, local_offsets, &variants[v].offsets);
        layout.size = larger(layout.size, record.size);
        layout.align = larger(layout.align, record.align);
        uint64_t *offsets = NEW_ARRAY(uint64_t, state->saved.count);
        for (uint32_t i = 0; i < state->saved.count; i++) offsets[i] = local_offsets[state->saved.items[i]];
        variants[v].offsets = offsets;
    }
    layout.size = align_up(layout.size, layout.align);
    layout.variants = variants;
    return layout;
}
