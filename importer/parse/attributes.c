/* Reads the attributes in front of an item. */
#include "importer/parse/outline.h"

static bool take_attribute_name(Cursor *cursor, const char *name) {
    for (;;) {
        size_t length = strcspn(name, ":");
        if (!text_equal(take_word(cursor), (Text){name, length})) return false;
        if (!name[length]) return !looking_at(cursor, "::");
        if (!take(cursor, "::")) return false;
        name += length + strlen("::");
    }
}

static Text attribute_value(Cursor *cursor) {
    if (take(cursor, "=") && peek(cursor) == '"') return expect_quoted(cursor);
    if (peek(cursor) != '(') return (Text){cursor->at, 0};
    const char *start = cursor->at;
    skip_group(cursor);
    return text_trim(text_between(start + 1, cursor->at - 1));
}

bool take_attribute(Cursor *cursor, const char *name, Text *value) {
    while (take(cursor, "#")) {
        take(cursor, "!");
        Cursor inside = *cursor;
        skip_group(cursor);
        expect(&inside, "[");
        if (take(&inside, "unsafe")) expect(&inside, "(");
        if (take_attribute_name(&inside, name)) {
            if (value) *value = attribute_value(&inside);
            return true;
        }
    }
    return false;
}
