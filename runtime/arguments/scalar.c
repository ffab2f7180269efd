#include "runtime/arguments/scalar.h"
#include "importer/resolve/layout/layout.h"
#include "runtime/narrow.h"
#include "support/utf8.h"
#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool natural_parse(Text word, uint128 *number) {
    unsigned base = text_starts_with(word, "0x")   ? 16
                    : text_starts_with(word, "0o") ? 8
                    : text_starts_with(word, "0b") ? 2
                                                   : 10;
    bool has_digit = false;
    *number = 0;
    for (size_t i = base == 10 ? 0 : 2; i < word.length; i++) {
        int letter = tolower((unsigned char)word.start[i]);
        if (letter == '_' && i > 0) continue;
        unsigned digit = isdigit(letter) ? (unsigned)(letter - '0') : (unsigned)(letter - 'a' + 10);
        if (!isxdigit(letter) || digit >= base || *number > (~(uint128)0 - digit) / base) return false;
        *number = *number * base + digit;
        has_digit = true;
    }
    return has_digit;
}

int float_precision(const Shape *shape) {
    if (shape->size == 2) return shape->kind == SHAPE_BFLOAT ? BFLOAT_PRECISION : HALF_PRECISION;
    return shape->size == 4 ? FLT_MANT_DIG : DBL_MANT_DIG;
}

uint64_t scalar_from_double(const Shape *shape, double value) {
    if (shape->size == 2) return narrow_bits(float_precision(shape), value);
    float single = (float)value;
    return (uint64_t)bits_load(shape->size == 4 ? (const uint8_t *)&single : (const uint8_t *)&value, shape->size);
}

static double float_value(const Shape *shape, uint64_t bits) {
    if (shape->size == 2) return narrow_value(float_precision(shape), bits);
    union {
        uint64_t bits;
        float single;
        double value;
    } view = {bits};
    return shape->size == 4 ? view.single : view.value;
}

/* Going through a double would round an `f32` twice. */
static uint64_t float_from_string(const Shape *shape, const char *string, char **end) {
    return scalar_from_double(shape, shape->size == 4 ? strtof(string, end) : strtod(string, end));
}

static bool parse_float(const Shape *shape, Text word, uint128 *bits) {
    char *digits = arena_alloc(word.length + 1), *end = digits;
    for (size_t i = 0; i < word.length; i++)
        if (word.start[i] != '_' || i == 0) *end++ = word.start[i];
    *bits = float_from_string(shape, digits, &end);
    bool overflows = isinf(float_value(shape, (uint64_t)*bits)) && !strpbrk(digits, "iI");
    return end > digits && !*end && !overflows;
}

static bool parse_integer(const Shape *shape, Text word, uint128 *bits) {
    bool is_negative = text_starts_with(word, "-");
    size_t sign = is_negative || text_starts_with(word, "+");
    uint128 magnitude, mask = size_mask(shape->size);
    if (!natural_parse((Text){word.start + sign, word.length - sign}, &magnitude)) return false;
    *bits = (is_negative ? -magnitude : magnitude) & mask;
    if (shape->kind == SHAPE_INT) return magnitude <= mask / 2 + is_negative;
    return magnitude <= (is_negative ? 0 : mask);
}

static const char escape_letters[] = "0tnr\\'", escaped_bytes[] = "\0\t\n\r\\'";

static bool parse_char(Text word, uint128 *bits) {
    if (word.length > 2 && word.start[0] == '\'' && word.start[word.length - 1] == '\'')
        word = (Text){word.start + 1, word.length - 2};
    if (text_starts_with(word, "\\u{") && word.start[word.length - 1] == '}')
        return natural_parse(text_of(format("0x%.*s", (int)word.length - 4, word.start + 3)), bits);
    if (word.length == 2 && word.start[0] == '\\') {
        const char *letter = memchr(escape_letters, word.start[1], sizeof escape_letters - 1);
        if (letter) *bits = (uint128)escaped_bytes[letter - escape_letters];
        return letter;
    }
    if (!word.length) return false;
    *bits = utf8_take(&word);
    return !word.length;
}

bool scalar_is_valid(const Shape *shape, uint128 bits) {
    if (shape->kind == SHAPE_BOOL) return bits <= 1;
    if (shape->kind == SHAPE_CHAR && (bits > 0x10ffff || (bits >= 0xd800 && bits <= 0xdfff))) return false;
    return bits || !shape->is_nonzero;
}

