/* importer/resolve/index/crate.h - The loaded crates, each with the index that finds its items.
 * A library's index is mapped from the cache, and only what is looked up is ever touched. */
#ifndef MIRC_CRATE_H
#define MIRC_CRATE_H
#include "importer/parse/body_syntax.h"
#include "importer/parse/outline.h"
#include "importer/resolve/index/table.h"

typedef struct Crate {
    const CrateText *text;
    uint64_t name_hash;
    const ItemRecord *records;
    const char *strings;
    uint32_t record_count, string_size;
    uint32_t orphan_count; /* bodies that found no declaration */
    Table names;           /* see KeyKind */
    Table impls;           /* see impls.h */
    Map items, trees;
} Crate;

typedef VEC(Crate *) Crates;
/* Each after those that it depends on, so the root is last. */
extern Crates loaded_crates;

/* Leaves `impls` empty unless the text comes with its index. */
Crate *crate_open(const CrateText *text);
Text crate_store(const Crate *crate);
/* NULL if it is not loaded. */
Crate *crate_of_text(const CrateText *text);
Crate *crate_named(Text name);
/* Only among those loaded before `user`, since no other can be its dependency. */
Crate *crate_below(const Crate *user, Text name);

const Item *crate_item(Crate *crate, uint32_t number);
static inline const Item *crate_root(Crate *crate) { return crate_item(crate, 0); }
/* For a function that a stock dump calls but does not define. */
const Item *crate_foreign_function(Crate *crate, Text name);

const ItemRecord *item_record(const Item *item);
static inline bool item_has(const Item *item, uint32_t flags) { return item_record(item)->flags & flags; }
/* The same on every run. */
static inline uint64_t item_identity(const Item *item) { return hash_mix(item->crate->name_hash, item->number); }

Items crate_find(Crate *crate, uint64_t key);
Items item_children(const Item *item, ItemKind kind);
/* A closure, constant or promoted of this item; or NULL. */
const Item *item_numbered(const Item *parent, SegmentKind kind, uint32_t number);

static inline bool item_kind_is_anonymous(ItemKind kind) { return kind >= ITEM_CLOSURE; }
/* The named item whose generic parameters this one shares. */
static inline const Item *item_body_root(const Item *item) {
    while (item_kind_is_anonymous(item->kind)) item = item->parent;
    return item;
}

static inline bool item_encloses(const Item *outer, const Item *item) {
    while (item && item != outer) item = item->parent;
    return item != NULL;
}

Cursor declaration_cursor(const Crate *crate, uint32_t offset);
/* Just past the item's body or value. */
const char *declaration_end(const Item *item);
Cursor body_cursor(const Crate *crate, uint32_t offset);
/* The body there, parsed once. */
BodySyntax *crate_body(const Crate *crate, uint32_t offset);
#endif
