#include "importer/resolve/names/definitions.h"
#include "importer/resolve/names/stock.h"
#include "importer/resolve/names/trial.h"
#include <stdlib.h>

bool name_follows(const Syntax *path, uint32_t segment) {
    while (++segment < path->segments.count)
        if (path->segments.items[segment].kind == SEGMENT_NAME) return true;
    return false;
}

static int compare_expansion(const void *left, const void *right) {
    const Item *a = *(const Item *const *)left, *b = *(const Item *const *)right;
    uint32_t first = item_record(a)->expansion, second = item_record(b)->expansion;
    return first != second ? (first < second ? -1 : 1) : a->number < b->number ? -1 : 1;
}

static const Item *outermost_closure_block(const Item *item) {
    const Item *block = NULL;
    for (item = item->parent; item->kind == ITEM_BLOCK && item_has(item, IS_IN_CLOSURE); item = item->parent)
        block = item;
    return block;
}

static bool body_mentions(const Item *closure, const char *text) {
    const char *start = item_body_header(closure).start, *end = strstr(start, "\n}");
    return text_find(end ? text_between(start, end) : text_of(start), text) != NULL;
}

/* Nothing pairs closures with their source, but those that mention a type of this name come in the same order as the
 * blocks that declare one. */
static Items declared_by_closure(const Items *rivals, const Item *closure) {
    while (item_kind_is_anonymous(closure->parent->kind)) closure = closure->parent;
    Items blocks = {0}, own = {0}, closures = item_children(closure->parent, closure->kind);
    vec_each (rival, rivals) {
        const Item *block = outermost_closure_block(*rival);
        if (!blocks.count || vec_last(&blocks) != block) vec_push(&blocks, block);
    }
    uint32_t position = 0, mentions = 0;
    vec_each (other, &closures) {
        if (*other == closure) position = mentions;
        mentions += *other == closure ||
                    body_mentions(*other, format("#%u}::%s", item_record(*other)->number, rivals->items[0]->name));
    }
    if (blocks.count == 1) return *rivals;
    vec_each (rival, rivals)
        if (mentions == blocks.count && outermost_closure_block(*rival) == blocks.items[position])
            vec_push(&own, *rival);
    return own;
}

/* Items of one name in one body are numbered in the order of macro expansion. `closure` is the one on the path.
 * Returns them by `#N`, with NULL where it is not known which has a number. */
static Items by_number(const Items *candidates, const Item *closure) {
    Items rivals = {0}, known = {0}, numbered = {NEW_ARRAY(const Item *, candidates->count), candidates->count, 0};
    vec_each (candidate, candidates) {
        const Item *owner = crate_item((*candidate)->crate, item_record(*candidate)->owner);
        bool is_known = item_has(*candidate, IS_NUMBERED);
        if (is_known && (closure ? owner != closure : item_kind_is_anonymous(owner->kind))) continue;
        if (is_known) vec_push(&known, *candidate);
        if (is_known || item_has(*candidate, IS_IN_CLOSURE) == (closure != NULL)) vec_push(&rivals, *candidate);
    }
    if (closure && rivals.count > 1) rivals = declared_by_closure(&rivals, closure);
    if (rivals.count) qsort((void *)rivals.items, rivals.count, sizeof(const Item *), compare_expansion);
    for (uint32_t rank = 0; rank < rivals.count; rank++)
        if (!item_has(rivals.items[rank], IS_NUMBERED)) numbered.items[rank] = rivals.items[rank];
    vec_each (item, &known)
        if (item_record(*item)->number < numbered.count) numbered.items[item_record(*item)->number] = *item;
    return numbered;
}

static Items defined_namesakes(const Item *named, Text name, Namespace space) {
    static const KeyKind kinds[] = {KEY_CHILD, KEY_NESTED};
    Items namesakes = {0};
    for (size_t i = 0; i < COUNT_OF(kinds) && !namesakes.count; i++) {
        Items found = crate_find(named->crate, name_key(kinds[i], named->number, name));
        vec_each (child, &found) {
            const Item *item =
                (*child)->kind == ITEM_EXTERN_CRATE && !text_is(name, "_") ? import_target(*child, space) : *child;
            if (item && item_is_in(item, space)) vec_push(&namesakes, item);
        }
    }
    return namesakes;
}

static const Item *defined_inside(const Item *container, const Segment *segment, Namespace space) {
    static Map known;
    uint64_t key = hash_mix(text_hash(segment->name), space);
    const Item *named = item_body_root(container);
    const Items *items = map_get(&known, container, key);
    if (!items) {
        Items found = defined_namesakes(named, segment->name, space);
        if (found.count > 1) found = by_number(&found, container != named ? container : NULL);
        map_put(&known, container, key, items = arena_copy(&found, sizeof found));
    }
    if (items->count < 2) return items->count ? items->items[0] : NULL;
    if (segment->number >= items->count || !items->items[segment->number])
        fatal_at(item_location(named), "cannot tell which `%.*s` in `%s` is meant\nhelp: give them different names",
                 TEXT_ARG(segment->name), item_path(named));
    return items->items[segment->number];
}

/* A function or constant that is exported under another name is printed there with its own. */
static const Item *renamed_inside(const Item *module, Text name) {
    Items imports = item_children(module, ITEM_USE), globs = item_children(module, ITEM_GLOB);
    vec_each (glob, &globs) {
        const Item *source = item_has(*glob, IS_PUBLIC) ? import_target(*glob, TYPE_NAMES) : NULL;
        Items more = source ? item_children(source, ITEM_USE) : (Items){0};
        vec_each (import, &more) vec_push(&imports, *import);
    }
    vec_each (import, &imports) {
        const Item *target = item_has(*import, IS_RENAMED) ? import_target(*import, VALUE_NAMES) : NULL;
        if (target && text_is(name, target->name)) return target;
    }
    return NULL;
}

