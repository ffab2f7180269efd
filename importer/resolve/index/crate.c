#include "importer/resolve/index/crate.h"
#include "importer/resolve/index/inline_constant.h"
#include "importer/resolve/index/join.h"

enum { TEXT_SIZE_LIMIT = 1 << 30, ALIGNMENT = 8 };

typedef struct {
    Item item;
    const ItemRecord *record;
} Node;

/* An index is this, then the records, the two tables and the strings. */
typedef struct {
    uint32_t record_count, string_size, orphan_count, unused;
    struct {
        uint32_t bucket_bits, entry_count;
    } tables[2];
} IndexHeader;

Crates loaded_crates;

static SegmentKind segment_kind_of(const ItemRecord *item) {
    if (item->kind == ITEM_CLOSURE) return item->flags & IS_SYNTHETIC ? SEGMENT_SYNTHETIC : SEGMENT_CLOSURE;
    return item->kind == ITEM_PROMOTED ? SEGMENT_PROMOTED : SEGMENT_CONSTANT;
}

/* The `{closure@..}` in the type of a closure's first parameter. */
static Text closure_span(const Crate *crate, const ItemRecord *closure) {
    const BodySyntax *body = parse_body_signature(body_cursor(crate, closure->body - 1));
    Text type = body->parameter_count ? body->locals.items[1].type.text : (Text){0};
    const char *brace = text_find(type, "{");
    return brace ? text_between(brace, type.start + type.length) : (Text){0};
}

static void add_keys(const Crate *crate, uint32_t number, TableEntries *keys) {
    const ItemRecord *item = &crate->records[number], *parent = &crate->records[item->parent];
    Text name = text_of(crate->strings + item->name);
    uint64_t found[4];
    unsigned count = 0;
    if (item->kind == ITEM_GLOB) found[count++] = name_key(KEY_GLOB, item->parent, name);
    if (item_kind_is_anonymous(item->kind) && item->body)
        found[count++] = numbered_key(item->parent, segment_kind_of(item), item->number);
    if (item->kind == ITEM_CLOSURE && crate->text->is_stock)
        found[count++] = name_key(KEY_SPAN, 0, closure_span(crate, item));
    if (name.length && item->kind != ITEM_FIELD) {
        found[count++] = name_key(KEY_CHILD, item->parent, name);
        uint32_t owner = item->owner;
        while (item_kind_is_anonymous(crate->records[owner].kind)) owner = crate->records[owner].owner;
        if (owner != item->parent) found[count++] = name_key(KEY_NESTED, owner, name);
        bool is_definition = item->kind == ITEM_MODULE || item->kind > ITEM_EXTERN_CRATE;
        if (is_definition && parent->kind != ITEM_IMPL) found[count++] = name_key(KEY_NAMED, 0, name);
        if (item->flags & IS_KERNEL && item->body) found[count++] = name_key(KEY_KERNEL, 0, (Text){0});
    }
    for (unsigned i = 0; i < count; i++) vec_push(keys, (TableEntry){found[i], number, 0});
}

static void build_index(Crate *crate) {
    const CrateText *text = crate->text;
    if (text->bodies.text.length > TEXT_SIZE_LIMIT || text->declarations.text.length > TEXT_SIZE_LIMIT)
        fatal("the dump of `%s` is larger than 1 GiB\nhelp: split the crate into smaller ones", text->name);
    Outline outline = {0};
    outline_declarations(text, &outline);
    BodyOutline bodies = outline_bodies(text);
    crate->orphan_count = join_bodies(text, &bodies, &outline);
    crate->records = outline.items.items;
    crate->record_count = outline.items.count;
    crate->strings = outline.strings.start;
    crate->string_size = (uint32_t)outline.strings.length;

    TableEntries keys = {0};
    for (uint32_t i = 1; i < crate->record_count; i++) add_keys(crate, i, &keys);
    vec_each (mark, &outline.marks)
        vec_push(&keys, (TableEntry){name_key(KEY_MARK, mark->kind, mark->name), mark->item, 0});
    Map seen = {0};
    vec_each (allocation, &bodies.allocations) {
        if (map_get(&seen, NULL, allocation->id)) continue;
        map_put(&seen, NULL, allocation->id, allocation);
        vec_push(&keys, (TableEntry){name_key(KEY_ALLOCATION, allocation->id, (Text){0}), allocation->offset, 0});
    }
    crate->names = table_build(keys);
}

static size_t padded(size_t size) { return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT; }

static void store_part(Buffer *index, const void *bytes, size_t size) {
    if (size) buffer_add(index, bytes, size);
    buffer_add(index, (char[ALIGNMENT]){0}, padded(size) - size);
}

Text crate_store(const Crate *crate) {
    const Table *tables[] = {&crate->names, &crate->impls};
    IndexHeader header = {crate->record_count, crate->string_size, crate->orphan_count, .unused = 0};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        header.tables[i].bucket_bits = tables[i]->bucket_bits;
        header.tables[i].entry_count = tables[i]->entry_count;
    }
    Buffer index = {0};
    store_part(&index, &header, sizeof header);
    store_part(&index, crate->records, crate->record_count * sizeof(ItemRecord));
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        store_part(&index, tables[i]->entries, tables[i]->entry_count * sizeof(TableEntry));
        store_part(&index, tables[i]->starts, table_start_count(tables[i]) * sizeof(uint32_t));
    }
    store_part(&index, crate->strings, crate->string_size);
    return buffer_text(&index);
}

