#include "importer/dump/listing.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_allocation(Text line) {
    if (!text_skip(&line, "alloc") || !isdigit((unsigned char)*line.start)) return false;
    return text_starts_with(text_from(line, line.start + strspn(line.start, "0123456789")), " (");
}

ListedBodies listing_bodies_with(Text mir, const char *needle) {
    ListedBodies bodies = {0};
    ListedBody body = {0};
    const char *next = text_find(mir, needle);
    for (Text line; next && text_next_line(&mir, &line);) {
        if (text_is(line, "// MIR FOR CTFE")) body.is_for_constants = true;
        if (!line.length || text_starts_with(line, "//")) continue;
        const char *close = text_ends_with(line, "{") ? text_find(text_from(mir, mir.start - 1), "\n}\n") : NULL;
        if (close) mir = text_from(mir, close + strlen("\n}\n"));
        body.text = text_between(line.start, mir.start);
        if (next < mir.start) {
            if (!is_allocation(line)) vec_push(&bodies, body);
            next = text_find(mir, needle);
        }
        if (!is_allocation(line)) body = (ListedBody){.ordinal = body.ordinal + 1};
    }
    return bodies;
}

static ListedStatement split_statement(Text line, uint32_t block, uint32_t index) {
    const char *comment = text_find(line, " // "), *end = line.start + line.length;
    if (!comment) comment = end;
    return (ListedStatement){text_trim(text_between(line.start, comment)), text_between(comment, end),
                             text_between(end, end), block, index};
}

ListedStatements listing_statements(Text body) {
    ListedStatements statements = {0};
    uint32_t block = 0, index = 0;
    bool is_in_block = false;
    for (Text line; text_next_line(&body, &line);) {
        if (text_skip(&line, "    bb")) {
            block = (uint32_t)strtoul(line.start, NULL, 10);
            index = 0;
            is_in_block = true;
        } else if (text_is(line, "    }")) {
            is_in_block = false;
        } else if (is_in_block && !text_starts_with(text_trim(line), "//")) {
            vec_push(&statements, split_statement(line, block, index++));
        } else if (is_in_block && index) {
            vec_last(&statements).notes = text_between(vec_last(&statements).notes.start, line.start + line.length);
        }
    }
    return statements;
}

uint32_t listing_local_number(Text text) {
    if (!text_skip(&text, "_") || !text.length || !isdigit((unsigned char)*text.start)) return UINT32_MAX;
    return (uint32_t)strtoul(text.start, NULL, 10);
}

Texts listing_locals(Text body) {
    Texts locals = {0};
    for (Text line; text_next_line(&body, &line) && !text_starts_with(line, "    bb");) {
        line = text_trim(line);
        if (!text_skip(&line, "let ")) continue;
        text_skip(&line, "mut ");
        uint32_t number = listing_local_number(line);
        const char *colon = text_find(line, ": ");
        if (number == UINT32_MAX || !colon) continue;
        while (locals.count <= number) vec_push(&locals, (Text){0});
        locals.items[number] = text_from(line, colon + strlen(": "));
    }
    return locals;
}

Texts listing_split(Text text) {
    Texts parts = {0};
    const char *start = text.start + 1;
    size_t depth = 1;
    for (const char *at = start; depth && at < text.start + text.length; at++) {
        if (strchr("([{<", *at)) depth++;
        if (strchr(")]}", *at) || (*at == '>' && at[-1] != '-')) depth--;
        if (depth > (*at == ',')) continue;
        Text part = text_trim(text_between(start, at));
        if (part.length) vec_push(&parts, part);
        start = at + 1;
    }
    return parts;
}