static const Item *visible_inside(const Item *container, const Segment *segment, Namespace space,
                                  bool follows_imports) {
    const Item *item = defined_inside(container, segment, space);
    if (item || !follows_imports || container->kind != ITEM_MODULE) return item;
    item = lookup_inside(container, segment->name, space);
    return item || space != VALUE_NAMES || !item_has(container, IS_PUBLIC) ? item
                                                                           : renamed_inside(container, segment->name);
}

/* `f::x` can be in the module `f` or in the function `f`. */
typedef struct {
    const Syntax *path;
    Namespace space;
    bool prefers_bodies;
    const Item *rival; /* a function that has the name of a module on the way */
} Search;

static const Item *part_named(const Item *whole, Text name) {
    Items parts = item_children(whole, whole->kind == ITEM_ENUM ? ITEM_VARIANT : ITEM_FIELD);
    vec_each (part, &parts)
        if (text_is(name, (*part)->name)) return *part;
    return NULL;
}

/* A constant in a type's declaration can declare items too. Returns the type, variant or field that holds the constant
 * which the path enters, and moves `*segment` from the type to that constant. NULL if it enters none. */
static const Item *constant_holder(const Item *type, const Syntax *path, uint32_t *segment) {
    const Segment *segments = path->segments.items;
    uint32_t constant = *segment + 1;
    while (constant < path->segments.count && segments[constant].kind == SEGMENT_NAME) constant++;
    if (!name_follows(path, constant) || segments[constant].kind != SEGMENT_CONSTANT) return NULL;
    for (uint32_t i = *segment + 1; type && i < constant; i++) type = part_named(type, segments[i].name);
    if (type) *segment = constant;
    return type;
}

static Found find_from(Search *search, const Item *container, uint32_t first, bool follows_imports) {
    const Syntax *path = search->path;
    const Segment *segments = path->segments.items;
    for (; first < path->segments.count && segments[first].kind != SEGMENT_NAME; first++) {
        const Item *inner = item_numbered(container, segments[first].kind, segments[first].number);
        if (inner) container = inner;
    }
    if (first >= path->segments.count) return (Found){0};
    if (first + 1 == path->segments.count)
        return (Found){visible_inside(container, &segments[first], search->space, follows_imports), first};
    bool tries_body = search->prefers_bodies || segments[first + 1].kind != SEGMENT_NAME;
    for (unsigned attempt = 0; attempt < 2; attempt++, tries_body = !tries_body) {
        const Item *item =
            visible_inside(container, &segments[first], tries_body ? VALUE_NAMES : TYPE_NAMES, follows_imports);
        if (!item) continue;
        bool is_type = item->kind >= ITEM_STRUCT && item->kind <= ITEM_TRAIT;
        uint32_t constant = first;
        const Item *holder = is_type ? constant_holder(item, path, &constant) : NULL;
        if (holder) return find_from(search, holder, constant, follows_imports);
        if (!name_follows(path, first) || is_type) return (Found){item, first};
        Found inner = find_from(search, item, first + 1, follows_imports || item->crate != container->crate);
        if (inner.item && !tries_body && !attempt && !search->rival)
            search->rival = defined_inside(container, &segments[first], VALUE_NAMES);
        if (inner.item) return inner;
    }
    return (Found){0};
}

Found find_inside(const Item *container, const Syntax *path, uint32_t first, Namespace space) {
    return find_from(&(Search){path, space, false, NULL}, container, first, true);
}

static Found find_in_crate(Scope *scope, Crate *crate, const Syntax *path, Namespace space) {
    bool is_own = crate == scope->item->crate;
    Search search = {path, space, false, NULL};
    Found in_module = find_from(&search, crate_root(crate), !is_own, !is_own);
    if (!search.rival) return in_module;
    search.prefers_bodies = true;
    Found in_body = find_from(&search, crate_root(crate), !is_own, !is_own);
    scope->local_uses++;
    /* What a function declares gets out of it only as an `impl Trait`. */
    bool is_inside = item_encloses(search.rival, scope->item);
    bool can_leave = item_is_in(in_body.item, TYPE_NAMES) && search.rival->kind == ITEM_FUNCTION &&
                     declaration_of(search.rival)->opaques.count;
    if (in_body.item == in_module.item || (!is_inside && !can_leave)) return in_module;
    if (is_inside) trial_note_shadowed(scope, in_module.item);
    return scope_choose(scope, path, 2) ? in_module : in_body;
}

Found find_definition(Scope *scope, const Syntax *path, Namespace space) {
    Crate *own = scope->item->crate;
    Crate *named = path->segments.count > 1 ? crate_below(own, path->segments.items[0].name) : NULL;
    Found local = find_in_crate(scope, own, path, space);
    Found foreign = named ? find_in_crate(scope, named, path, space) : (Found){0};
    /* A module can be named like a crate. */
    if (local.item && foreign.item && local.item != foreign.item) return scope_choose(scope, path, 2) ? foreign : local;
    if (local.item || foreign.item) return local.item ? local : foreign;
    return own->text->is_stock ? find_in_stock_dump(scope, path, space) : (Found){0};
}
