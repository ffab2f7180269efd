/* importer/resolve/index/table.h - A hash table that is built once and can be used straight from a mapped file.
 * A key is itself a 64-bit hash, and may have many entries. */
#ifndef MIRC_TABLE_H
#define MIRC_TABLE_H
#include "support/map.h"
#include "support/text.h"
#include "support/vec.h"

typedef struct {
    uint64_t key;
    uint32_t value, detail;
} TableEntry;
typedef VEC(TableEntry) TableEntries;

typedef struct {
    const TableEntry *entries; /* by key, then by value */
    const uint32_t *starts;    /* for each value of a key's top bits, and one more */
    uint32_t bucket_bits, entry_count;
} Table;

typedef struct {
    const TableEntry *items;
    uint32_t count;
} TableRun;

Table table_build(TableEntries entries);
TableRun table_find(const Table *table, uint64_t key);

static inline size_t table_start_count(const Table *table) { return ((size_t)1 << table->bucket_bits) + 1; }

typedef enum {
    KEY_CHILD,    /* number: its parent; name. Imports too */
    KEY_GLOB,     /* number: its parent */
    KEY_NESTED,   /* an item inside a body. number: the named item around it; name */
    KEY_NUMBERED, /* a closure, constant or promoted. number: its parent; name: see `numbered_key` */
    KEY_NAMED,    /* name: of an item anywhere but in an impl */
    KEY_MARK,     /* number: a MarkKind; name */
    KEY_KERNEL,
    KEY_ALLOCATION, /* number: its id. The value is its offset in the bodies */
    KEY_SPAN,       /* name: a closure as a stock dump prints its type */
} KeyKind;

static inline uint64_t name_key(KeyKind kind, uint32_t number, Text name) {
    return hash_mix(hash_mix(kind, number), text_hash(name));
}
static inline uint64_t numbered_key(uint32_t parent, unsigned segment_kind, uint32_t number) {
    return hash_mix(hash_mix(KEY_NUMBERED, parent), (uint64_t)segment_kind << 32 | number);
}
#endif
