#include "importer/parse/cursor.h"

enum { QUOTED_LIMIT = 40 };

Location section_location(const Section *section, const char *at) {
    Location location = {section->file, section->first_line ? section->first_line : 1, 1};
    const char *line = section->text.start;
    if (at < line || at > line + section->text.length) return location;
    for (const char *end; (end = memchr(line, '\n', (size_t)(at - line))); line = end + 1) location.line++;
    location.column += (uint32_t)(at - line);
    return location;
}

const char *line_end(const char *at) { return strchrnul(at, '\n'); }

void cursor_expected(const Cursor *cursor, const char *what) {
    const char *at = cursor->at + strspn(cursor->at, " ");
    Text found = text_between(at, line_end(at));
    if (found.length > QUOTED_LIMIT) found.length = QUOTED_LIMIT;
    fatal_at(section_location(cursor->section, at),
             "expected %s, found %s\nhelp: mirc reads text as rustc prints it; if this was not written by hand, make "
             "it again with `mirc FILE.rs -o FILE.mir`",
             what, found.length ? format("`%.*s`", TEXT_ARG(found)) : "nothing");
}

void cursor_descend(Cursor *cursor) {
    if (++cursor->depth > NESTING_LIMIT)
        fatal_at(section_location(cursor->section, cursor->at),
                 "this is nested more than %d deep\nhelp: break it into smaller parts", NESTING_LIMIT);
}

static const char *block_comment_end(const char *at) {
    for (unsigned depth = 0; *at;) {
        if (at[0] == '/' && at[1] == '*') {
            depth++;
            at += 2;
        } else if (at[0] == '*' && at[1] == '/') {
            at += 2;
            if (!--depth) break;
        } else {
            at++;
        }
    }
    return at;
}

void skip_blank(Cursor *cursor) {
    const char *at = cursor->at;
    for (;;) {
        while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r') at++;
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*')) break;
        at = at[1] == '/' ? line_end(at) : block_comment_end(at);
    }
    cursor->at = at;
}

void expect(Cursor *cursor, const char *token) {
    if (!take(cursor, token)) cursor_expected(cursor, format("`%s`", token));
}

bool list_continues(Cursor *cursor, const char *closing) {
    take(cursor, ",");
    if (!peek(cursor)) expect(cursor, closing);
    return !take(cursor, closing);
}

Text take_word(Cursor *cursor) {
    if (!is_word_start(peek(cursor))) return (Text){cursor->at, 0};
    if (cursor->at[0] == 'r' && cursor->at[1] == '#' && is_word_start(cursor->at[2])) cursor->at += 2;
    const char *start = cursor->at;
    while (is_word_part(*cursor->at)) cursor->at++;
    return text_between(start, cursor->at);
}

Text expect_word(Cursor *cursor) {
    Text word = take_word(cursor);
    if (!word.length) cursor_expected(cursor, "a name");
    return word;
}

static unsigned digit_value(char c) {
    if (is_digit(c)) return (unsigned)(c - '0');
    return (c | 32) >= 'a' && (c | 32) <= 'f' ? (unsigned)((c | 32) - 'a' + 10) : UINT8_MAX;
}

static uint128 take_digits(Cursor *cursor, unsigned base) {
    uint128 value = 0;
    for (; *cursor->at == '_' || digit_value(*cursor->at) < base; cursor->at++) {
        if (*cursor->at == '_') continue;
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit_value(*cursor->at), &value))
            cursor_expected(cursor, "a number that fits in 128 bits");
    }
    return value;
}

uint128 expect_number(Cursor *cursor) {
    if (!is_digit(peek(cursor))) cursor_expected(cursor, "a number");
    const char *at = cursor->at;
    unsigned base = starts_with(at, "0x") ? 16 : starts_with(at, "0o") ? 8 : starts_with(at, "0b") ? 2 : 10;
    if (base != 10) cursor->at += 2;
    return take_digits(cursor, base);
}

uint32_t expect_index(Cursor *cursor) {
    Cursor before = *cursor;
    uint128 value = expect_number(cursor);
    if (value >= INT32_MAX) cursor_expected(&before, "a smaller number");
    return (uint32_t)value;
}

static void add_utf8(Buffer *text, uint32_t code) {
    unsigned trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    uint8_t bytes[4] = {(uint8_t)((trailing ? 0xff80U >> trailing : 0) | code >> (6 * trailing))};
    for (unsigned i = 1; i <= trailing; i++) bytes[i] = (uint8_t)(0x80 | (code >> (6 * (trailing - i)) & 0x3f));
    buffer_add(text, bytes, trailing + 1);
}

