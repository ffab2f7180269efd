#include "importer/passes/simplify/fold.h"
#include "importer/resolve/interpret/arithmetic.h"
#include "importer/resolve/layout/layout.h"

static const Known unknown = {0};

static Known known(uint128 bits) { return (Known){true, bits}; }

static bool is_integral(const Type *type) {
    return type_is_integer(type) || type->kind == TYPE_BOOL || type->kind == TYPE_CHAR;
}

static Known fold_binary(const Rvalue *value, const Type *type, Known left, Known right) {
    const Type *operands = operand_type(value->operands);
    if (!is_integral(operands) || !is_integral(type)) return unknown;
    if (value->binary == BINARY_AND && ((left.is_known && !left.bits) || (right.is_known && !right.bits)))
        return known(0);
    if (!left.is_known || !right.is_known) return unknown;
    Computed result = arithmetic_binary(value->binary, operands, left.bits, right.bits);
    return (Known){!result.is_undefined, result.bits};
}

static Known fold_cast(const Rvalue *value, const Type *to, uint128 bits) {
    const Type *from = operand_type(value->operands);
    if (value->cast == CAST_NUMERIC && is_integral(from) && is_integral(to))
        return known(arithmetic_cast(from, to, bits));
    bool keeps_bits = value->cast == CAST_TRANSMUTE && type_is_integer(to) && layout_of(from)->size == to->bits / 8U;
    return (Known){keeps_bits, bits};
}

uint32_t fold_variant(const Type *type, Known value) {
    const Layout *layout = layout_of(type);
    if (layout->is_uninhabited) return NO_VARIANT;
    if (layout->tag.kind == TAG_NONE) return layout->tag.sole_variant;
    return value.is_known && layout->form == FORM_SCALAR ? type_tagged_variant(type, value.bits) : NO_VARIANT;
}

Known fold_scalar(const Rvalue *value, const Type *type, Known first, Known second) {
    if (value->kind == RVALUE_BINARY) return fold_binary(value, type, first, second);
    if (value->kind == RVALUE_DISCRIMINANT) {
        uint32_t variant = fold_variant(value->place.type, first);
        return variant == NO_VARIANT ? unknown : known(type_discriminant(value->place.type, variant));
    }
    if (!first.is_known) return unknown;
    if (value->kind == RVALUE_USE) return first;
    if (value->kind == RVALUE_CAST) return fold_cast(value, type, first.bits);
    if (value->kind == RVALUE_UNARY && value->unary != UNARY_METADATA && is_integral(type))
        return known(arithmetic_unary(value->unary, type, first.bits));
    return unknown;
}

BlockId switch_target(const Terminator *choice, uint128 bits) {
    vec_each (arm, &choice->cases)
        if (arm->value == bits) return arm->target;
    return choice->target;
}
