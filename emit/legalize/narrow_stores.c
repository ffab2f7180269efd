/* LLVM stores the low part of a register by naming the whole one. If a float instruction wrote that register,
 * ptxas 13.0 converts its value to an integer instead. A copy has no such type, so the store is given one. */
#include "emit/legalize/legalize.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    Text name;
    unsigned bits;
    uint64_t key;
} Register;

/* Moves `text` past the next `%rsN`, `%rN` or `%rdN`. */
static bool next_register(Text *text, Register *found) {
    for (const char *start; (start = text_find(*text, "%r"));) {
        *text = text_from(*text, start + strlen("%r"));
        unsigned bits = text_skip(text, "s") ? 16 : text_skip(text, "d") ? 64 : 32;
        char *end;
        uint64_t number = strtoull(text->start, &end, 10);
        if (end == text->start || end > text->start + text->length) continue;
        *text = text_from(*text, end);
        *found = (Register){text_between(start, end), bits, number << 8 | bits};
        return true;
    }
    return false;
}

/* The part of the line that names the stored registers, if it is a store of less than those hold; else empty. */
static Text narrowed_values(Text line) {
    const char *address = text_starts_with(line, "\tst.") ? text_find(line, " \t[") : NULL;
    const char *values = address ? text_find(line, "], ") : NULL;
    if (!values) return (Text){0};
    Text name = text_between(line.start, address), rest = text_from(line, values);
    unsigned bits = text_ends_with(name, "32")   ? 32
                    : text_ends_with(name, "16") ? 16
                    : text_ends_with(name, "b8") ? 8
                                                 : 64;
    Register first;
    return next_register(&rest, &first) && first.bits > bits ? text_from(line, values) : (Text){0};
}

/* Those that an instruction on floats names. */
static Map float_registers(Text function) {
    Map registers = {0};
    for (Text line; text_next_line(&function, &line);) {
        if (!text_find(line, ".f32") && !text_find(line, ".f64") && !text_find(line, "f16")) continue;
        for (Register found; next_register(&line, &found);) map_put(&registers, NULL, found.key, function.start);
    }
    return registers;
}

/* Returns an empty text if the store needs no change. */
static Text store_of_copies(Text line, Text values, const Map *floats) {
    Buffer copies = {0}, store = {0};
    const char *copied = line.start + strlen("\t");
    unsigned count = 0;
    for (Register found; next_register(&values, &found);) {
        if (!map_get(floats, NULL, found.key)) continue;
        buffer_printf(&copies, ".reg .b%u %%bits%u; mov.b%u %%bits%u, %.*s; ", found.bits, count, found.bits, count,
                      TEXT_ARG(found.name));
        buffer_printf(&store, "%.*s%%bits%u", TEXT_ARG(text_between(copied, found.name.start)), count++);
        copied = values.start;
    }
    if (!count) return (Text){0};
    return text_of(format("\t{ %s%s%.*s }", copies.start, store.start, TEXT_ARG(text_from(line, copied))));
}

Text legalize_narrow_stores(Text ptx) {
    Buffer mended = {0};
    const char *copied = ptx.start, *function = ptx.start, *scanned = NULL;
    Map floats = {0};
    for (Text rest = ptx, line; text_next_line(&rest, &line);) {
        if (text_is(line, "{")) function = line.start;
        Text values = narrowed_values(line);
        if (!values.length) continue;
        if (scanned != function) {
            const char *end = text_find(text_from(ptx, line.start), "\n}");
            floats = float_registers(text_between(function, end ? end : ptx.start + ptx.length));
            scanned = function;
        }
        Text store = store_of_copies(line, values, &floats);
        if (!store.length) continue;
        buffer_add(&mended, copied, (size_t)(line.start - copied));
        buffer_add(&mended, store.start, store.length);
        copied = line.start + line.length;
    }
    if (!mended.length) return ptx;
    buffer_add(&mended, copied, (size_t)(ptx.start + ptx.length - copied));
    return buffer_text(&mended);
}
