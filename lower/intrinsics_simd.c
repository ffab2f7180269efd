/* lower/intrinsics_simd.c - The operations of `core::simd`, lane by lane: a GPU's thread has no vector unit. */
#include "lower/intrinsics.h"
#include "lower/operators.h"

static const Type *lane_array(const Type *vector) {
    return vector->kind == TYPE_ARRAY ? vector : type_fields(vector, 0).items[0];
}
static const Type *lane_type(const Type *vector) { return type_element(lane_array(vector)); }
static uint32_t lane_count(const Type *vector) { return (uint32_t)type_length(lane_array(vector)); }

static Place lane_at(Lowering *l, Place vector, LLVMValueRef index) {
    return place_element(l, place_part(l, vector, 0, lane_array(vector.type)), ir_resize(l, index, l->i64, false));
}

static LLVMValueRef read_lane(Lowering *l, Value vector, uint32_t index) {
    return place_read(l, lane_at(l, value_spill(l, vector), ir_i64(l, index))).scalars[0];
}

/* The result may be an operand too, so every lane is computed before any is written. */
static void write_lanes(Lowering *l, const Call *call, Scalars lanes) {
    for (uint32_t i = 0; i < lanes.count; i++)
        place_write_scalar(l, lane_at(l, call->result, ir_i64(l, i)), 0, lanes.items[i]);
}

static Scalars lanes_across(Lowering *l, const Call *call, uint32_t index) {
    Scalars operands = {0};
    for (uint32_t i = 0; i < call->count; i++) vec_push(&operands, read_lane(l, call->args[i], index));
    return operands;
}

static LLVMValueRef is_set(Lowering *l, LLVMValueRef mask) { return LLVMBuildIsNotNull(l->builder, mask, ""); }

/* A row with a `word` is the scalar intrinsic of that name; one without is the operator `variant`. */
static LLVMValueRef combine(Lowering *l, const Intrinsic *row, const Type *type, Scalars operands) {
    if (row->word) return build_scalar_intrinsic(l, row->word, type, operands);
    return build_binary(l, (BinaryOp)row->variant, type, operands.items[0], operands.items[1]);
}

static void lower_each(Lowering *l, const Call *call, const Intrinsic *row) {
    Scalars lanes = {0};
    for (uint32_t i = 0; i < lane_count(call->result.type); i++) {
        LLVMValueRef lane = combine(l, row, lane_type(call->args[0].type), lanes_across(l, call, i));
        if (LLVMTypeOf(lane) == l->i1) lane = ir_resize(l, lane, immediate_type(l, lane_type(call->result.type)), true);
        vec_push(&lanes, lane);
    }
    write_lanes(l, call, lanes);
}

typedef enum { NEGATE, CAST, CAST_POINTERS, ADVANCE, SELECT } Conversion;

static LLVMValueRef convert_lane(Lowering *l, Conversion conversion, const Type *from, const Type *to,
                                 const LLVMValueRef *x) {
    switch (conversion) {
    case NEGATE: return build_negation(l, from, x[0]);
    case CAST: return build_numeric_cast(l, from, to, x[0]);
    case CAST_POINTERS: return ir_coerce(l, x[0], immediate_type(l, to));
    case ADVANCE: return ir_advance(l, x[0], layout_of(type_element(from))->size, x[1], 0);
    case SELECT: break;
    }
    return ir_select(l, is_set(l, x[0]), x[1], x[2]);
}

static void lower_conversion(Lowering *l, const Call *call, const Intrinsic *row) {
    const Type *from = lane_type(call->args[0].type), *to = lane_type(call->result.type);
    Scalars lanes = {0};
    for (uint32_t i = 0; i < lane_count(call->result.type); i++)
        vec_push(&lanes, convert_lane(l, (Conversion)row->variant, from, to, lanes_across(l, call, i).items));
    write_lanes(l, call, lanes);
}

static void lower_splat(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    Scalars lanes = {0};
    for (uint32_t i = 0; i < lane_count(call->result.type); i++) vec_push(&lanes, call_operand(call, 0));
    write_lanes(l, call, lanes);
}

static void lower_extract(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    place_write(l, call->result, place_read(l, lane_at(l, value_spill(l, call->args[0]), call_operand(call, 1))));
}

static void lower_insert(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    place_write(l, call->result, call->args[0]);
    place_write(l, lane_at(l, call->result, call_operand(call, 1)), call->args[2]);
}

/* The indices are constants, so LLVM keeps only the loads that they name. */
static void lower_shuffle(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    const Type *element = lane_type(call->result.type);
    uint32_t count = lane_count(call->args[0].type);
    Place both = place_temporary(l, type_array(element, 2 * (uint64_t)count));
    for (uint32_t i = 0; i < 2 * count; i++)
        place_write_scalar(l, lane_at(l, both, ir_i64(l, i)), 0, read_lane(l, call->args[i / count], i % count));
    Scalars lanes = {0};
    for (uint32_t i = 0; i < lane_count(call->result.type); i++)
        vec_push(&lanes, place_read(l, lane_at(l, both, read_lane(l, call->args[2], i))).scalars[0]);
    write_lanes(l, call, lanes);
}

