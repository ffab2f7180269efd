#include "importer/resolve/names/trial.h"

uint32_t trial_choose(Trial *trial, uint32_t count) {
    if (trial->next == trial->choices.count) vec_push(&trial->choices, (Choice){0, count});
    return trial->choices.items[trial->next++].taken % count;
}

bool trial_advance(Trial *trial) {
    trial->choices.count = trial->next;
    trial->next = 0;
    while (trial->choices.count && ++vec_last(&trial->choices).taken == vec_last(&trial->choices).count)
        trial->choices.count--;
    return trial->choices.count != 0;
}

static bool type_holds_item(const Type *type, const Item *item) {
    for (uint32_t i = 0; i < type->args.count; i++)
        if (type_holds_item(type->args.items[i], item)) return true;
    return type->item == item;
}

/* Whether the word follows a `::` in an item's declaration, up to the end of its body. */
static bool declaration_mentions(const Item *item, const char *word) {
    Cursor cursor = declaration_cursor(item->crate, item_record(item)->start);
    for (const char *end = declaration_end(item); peek(&cursor) && cursor.at < end;) {
        if (!take(&cursor, "::"))
            skip_token(&cursor);
        else if (looking_at(&cursor, word))
            return true;
    }
    return false;
}

/* Inside `fn f<T>`, only a path, an alias, a renaming import or `Self` can name a type `T`. */
static bool source_can_name(const Item *body, const Item *type) {
    if (declaration_mentions(body, type->name)) return true;
    if (body->parent->kind == ITEM_IMPL && type_holds_item(declared_type(body->parent), type)) return true;
    Crate *crate = type->crate;
    for (uint32_t i = 0; i < crate->record_count; i++) {
        const ItemRecord *record = &crate->records[i];
        if (record->flags & IS_RENAMED && import_target(crate_item(crate, i), TYPE_NAMES) == type) return true;
        if (record->kind == ITEM_ALIAS && record->flags & IS_DEFINED &&
            type_holds_item(declared_type(crate_item(crate, i)), type))
            return true;
    }
    return false;
}

static uint32_t choose_in_trial(Scope *scope, const Syntax *name, uint32_t count) {
    static Map nameable;
    static const bool answers[] = {false, true};
    Trial *trial = scope->trial;
    const Item *body = item_body_root(scope->item), *type = trial->shadowed;
    if (type && !map_get(&nameable, body, type->number))
        map_put(&nameable, body, type->number, &answers[source_can_name(body, type)]);
    trial->needs_evidence |= !type || *(const bool *)map_get(&nameable, body, type->number);
    trial->shadowed = NULL;
    trial->name = name;
    return trial_choose(trial, count);
}

void trial_begin(Trial *trial, Scope *scope) {
    scope->trial = trial;
    scope->choose = choose_in_trial;
}

void trial_note_shadowed(Scope *scope, const Item *type) {
    if (scope->trial) scope->trial->shadowed = type;
}
