/* support/text.h - Views of bytes, and strings built in the arena. */
#ifndef MIRC_TEXT_H
#define MIRC_TEXT_H
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef unsigned __int128 uint128;
typedef __int128 int128;

/* Not necessarily followed by a NUL. Print one with "%.*s" and TEXT_ARG. */
typedef struct {
    const char *start;
    size_t length;
} Text;
#define TEXT_ARG(text) (int)(text).length, (text).start

Text text_of(const char *string);
Text text_between(const char *start, const char *end);
bool text_is(Text text, const char *string);
bool text_equal(Text a, Text b);
bool text_starts_with(Text text, const char *prefix);
bool text_ends_with(Text text, const char *suffix);
/* The part that starts at `start`, which points into the text. */
Text text_from(Text text, const char *start);
/* Removes the prefix if it is there. */
bool text_skip(Text *text, const char *prefix);
/* Moves the first line of `rest`, without its end, to `line`. Returns false if nothing is left. */
bool text_next_line(Text *rest, Text *line);
/* The first occurrence of `needle`, or NULL. */
const char *text_find(Text text, const char *needle);
Text text_trim(Text text);
char *text_to_string(Text text);
/* The same on every run, so it may be stored. */
uint64_t text_hash(Text text);

char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

/* A growing string, NUL-terminated once anything was added. A zeroed one is empty. */
typedef struct {
    char *start;
    size_t length, capacity;
} Buffer;

void buffer_add(Buffer *buffer, const void *bytes, size_t length);
void buffer_puts(Buffer *buffer, const char *string);
void buffer_printf(Buffer *buffer, const char *pattern, ...) __attribute__((format(printf, 2, 3)));
void buffer_vprintf(Buffer *buffer, const char *pattern, va_list arguments) __attribute__((format(printf, 2, 0)));
void buffer_add_integer(Buffer *buffer, uint128 value, bool is_signed);
Text buffer_text(const Buffer *buffer);
const char *buffer_string(const Buffer *buffer);
#endif