/* An ordered reduction starts from its second operand. */
static void lower_reduction(Lowering *l, const Call *call, const Intrinsic *row) {
    Value vector = call->args[0];
    LLVMValueRef total = call->count > 1 ? call_operand(call, 1) : NULL;
    for (uint32_t i = 0; i < lane_count(vector.type); i++) {
        LLVMValueRef lane = read_lane(l, vector, i);
        total = total ? combine(l, row, lane_type(vector.type), SCALARS(total, lane)) : lane;
    }
    call_return(l, call, call->result.type->kind == TYPE_BOOL ? is_set(l, total) : total);
}

/* A bit mask is an integer or an array of bytes; either way lane 0 is the lowest bit of the first byte. */
static LLVMTypeRef bit_mask_type(Lowering *l, const Layout *layout) {
    return ir_integer_type(l, 8 * (unsigned)layout->size);
}

static void lower_bit_mask(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    LLVMTypeRef type = bit_mask_type(l, call->result.layout);
    LLVMValueRef bits = LLVMConstNull(type);
    for (uint32_t i = 0; i < lane_count(call->args[0].type); i++) {
        LLVMValueRef bit = ir_resize(l, is_set(l, read_lane(l, call->args[0], i)), type, false);
        bits = ir_binary(l, LLVMOr, ir_binary(l, LLVMShl, bit, LLVMConstInt(type, i, false)), bits);
    }
    call_return(l, call, bits);
}

static void lower_select_by_bits(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    Value mask = call->args[0];
    LLVMTypeRef type = bit_mask_type(l, mask.layout);
    LLVMValueRef bits = mask.address ? ir_load(l, type, mask.address, mask.align) : mask.scalars[0];
    Scalars lanes = {0};
    for (uint32_t i = 0; i < lane_count(call->result.type); i++) {
        LLVMValueRef bit = ir_resize(l, ir_binary(l, LLVMLShr, bits, LLVMConstInt(type, i, false)), l->i1, false);
        LLVMValueRef yes = read_lane(l, call->args[1], i);
        vec_push(&lanes, ir_select(l, bit, yes, read_lane(l, call->args[2], i)));
    }
    write_lanes(l, call, lanes);
}

enum { IS_STORE = 1, IS_CONTIGUOUS = 2 };

/* Gathers and scatters take (values, pointers, mask); the contiguous forms take (mask, pointer, values). */
static void lower_masked_access(Lowering *l, const Call *call, const Intrinsic *row) {
    bool is_contiguous = row->variant & IS_CONTIGUOUS;
    Value mask = call->args[is_contiguous ? 0 : 2], given = call->args[is_contiguous ? 2 : 0];
    const Type *element = lane_type(given.type);
    const Layout *layout = layout_of(element);
    bool is_unaligned = is_contiguous && call->callee->args.count > 3 && generic_variant(call, 0) == 0;
    Place values = place_temporary(l, given.type);
    place_write(l, values, given);
    for (uint32_t i = 0; i < lane_count(given.type); i++) {
        LLVMBasicBlockRef enabled = ir_new_block(l), after = ir_new_block(l);
        LLVMBuildCondBr(l->builder, is_set(l, read_lane(l, mask, i)), enabled, after);
        LLVMPositionBuilderAtEnd(l->builder, enabled);
        LLVMValueRef address = is_contiguous ? ir_advance(l, call_operand(call, 1), layout->size, ir_i64(l, i), 0)
                                             : read_lane(l, call->args[1], i);
        Place memory = place_at(element, address, is_unaligned ? 1 : layout->align),
              lane = lane_at(l, values, ir_i64(l, i));
        place_write(l, row->variant & IS_STORE ? memory : lane, place_read(l, row->variant & IS_STORE ? lane : memory));
        LLVMBuildBr(l->builder, after);
        LLVMPositionBuilderAtEnd(l->builder, after);
    }
    if (!(row->variant & IS_STORE)) place_write(l, call->result, place_read(l, values));
}

