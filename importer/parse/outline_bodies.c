/* Finds the bodies and allocations of a MIR dump. */
#include "importer/parse/outline.h"
#include "importer/parse/printed_type.h"

BodyHeader parse_body_header(Cursor *cursor) {
    BodyHeader header = {.kind = ITEM_CONST};
    if (take(cursor, "fn")) {
        header.kind = ITEM_FUNCTION;
    } else if (take(cursor, "static")) {
        header.kind = ITEM_STATIC;
        header.is_mutable = take(cursor, "mut");
    } else {
        take(cursor, "const");
    }
    do vec_push(&header.path, parse_segment(cursor));
    while (take(cursor, "::"));
    if (peek(cursor) != (header.kind == ITEM_FUNCTION ? '(' : ':'))
        cursor_expected(cursor, header.kind == ITEM_FUNCTION ? "`(`" : "a function, constant or static");
    header.signature = text_between(cursor->at, line_end(cursor->at));
    return header;
}

const char *asm_template_end(const Cursor *cursor) {
    static const char *const operands[] = {"in(",    "out(", "lateout(", "inout(",  "inlateout(",
                                           "const ", "sym_", "label ",   "options("};
    for (const char *quote = cursor->at; (quote = strstr(quote, "\", ")); quote++)
        for (size_t i = 0; i < COUNT_OF(operands); i++)
            if (starts_with(quote + 3, operands[i]) && text_find(text_between(quote, line_end(quote)), " options("))
                return quote;
    cursor_expected(cursor, "an `asm!` template and its options");
}

static bool line_opens_braces(const char *at) {
    Text line = text_between(at, line_end(at));
    const char *comment = text_find(line, "{ //");
    line = text_trim(comment ? text_between(at, comment + 1) : line);
    return line.length && line.start[line.length - 1] == '{';
}

/* Leaves the cursor past the brace that is indented as the header is. Returns whether it only passes on a constant. */
static bool skip_body(Cursor *cursor, size_t indent) {
    Cursor header = *cursor;
    unsigned assignments = 0, constants = 0;
    for (const char *line = line_end(cursor->at); *line++; line = line_end(line)) {
        const char *first = line;
        while (*first == ' ' || *first == '\t') first++;
        if (*first == '}' && (size_t)(first - line) <= indent) {
            cursor->at = line_end(first);
            return assignments == 1 && constants == 1;
        }
        assignments += *first == '_';
        constants += starts_with(first, "_0 = const ");
        if (starts_with(first, "asm!(\"")) {
            cursor->at = first;
            line = asm_template_end(cursor);
        }
    }
    fatal_at(section_location(header.section, header.at),
             "this body has no end\nhelp: close it with a `}` on a line of its own, indented as this one is");
}

/* Hand-written MIR is laid out freely, so its braces are counted. */
static void skip_written_function(Cursor *cursor) {
    skip_group(cursor);
    if (take(cursor, "->")) skip_printed_type(cursor);
    Cursor opening = *cursor;
    expect(cursor, "{");
    for (size_t depth = 1; depth;) {
        if (!peek(cursor)) cursor_expected(&opening, "a body that ends in `}`");
        depth += (*cursor->at == '{') - (*cursor->at == '}');
        if (take(cursor, "asm!(\""))
            cursor->at = asm_template_end(cursor) + 1;
        else
            skip_token(cursor);
    }
}

bool is_hand_written(const CrateText *crate) {
    return crate->is_stock && !text_starts_with(crate->bodies.text, "// WARNING");
}

static size_t indent_at(const Cursor *cursor) {
    const char *line = cursor->at;
    while (line > cursor->section->text.start && line[-1] != '\n') line--;
    return (size_t)(cursor->at - line);
}

static bool looking_at_allocation(Cursor cursor) {
    if (!starts_with(cursor.at, "alloc") || !is_digit(cursor.at[5])) return false;
    expect_word(&cursor);
    return peek(&cursor) == '(';
}

static bool follows_compile_time_mark(const char *previous_end, const char *header) {
    return text_find(text_between(previous_end, header), "// MIR FOR CTFE") != NULL;
}

BodyOutline outline_bodies(const CrateText *crate) {
    BodyOutline outline = {0};
    const char *start = crate->bodies.text.start, *previous_end = start;
    Cursor cursor = {start, &crate->bodies, true, 0};
    uint32_t ordinal = 0, last_function = 0;
    for (; start && peek(&cursor); previous_end = cursor.at) {
        const char *line = cursor.at;
        size_t indent = indent_at(&cursor);
        bool is_allocation = looking_at_allocation(cursor), has_braces = line_opens_braces(line);
        BodyHeader header = {0};
        if (is_allocation) {
            cursor.at += strlen("alloc");
            vec_push(&outline.allocations, (AllocationHeader){expect_index(&cursor), (uint32_t)(line - start)});
        } else {
            header = parse_body_header(&cursor);
            has_braces |= header.kind == ITEM_FUNCTION;
        }
        if (header.kind == ITEM_FUNCTION && is_hand_written(crate)) {
            skip_written_function(&cursor);
        } else {
            header.is_simple = !has_braces || skip_body(&cursor, indent);
            cursor.at = line_end(cursor.at);
        }
        if (is_allocation) continue;
        header.offset = (uint32_t)(line - start) + 1;
        header.ordinal = ordinal++;
        if (outline.bodies.count && follows_compile_time_mark(previous_end, line)) {
            outline.bodies.items[last_function].const_offset = header.offset;
            continue;
        }
        if (header.kind == ITEM_FUNCTION) last_function = outline.bodies.count;
        vec_push(&outline.bodies, header);
    }
    return outline;
}
