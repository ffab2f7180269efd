#include "runtime/signature/shape.h"
#include <string.h>

uint128 bits_load(const uint8_t *bytes, uint64_t size) {
    uint128 bits = 0;
    memcpy(&bits, bytes, size);
    return bits;
}

void bits_store(uint8_t *bytes, uint64_t size, uint128 bits) { memcpy(bytes, &bits, size); }

bool shape_is_slice_struct(const Shape *shape, SliceFields *fields) {
    *fields = (SliceFields){0};
    if (shape->kind != SHAPE_STRUCT) return false;
    vec_each (field, &shape->variants.items[0].fields) {
        const Shape *part = field->shape;
        if (part->size == 0) continue;
        const ShapeField **role = NULL;
        if (part->kind == SHAPE_POINTER) role = &fields->pointer;
        if (part->kind == SHAPE_UINT && strcmp(part->name, "usize") == 0) role = &fields->length;
        if (part->kind == SHAPE_UINT && part->size == 4 && shape->is_writable) role = &fields->row_width;
        if (!role || *role) return false;
        *role = field;
    }
    return fields->pointer && fields->length;
}

const ShapeVariant *shape_variant_of(const Shape *shape, const uint8_t *value) {
    uint128 tag = bits_load(value + shape->tag_offset, shape->tag_size);
    const ShapeVariant *untagged = NULL;
    vec_each (variant, &shape->variants) {
        if (!variant->has_tag) untagged = variant;
        if (variant->has_tag && variant->tag == tag) return variant;
    }
    return untagged;
}