/* After the backslash. */
static uint32_t take_escape(Cursor *cursor) {
    static const char letters[] = "nrt0\\'\"", meanings[] = "\n\r\t\0\\'\"";
    const char *at = cursor->at;
    if (at[0] == 'x' && digit_value(at[1]) < 16 && digit_value(at[2]) < 16) {
        cursor->at += 3;
        return digit_value(at[1]) * 16 + digit_value(at[2]);
    }
    if (take(cursor, "u{")) {
        uint32_t code = (uint32_t)take_digits(cursor, 16) & 0x1fffff;
        expect(cursor, "}");
        return code;
    }
    const char *letter = *at ? strchr(letters, *at) : NULL;
    if (!letter) cursor_expected(cursor, "an escape");
    cursor->at = at + 1;
    return (uint8_t)meanings[letter - letters];
}

static const char *raw_string_end(const char *at);

Text expect_quoted(Cursor *cursor) {
    Buffer text = {0};
    const char *raw_end = peek(cursor) == 'r' ? raw_string_end(cursor->at + 1) : NULL;
    if (raw_end && *raw_end) {
        const char *start = strchr(cursor->at, '"') + 1, *end = raw_end - (start - cursor->at - 1);
        cursor->at = raw_end;
        return text_between(start, end);
    }
    expect(cursor, "\"");
    while (*cursor->at != '"') {
        if (starts_with(cursor->at, "\\\n")) {
            cursor->at += 1 + strspn(cursor->at + 1, " \t\r\n");
            continue;
        }
        if (!*cursor->at) cursor_expected(cursor, "the end of the string");
        bool is_escape = *cursor->at++ == '\\', is_unicode = *cursor->at == 'u';
        uint32_t code = is_escape ? take_escape(cursor) : (uint8_t)cursor->at[-1];
        if (is_escape && is_unicode)
            add_utf8(&text, code);
        else
            buffer_add(&text, &(uint8_t){(uint8_t)code}, 1);
    }
    cursor->at++;
    return buffer_text(&text);
}

static unsigned utf8_length(const char *at) {
    unsigned length = *at != '\0';
    while (length && length < 4 && (at[length] & 0xc0) == 0x80) length++;
    return length;
}

bool looking_at_character(Cursor *cursor) {
    if (peek(cursor) != '\'' || !cursor->at[1]) return false;
    return cursor->at[1] == '\\' || cursor->at[1 + utf8_length(cursor->at + 1)] == '\'';
}

uint32_t expect_character(Cursor *cursor) {
    if (!looking_at_character(cursor)) cursor_expected(cursor, "a character");
    unsigned length = utf8_length(++cursor->at);
    uint32_t code = (uint8_t)*cursor->at++;
    if (code == '\\') {
        code = take_escape(cursor);
    } else if (length > 1) {
        code &= 0x7fU >> length;
        while (--length) code = code << 6 | (*cursor->at++ & 0x3f);
    }
    expect(cursor, "'");
    return code;
}

static const char *string_end(const char *at) {
    for (at++; *at && *at != '"'; at++)
        if (*at == '\\' && at[1]) at++;
    return at + (*at != '\0');
}

/* From the marks after the `r`. Returns NULL if no quote follows them. */
static const char *raw_string_end(const char *at) {
    size_t marks = 0;
    while (at[marks] == '#') marks++;
    if (at[marks] != '"') return NULL;
    for (at += marks + 1; *(at = strchrnul(at, '"')); at++)
        if (strspn(at + 1, "#") >= marks) return at + 1 + marks;
    return at;
}

void skip_token(Cursor *cursor) {
    char first = peek(cursor);
    const char *at = cursor->at;
    if (!first) cursor_expected(cursor, "more");
    if (is_word_part(first)) {
        const char *letter = at + (first == 'b' || first == 'c');
        const char *end = *letter == 'r' ? raw_string_end(letter + 1) : NULL;
        if (starts_with(at, "r#")) at += 2;
        while (is_word_part(*at)) at++;
        cursor->at = end ? end : at;
    } else if (first == '"') {
        cursor->at = string_end(at);
    } else if (first == '\'' && looking_at_character(cursor)) {
        expect_character(cursor);
    } else {
        cursor->at += first == '-' && at[1] == '>' ? 2 : 1;
    }
}

void skip_group(Cursor *cursor) {
    size_t depth = 0;
    do {
        char next = peek(cursor);
        depth += next == '(' || next == '[' || next == '{';
        depth -= depth && (next == ')' || next == ']' || next == '}');
        skip_token(cursor);
    } while (depth);
}

void skip_attributes(Cursor *cursor) {
    while (take(cursor, "#")) {
        take(cursor, "!");
        skip_group(cursor);
    }
}
