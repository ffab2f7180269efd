#include "lower/intrinsics.h"
#include "importer/resolve/instances/callee.h"
#include "importer/resolve/instances/vtable.h"
#include "lower/operators.h"
#include "lower/sites.h"
#include "lower/statements.h"
#include "lower/tags.h"
#include <string.h>

static const Type *first_type(const Call *call) { return call->callee->args.items[0]; }
static Place first_pointee(const Call *call) { return place_behind(type_element(call->args[0].type), call->args[0]); }

static void lower_nothing(Lowering *l, const Call *call, const Intrinsic *row) { (void)l, (void)call, (void)row; }

static void lower_stop(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)call;
    ir_call_named(l, row->word, l->no_result, (Scalars){0});
}

static void lower_assume(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    build_assumption(l, call_operand(call, 0));
}

static void lower_operator(Lowering *l, const Call *call, const Intrinsic *row) {
    place_write(l, call->result,
                lower_binary(l, (BinaryOp)row->variant, call->args[0], call->args[1], call->result.type));
}

static void lower_exact_division(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    LLVMValueRef quotient = build_binary(l, BINARY_DIV, first_type(call), call_operand(call, 0), call_operand(call, 1));
    if (LLVMIsABinaryOperator(quotient)) LLVMSetExact(quotient, true);
    call_return(l, call, quotient);
}

static void lower_loose_operator(Lowering *l, const Call *call, const Intrinsic *row) {
    LLVMValueRef result =
        build_binary(l, (BinaryOp)row->variant, first_type(call), call_operand(call, 0), call_operand(call, 1));
    LLVMFastMathFlags algebraic =
        LLVMFastMathAllowReassoc | LLVMFastMathAllowContract | LLVMFastMathAllowReciprocal | LLVMFastMathNoSignedZeros;
    if (LLVMIsABinaryOperator(result)) LLVMSetFastMathFlags(result, row->word ? algebraic : LLVMFastMathAll);
    call_return(l, call, result);
}

static void lower_unchecked_cast(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    const Type *from = call->args[0].type, *to = call->result.type;
    if (from->bits == 128 || to->bits == 128)
        call_return(l, call, build_numeric_cast(l, from, to, call_operand(call, 0)));
    else
        call_return(l, call,
                    (to->kind == TYPE_INT ? LLVMBuildFPToSI : LLVMBuildFPToUI)(l->builder, call_operand(call, 0),
                                                                               immediate_type(l, to), ""));
}

static void lower_transmute(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    write_transmuted(l, call->result, call->args[0]);
}

static void lower_select(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    Value chosen = call->args[1], other = call->args[2];
    for (unsigned i = 0; i < layout_scalar_count(chosen.layout); i++)
        chosen.scalars[i] = ir_select(l, call_operand(call, 0), chosen.scalars[i], other.scalars[i]);
    if (chosen.address) chosen.address = ir_select(l, call_operand(call, 0), chosen.address, other.address);
    if (other.align < chosen.align) chosen.align = other.align;
    place_write(l, call->result, chosen);
}

/* Either place is in memory. Rust does not say into how many accesses a large value is cut. */
static void copy_volatile(Lowering *l, Place to, Place from) {
    LLVMValueRef copy = LLVMBuildMemCpy(l->builder, to.address, (unsigned)to.align, from.address, (unsigned)from.align,
                                        ir_i64(l, to.layout->size));
    LLVMSetOperand(copy, 3, ir_integer(l->i1, true));
}

static void make_accesses_volatile(Lowering *l, LLVMValueRef after) {
    for (LLVMValueRef step = LLVMGetLastInstruction(LLVMGetInsertBlock(l->builder)); step != after;
         step = LLVMGetPreviousInstruction(step))
        if (LLVMIsALoadInst(step) || LLVMIsAStoreInst(step)) LLVMSetVolatile(step, true);
}

static LLVMValueRef last_instruction(Lowering *l) { return LLVMGetLastInstruction(LLVMGetInsertBlock(l->builder)); }

static void read_volatile(Lowering *l, Place to, Place from) {
    if (layout_is_in_memory(from.layout)) {
        copy_volatile(l, to, from);
        return;
    }
    LLVMValueRef before = last_instruction(l);
    Value value = place_read(l, from);
    make_accesses_volatile(l, before);
    place_write(l, to, value);
}

static void lower_volatile_load(Lowering *l, const Call *call, const Intrinsic *row) {
    Place from = first_pointee(call);
    if (row->variant) from.align = 1;
    read_volatile(l, call->result, from);
}

