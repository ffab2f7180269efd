#include "importer/resolve/index/table.h"
#include <stdlib.h>

static int compare_entries(const void *left, const void *right) {
    const TableEntry *a = left, *b = right;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : (a->value > b->value) - (a->value < b->value);
}

static uint64_t bucket_of(const Table *table, uint64_t key) { return key >> (64 - table->bucket_bits); }

Table table_build(TableEntries entries) {
    Table table = {entries.items, .bucket_bits = 1, .entry_count = entries.count};
    while ((uint64_t)4 << table.bucket_bits < entries.count) table.bucket_bits++;
    if (entries.count) qsort(entries.items, entries.count, sizeof(TableEntry), compare_entries);
    uint32_t *starts = NEW_ARRAY(uint32_t, table_start_count(&table));
    vec_each (entry, &entries) starts[bucket_of(&table, entry->key) + 1]++;
    for (size_t i = 1; i < table_start_count(&table); i++) starts[i] += starts[i - 1];
    table.starts = starts;
    return table;
}

TableRun table_find(const Table *table, uint64_t key) {
    if (!table->entry_count) return (TableRun){0};
    uint32_t first = table->starts[bucket_of(table, key)], limit = table->starts[bucket_of(table, key) + 1];
    while (first < limit && table->entries[first].key < key) first++;
    uint32_t end = first;
    while (end < limit && table->entries[end].key == key) end++;
    return (TableRun){table->entries + first, end - first};
}
