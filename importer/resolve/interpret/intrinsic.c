/* The intrinsics that a constant can call and that rustc does not turn into MIR operators. */
#include "importer/resolve/interpret/arithmetic.h"
#include "importer/resolve/interpret/budget.h"
#include "importer/resolve/interpret/evaluate.h"
#include "importer/resolve/interpret/floats.h"
#include "importer/resolve/interpret/machine.h"
#include "importer/resolve/layout/layout.h"
#include "support/map.h"
#include <string.h>

typedef struct {
    const Frame *frame;
    const Terminator *call;
    Spot result;
    int detail; /* from the intrinsic's row */
} Invocation;

static const Operand *argument(const Invocation *in, uint32_t position) {
    if (position >= in->call->args.count)
        evaluation_fail("passed too few arguments to `%s`", in->call->callee->item->name);
    return &in->call->args.items[position];
}

static Word word(const Invocation *in, uint32_t position) { return operand_word(in->frame, argument(in, position)); }
static uint128 number(const Invocation *in, uint32_t position) { return word_number(word(in, position)); }
static Spot pointee(const Invocation *in, uint32_t position) {
    return operand_pointee(in->frame, argument(in, position));
}
static const Type *first_type(const Invocation *in) { return operand_type(argument(in, 0)); }
static unsigned width(const Invocation *in) { return scalar_width(first_type(in)); }
static Quad real(const Invocation *in, uint32_t position) { return float_value(width(in), number(in, position)); }
static void give(const Invocation *in, uint128 bits) { store_number(in->result, bits); }

static void do_nothing(const Invocation *in) { (void)in; }
static void identity(const Invocation *in) { spot_store_operand(in->result, in->frame, argument(in, 0)); }
static void abort_evaluation(const Invocation *in) { evaluation_fail("called `%s`", in->call->callee->item->name); }

static void assert_inhabited(const Invocation *in) {
    const Type *type = in->call->callee->args.items[0];
    if (layout_of(type)->is_uninhabited)
        evaluation_fail("panicked: attempted to instantiate uninhabited type `%s`", type_name(type));
}

static void caller_location(const Invocation *in) {
    spot_store_constant(in->result, constant_location(machine_caller_location(in->frame, in->call)));
}

static void count_ones(const Invocation *in) {
    uint128 bits = number(in, 0);
    give(in, (unsigned)(__builtin_popcountll((uint64_t)bits) + __builtin_popcountll((uint64_t)(bits >> 64))));
}

enum { FROM_LOW_END, FROM_HIGH_END };
static void count_zeros(const Invocation *in) {
    uint128 bits = number(in, 0);
    unsigned total = width(in), count = 0;
    while (count < total && !(bits >> (in->detail == FROM_LOW_END ? count : total - 1 - count) & 1)) count++;
    give(in, count);
}

/* Reverses the order of groups of `detail` bits. */
static void reverse(const Invocation *in) {
    uint128 bits = number(in, 0), reversed = 0;
    unsigned group = (unsigned)in->detail;
    for (unsigned done = 0; done < width(in); done += group, bits >>= group)
        reversed = reversed << group | bits_truncate(bits, group);
    give(in, reversed);
}

static Computed apply(const Invocation *in, BinaryOp op) {
    Computed result = arithmetic_binary(op, first_type(in), number(in, 0), number(in, 1));
    if (result.is_undefined)
        evaluation_fail("has no result for this `%s`" UNDEFINED_BEHAVIOUR, in->call->callee->item->name);
    return result;
}

static void binary(const Invocation *in) { give(in, apply(in, (BinaryOp)in->detail).bits); }

static void rotate(const Invocation *in) {
    uint128 bits = number(in, 0), by = in->detail == BINARY_SHL ? number(in, 1) : -number(in, 1);
    give(in, arithmetic_binary(BINARY_SHL, first_type(in), bits, by).bits |
                 arithmetic_binary(BINARY_SHR, type_integer(width(in), false), bits, -by).bits);
}

static void saturating(const Invocation *in) {
    Computed result = apply(in, (BinaryOp)in->detail);
    uint128 all = bits_truncate(~(uint128)0, width(in)), limit = in->detail == BINARY_ADD ? all : 0;
    if (first_type(in)->kind == TYPE_INT) limit = (all >> 1) + (number(in, 0) >> (width(in) - 1));
    give(in, result.overflowed ? limit : result.bits);
}

enum { ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO, ROUND_HALF_AWAY, ROUND_HALF_EVEN };
static Quad rounded(Quad value, int direction) {
    switch (direction) {
    case ROUND_DOWN: return __builtin_floorf128(value);
    case ROUND_UP: return __builtin_ceilf128(value);
    case ROUND_TO_ZERO: return __builtin_truncf128(value);
    case ROUND_HALF_AWAY: return __builtin_roundf128(value);
    default: return __builtin_rintf128(value);
    }
}
static void round_float(const Invocation *in) { give(in, float_bits(width(in), rounded(real(in, 0), in->detail))); }

