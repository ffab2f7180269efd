#include "importer/resolve/index/inline_constant.h"
#include "importer/parse/body_syntax.h"
#include "importer/resolve/index/crate.h"

/* The last name of the one constant that the body passes on; empty if it does more. */
static Text forwarded_name(const Item *constant) {
    const BodySyntax *body = parse_body(body_cursor(constant->crate, item_record(constant)->body - 1), false);
    const BlockSyntax *entry = body->blocks.count ? body->blocks.items[0] : NULL;
    if (!item_has(constant, IS_SIMPLE) || !entry || entry->statements.count != 1) return (Text){0};
    const ValueSyntax *value = entry->statements.items[0].value;
    return value->kind == VALUE_NAMED && !value->path->self ? vec_last(&value->path->segments).name : (Text){0};
}

static bool has_block_for(const Item *function, const char *name) {
    Cursor cursor = declaration_cursor(function->crate, item_record(function)->start);
    for (const char *end = declaration_end(function); peek(&cursor) && cursor.at < end; skip_token(&cursor)) {
        Cursor block = cursor;
        if (!take(&block, "const") || !take(&block, "{")) continue;
        Text last;
        do last = take_word(&block);
        while (take(&block, "::"));
        if (text_is(last, name) && peek(&block) == '}') return true;
    }
    return false;
}

const Item *inline_constant_among(Items namesakes) {
    const Item *found = NULL;
    vec_each (constant, &namesakes) {
        if (text_starts_with(item_body_header(*constant), "const ")) continue; /* rustc folds no block to its value */
        Text name = forwarded_name(*constant);
        if (!name.length) return *constant;
        bool is_block = has_block_for(item_body_root(*constant), text_to_string(name));
        if (is_block && found && !text_equal(forwarded_name(found), name)) return NULL;
        if (is_block) found = *constant;
    }
    return found;
}