static const void *take_part(const Crate *crate, Text *index, size_t size) {
    if (padded(size) > index->length)
        fatal("the cached index of `%s` is damaged\nhelp: delete mirc's cache folder, which `mirc doctor` names",
              crate->text->name);
    const void *part = index->start;
    *index = (Text){index->start + padded(size), index->length - padded(size)};
    return part;
}

static void map_index(Crate *crate) {
    Text index = crate->text->index;
    const IndexHeader *header = take_part(crate, &index, sizeof *header);
    Table *tables[] = {&crate->names, &crate->impls};
    crate->record_count = header->record_count;
    crate->string_size = header->string_size;
    crate->orphan_count = header->orphan_count;
    crate->records = take_part(crate, &index, header->record_count * sizeof(ItemRecord));
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        *tables[i] =
            (Table){.bucket_bits = header->tables[i].bucket_bits % 32, .entry_count = header->tables[i].entry_count};
        tables[i]->entries = take_part(crate, &index, tables[i]->entry_count * sizeof(TableEntry));
        tables[i]->starts = take_part(crate, &index, table_start_count(tables[i]) * sizeof(uint32_t));
    }
    crate->strings = take_part(crate, &index, header->string_size);
}

Crate *crate_open(const CrateText *text) {
    Crate *crate = NEW(Crate);
    crate->text = text;
    crate->name_hash = text_hash(text_of(text->name));
    if (text->index.length)
        map_index(crate);
    else
        build_index(crate);
    vec_push(&loaded_crates, crate);
    return crate;
}

Crate *crate_of_text(const CrateText *text) {
    vec_each (crate, &loaded_crates)
        if ((*crate)->text == text) return *crate;
    return NULL;
}

Crate *crate_below(const Crate *user, Text name) {
    for (uint32_t i = 0; i < loaded_crates.count && loaded_crates.items[i] != user; i++)
        if (text_is(name, loaded_crates.items[i]->text->name)) return loaded_crates.items[i];
    return NULL;
}

Crate *crate_named(Text name) { return crate_below(NULL, name); }

static const Item *new_item(Crate *crate, uint32_t number, const ItemRecord *record, const char *name) {
    Node *node = NEW(Node);
    node->record = record;
    node->item = (Item){
        .kind = record->kind,
        .name = name,
        .parent = number ? crate_item(crate, record->parent) : NULL,
        .crate = crate,
        .number = number,
        .is_foreign = record->flags & IS_FOREIGN,
        .is_mutable = record->flags & IS_MUTABLE,
        .is_intrinsic = record->flags & IS_INTRINSIC,
        .has_body = record->body && (!(record->flags & IS_INTRINSIC) || record->flags & IS_DEFINED),
    };
    return &node->item;
}

const Item *crate_item(Crate *crate, uint32_t number) {
    const Item *item = map_get(&crate->items, NULL, number);
    if (item) return item;
    const ItemRecord *record = &crate->records[number];
    item = new_item(crate, number, record, crate->strings + record->name);
    map_put(&crate->items, NULL, number, item);
    return item;
}

const Item *crate_foreign_function(Crate *crate, Text name) {
    static const ItemRecord record = {.kind = ITEM_FUNCTION, .flags = IS_FOREIGN | IS_UNDECLARED | IS_UNSAFE};
    const Item *item = map_get(&crate->items, &record, text_hash(name));
    if (item) return item;
    item = new_item(crate, crate->record_count, &record, text_to_string(name));
    map_put(&crate->items, &record, text_hash(name), item);
    return item;
}

const ItemRecord *item_record(const Item *item) { return ((const Node *)item)->record; }

Items crate_find(Crate *crate, uint64_t key) {
    TableRun run = table_find(&crate->names, key);
    if (!run.count) return (Items){0};
    Items items = {NEW_ARRAY(const Item *, run.count), .capacity = run.count};
    vec_each (entry, &run) items.items[items.count++] = crate_item(crate, entry->value);
    return items;
}

Items item_children(const Item *item, ItemKind kind) {
    Items children = {0};
    const ItemRecord *records = item->crate->records;
    for (uint32_t child = item_record(item)->first_child; child; child = records[child].next_sibling)
        if (records[child].kind == kind) vec_push(&children, crate_item(item->crate, child));
    return children;
}

const Item *item_numbered(const Item *parent, SegmentKind kind, uint32_t number) {
    TableRun run = table_find(&parent->crate->names, numbered_key(parent->number, kind, number));
    if (run.count > 1)
        return inline_constant_among(crate_find(parent->crate, numbered_key(parent->number, kind, number)));
    return run.count ? crate_item(parent->crate, run.items[0].value) : NULL;
}

Cursor declaration_cursor(const Crate *crate, uint32_t offset) {
    const Section *section = &crate->text->declarations;
    return (Cursor){section->text.length ? section->text.start + offset : "", section, false, 0};
}

const char *declaration_end(const Item *item) {
    Cursor cursor = declaration_cursor(item->crate, item_record(item)->start);
    for (char next; (next = peek(&cursor)) && next != ';';) {
        skip_group(&cursor);
        if (next == '{' && item->kind == ITEM_FUNCTION && !stops_at(&cursor, ",>")) break;
    }
    return cursor.at;
}

BodySyntax *crate_body(const Crate *crate, uint32_t offset) {
    static Map parsed;
    BodySyntax *body = map_get(&parsed, crate, offset);
    if (!body) map_put(&parsed, crate, offset, body = parse_body(body_cursor(crate, offset), !crate->text->is_sysroot));
    return body;
}

Cursor body_cursor(const Crate *crate, uint32_t offset) {
    return (Cursor){crate->text->bodies.text.start + offset, &crate->text->bodies, true, 0};
}
