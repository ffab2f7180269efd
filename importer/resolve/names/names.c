#include "importer/resolve/names/names.h"

typedef struct {
    const Item *item;       /* NULL if the name means nothing */
    const Item *visible_in; /* NULL if it is public */
    /* Imports can form cycles. Nothing found while one is open holds only for that round of lookups. */
    uint32_t round;
} Binding;

static uint32_t round_number = 1, open_lookups, cycles_met;

bool item_is_in(const Item *item, Namespace space) {
    switch (item->kind) {
    case ITEM_FUNCTION:
    case ITEM_CONST:
    case ITEM_STATIC: return space == VALUE_NAMES;
    case ITEM_STRUCT: return space == TYPE_NAMES || item_has(item, IS_TUPLE_LIKE | IS_UNIT_LIKE);
    case ITEM_VARIANT: return true;
    default: return space == TYPE_NAMES && item->kind != ITEM_USE && item->kind != ITEM_EXTERN_CRATE;
    }
}

static const Item *module_around(const Item *item) {
    while (item->kind != ITEM_MODULE) item = item->parent;
    return item;
}

static bool is_within(const Item *item, const Item *module) { return !module || item_encloses(module, item); }

static const Item *visibility_of(const Item *item) {
    return item_has(item, IS_PUBLIC) ? NULL : crate_item(item->crate, item_record(item)->visible_in);
}

static Binding remembered(const Item *subject, Text name, Namespace space,
                          Binding (*search)(const Item *subject, Text name, Namespace space)) {
    static Map known;
    uint64_t key = hash_mix(text_hash(name), space);
    Binding *binding = map_get(&known, subject, key);
    if (binding && (!binding->round || binding->round == round_number)) {
        cycles_met += binding->round != 0;
        return *binding;
    }
    if (!binding) map_put(&known, subject, key, binding = NEW(Binding));
    *binding = (Binding){.round = round_number};
    uint32_t cycles_before = cycles_met;
    open_lookups++;
    *binding = search(subject, name, space);
    open_lookups--;
    binding->round = binding->item || cycles_met == cycles_before || !open_lookups ? 0 : round_number;
    round_number += !open_lookups;
    return *binding;
}

static const Item *dependency_named(Crate *crate, Text name) {
    vec_each (dependency, &crate->text->dependencies) {
        if (text_is(name, dependency->extern_name)) return crate_root(crate_of_text(dependency->crate));
    }
    return NULL;
}

/* A macro's `$crate` prints as the real name of a crate, which need not be a direct dependency. */
static const Item *extern_prelude(Crate *crate, Text name) {
    Items declared = crate_find(crate, name_key(KEY_CHILD, 0, name));
    vec_each (item, &declared)
        if ((*item)->kind == ITEM_EXTERN_CRATE) return import_target(*item, TYPE_NAMES);
    const Item *root = dependency_named(crate, name);
    return root || !crate_below(crate, name) ? root : crate_root(crate_below(crate, name));
}

static const Item *first_segment(const Item *scope, Text name, bool is_global, Namespace space) {
    if (text_is(name, "crate")) return crate_root(scope->crate);
    if (text_is(name, "self")) return module_around(scope);
    if (text_is(name, "super")) return lookup_inside(module_around(scope), name, space);
    if (!is_global) return lookup_around(scope, name, space);
    const Item *item =
        scope->crate->text->edition == 2015 ? lookup_inside(crate_root(scope->crate), name, space) : NULL;
    return item || space != TYPE_NAMES ? item : extern_prelude(scope->crate, name);
}

static Binding search_import(const Item *import, Text unused, Namespace space) {
    (void)unused;
    const char *path = import->crate->strings + item_record(import)->start;
    if (import->kind == ITEM_EXTERN_CRATE) {
        const Item *root =
            strcmp(path, "self") == 0 ? crate_root(import->crate) : dependency_named(import->crate, text_of(path));
        return (Binding){.item = space == TYPE_NAMES ? root : NULL};
    }
    bool is_global = starts_with(path, "::") || import->crate->text->edition == 2015;
    const Item *item = NULL;
    do {
        path += strspn(path, ":");
        Text name = {path, strcspn(path, ":")};
        path += name.length;
        Namespace wanted = *path ? TYPE_NAMES : space;
        item = item ? lookup_inside(item, name, wanted) : first_segment(import->parent, name, is_global, wanted);
    } while (item && *path);
    return (Binding){.item = item && item_is_in(item, space) ? item : NULL};
}