const Intrinsic simd_intrinsics[] = {
    {"simd_add", lower_each, BINARY_ADD, NULL},
    {"simd_sub", lower_each, BINARY_SUB, NULL},
    {"simd_mul", lower_each, BINARY_MUL, NULL},
    {"simd_div", lower_each, BINARY_DIV, NULL},
    {"simd_rem", lower_each, BINARY_REM, NULL},
    {"simd_shl", lower_each, BINARY_SHL, NULL},
    {"simd_shr", lower_each, BINARY_SHR, NULL},
    {"simd_and", lower_each, BINARY_AND, NULL},
    {"simd_or", lower_each, BINARY_OR, NULL},
    {"simd_xor", lower_each, BINARY_XOR, NULL},
    {"simd_eq", lower_each, BINARY_EQ, NULL},
    {"simd_ne", lower_each, BINARY_NE, NULL},
    {"simd_lt", lower_each, BINARY_LT, NULL},
    {"simd_le", lower_each, BINARY_LE, NULL},
    {"simd_gt", lower_each, BINARY_GT, NULL},
    {"simd_ge", lower_each, BINARY_GE, NULL},
    {"simd_saturating_add", lower_each, 0, "saturating_add"},
    {"simd_saturating_sub", lower_each, 0, "saturating_sub"},
    {"simd_bswap", lower_each, 0, "bswap"},
    {"simd_bitreverse", lower_each, 0, "bitreverse"},
    {"simd_ctlz", lower_each, 0, "ctlz"},
    {"simd_cttz", lower_each, 0, "cttz"},
    {"simd_ctpop", lower_each, 0, "ctpop"},
    {"simd_fabs", lower_each, 0, "fabs"},
    {"simd_ceil", lower_each, 0, "ceil"},
    {"simd_floor", lower_each, 0, "floor"},
    {"simd_round", lower_each, 0, "round"},
    {"simd_round_ties_even", lower_each, 0, "round_ties_even"},
    {"simd_trunc", lower_each, 0, "trunc"},
    {"simd_fma", lower_each, 0, "fma"},
    {"simd_fsqrt", lower_each, 0, "sqrt"},
    {"simd_fsin", lower_each, 0, "sin"},
    {"simd_fcos", lower_each, 0, "cos"},
    {"simd_fexp", lower_each, 0, "exp"},
    {"simd_fexp2", lower_each, 0, "exp2"},
    {"simd_flog", lower_each, 0, "log"},
    {"simd_flog2", lower_each, 0, "log2"},
    {"simd_flog10", lower_each, 0, "log10"},
    {"simd_fmin", lower_each, 0, "minnum"},
    {"simd_fmax", lower_each, 0, "maxnum"},
    {"simd_minimum_number_nsz", lower_each, 0, "minnum"},
    {"simd_maximum_number_nsz", lower_each, 0, "maxnum"},
    {"simd_relaxed_fma", lower_each, 0, "fmuladd"},
    {"simd_funnel_shl", lower_each, 0, "unchecked_funnel_shl"},
    {"simd_funnel_shr", lower_each, 0, "unchecked_funnel_shr"},
    {"simd_neg", lower_conversion, NEGATE, NULL},
    {"simd_cast", lower_conversion, CAST, NULL},
    {"simd_as", lower_conversion, CAST, NULL},
    {"simd_cast_ptr", lower_conversion, CAST_POINTERS, NULL},
    {"simd_expose_provenance", lower_conversion, CAST_POINTERS, NULL},
    {"simd_with_exposed_provenance", lower_conversion, CAST_POINTERS, NULL},
    {"simd_arith_offset", lower_conversion, ADVANCE, NULL},
    {"simd_select", lower_conversion, SELECT, NULL},
    {"simd_splat", lower_splat, 0, NULL},
    {"simd_extract", lower_extract, 0, NULL},
    {"simd_extract_dyn", lower_extract, 0, NULL},
    {"simd_insert", lower_insert, 0, NULL},
    {"simd_insert_dyn", lower_insert, 0, NULL},
    {"simd_shuffle", lower_shuffle, 0, NULL},
    {"simd_bitmask", lower_bit_mask, 0, NULL},
    {"simd_select_bitmask", lower_select_by_bits, 0, NULL},
    {"simd_reduce_add_ordered", lower_reduction, BINARY_ADD, NULL},
    {"simd_reduce_add_unordered", lower_reduction, BINARY_ADD, NULL},
    {"simd_reduce_mul_ordered", lower_reduction, BINARY_MUL, NULL},
    {"simd_reduce_mul_unordered", lower_reduction, BINARY_MUL, NULL},
    {"simd_reduce_and", lower_reduction, BINARY_AND, NULL},
    {"simd_reduce_or", lower_reduction, BINARY_OR, NULL},
    {"simd_reduce_xor", lower_reduction, BINARY_XOR, NULL},
    {"simd_reduce_all", lower_reduction, BINARY_AND, NULL},
    {"simd_reduce_any", lower_reduction, BINARY_OR, NULL},
    {"simd_reduce_min", lower_reduction, 0, "minnum"},
    {"simd_reduce_max", lower_reduction, 0, "maxnum"},
    {"simd_gather", lower_masked_access, 0, NULL},
    {"simd_scatter", lower_masked_access, IS_STORE, NULL},
    {"simd_masked_load", lower_masked_access, IS_CONTIGUOUS, NULL},
    {"simd_masked_store", lower_masked_access, IS_CONTIGUOUS | IS_STORE, NULL},
    {0},
};