static void absolute(const Invocation *in) { give(in, number(in, 0) & ~float_sign_bit(width(in))); }

static void copy_sign(const Invocation *in) {
    uint128 sign = float_sign_bit(width(in));
    give(in, (number(in, 0) & ~sign) | (number(in, 1) & sign));
}

/* `detail` is the comparison by which the second argument wins. A NaN always loses. */
static void extreme_number(const Invocation *in) {
    bool second_wins = __builtin_isnan(real(in, 0)) ||
                       arithmetic_binary((BinaryOp)in->detail, first_type(in), number(in, 1), number(in, 0)).bits;
    give(in, float_bits(width(in), real(in, second_wins)));
}

static void fused_multiply_add(const Invocation *in) {
    give(in, float_fused_multiply_add(width(in), number(in, 0), number(in, 1), number(in, 2)));
}

static void size_of_value(const Invocation *in) { give(in, spot_extent(pointee(in, 0)).size); }
static void align_of_value(const Invocation *in) { give(in, spot_extent(pointee(in, 0)).align); }

static void offset_pointer(const Invocation *in) {
    Spot moved = pointee(in, 0);
    moved.address.offset += pointee_bytes(argument(in, 0), word(in, 1));
    spot_store_pointer(in->result, moved);
}

static void pointer_distance(const Invocation *in) {
    Spot to = pointee(in, 0), from = pointee(in, 1);
    int64_t stride = (int64_t)layout_of(to.type)->size;
    if (to.address.object != from.address.object || !stride)
        evaluation_fail("subtracted pointers into different objects" UNDEFINED_BEHAVIOUR);
    give(in, (uint64_t)((int64_t)(to.address.offset - from.address.offset) / stride));
}

static void compare_pointers(const Invocation *in) {
    enum { UNEQUAL, EQUAL, UNKNOWN };
    Spot a = pointee(in, 0), b = pointee(in, 1);
    if (a.address.object == b.address.object) {
        bool same_metadata = a.metadata.bits == b.metadata.bits && a.metadata.origin == b.metadata.origin;
        give(in, a.address.offset == b.address.offset && same_metadata ? EQUAL : UNEQUAL);
        return;
    }
    bool has_null = (!a.address.object && !a.address.offset) || (!b.address.object && !b.address.offset);
    give(in, has_null ? UNEQUAL : UNKNOWN);
}

static void copy(const Invocation *in) {
    memory_copy(pointee(in, 1).address, pointee(in, 0).address, pointee_bytes(argument(in, 0), word(in, 2)));
}

static void write_bytes(const Invocation *in) {
    memory_fill(pointee(in, 0).address, (uint8_t)number(in, 1), pointee_bytes(argument(in, 0), word(in, 2)));
}

static int compare_pointees(const Invocation *in, uint64_t size) {
    int order = memcmp(memory_bytes(pointee(in, 0).address, size), memory_bytes(pointee(in, 1).address, size), size);
    return (order > 0) - (order < 0);
}
static void compare_bytes(const Invocation *in) { give(in, (uint32_t)compare_pointees(in, (uint64_t)number(in, 2))); }
static void equal_bytes(const Invocation *in) { give(in, !compare_pointees(in, spot_extent(pointee(in, 0)).size)); }

/* The type that a `TypeId` stands for. */
static const Type *identified(const Invocation *in, uint32_t position) {
    Object spare;
    Address id = operand_spot(in->frame, argument(in, position), &spare).address;
    const Object *target = word_address(memory_load(id, POINTER_SIZE)).object;
    if (!target || !target->allocation || target->allocation->kind != ALLOCATION_TYPE_ID)
        evaluation_fail("found an invalid `TypeId`" UNDEFINED_BEHAVIOUR);
    return target->allocation->type;
}

static void equal_type_ids(const Invocation *in) { give(in, identified(in, 0) == identified(in, 1)); }
static void describe_type(const Invocation *in) { reflect_type(in->result, identified(in, 0)); }
static void find_vtable(const Invocation *in) { reflect_vtable(in->result, identified(in, 0), identified(in, 1)); }

static void allocate(const Invocation *in) {
    Object object = object_lasting((uint64_t)number(in, 0), (uint64_t)number(in, 1));
    spot_store(in->result, address_word((Address){COPY_ARRAY(Object, &object, 1), 0}));
}

static void simd_splat(const Invocation *in) {
    uint64_t lane_size = layout_of(first_type(in))->size;
    identity(in);
    memory_repeat(in->result.address, lane_size, type_length(type_fields(in->result.type, 0).items[0]));
}

