#include "importer/resolve/index/join.h"
#include "support/map.h"
#include <stdlib.h>

typedef VEC(uint32_t) Records;

/* All of one kind that share a path. Constructors are printed after everything else. */
typedef struct {
    Records declared, constructors;
    Records printed; /* anonymous constants, which are paired last */
    uint32_t taken;
} Queue;

typedef struct {
    const CrateText *crate;
    Outline *outline;
    Map queues;
    VEC(Queue *) all_queues;
    Map owners; /* by path: the first record that can hold others */
    Map latest; /* by path as printed: the last record that got a body */
    uint32_t orphans;
} Joiner;

static ItemRecord *record(const Joiner *joiner, uint32_t item) { return &joiner->outline->items.items[item]; }

static void remember(Map *map, uint64_t key, uint32_t item) { map_put(map, NULL, key, arena_copy(&item, sizeof item)); }

static uint32_t recall(const Map *map, uint64_t key) {
    const uint32_t *item = map_get(map, NULL, key);
    return item ? *item : 0;
}

static Queue *queue_for(Joiner *joiner, uint64_t path, ItemKind kind) {
    uint64_t key = hash_mix(path, kind);
    Queue *queue = map_get(&joiner->queues, NULL, key);
    if (!queue) {
        map_put(&joiner->queues, NULL, key, queue = NEW(Queue));
        vec_push(&joiner->all_queues, queue);
    }
    return queue;
}

static bool expects_body(const Joiner *joiner, const ItemRecord *item) {
    if (item->kind != ITEM_FUNCTION && item->kind != ITEM_CONST && item->kind != ITEM_STATIC) return false;
    bool may_be_written_bare = joiner->crate->is_stock && record(joiner, item->parent)->kind != ITEM_TRAIT;
    return !(item->flags & IS_FOREIGN) && (may_be_written_bare || item->flags & (IS_DEFINED | IS_INTRINSIC));
}

static void queue_declarations(Joiner *joiner) {
    uint32_t count = joiner->outline->items.count;
    uint64_t *paths = NEW_ARRAY(uint64_t, count);
    for (uint32_t i = 1; i < count; i++) {
        const ItemRecord *item = record(joiner, i);
        paths[i] = paths[item->owner];
        if (item->kind != ITEM_BLOCK && item->kind != ITEM_ANONYMOUS_CONST)
            paths[i] = hash_mix(paths[i], text_hash(text_of(joiner->outline->strings.start + item->name)));
        if (item->kind == ITEM_ANONYMOUS_CONST ? !expects_body(joiner, record(joiner, item->owner))
                                               : expects_body(joiner, item))
            vec_push(&queue_for(joiner, paths[i], item->kind)->declared, i);
        else if (item->flags & IS_TUPLE_LIKE)
            vec_push(&queue_for(joiner, paths[i], ITEM_FUNCTION)->constructors, i);
        bool can_own = item->kind == ITEM_MODULE || item->kind == ITEM_TRAIT || item->kind == ITEM_ENUM;
        if (joiner->crate->is_stock && can_own) remember(&joiner->owners, paths[i], i);
    }
}

static bool is_numbered(const Segment *segment) {
    return segment->kind != SEGMENT_NAME && segment->kind != SEGMENT_IMPL;
}

static uint64_t plain_path(const BodyHeader *header, uint32_t length) {
    uint64_t path = 0;
    for (const Segment *segment = header->path.items; segment < header->path.items + length; segment++)
        if (!is_numbered(segment))
            path = hash_mix(path, text_hash(segment->kind == SEGMENT_IMPL ? text_of("") : segment->name));
    return path;
}

static uint64_t printed_path(const BodyHeader *header, uint32_t length) {
    uint64_t path = 0;
    for (const Segment *segment = header->path.items; segment < header->path.items + length; segment++)
        path = hash_mix(hash_mix(path, text_hash(segment->name)), (uint64_t)segment->kind << 32 | segment->number);
    return path;
}

/* A header gives the `#N` of each item on its path, and the closure that it stands in. */
static void learn_numbers(Joiner *joiner, const BodyHeader *header, uint32_t item) {
    for (uint32_t length = header->path.count; length-- && item;) {
        if (is_numbered(&header->path.items[length])) continue;
        ItemRecord *known = record(joiner, item);
        if (known->flags & IS_NUMBERED) return;
        item = known->owner;
        if (known->kind == ITEM_VARIANT || known->kind == ITEM_FIELD) continue;
        known->flags |= IS_NUMBERED;
        known->number = header->path.items[length].number;
        uint32_t closure = length && is_numbered(&header->path.items[length - 1])
                               ? recall(&joiner->latest, printed_path(header, length))
                               : 0;
        if (closure) known->owner = closure;
    }
}

static uint32_t add_undeclared(Joiner *joiner, const BodyHeader *header, uint32_t length, ItemKind kind) {
    uint32_t parent = recall(&joiner->latest, printed_path(header, length - 1));
    if (!parent) parent = recall(&joiner->owners, plain_path(header, length - 1));
    if (!parent && length > 1) {
        parent = add_undeclared(joiner, header, length - 1, ITEM_MODULE);
        remember(&joiner->owners, plain_path(header, length - 1), parent);
    }
    uint32_t item = outline_add(joiner->outline, kind, parent, header->path.items[length - 1].name);
    record(joiner, item)->flags |= IS_UNDECLARED | IS_PUBLIC | (header->is_mutable ? IS_MUTABLE : 0);
    return item;
}

