#include "runtime/cpu/printing.h"
#include "importer/resolve/layout/layout.h"
#include "runtime/signature/shape.h"
#include "support/file.h"
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { SPECIFICATION_SIZE = 64, NUMBER_ROOM = 16 };

typedef struct {
    const uint8_t *bytes;
    uint64_t offset;
    int count;
} ArgumentList;

static uint64_t take(ArgumentList *arguments, uint64_t size) {
    arguments->offset = align_up(arguments->offset, size) + size;
    arguments->count++;
    return (uint64_t)bits_load(arguments->bytes + arguments->offset - size, size);
}

/* Copies flags, width, precision and length, with each `*` filled in. Returns where the conversion's letter is. */
static const char *read_specification(const char *next, ArgumentList *arguments, char *specification) {
    char *end = stpcpy(specification, "%");
    for (; *next && strchr("#-+ 0123456789.*hl", *next) && end < specification + SPECIFICATION_SIZE - NUMBER_ROOM;
         next++) {
        int number = *next == '*' ? (int)take(arguments, sizeof(int)) : 0;
        if (*next != '*')
            *end++ = *next;
        else if (end[-1] == '.' && number < 0)
            end--;
        else
            end += snprintf(end, NUMBER_ROOM, "%d", number);
    }
    end[0] = *next;
    end[1] = '\0';
    return next;
}

/* Only the conversions that a GPU knows reach the host's `printf`; `%n` never does. */
static void add_conversion(Buffer *out, const char *specification, char letter, ArgumentList *arguments) {
    bool is_long = strchr(specification, 'l');
    if (letter == '%') {
        buffer_puts(out, "%");
    } else if (letter && strchr("diouxX", letter) && is_long) {
        buffer_printf(out, specification, (long long)take(arguments, sizeof(long long)));
    } else if (letter && strchr("diouxXc", letter) && !is_long) {
        buffer_printf(out, specification, (int)take(arguments, sizeof(int)));
    } else if (letter && strchr("aAeEfFgG", letter)) {
        union {
            uint64_t bits;
            double value;
        } number = {take(arguments, sizeof(double))};
        buffer_printf(out, specification, number.value);
    } else if ((letter == 's' || letter == 'p') && !is_long) {
        buffer_printf(out, specification, (const char *)(uintptr_t)take(arguments, sizeof(void *)));
    } else {
        buffer_puts(out, specification);
    }
}

uint64_t printing_vprintf(const Operands *operands) {
    static Buffer text;
    const char *next = (const char *)(uintptr_t)operands->bits[0];
    ArgumentList arguments = {.bytes = (const uint8_t *)(uintptr_t)operands->bits[1]};
    if (!next) return UINT64_MAX;
    for (text.length = 0; *next; next += *next != '\0') {
        size_t plain = strcspn(next, "%");
        buffer_add(&text, next, plain);
        next += plain;
        if (!*next) break;
        char specification[SPECIFICATION_SIZE];
        next = read_specification(next + 1, &arguments, specification);
        add_conversion(&text, specification, *next, &arguments);
    }
    /* One write for each call keeps the workers' lines whole. */
    file_try_write_descriptor(STDOUT_FILENO, buffer_text(&text));
    return (uint64_t)arguments.count;
}
