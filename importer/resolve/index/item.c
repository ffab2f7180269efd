/* Answers what model/item.h asks about an item, from its crate's index and declarations. */
#include "importer/parse/body_syntax.h"
#include "importer/resolve/names/generics.h"
#include "importer/resolve/names/names.h"

const CrateText *item_crate_text(const Item *item) { return item->crate->text; }

const char *item_path(const Item *item) { return item_use_name(item, (TypeList){0}); }

Location item_location(const Item *item) {
    const CrateText *text = item->crate->text;
    const ItemRecord *record = item_record(item);
    if (text->is_sysroot) return (Location){0};
    if (record->body) return crate_body(item->crate, record->body - 1)->at;
    if (!text->declarations.text.length || record->flags & IS_UNDECLARED) return (Location){0};
    return section_location(&text->declarations, declaration_cursor(item->crate, record->start).at);
}

bool item_attribute(const Item *item, const char *name, Text *value) {
    if (!item->parent || item_has(item, IS_UNDECLARED) || item_kind_is_anonymous(item->kind)) return false;
    Cursor cursor = declaration_cursor(item->crate, item_record(item)->attributes);
    return take_attribute(&cursor, name, value);
}

const char *item_abi(const Item *item) {
    uint32_t abi = item_record(item)->abi;
    return abi ? item->crate->strings + abi : item->is_foreign ? "C" : "Rust";
}

const char *item_symbol(const Item *item) {
    Text name;
    if (item_attribute(item, item->is_foreign ? "link_name" : "export_name", &name)) return text_to_string(name);
    bool keeps_name = item->is_foreign || item_attribute(item, "no_mangle", NULL) ||
                      item_attribute(item, "rustc_std_internal_symbol", NULL);
    return keeps_name ? item->name : NULL;
}

bool item_is_declared(const Item *item) { return !item_has(item, IS_UNDECLARED); }

bool item_tracks_caller(const Item *item) {
    if (item->kind != ITEM_FUNCTION || item_has(item, TRACKS_CALLER)) return item_has(item, TRACKS_CALLER);
    const Item *trait = item->parent->kind == ITEM_IMPL ? impl_header(item->parent)->trait : NULL;
    const Item *declared = trait ? item_member(trait, item->name) : NULL;
    return declared && item_has(declared, TRACKS_CALLER);
}

uint32_t item_body_ordinal(const Item *item) { return item_record(item)->ordinal; }

Text item_body_header(const Item *item) {
    if (!item_record(item)->body) return (Text){0};
    const char *start = body_cursor(item->crate, item_record(item)->body - 1).at;
    return text_between(start, line_end(start));
}

/* The root's marks come first, so that a user's definition replaces a library's. */
static const Item *item_marked(MarkKind kind, const char *name) {
    uint64_t key = name_key(KEY_MARK, kind, text_of(name));
    for (uint32_t i = loaded_crates.count; i--;) {
        TableRun run = table_find(&loaded_crates.items[i]->names, key);
        if (run.count) return crate_item(loaded_crates.items[i], run.items[0].value);
    }
    return NULL;
}

const Item *lang_item(const char *name) {
    static Map known;
    uint64_t hash = text_hash(text_of(name));
    const Item *item = map_get(&known, NULL, hash);
    if (!item && (item = item_marked(MARK_LANG, name))) map_put(&known, NULL, hash, item);
    return item;
}

const Item *item_exporting(const char *symbol) { return item_marked(MARK_SYMBOL, symbol); }

const Item *item_with_role(const char *attribute) { return item_marked(MARK_ROLE, attribute); }

const Item *item_at(const char *path) {
    Crate *crate = crate_named((Text){path, strcspn(path, ":")});
    const Item *item = crate ? crate_root(crate) : NULL;
    while (item && (path = strstr(path, "::"))) {
        path += strlen("::");
        Text name = {path, strcspn(path, ":")};
        const Item *value = path[name.length] ? NULL : lookup_inside(item, name, VALUE_NAMES);
        item = value ? value : lookup_inside(item, name, TYPE_NAMES);
    }
    return item;
}

const Item *item_member(const Item *owner, const char *name) {
    TableRun run = table_find(&owner->crate->names, name_key(KEY_CHILD, owner->number, text_of(name)));
    return run.count ? crate_item(owner->crate, run.items[0].value) : NULL;
}
