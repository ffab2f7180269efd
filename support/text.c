#include "support/text.h"
#include "support/arena.h"
#include "support/map.h"
#include <ctype.h>
#include <stdio.h>
#include <string.h>

Text text_of(const char *string) { return (Text){string, strlen(string)}; }

Text text_between(const char *start, const char *end) { return (Text){start, (size_t)(end - start)}; }

bool text_equal(Text a, Text b) { return a.length == b.length && (!a.length || !memcmp(a.start, b.start, a.length)); }

bool text_is(Text text, const char *string) { return text_equal(text, text_of(string)); }

bool text_starts_with(Text text, const char *prefix) {
    Text wanted = text_of(prefix);
    return text.length >= wanted.length && text_equal((Text){text.start, wanted.length}, wanted);
}

bool text_ends_with(Text text, const char *suffix) {
    size_t length = strlen(suffix);
    return text.length >= length && text_is((Text){text.start + text.length - length, length}, suffix);
}

Text text_from(Text text, const char *start) { return text_between(start, text.start + text.length); }

bool text_skip(Text *text, const char *prefix) {
    if (!text_starts_with(*text, prefix)) return false;
    *text = text_from(*text, text->start + strlen(prefix));
    return true;
}

bool text_next_line(Text *rest, Text *line) {
    if (!rest->length) return false;
    const char *end = memchr(rest->start, '\n', rest->length);
    *line = end ? text_between(rest->start, end) : *rest;
    *rest = text_from(*rest, line->start + line->length + (end != NULL));
    return true;
}

const char *text_find(Text text, const char *needle) {
    return text.length ? memmem(text.start, text.length, needle, strlen(needle)) : NULL;
}

Text text_trim(Text text) {
    while (text.length && isspace((unsigned char)text.start[0])) text = (Text){text.start + 1, text.length - 1};
    while (text.length && isspace((unsigned char)text.start[text.length - 1])) text.length--;
    return text;
}

char *text_to_string(Text text) {
    char *string = arena_alloc(text.length + 1);
    if (text.length) memcpy(string, text.start, text.length);
    return string;
}

uint64_t text_hash(Text text) {
    uint64_t hash = text.length, word = 0;
    size_t at = 0;
    for (; at + sizeof word <= text.length; at += sizeof word) {
        memcpy(&word, text.start + at, sizeof word);
        hash = hash_mix(hash, word);
    }
    for (word = 0; at < text.length; at++) word = word << 8 | (unsigned char)text.start[at];
    return hash_mix(hash, word);
}

static char *buffer_extend(Buffer *buffer, size_t length) {
    if (!buffer->start || buffer->length + length >= buffer->capacity) {
        buffer->capacity = 2 * buffer->length + length + 32;
        char *larger = arena_alloc(buffer->capacity);
        if (buffer->start) memcpy(larger, buffer->start, buffer->length);
        buffer->start = larger;
    }
    buffer->length += length;
    buffer->start[buffer->length] = '\0';
    return buffer->start + buffer->length - length;
}

void buffer_add(Buffer *buffer, const void *bytes, size_t length) {
    char *end = buffer_extend(buffer, length);
    if (length) memcpy(end, bytes, length);
}

void buffer_puts(Buffer *buffer, const char *string) { buffer_add(buffer, string, strlen(string)); }

void buffer_vprintf(Buffer *buffer, const char *pattern, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, pattern, arguments);
    vsnprintf(buffer_extend(buffer, length), length + 1, pattern, again);
    va_end(again);
}

void buffer_printf(Buffer *buffer, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    buffer_vprintf(buffer, pattern, arguments);
    va_end(arguments);
}

void buffer_add_integer(Buffer *buffer, uint128 value, bool is_signed) {
    if (is_signed && (int128)value < 0) {
        buffer_puts(buffer, "-");
        value = -value;
    }
    char digits[40];
    size_t first = sizeof digits;
    do digits[--first] = (char)('0' + value % 10);
    while (value /= 10);
    buffer_add(buffer, digits + first, sizeof digits - first);
}

Text buffer_text(const Buffer *buffer) { return (Text){buffer_string(buffer), buffer->length}; }

const char *buffer_string(const Buffer *buffer) { return buffer->start ? buffer->start : ""; }

char *format(const char *pattern, ...) {
    Buffer buffer = {0};
    va_list arguments;
    va_start(arguments, pattern);
    buffer_vprintf(&buffer, pattern, arguments);
    va_end(arguments);
    return buffer.start;
}