static void lower_volatile_store(Lowering *l, const Call *call, const Intrinsic *row) {
    Place to = first_pointee(call);
    if (row->variant) to.align = 1;
    if (call->args[1].address) {
        copy_volatile(l, to, value_spill(l, call->args[1]));
        return;
    }
    LLVMValueRef before = last_instruction(l);
    place_write(l, to, call->args[1]);
    make_accesses_volatile(l, before);
}

/* An empty `asm` would hide the value from LLVM but not from ptxas. */
static void lower_black_box(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    Place hidden = place_temporary(l, call->result.type);
    place_write(l, hidden, call->args[0]);
    read_volatile(l, call->result, hidden);
}

static void lower_load(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    place_write(l, call->result, place_read(l, first_pointee(call)));
}

static void lower_store(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    place_write(l, first_pointee(call), call->args[1]);
}

enum { MAY_OVERLAP = 1, IS_VOLATILE = 2 };

/* The volatile ones take the destination first. */
static void lower_copy(Lowering *l, const Call *call, const Intrinsic *row) {
    bool is_volatile = row->variant & IS_VOLATILE;
    LLVMValueRef copy = build_copy(l, call->args[is_volatile], call->args[!is_volatile], call_operand(call, 2),
                                   row->variant & MAY_OVERLAP);
    LLVMSetOperand(copy, 3, ir_integer(l->i1, is_volatile));
}

static void lower_fill(Lowering *l, const Call *call, const Intrinsic *row) {
    const Layout *element = layout_of(first_type(call));
    LLVMValueRef size = LLVMBuildNUWMul(l->builder, call_operand(call, 2), ir_i64(l, element->size), "");
    LLVMValueRef fill =
        LLVMBuildMemSet(l->builder, call_operand(call, 0), call_operand(call, 1), size, (unsigned)element->align);
    LLVMSetOperand(fill, 3, ir_integer(l->i1, row->variant == IS_VOLATILE));
}

static void lower_swap(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    enum { LARGEST_COPIED = 64 };
    Place a = first_pointee(call), b = place_behind(a.type, call->args[1]);
    if (a.layout->size > LARGEST_COPIED) {
        call_helper(l, call, intrinsic_fallback(call->callee));
        return;
    }
    Value old = place_read(l, a);
    if (old.address) {
        Place saved = place_temporary(l, a.type);
        place_write(l, saved, old);
        old = place_read(l, saved);
    }
    place_write(l, a, place_read(l, b));
    place_write(l, b, old);
}

static void lower_raw_equality(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    enum { LARGEST_INLINE = 32 };
    const Layout *layout = layout_of(first_type(call));
    LLVMValueRef a = call_operand(call, 0), b = call_operand(call, 1), is_equal = ir_integer(l->i1, true);
    uint64_t step = layout->align < POINTER_SIZE ? layout->align : POINTER_SIZE;
    if (layout->size / step > LARGEST_INLINE) {
        LLVMValueRef order = call_builtin(l, "compare_bytes", SCALARS(a, b, ir_i64(l, layout->size)));
        call_return(l, call, LLVMBuildIsNull(l->builder, order, ""));
        return;
    }
    LLVMTypeRef word = ir_integer_type(l, 8 * (unsigned)step);
    for (uint64_t offset = 0; offset < layout->size; offset += step) {
        LLVMValueRef left = ir_load(l, word, ir_offset(l, a, offset), step);
        LLVMValueRef right = ir_load(l, word, ir_offset(l, b, offset), step);
        is_equal = ir_binary(l, LLVMAnd, ir_compare(l, LLVMIntEQ, left, right), is_equal);
    }
    call_return(l, call, is_equal);
}

static void lower_wrapping_offset(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    call_return(l, call,
                ir_advance(l, call_operand(call, 0), layout_of(first_type(call))->size, call_operand(call, 1), 0));
}

static void lower_distance(Lowering *l, const Call *call, const Intrinsic *row) {
    bool is_signed = row->variant;
    uint64_t stride = layout_of(first_type(call))->size;
    LLVMValueRef end = ir_coerce(l, call_operand(call, 0), l->i64), start = ir_coerce(l, call_operand(call, 1), l->i64);
    LLVMValueRef bytes = (is_signed ? LLVMBuildSub : LLVMBuildNUWSub)(l->builder, end, start, "");
    /* `core` has asserted that the type has a size. */
    call_return(l, call,
                stride <= 1
                    ? bytes
                    : (is_signed ? LLVMBuildExactSDiv : LLVMBuildExactUDiv)(l->builder, bytes, ir_i64(l, stride), ""));
}

static void lower_pointer_mask(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    call_return(
        l, call,
        ir_call_named(l, "llvm.ptrmask.p0.i64", l->pointer, SCALARS(call_operand(call, 0), call_operand(call, 1))));
}