static uint32_t join_named(Joiner *joiner, const BodyHeader *header) {
    Queue *queue = queue_for(joiner, plain_path(header, header->path.count), header->kind);
    uint32_t position = queue->taken++, declared = queue->declared.count;
    if (position >= declared + queue->constructors.count) {
        if (joiner->crate->is_stock) return add_undeclared(joiner, header, header->path.count, header->kind);
        joiner->orphans++;
        return 0;
    }
    uint32_t item =
        position < declared ? queue->declared.items[position] : queue->constructors.items[position - declared];
    learn_numbers(joiner, header, item);
    return position < declared ? item : 0;
}

static uint32_t join_numbered(Joiner *joiner, const BodyHeader *header) {
    const Segment *last = &vec_last(&header->path);
    uint32_t parent = recall(&joiner->latest, printed_path(header, header->path.count - 1));
    if (!parent && last->kind != SEGMENT_CONSTANT) {
        joiner->orphans++;
        return 0;
    }
    ItemKind kind = last->kind == SEGMENT_CONSTANT   ? ITEM_ANONYMOUS_CONST
                    : last->kind == SEGMENT_PROMOTED ? ITEM_PROMOTED
                                                     : ITEM_CLOSURE;
    uint32_t item = outline_add(joiner->outline, kind, parent, (Text){0});
    record(joiner, item)->number = last->number;
    record(joiner, item)->flags =
        (header->is_simple ? IS_SIMPLE : 0) | (last->kind == SEGMENT_SYNTHETIC ? IS_SYNTHETIC : 0);
    if (!parent) vec_push(&queue_for(joiner, plain_path(header, header->path.count), kind)->printed, item);
    return item;
}

/* rustc visits the where-clause of an impl or alias before the rest of its header. */
static Records in_printed_order(const Joiner *joiner, const Records *constants, uint32_t unwanted) {
    Records ordered = {0};
    for (uint32_t first = 0, end; first < constants->count; first = end) {
        uint32_t owner = record(joiner, constants->items[first])->parent;
        for (end = first; end < constants->count && record(joiner, constants->items[end])->parent == owner;) end++;
        for (unsigned pass = 0; pass < 2; pass++)
            for (uint32_t i = first; i < end; i++) {
                uint32_t flags = record(joiner, constants->items[i])->flags;
                bool is_early = flags & IS_IN_WHERE_CLAUSE && record(joiner, owner)->kind != ITEM_FUNCTION;
                if (!(flags & unwanted) && is_early == !pass) vec_push(&ordered, constants->items[i]);
            }
    }
    return ordered;
}

/* Not every literal or path has a body, or a record, so those are left out unless all are needed. */
static bool pair_constants(Joiner *joiner, const Queue *queue, uint32_t unwanted) {
    Records declared = in_printed_order(joiner, &queue->declared, unwanted);
    Records printed = in_printed_order(joiner, &queue->printed, unwanted);
    if (declared.count != printed.count) return false;
    for (uint32_t i = 0; i < declared.count; i++) {
        ItemRecord *constant = record(joiner, declared.items[i]), *body = record(joiner, printed.items[i]);
        constant->number = printed.items[i];
        body->parent = body->owner = constant->parent;
    }
    return true;
}

static void close_queue(Joiner *joiner, const Queue *queue) {
    if (!queue->declared.count) return;
    const ItemRecord *first = record(joiner, queue->declared.items[0]);
    bool is_joined;
    if (first->kind == ITEM_ANONYMOUS_CONST) {
        bool is_discriminant = record(joiner, first->parent)->kind == ITEM_VARIANT;
        is_joined = (!is_discriminant && pair_constants(joiner, queue, IS_SIMPLE)) || pair_constants(joiner, queue, 0);
    } else {
        is_joined = queue->taken == queue->declared.count + queue->constructors.count ||
                    (first->flags & IS_INTRINSIC && !queue->taken);
    }
    if (!is_joined)
        vec_each (item, &queue->declared) record(joiner, *item)->flags |= IS_UNJOINED;
}

static void join_body(Joiner *joiner, const BodyHeader *header) {
    uint32_t item = is_numbered(&vec_last(&header->path)) ? join_numbered(joiner, header) : join_named(joiner, header);
    if (!item) return;
    remember(&joiner->latest, printed_path(header, header->path.count), item);
    ItemRecord *joined = record(joiner, item);
    joined->body = header->offset;
    joined->const_body = header->const_offset;
    joined->ordinal = header->ordinal;
}

static int compare_path_lengths(const void *left, const void *right) {
    const BodyHeader *a = left, *b = right;
    return a->path.count != b->path.count ? (a->path.count < b->path.count ? -1 : 1) : a->ordinal < b->ordinal ? -1 : 1;
}

uint32_t join_bodies(const CrateText *crate, const BodyOutline *bodies, Outline *outline) {
    Joiner joiner = {crate, outline, .orphans = 0};
    VEC(BodyHeader) early = {0}; /* hand-written MIR may put a closure before its function */
    queue_declarations(&joiner);
    vec_each (header, &bodies->bodies) {
        if (crate->is_stock && is_numbered(&vec_last(&header->path)) &&
            !recall(&joiner.latest, printed_path(header, header->path.count - 1)))
            vec_push(&early, *header);
        else
            join_body(&joiner, header);
    }
    if (early.count) qsort(early.items, early.count, sizeof(BodyHeader), compare_path_lengths);
    vec_each (header, &early) join_body(&joiner, header);
    vec_each (queue, &joiner.all_queues) close_queue(&joiner, *queue);
    return joiner.orphans;
}
