#include "importer/dump/item_numbers.h"
#include "importer/parse/cursor.h"

/* What a comment holds, if one is next; `*at` moves past it. */
static Text take_comment(const char **at) {
    const char *start = *at + strspn(*at, " \n"), *end = starts_with(start, "/*") ? strstr(start, "*/") : NULL;
    if (!end) return (Text){0};
    *at = end + strlen("*/");
    return text_trim(text_between(start + strlen("/*"), end));
}

Text keep_item_numbers(Text identified) {
    Section section = {identified, "the expanded source", 1};
    Cursor cursor = {identified.start, &section, false, 0};
    Buffer plain = {0};
    VEC(size_t) openings = {0};
    for (const char *copied = cursor.at; peek(&cursor); copied = cursor.at) {
        char first = *cursor.at;
        skip_token(&cursor);
        buffer_add(&plain, copied, (size_t)(cursor.at - copied));
        if (first == '(') vec_push(&openings, plain.length - 1);
        openings.count -= first == ')' && openings.count;
        const char *after = cursor.at;
        for (Text id; id = take_comment(&after), id.length; cursor.at = after) {
            if (text_starts_with(id, "pat ") || text_starts_with(id, "block ")) continue;
            if (strspn(id.start, "0123456789") != id.length) break;
            if (*after == ')' && openings.count) {
                plain.start[openings.items[--openings.count]] = ' ';
                after++;
            } else {
                buffer_printf(&plain, " /* %.*s */", TEXT_ARG(id));
            }
        }
    }
    buffer_puts(&plain, "\n");
    return buffer_text(&plain);
}