static void lower_extent(Lowering *l, const Call *call, const Intrinsic *row) {
    Extent extent = extent_of(l, first_type(call), call->args[0].scalars[1]);
    call_return(l, call, row->variant == VTABLE_SIZE ? extent.size : extent.align);
}

static void lower_vtable_entry(Lowering *l, const Call *call, const Intrinsic *row) {
    call_return(l, call, vtable_read(l, call_operand(call, 0), (uint32_t)row->variant, l->i64));
}

static void lower_discriminant(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    call_return(l, call, read_discriminant(l, first_pointee(call), call->result.type));
}

static void lower_caller_location(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    call_return(l, call, location_reference(l, call->terminator));
}

static void lower_is_known(Lowering *l, const Call *call, const Intrinsic *row) {
    (void)row;
    LLVMValueRef value = call_operand(call, 0);
    call_return(l, call, ir_integer(l->i1, value && LLVMIsAConstant(value)));
}

/* Judged, as rustc does, by the scalars that the type is made of at its top level. `fill` is each byte's value. */
static bool may_hold(const Layout *layout, uint8_t fill) {
    for (unsigned i = 0; i < layout_scalar_count(layout); i++) {
        const Scalar *scalar = &layout->scalars[i];
        uint128 mask = size_mask(scalar->size), bits = mask / UINT8_MAX * fill;
        if (((bits - scalar->low) & mask) > ((scalar->high - scalar->low) & mask)) return false;
    }
    return true;
}

static void lower_validity_check(Lowering *l, const Call *call, const Intrinsic *row) {
    const Layout *layout = layout_of(first_type(call));
    if (!layout->is_uninhabited && (!row->word || may_hold(layout, (uint8_t)row->variant))) return;
    const char *name = type_name(first_type(call));
    const char *cause = layout->is_uninhabited ? format("attempted to instantiate uninhabited type `%s`", name)
                        : row->variant ? format("attempted to leave type `%s` uninitialized, which is invalid", name)
                                       : format("attempted to zero-initialize type `%s`, which is invalid", name);
    build_panic(l, call->terminator, text_of(cause), (Scalars){0});
    LLVMBuildUnreachable(l->builder);
    LLVMPositionBuilderAtEnd(l->builder, ir_new_block(l));
}

