#include "runtime/arguments/fill.h"
#include "runtime/arguments/scalar.h"
#include "support/map.h"
#include <math.h>

typedef struct {
    FillKind kind;
    uint64_t seed, count;
} Filler;

static uint64_t next_number(Filler *filler) {
    uint64_t index = filler->count++;
    return filler->kind == FILL_IOTA ? index : hash_mix(hash_mix(filler->seed, index), filler->seed);
}

static uint128 next_scalar(Filler *filler, const Shape *shape) {
    uint64_t number = next_number(filler);
    bool is_random = filler->kind == FILL_RANDOM;
    if (shape_is_float(shape)) {
        int precision = float_precision(shape);
        return scalar_from_double(shape,
                                  is_random ? ldexp((double)(number >> (64 - precision)), -precision) : (double)number);
    }
    if (shape->kind == SHAPE_BOOL) return number & 1;
    if (!is_random) return number;
    if (shape->kind == SHAPE_CHAR) return 'a' + number % 26;
    return (shape->size > sizeof number ? (uint128)next_number(filler) << 64 : 0) | number | shape->is_nonzero;
}

static void fill_value(Filler *filler, const Shape *shape, uint8_t *value);

static void fill_elements(Filler *filler, const Shape *element, uint64_t count, uint8_t *first) {
    for (uint64_t i = 0; i < count && element->size; i++) fill_value(filler, element, first + i * element->size);
}

static void fill_value(Filler *filler, const Shape *shape, uint8_t *value) {
    if (shape_is_scalar(shape)) {
        bits_store(value, shape->size, next_scalar(filler, shape));
    } else if (shape->kind == SHAPE_ARRAY) {
        fill_elements(filler, shape->element, shape->length, value);
    } else if (shape->variants.count && shape->size) {
        const ShapeVariant *variant = shape->variants.items;
        if (shape->variants.count > 1) variant += next_number(filler) % shape->variants.count;
        vec_each (field, &variant->fields) fill_value(filler, field->shape, value + field->offset);
        if (variant->has_tag) bits_store(value + shape->tag_offset, shape->tag_size, variant->tag);
    }
}

void host_buffer_fill(HostBuffer *buffer, FillKind kind) {
    Filler filler = {kind, text_hash(text_of(buffer->name)), 0};
    if (kind != FILL_ZEROS) fill_elements(&filler, buffer->element, buffer->count, buffer->bytes);
}

static bool is_valid(const Shape *shape, const uint8_t *value);

static bool are_valid(const Shape *element, uint64_t count, const uint8_t *first) {
    bool is_number = shape_is_scalar(element) && element->kind != SHAPE_BOOL && element->kind != SHAPE_CHAR;
    if (!element->size || (is_number && !element->is_nonzero)) return true;
    for (uint64_t i = 0; i < count; i++)
        if (!is_valid(element, first + i * element->size)) return false;
    return true;
}

static bool is_valid(const Shape *shape, const uint8_t *value) {
    if (!shape->size || shape->kind == SHAPE_OPAQUE) return true;
    if (shape_is_scalar(shape) || shape_is_buffer(shape)) return scalar_is_valid(shape, bits_load(value, shape->size));
    if (shape->kind == SHAPE_ARRAY) return are_valid(shape->element, shape->length, value);
    const ShapeVariant *variant = shape_variant_of(shape, value);
    if (!variant) return false;
    vec_each (field, &variant->fields)
        if (!is_valid(field->shape, value + field->offset)) return false;
    return true;
}

bool host_buffer_is_valid(const HostBuffer *buffer) { return are_valid(buffer->element, buffer->count, buffer->bytes); }
