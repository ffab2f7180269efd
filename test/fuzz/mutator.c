/* Most changes to single bytes end in the lexer. Changes to whole words and lines reach what lies behind it. */
#include "support/arena.h"
#include "support/text.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

enum { TRIES = 50 };

// clang-format off
static const char *const words[] = {
    "0", "1", "255", "4294967295", "4294967296", "18446744073709551615", "340282366920938463463374607431768211455",
    "_0", "_1", "_999", "bb0", "bb999", "u8", "i128", "usize", "f16", "f128", "bool", "char", "str", "()", "!", "[u8]",
    "&str", "*mut u8", "[u8; 0]", "(u8, u64)", "fn()", "dyn Send", "Option<u8>", "Self", "_", "&mut ", "&raw const ", "",
    "Add", "Shl", "Cmp", "Offset", "Neg", "Not", "PtrMetadata", "discriminant", "Transmute", "IntToFloat", "PtrToPtr",
    "impl Copy", "unsafe", "const", "static", "union", "enum", "trait", "type", "self", "super", "crate", "packed",
};
// clang-format on

static bool is_in_word(char byte) { return isalnum((unsigned char)byte) || byte == '_'; }
static bool is_in_line(char byte) { return byte != '\n'; }
static bool is_in_phrase(char byte) { return !strchr("\n,;=(){}[]<>", byte); }

static Text pick(Text text, bool (*belongs)(char), unsigned *seed) {
    const char *start = text.start + (size_t)rand_r(seed) % text.length, *end = start;
    while (start > text.start && belongs(start[-1])) start--;
    while (end < text.start + text.length && belongs(*end)) end++;
    return text_between(start, end);
}

/* Locals, blocks, numbers and lines of one kind tend to start alike. */
static Text pick_like(Text text, Text model, bool (*belongs)(char), unsigned *seed) {
    model = text_trim(model);
    for (int i = 0; i < TRIES && model.length; i++) {
        Text found = text_trim(pick(text, belongs, seed));
        if (found.length && *found.start == *model.start) return found;
    }
    return pick(text, belongs, seed);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    static bool (*const units[])(char) = {is_in_word, is_in_word, is_in_phrase, is_in_line};
    unsigned choice = (unsigned)rand_r(&seed) % 8;
    if (!size || choice < 2) return LLVMFuzzerMutate(bytes, size, room);
    Text text = {(const char *)bytes, size};
    bool (*unit)(char) = units[(size_t)rand_r(&seed) % COUNT_OF(units)];
    Text old = text_trim(pick(text, unit, &seed));
    Text fresh = choice < 4   ? text_of(unit == is_in_line ? "" : words[(size_t)rand_r(&seed) % COUNT_OF(words)])
                 : choice < 5 ? pick(text, unit, &seed)
                              : pick_like(text, old, unit, &seed);
    size_t offset = (size_t)(old.start - text.start), length = size - old.length + fresh.length;
    char *copy = length <= room ? malloc(fresh.length + 1) : NULL;
    if (!copy) return size;
    memcpy(copy, fresh.start, fresh.length);
    memmove(bytes + offset + fresh.length, bytes + offset + old.length, size - offset - old.length);
    memcpy(bytes + offset, copy, fresh.length);
    free(copy);
    return length;
}
