#include "lower/tags.h"

/* Only an enum without explicit discriminants has a niche, so here a discriminant is its variant's index. */
static LLVMValueRef decode_niche(Lowering *l, const Tag *tag, LLVMValueRef stored, LLVMTypeRef type) {
    LLVMValueRef first = ir_integer(type, tag->first_niched), untagged = ir_integer(type, tag->untagged_variant);
    LLVMTypeRef bits = ir_integer_type(l, 8U * tag->scalar.size);
    LLVMValueRef start = ir_integer(bits, tag->niche_start);
    if (tag->first_niched != tag->last_niched) {
        LLVMValueRef distance = ir_binary(l, LLVMSub, ir_coerce(l, stored, bits), start);
        LLVMValueRef is_niched =
            ir_compare(l, LLVMIntULE, distance, ir_integer(bits, tag->last_niched - tag->first_niched));
        return ir_select(l, is_niched, ir_binary(l, LLVMAdd, ir_resize(l, distance, type, false), first), untagged);
    }
    start = ir_coerce(l, start, LLVMTypeOf(stored));
    if (tag->first_niched + tag->untagged_variant == 1)
        return ir_resize(l, ir_compare(l, tag->first_niched ? LLVMIntEQ : LLVMIntNE, stored, start), type, false);
    return ir_select(l, ir_compare(l, LLVMIntEQ, stored, start), first, untagged);
}

LLVMValueRef read_discriminant(Lowering *l, Place place, const Type *type) {
    const Tag *tag = &place.layout->tag;
    LLVMTypeRef result = immediate_type(l, type);
    if (place.layout->is_uninhabited) return LLVMGetUndef(result);
    if (tag->kind == TAG_NONE) return ir_integer(result, type_discriminant(place.type, tag->sole_variant));
    LLVMValueRef stored = place_read_scalar(l, place, tag->offset, &tag->scalar);
    if (tag->kind == TAG_NICHE) return decode_niche(l, tag, stored, result);
    return ir_resize(l, stored, result, tag->scalar.is_signed);
}

void write_variant(Lowering *l, Place place, uint32_t variant) {
    const Tag *tag = &place.layout->tag;
    uint128 bits;
    if (tag->kind == TAG_NONE || place.layout->variants[variant].is_uninhabited) return;
    if (!type_variant_tag(place.type, variant, &bits)) return;
    LLVMValueRef stored = ir_integer(ir_integer_type(l, 8U * tag->scalar.size), bits);
    place_write_scalar(l, place, tag->offset, ir_coerce(l, stored, scalar_type(l, &tag->scalar)));
}