const Item *import_target(const Item *import, Namespace space) {
    return remembered(import, (Text){0}, space, search_import).item;
}

static Binding binding_inside(const Item *container, Text name, Namespace space);

static Binding search_globs(const Item *container, Text name, Namespace space) {
    Items globs = crate_find(container->crate, name_key(KEY_GLOB, container->number, (Text){0}));
    Binding best = {0};
    vec_each (glob, &globs) {
        const Item *source = item_has(*glob, IS_PRELUDE) ? NULL : import_target(*glob, TYPE_NAMES);
        Binding found = source ? binding_inside(source, name, space) : (Binding){0};
        if (!found.item || !is_within(container, found.visible_in)) continue;
        const Item *limit = visibility_of(*glob);
        if (limit && is_within(limit, found.visible_in)) found.visible_in = limit;
        if (!found.visible_in) return found;
        if (!best.item || is_within(best.visible_in, found.visible_in)) best = found;
    }
    return best;
}

static Binding binding_inside(const Item *container, Text name, Namespace space) {
    Items named = crate_find(container->crate, name_key(KEY_CHILD, container->number, name));
    Binding found = {0};
    vec_each (child, &named) {
        bool is_import = (*child)->kind == ITEM_USE || (*child)->kind == ITEM_EXTERN_CRATE;
        const Item *item = is_import ? import_target(*child, space) : item_is_in(*child, space) ? *child : NULL;
        if (item && found.item && item != found.item)
            fatal("`%s` has two items named `%.*s`, which only macro hygiene tells apart\nhelp: rename one of them",
                  item_path(container), TEXT_ARG(name));
        if (item && (!found.item || found.visible_in)) found = (Binding){item, visibility_of(*child), 0};
    }
    return found.item ? found : remembered(container, name, space, search_globs);
}

const Item *lookup_inside(const Item *container, Text name, Namespace space) {
    if (text_is(name, "self")) return container;
    if (text_is(name, "super")) return container->parent ? module_around(container->parent) : NULL;
    return binding_inside(container, name, space).item;
}

static const Item *standard_prelude(Crate *crate, Text name, Namespace space) {
    Items globs = crate_find(crate, name_key(KEY_GLOB, 0, (Text){0}));
    vec_each (glob, &globs) {
        const Item *prelude = item_has(*glob, IS_PRELUDE) ? import_target(*glob, TYPE_NAMES) : NULL;
        if (prelude) return lookup_inside(prelude, name, space);
    }
    const Item *implied = crate->text->is_stock ? item_at("std::prelude::rust_2024") : NULL;
    return implied ? lookup_inside(implied, name, space) : NULL;
}

const Item *lookup_around(const Item *scope, Text name, Namespace space) {
    for (const Item *outer = scope;; outer = outer->parent) {
        if (outer->kind != ITEM_MODULE && outer->kind != ITEM_BLOCK) continue;
        const Item *item = lookup_inside(outer, name, space);
        if (item) return item;
        if (outer->kind == ITEM_MODULE) break;
    }
    if (type_primitive(name)) return NULL;
    const Item *root = space == TYPE_NAMES ? extern_prelude(scope->crate, name) : NULL;
    return root ? root : standard_prelude(scope->crate, name, space);
}

const Item *lookup_path(const Item *scope, const Syntax *path, Namespace space, uint32_t *taken) {
    const Item *item = NULL;
    for (*taken = 0; *taken < path->segments.count && (!*taken || (item && item->kind == ITEM_MODULE)); ++*taken) {
        Text name = path->segments.items[*taken].name;
        Namespace wanted = *taken + 1 < path->segments.count ? TYPE_NAMES : space;
        item = item ? lookup_inside(item, name, wanted) : first_segment(scope, name, path->is_global, wanted);
    }
    return item;
}
