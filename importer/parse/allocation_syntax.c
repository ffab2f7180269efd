/* The allocations that a dump prints after the bodies that mention them. */
#include "importer/parse/body_syntax.h"
#include <ctype.h>
#include <stdlib.h>

enum { POINTER_SIZE = 8 };
static const char POINTER_START[] = "╾", POINTER_END[] = "╼", COLUMN[] = "│";

/* The bytes of all rows on one line, without their addresses and their characters. */
static const char *join_rows(const Cursor *cursor) {
    Buffer joined = {0};
    for (const char *row = line_end(cursor->at); *row++; row = line_end(row)) {
        row += strspn(row, " \t");
        if (*row == '}') break;
        Text text = text_between(row, line_end(row));
        const char *column = text_find(text, COLUMN);
        if (column && starts_with(row, "0x")) text = text_between(column + strlen(COLUMN), line_end(row));
        column = text_find(text, COLUMN);
        buffer_add(&joined, text.start, column ? (size_t)(column - text.start) : text.length);
        buffer_puts(&joined, " ");
    }
    return buffer_string(&joined);
}

static void parse_pointer(Cursor *row, AllocationSyntax *allocation, uint64_t offset) {
    PrintedPointer pointer = {.offset = offset};
    row->at = strchrnul(row->at, 'a');
    pointer.target = expect_allocation(row, &pointer.target_offset);
    const char *end = strstr(row->at, POINTER_END);
    if (!end) cursor_expected(row, "the end of a pointer");
    row->at = end + strlen(POINTER_END);
    vec_push(&allocation->pointers, pointer);
}

static void parse_bytes(const Cursor *cursor, AllocationSyntax *allocation) {
    Cursor row = {allocation->size ? join_rows(cursor) : "", cursor->section, true, 0};
    if (allocation->size > strlen(row.at)) cursor_expected(cursor, "as many bytes as the size says");
    allocation->bytes = arena_alloc(allocation->size);
    for (uint64_t offset = 0; offset < allocation->size;) {
        const char *at = row.at += strspn(row.at, " ");
        if (starts_with(at, POINTER_START) && offset + POINTER_SIZE <= allocation->size) {
            parse_pointer(&row, allocation, offset);
            offset += POINTER_SIZE;
        } else if (starts_with(at, "__") || (isxdigit((uint8_t)at[0]) && isxdigit((uint8_t)at[1]))) {
            allocation->bytes[offset++] = (uint8_t)strtoul((char[]){at[0], at[1], '\0'}, NULL, 16);
            row.at += 2;
        } else {
            cursor_expected(cursor, "rows of bytes in hexadecimal");
        }
    }
}

AllocationSyntax parse_allocation(Cursor cursor) {
    AllocationSyntax allocation = {0};
    expect_word(&cursor);
    expect(&cursor, "(");
    if (take(&cursor, "static:") || take(&cursor, "extern static:")) {
        allocation = (AllocationSyntax){.kind = PRINTED_STATIC, .subject = parse_path(&cursor)};
    } else if (take(&cursor, "fn:")) {
        allocation = (AllocationSyntax){.kind = PRINTED_FUNCTION, .subject = parse_path(&cursor)};
    } else if (take(&cursor, "typeid for")) {
        allocation = (AllocationSyntax){.kind = PRINTED_TYPE_ID, .subject = parse_type(&cursor)};
    } else if (take(&cursor, "vtable: impl")) {
        allocation = (AllocationSyntax){.kind = PRINTED_VTABLE, .dyn_type = new_syntax(SYNTAX_DYN, cursor.at)};
        allocation.dyn_type->parts = parse_bounds(&cursor);
        expect(&cursor, "for");
        allocation.subject = parse_type(&cursor);
    } else {
        expect(&cursor, "size:");
        allocation.size = expect_index(&cursor);
        expect(&cursor, ", align:");
        allocation.align = expect_index(&cursor);
        if (__builtin_popcountll(allocation.align) != 1) cursor_expected(&cursor, "a power of two");
        expect(&cursor, ") {");
        parse_bytes(&cursor, &allocation);
    }
    return allocation;
}