static void simd_extract(const Invocation *in) {
    Object spare;
    Address vector = operand_spot(in->frame, argument(in, 0), &spare).address;
    uint64_t lane_size = layout_of(in->result.type)->size;
    memory_copy(in->result.address, address_plus(vector, lane_size * (uint64_t)number(in, 1)), lane_size);
}

static void simd_insert(const Invocation *in) {
    uint64_t offset = layout_of(operand_type(argument(in, 2)))->size * (uint64_t)number(in, 1);
    identity(in);
    spot_store_operand((Spot){.address = address_plus(in->result.address, offset)}, in->frame, argument(in, 2));
}

/* A name that ends in `#` stands for that name with each of `f16`, `f32`, `f64` and `f128`. */
typedef struct {
    const char *name;
    void (*run)(const Invocation *in);
    int detail;
} Row;

static const Row rows[] = {
    {"abort", abort_evaluation, 0},
    {"align_of_val", align_of_value, 0},
    {"arith_offset", offset_pointer, 0},
    {"assert_inhabited", assert_inhabited, 0},
    {"assert_mem_uninitialized_valid", assert_inhabited, 0},
    {"assert_zero_valid", assert_inhabited, 0},
    {"bitreverse", reverse, 1},
    {"black_box", identity, 0},
    {"bswap", reverse, 8},
    {"caller_location", caller_location, 0},
    {"ceil#", round_float, ROUND_UP},
    {"compare_bytes", compare_bytes, 0},
    {"const_allocate", allocate, 0},
    {"const_deallocate", do_nothing, 0},
    {"copy", copy, 0},
    {"copysign#", copy_sign, 0},
    {"ctlz", count_zeros, FROM_HIGH_END},
    {"ctlz_nonzero", count_zeros, FROM_HIGH_END},
    {"ctpop", count_ones, 0},
    {"cttz", count_zeros, FROM_LOW_END},
    {"cttz_nonzero", count_zeros, FROM_LOW_END},
    {"exact_div", binary, BINARY_DIV},
    {"fabs", absolute, 0},
    {"fabs#", absolute, 0},
    {"fadd_algebraic", binary, BINARY_ADD},
    {"fdiv_algebraic", binary, BINARY_DIV},
    {"floor#", round_float, ROUND_DOWN},
    {"fma#", fused_multiply_add, 0},
    {"fmul_algebraic", binary, BINARY_MUL},
    {"fmuladd#", fused_multiply_add, 0},
    {"frem_algebraic", binary, BINARY_REM},
    {"fsub_algebraic", binary, BINARY_SUB},
    {"maxnum#", extreme_number, BINARY_GT},
    {"minnum#", extreme_number, BINARY_LT},
    {"ptr_guaranteed_cmp", compare_pointers, 0},
    {"ptr_offset_from", pointer_distance, 0},
    {"ptr_offset_from_unsigned", pointer_distance, 0},
    {"raw_eq", equal_bytes, 0},
    {"rotate_left", rotate, BINARY_SHL},
    {"rotate_right", rotate, BINARY_SHR},
    {"round#", round_float, ROUND_HALF_AWAY},
    {"round_ties_even_#", round_float, ROUND_HALF_EVEN},
    {"saturating_add", saturating, BINARY_ADD},
    {"saturating_sub", saturating, BINARY_SUB},
    {"simd_extract", simd_extract, 0},
    {"simd_insert", simd_insert, 0},
    {"simd_splat", simd_splat, 0},
    {"size_of_val", size_of_value, 0},
    {"trunc#", round_float, ROUND_TO_ZERO},
    {"type_id_eq", equal_type_ids, 0},
    {"type_id_vtable", find_vtable, 0},
    {"type_of", describe_type, 0},
    {"write_bytes", write_bytes, 0},
};

static bool row_matches(const Row *row, const char *name) {
    size_t stem = strcspn(row->name, "#");
    if (strncmp(row->name, name, stem) != 0) return false;
    Text rest = text_of(name + stem);
    if (!row->name[stem]) return !rest.length;
    return text_is(rest, "f16") || text_is(rest, "f32") || text_is(rest, "f64") || text_is(rest, "f128");
}

static const Row *row_of(const Item *intrinsic) {
    static Map known;
    static const Row no_row;
    const Row *row = map_get(&known, intrinsic, 0);
    if (row) return row;
    row = &no_row;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (row_matches(&rows[i], intrinsic->name)) row = &rows[i];
    map_put(&known, intrinsic, 0, row);
    return row;
}

bool intrinsic_run(const Frame *frame, const Terminator *call, Spot result) {
    const Row *row = row_of(call->callee->item);
    if (row->run) row->run(&(Invocation){frame, call, result, row->detail});
    return row->run;
}