static const Intrinsic general_intrinsics[] = {
    {"forget", lower_nothing, 0, NULL},
    {"cold_path", lower_nothing, 0, NULL},
    {"unreachable", lower_nothing, 0, NULL},
    {"abort", lower_stop, 0, "llvm.trap"},
    {"breakpoint", lower_stop, 0, "llvm.debugtrap"},
    {"assume", lower_assume, 0, NULL},
    {"assert_inhabited", lower_validity_check, 0, NULL},
    {"assert_zero_valid", lower_validity_check, 0, "filled"},
    {"assert_mem_uninitialized_valid", lower_validity_check, 1, "filled"},
    {"caller_location", lower_caller_location, 0, NULL},
    {"is_val_statically_known", lower_is_known, 0, NULL},
    {"black_box", lower_black_box, 0, NULL},
    {"select_unpredictable", lower_select, 0, NULL},
    {"transmute", lower_transmute, 0, NULL},
    {"transmute_unchecked", lower_transmute, 0, NULL},
    {"discriminant_value", lower_discriminant, 0, NULL},
    {"size_of_val", lower_extent, VTABLE_SIZE, NULL},
    {"align_of_val", lower_extent, VTABLE_ALIGN, NULL},
    {"vtable_size", lower_vtable_entry, VTABLE_SIZE, NULL},
    {"vtable_align", lower_vtable_entry, VTABLE_ALIGN, NULL},

    {"read_via_copy", lower_load, 0, NULL},
    {"write_via_move", lower_store, 0, NULL},
    {"nontemporal_store", lower_store, 0, NULL},
    {"volatile_load", lower_volatile_load, false, NULL},
    {"volatile_store", lower_volatile_store, false, NULL},
    {"unaligned_volatile_load", lower_volatile_load, true, NULL},
    {"unaligned_volatile_store", lower_volatile_store, true, NULL},
    {"copy", lower_copy, MAY_OVERLAP, NULL},
    {"copy_nonoverlapping", lower_copy, 0, NULL},
    {"volatile_copy_memory", lower_copy, MAY_OVERLAP | IS_VOLATILE, NULL},
    {"volatile_copy_nonoverlapping_memory", lower_copy, IS_VOLATILE, NULL},
    {"write_bytes", lower_fill, 0, NULL},
    {"volatile_set_memory", lower_fill, IS_VOLATILE, NULL},
    {"typed_swap_nonoverlapping", lower_swap, 0, NULL},
    {"raw_eq", lower_raw_equality, 0, NULL},
    {"offset", lower_operator, BINARY_OFFSET, NULL},
    {"arith_offset", lower_wrapping_offset, 0, NULL},
    {"ptr_offset_from", lower_distance, true, NULL},
    {"ptr_offset_from_unsigned", lower_distance, false, NULL},
    {"ptr_mask", lower_pointer_mask, 0, NULL},

    {"wrapping_add", lower_operator, BINARY_ADD, NULL},
    {"wrapping_sub", lower_operator, BINARY_SUB, NULL},
    {"wrapping_mul", lower_operator, BINARY_MUL, NULL},
    {"unchecked_add", lower_operator, BINARY_ADD_UNCHECKED, NULL},
    {"unchecked_sub", lower_operator, BINARY_SUB_UNCHECKED, NULL},
    {"unchecked_mul", lower_operator, BINARY_MUL_UNCHECKED, NULL},
    {"unchecked_div", lower_operator, BINARY_DIV, NULL},
    {"unchecked_rem", lower_operator, BINARY_REM, NULL},
    {"unchecked_shl", lower_operator, BINARY_SHL_UNCHECKED, NULL},
    {"unchecked_shr", lower_operator, BINARY_SHR_UNCHECKED, NULL},
    {"add_with_overflow", lower_operator, BINARY_ADD_WITH_OVERFLOW, NULL},
    {"sub_with_overflow", lower_operator, BINARY_SUB_WITH_OVERFLOW, NULL},
    {"mul_with_overflow", lower_operator, BINARY_MUL_WITH_OVERFLOW, NULL},
    {"three_way_compare", lower_operator, BINARY_CMP, NULL},
    {"exact_div", lower_exact_division, 0, NULL},
    {"float_to_int_unchecked", lower_unchecked_cast, 0, NULL},
    {"fadd_fast", lower_loose_operator, BINARY_ADD, NULL},
    {"fsub_fast", lower_loose_operator, BINARY_SUB, NULL},
    {"fmul_fast", lower_loose_operator, BINARY_MUL, NULL},
    {"fdiv_fast", lower_loose_operator, BINARY_DIV, NULL},
    {"frem_fast", lower_loose_operator, BINARY_REM, NULL},
    {"fadd_algebraic", lower_loose_operator, BINARY_ADD, "algebraic"},
    {"fsub_algebraic", lower_loose_operator, BINARY_SUB, "algebraic"},
    {"fmul_algebraic", lower_loose_operator, BINARY_MUL, "algebraic"},
    {"fdiv_algebraic", lower_loose_operator, BINARY_DIV, "algebraic"},
    {"frem_algebraic", lower_loose_operator, BINARY_REM, "algebraic"},
    {0},
};

static const Intrinsic *find_row(const char *name) {
    static const Intrinsic *const tables[] = {general_intrinsics, atomic_intrinsics, simd_intrinsics};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const Intrinsic *row = tables[i]; row->name; row++)
            if (row->name[0] == name[0] && strcmp(row->name, name) == 0) return row;
    return NULL;
}

/* `sqrtf32` and `round_ties_even_f32` lose their suffixes. */
static const char *without_float_suffix(const char *name, const Type *type) {
    const char *suffix = type->kind == TYPE_FLOAT ? strstr(name, format("f%u", type->bits)) : NULL;
    return suffix ? text_to_string(text_between(name, suffix - (suffix > name && suffix[-1] == '_'))) : name;
}

static bool lower_on_scalars(Lowering *l, const Call *call) {
    Scalars operands = {0};
    for (uint32_t i = 0; i < call->count; i++) vec_push(&operands, call_operand(call, i));
    const Type *type = call->count ? call->args[0].type : NULL;
    if (!type || (type->kind != TYPE_FLOAT && !type_is_integer(type))) return false;
    LLVMValueRef result =
        build_scalar_intrinsic(l, without_float_suffix(call->callee->item->name, type), type, operands);
    if (!result) return false;
    call_return(l, call,
                type->kind == TYPE_FLOAT ? result : ir_resize(l, result, immediate_type(l, call->result.type), false));
    return true;
}

void lower_intrinsic(Lowering *l, const Call *call) {
    const char *name = call->callee->item->name;
    const Intrinsic *row = find_row(name);
    if (row) {
        row->lower(l, call, row);
        return;
    }
    if (lower_on_scalars(l, call)) return;
    const Item *builtin = builtin_item(name);
    Instance *helper = builtin ? instance_intern((Instance){.kind = INSTANCE_ITEM, .item = builtin})
                               : intrinsic_fallback(call->callee);
    if (!helper)
        fatal_at(l->frame.at,
                 "the intrinsic `%s` does not exist on the GPU\nhelp: keep what uses it out of the kernels", name);
    call_helper(l, call, helper);
}
