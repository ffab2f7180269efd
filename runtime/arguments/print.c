#include "runtime/arguments/print.h"
#include "runtime/arguments/scalar.h"
#include <inttypes.h>

enum { LONG_LIST = 64, SHOWN_AT_EACH_END = 8, FLUSH_SIZE = 1 << 16 };

typedef struct {
    FILE *stream;
    Buffer pending;
    bool shortens;
} Printer;

static void flush(Printer *printer) {
    fwrite(printer->pending.start, 1, printer->pending.length, printer->stream);
    printer->pending.length = 0;
}

static void print_value(Printer *printer, const Shape *shape, const uint8_t *value);

static void print_list(Printer *printer, const Shape *element, uint64_t count, const uint8_t *first) {
    buffer_puts(&printer->pending, "[");
    for (uint64_t i = 0; i < count; i++) {
        if (i) buffer_puts(&printer->pending, ", ");
        if (printer->shortens && count > LONG_LIST && i == SHOWN_AT_EACH_END) {
            buffer_printf(&printer->pending, "... %" PRIu64 " more ..., ", count - i - SHOWN_AT_EACH_END);
            i = count - SHOWN_AT_EACH_END;
        }
        print_value(printer, element, first + i * element->size);
        if (printer->pending.length > FLUSH_SIZE) flush(printer);
    }
    buffer_puts(&printer->pending, "]");
}

static void print_variant(Printer *printer, const ShapeVariant *variant, const uint8_t *value) {
    Buffer *out = &printer->pending;
    bool is_tuple = !*variant->name;
    buffer_puts(out, is_tuple && !variant->fields.count ? "()" : variant->name);
    vec_each (field, &variant->fields) {
        bool is_first = field == variant->fields.items, is_positional = field_is_positional(field);
        buffer_puts(out, !is_first ? ", " : is_positional ? "(" : " { ");
        if (!is_positional) buffer_printf(out, "%s: ", field->name);
        print_value(printer, field->shape, value + field->offset);
        if (field == &vec_last(&variant->fields))
            buffer_puts(out, !is_positional ? " }" : is_first && is_tuple ? ",)" : ")");
    }
}

static void print_value(Printer *printer, const Shape *shape, const uint8_t *value) {
    const ShapeVariant *variant = shape->variants.count ? shape_variant_of(shape, value) : NULL;
    if (shape_is_scalar(shape)) {
        scalar_print(&printer->pending, shape, bits_load(value, shape->size));
    } else if (shape->kind == SHAPE_ARRAY) {
        print_list(printer, shape->element, shape->length, value);
    } else if (variant) {
        print_variant(printer, variant, value);
    } else if (shape_is_buffer(shape)) {
        buffer_printf(&printer->pending, "0x%" PRIx64, (uint64_t)bits_load(value, sizeof(uint64_t)));
    } else {
        buffer_puts(&printer->pending, "0x");
        for (uint64_t i = shape->size; i > 0; i--) buffer_printf(&printer->pending, "%02x", value[i - 1]);
    }
}

void host_buffer_print(FILE *stream, const HostBuffer *buffer, bool shortens) {
    Printer printer = {.stream = stream, .shortens = shortens};
    buffer_printf(&printer.pending, "%s = ", buffer->name);
    if (buffer->is_text) {
        buffer_puts(&printer.pending, "\"");
        buffer_add(&printer.pending, buffer->bytes, buffer->count);
        buffer_puts(&printer.pending, "\"");
    } else {
        print_list(&printer, buffer->element, buffer->count, buffer->bytes);
    }
    buffer_puts(&printer.pending, "\n");
    flush(&printer);
}