bool scalar_parse(const Shape *shape, Text word, uint128 *bits) {
    if (shape_is_float(shape)) return parse_float(shape, word, bits);
    if (shape->kind == SHAPE_BOOL && (text_is(word, "true") || text_is(word, "false"))) {
        *bits = text_is(word, "true");
        return true;
    }
    bool is_read = shape->kind == SHAPE_CHAR ? parse_char(word, bits) : parse_integer(shape, word, bits);
    return is_read && scalar_is_valid(shape, *bits);
}

enum { SCIENTIFIC_SIZE = 32, CHARS_SCIENTIFIC = 1 };

/* C has no function for a float's shortest digits, but `std::to_chars` is in the C++ library that LLVM needs. */
typedef struct {
    char *end;
    int error;
} Written;
Written single_to_chars(char *start, char *end, float value, int style) __asm__("_ZSt8to_charsPcS_fSt12chars_format");
Written double_to_chars(char *start, char *end, double value, int style) __asm__("_ZSt8to_charsPcS_dSt12chars_format");

/* Writes the positive `value` as "1.25e+03", with the fewest digits that read back as it. */
static void write_scientific(char *text, const Shape *shape, double value) {
    char *end = text + SCIENTIFIC_SIZE - 1;
    if (shape->size == 8) *double_to_chars(text, end, value, CHARS_SCIENTIFIC).end = '\0';
    if (shape->size == 4) *single_to_chars(text, end, (float)value, CHARS_SCIENTIFIC).end = '\0';
    for (int decimals = 0; shape->size == 2; decimals++) {
        snprintf(text, SCIENTIFIC_SIZE, "%.*e", decimals, value);
        if (float_from_string(shape, text, NULL) == scalar_from_double(shape, value)) break;
    }
}

static void print_float(Buffer *out, const Shape *shape, double value) {
    static const char zeros[] = "0000000000000000";
    if (signbit(value) && !isnan(value)) buffer_puts(out, "-");
    if (!isfinite(value)) {
        buffer_puts(out, isnan(value) ? "NaN" : "inf");
        return;
    }
    char text[SCIENTIFIC_SIZE] = "";
    write_scientific(text, shape, fabs(value));
    const char *mark = strchr(text, 'e');
    int point = (int)strtol(mark + 1, NULL, 10) + 1; /* how many digits stand before it */
    if (point < -3 || point > 16) {
        buffer_printf(out, "%.*se%d", (int)(mark - text), text, point - 1);
        return;
    }
    char *digits = text + (text[1] == '.');
    *digits = *text;
    int count = (int)(mark - digits), whole = point < 0 ? 0 : point < count ? point : count;
    buffer_add(out, digits, (size_t)whole);
    buffer_add(out, zeros, point > 0 ? (size_t)(point - whole) : 1);
    buffer_puts(out, ".");
    buffer_add(out, zeros, point < 0 ? (size_t)-point : whole == count);
    buffer_add(out, digits + whole, (size_t)(count - whole));
}

static void print_char(Buffer *out, const Shape *shape, uint32_t code) {
    const char *escaped = code < 0x80 ? memchr(escaped_bytes, (int)code, sizeof escaped_bytes - 1) : NULL;
    buffer_puts(out, "'");
    if (escaped)
        buffer_printf(out, "\\%c", escape_letters[escaped - escaped_bytes]);
    else if (code < ' ' || (code >= 0x7f && code <= 0xa0) || !scalar_is_valid(shape, code))
        buffer_printf(out, "\\u{%x}", code);
    else
        utf8_add(out, code);
    buffer_puts(out, "'");
}

void scalar_print(Buffer *out, const Shape *shape, uint128 bits) {
    bool is_signed = shape->kind == SHAPE_INT;
    if (shape_is_float(shape))
        print_float(out, shape, float_value(shape, (uint64_t)bits));
    else if (shape->kind == SHAPE_CHAR)
        print_char(out, shape, (uint32_t)bits);
    else if (shape->kind == SHAPE_BOOL && bits <= 1)
        buffer_puts(out, bits ? "true" : "false");
    else
        buffer_add_integer(out, is_signed && bits >> (8 * shape->size - 1) ? bits | ~size_mask(shape->size) : bits,
                           is_signed);
}
