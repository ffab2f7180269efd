/* importer/parse/cursor.h - Reading Rust source and MIR text token by token.
 * Every function skips leading space and comments. The text ends with a NUL. */
#ifndef MIRC_CURSOR_H
#define MIRC_CURSOR_H
#include "importer/model/crate_text.h"
#include "support/diagnostic.h"
#include <string.h>

enum { NESTING_LIMIT = 2000 };

typedef struct {
    const char *at;
    const Section *section;
    bool is_printed; /* rustc's MIR printer wrote the text, not its source printer */
    unsigned depth;
} Cursor;

Location section_location(const Section *section, const char *at);
_Noreturn void cursor_expected(const Cursor *cursor, const char *what);

/* Brackets a recursive rule, so that deep nesting is an error and not a crash. */
void cursor_descend(Cursor *cursor);
static inline void cursor_ascend(Cursor *cursor) { cursor->depth--; }

/* Inlined, a literal token is compared without a call. */
#define TOKEN_TEST static inline __attribute__((always_inline)) bool

static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool is_word_start(char c) { return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || (c & 0x80); }
static inline bool is_word_part(char c) { return is_word_start(c) || is_digit(c); }
TOKEN_TEST starts_with(const char *at, const char *prefix) {
    return *at == *prefix && !strncmp(at, prefix, strlen(prefix));
}
const char *line_end(const char *at);

void skip_blank(Cursor *cursor);
static inline char peek(Cursor *cursor) {
    if (*cursor->at == ' ') cursor->at++;
    if (*cursor->at <= ' ' || *cursor->at == '/') skip_blank(cursor);
    return *cursor->at;
}

/* Whether the next character is one of these, or the text has ended. */
static inline bool stops_at(Cursor *cursor, const char *stops) { return strchr(stops, peek(cursor)) != NULL; }

TOKEN_TEST looking_at(Cursor *cursor, const char *token) {
    peek(cursor);
    size_t length = strlen(token);
    return starts_with(cursor->at, token) && !(is_word_part(token[length - 1]) && is_word_part(cursor->at[length]));
}

/* A token that ends in a letter matches only at the end of a word. Moves the cursor only if it matches. */
TOKEN_TEST take(Cursor *cursor, const char *token) {
    const char *before = cursor->at;
    bool found = looking_at(cursor, token);
    cursor->at = found ? cursor->at + strlen(token) : before;
    return found;
}

void expect(Cursor *cursor, const char *token);
/* For `while (list_continues(cursor, ")"))`: takes a comma, or the closing token. */
bool list_continues(Cursor *cursor, const char *closing);

/* Without any `r#`. Empty if no word is next. */
Text take_word(Cursor *cursor);
Text expect_word(Cursor *cursor);
/* In any of Rust's bases, with underscores; stops before a suffix. */
uint128 expect_number(Cursor *cursor);
uint32_t expect_index(Cursor *cursor);
/* A quoted string, raw or not, unescaped. A byte string's `\x` escapes are single bytes. */
Text expect_quoted(Cursor *cursor);
uint32_t expect_character(Cursor *cursor);
bool looking_at_character(Cursor *cursor);

/* One word, literal or punctuation mark. */
void skip_token(Cursor *cursor);
/* From an opening `(`, `[` or `{` past its partner; otherwise one token. */
void skip_group(Cursor *cursor);
void skip_attributes(Cursor *cursor);
#endif
