#include "lower/places.h"
#include "importer/resolve/instances/vtable.h"
#include "lower/globals.h"
#include "lower/variables.h"

LLVMTypeRef scalar_type(Lowering *l, const Scalar *scalar) {
    if (scalar->kind == SCALAR_POINTER) return l->pointer;
    if (scalar->kind == SCALAR_FLOAT && scalar->size == 2) return LLVMHalfTypeInContext(l->context);
    if (scalar->kind == SCALAR_FLOAT && scalar->size == 4) return LLVMFloatTypeInContext(l->context);
    if (scalar->kind == SCALAR_FLOAT && scalar->size == 8) return LLVMDoubleTypeInContext(l->context);
    if (scalar->size == 1 && !scalar->is_signed && scalar->low == 0 && scalar->high == 1) return l->i1;
    return ir_integer_type(l, 8U * scalar->size);
}

static uint64_t align_at(uint64_t align, uint64_t offset) {
    uint64_t both = align | offset;
    return both & -both;
}

Value value_undefined(Lowering *l, const Type *type) {
    Value value = value_of(type, NULL, NULL);
    if (layout_is_in_memory(value.layout)) return place_read(l, place_temporary(l, type));
    for (unsigned i = 0; i < layout_scalar_count(value.layout); i++)
        value.scalars[i] = LLVMGetUndef(scalar_type(l, &value.layout->scalars[i]));
    return value;
}

static void set_type(Place *place, const Type *type) {
    place->type = type;
    place->layout = layout_of(type);
    place->variant = type->kind == TYPE_COROUTINE ? WHOLE_COROUTINE : 0;
}

Place place_at(const Type *type, LLVMValueRef address, uint64_t align) {
    Place place = {.address = address, .align = align};
    set_type(&place, type);
    return place;
}

Place place_temporary(Lowering *l, const Type *type) {
    const Layout *layout = layout_of(type);
    if (layout->size == 0)
        return place_at(type, LLVMConstIntToPtr(ir_i64(l, layout->align), l->pointer), layout->align);
    return place_at(type, ir_stack_slot(l, layout->size, layout->align), layout->align);
}

Place place_local(Lowering *l, LocalId local) {
    Place place = {.address = l->frame.locals[local].address, .local = local};
    set_type(&place, l->frame.body->locals.items[local].type);
    place.align = place.layout->align;
    place.metadata = l->frame.locals[local].metadata;
    return place;
}

Place place_behind(const Type *pointee, Value pointer) {
    Place place = place_at(pointee, pointer.scalars[0], 0);
    place.align = place.layout->align;
    place.metadata = pointer.scalars[1];
    return place;
}

Place place_part(Lowering *l, Place base, uint64_t offset, const Type *type) {
    set_type(&base, type);
    base.align = align_at(base.align, offset);
    if (base.address) base.address = ir_offset(l, base.address, offset);
    base.offset += offset;
    if (base.layout->is_sized) base.metadata = NULL;
    return base;
}

static LLVMValueRef round_up(Lowering *l, LLVMValueRef size, LLVMValueRef align) {
    LLVMValueRef padded = ir_binary(l, LLVMAdd, size, ir_binary(l, LLVMSub, align, ir_i64(l, 1)));
    return ir_binary(l, LLVMAnd, padded, LLVMBuildNeg(l->builder, align, ""));
}

/* The extent of an unsized last field, as the type that holds it aligns it. */
static Extent tail_extent(Lowering *l, const Type *holder, const Type *tail, LLVMValueRef metadata) {
    Extent extent = extent_of(l, tail, metadata);
    uint64_t pack = holder->kind == TYPE_ADT ? item_repr(holder->item).pack : 0;
    if (pack) extent.align = ir_intrinsic(l, "llvm.umin", SCALARS(extent.align, ir_i64(l, pack)));
    return extent;
}

Place place_field(Lowering *l, Place base, uint32_t index, const Type *type) {
    uint64_t offset = type_field_offset(base.type, base.variant, index);
    if (base.layout->is_sized || offset == 0 || type_tail(type)->kind != TYPE_DYN)
        return place_part(l, base, offset, type);
    LLVMValueRef align = tail_extent(l, base.type, type, base.metadata).align;
    Place field = place_part(l, base, 0, type);
    field.address = ir_index(l, base.address, 1, round_up(l, ir_i64(l, offset), align));
    field.align = align_at(base.align, field.layout->align);
    return field;
}

Place place_element(Lowering *l, Place array, LLVMValueRef index) {
    const Type *element = type_element(array.type);
    uint64_t stride = layout_of(element)->size;
    if (LLVMIsAConstantInt(index)) return place_part(l, array, LLVMConstIntGetZExtValue(index) * stride, element);
    /* Only an array of no size lives in variables, so its elements need no offset. */
    if (!array.address) return place_part(l, array, 0, element);
    return place_at(element, ir_index(l, array.address, stride, index), align_at(array.align, stride));
}

static LLVMValueRef length_minus(Lowering *l, Place array, uint64_t count) {
    LLVMValueRef length = array.metadata ? array.metadata : ir_i64(l, type_length(array.type));
    return count ? LLVMBuildNUWSub(l->builder, length, ir_i64(l, count), "") : length;
}

static Place place_subslice(Lowering *l, Place array, const Projection *step) {
    Place part = place_part(l, array, step->from * layout_of(type_element(array.type))->size, step->type);
    if (!part.layout->is_sized)
        part.metadata =
            step->from_end ? length_minus(l, array, step->from + step->to) : ir_i64(l, step->to - step->from);
    return part;
}

static Place project(Lowering *l, Place base, const Projection *step) {
    switch (step->kind) {
    case PROJECT_DEREF: return place_behind(step->type, place_read(l, base));
    case PROJECT_FIELD: return place_field(l, base, step->index, step->type);
    case PROJECT_INDEX: return place_element(l, base, place_read(l, place_local(l, step->index)).scalars[0]);
    case PROJECT_CONSTANT_INDEX:
        return place_element(l, base, step->from_end ? length_minus(l, base, step->from) : ir_i64(l, step->from));
    case PROJECT_SUBSLICE: return place_subslice(l, base, step);
    case PROJECT_DOWNCAST: base.variant = step->index; break;
    }
    return base;
}

Place lower_place(Lowering *l, const MirPlace *place) {
    Place lowered = place_local(l, place->local);
    for (uint32_t i = 0; i < place->projection_count; i++) lowered = project(l, lowered, &place->projections[i]);
    return lowered;
}

Value lower_operand(Lowering *l, const Operand *operand) {
    if (operand->kind == OPERAND_CONSTANT) return lower_constant(l, operand->constant);
    Value value = place_read(l, lower_place(l, &operand->place));
    value.is_moved = operand->kind == OPERAND_MOVE;
    return value;
}

Place value_spill(Lowering *l, Value value) {
    if (value.address) return place_at(value.type, value.address, value.align);
    Place temporary = place_temporary(l, value.type);
    place_write(l, temporary, value);
    return temporary;
}

/* An invalid value makes the load poison and no more, since it is never marked `noundef`. */
static void describe_range(Lowering *l, LLVMValueRef load, const Scalar *scalar) {
    if (scalar->kind == SCALAR_FLOAT || scalar_is_full_range(scalar)) return;
    if (scalar->kind == SCALAR_POINTER) {
        if (scalar->low > 0 && scalar->low <= scalar->high) ir_mark(load, "nonnull");
        return;
    }
    LLVMValueRef range = map_get(&l->ranges, scalar, 0);
    if (!range) {
        LLVMMetadataRef bounds[] = {LLVMValueAsMetadata(ir_like(load, scalar->low)),
                                    LLVMValueAsMetadata(ir_like(load, scalar->high + 1))};
        range = LLVMMetadataAsValue(l->context, LLVMMDNodeInContext2(l->context, bounds, 2));
        map_put(&l->ranges, scalar, 0, range);
    }
    LLVMSetMetadata(load, LLVMGetMDKindIDInContext(l->context, "range", sizeof "range" - 1), range);
}

static const Layout *local_layout(Lowering *l, LocalId local) {
    return layout_of(l->frame.body->locals.items[local].type);
}

LLVMValueRef place_read_scalar(Lowering *l, Place from, uint64_t offset, const Scalar *scalar) {
    LLVMTypeRef type = scalar_type(l, scalar);
    if (!from.address) {
        unsigned part = from.offset + offset != 0;
        LLVMTypeRef held = scalar_type(l, &local_layout(l, from.local)->scalars[part]);
        return ir_coerce(l, variable_read(l, from.local, part, held), type);
    }
    LLVMValueRef address = ir_offset(l, from.address, offset);
    LLVMValueRef load = ir_load(l, type == l->i1 ? l->i8 : type, address, align_at(from.align, offset));
    describe_range(l, load, scalar);
    return ir_coerce(l, load, type);
}

void place_write_scalar(Lowering *l, Place to, uint64_t offset, LLVMValueRef value) {
    if (!to.address) {
        unsigned part = to.offset + offset != 0;
        LLVMTypeRef held = scalar_type(l, &local_layout(l, to.local)->scalars[part]);
        variable_write(l, to.local, part, ir_coerce(l, value, held));
        return;
    }
    if (LLVMIsUndef(value)) return;
    if (LLVMTypeOf(value) == l->i1) value = ir_coerce(l, value, l->i8);
    ir_store(l, value, ir_offset(l, to.address, offset), align_at(to.align, offset));
}

Value place_read(Lowering *l, Place from) {
    const Layout *layout = from.layout;
    Value value = {.type = from.type, .layout = layout};
    for (unsigned i = 0; i < layout_scalar_count(layout); i++)
        value.scalars[i] = place_read_scalar(l, from, i ? layout->second_offset : 0, &layout->scalars[i]);
    if (layout_is_in_memory(layout)) {
        value.address = from.address;
        value.metadata = from.metadata;
        value.align = from.align;
    }
    return value;
}

void place_write(Lowering *l, Place to, Value value) {
    const Layout *layout = value.layout;
    for (unsigned i = 0; i < layout_scalar_count(layout); i++)
        place_write_scalar(l, to, i ? layout->second_offset : 0, value.scalars[i]);
    if (!value.address || value.address == to.address) return;
    if (!layout->is_sized)
        fatal_at(l->frame.at, "a value of the unsized type `%s` cannot be copied\nhelp: put it behind a pointer",
                 type_name(value.type));
    LLVMBuildMemCpy(l->builder, to.address, (unsigned)to.align, value.address, (unsigned)value.align,
                    ir_i64(l, layout->size));
}

void place_forget(Lowering *l, Place place) {
    if (!place.address) place_write(l, place, value_undefined(l, place.type));
}

LLVMValueRef vtable_read(Lowering *l, LLVMValueRef vtable, uint32_t slot, LLVMTypeRef type) {
    LLVMValueRef entry = ir_load(l, type, ir_offset(l, vtable, (uint64_t)slot * POINTER_SIZE), POINTER_SIZE);
    ir_mark(entry, "invariant.load");
    return entry;
}

Extent extent_of(Lowering *l, const Type *type, LLVMValueRef metadata) {
    const Layout *layout = layout_of(type);
    LLVMValueRef align = ir_i64(l, layout->align);
    if (layout->is_sized || type->kind == TYPE_FOREIGN) return (Extent){ir_i64(l, layout->size), align};
    if (type->kind == TYPE_STR) return (Extent){metadata, align};
    if (type->kind == TYPE_SLICE)
        return (Extent){LLVMBuildNUWMul(l->builder, metadata, ir_i64(l, layout_of(type_element(type))->size), ""),
                        align};
    if (type->kind == TYPE_DYN)
        return (Extent){vtable_read(l, metadata, VTABLE_SIZE, l->i64), vtable_read(l, metadata, VTABLE_ALIGN, l->i64)};

    TypeList fields = type_fields(type, 0);
    Extent tail = tail_extent(l, type, fields.items[fields.count - 1], metadata);
    if (!LLVMIsAConstantInt(tail.align)) align = ir_intrinsic(l, "llvm.umax", SCALARS(align, tail.align));
    LLVMValueRef start = round_up(l, ir_i64(l, type_field_offset(type, 0, fields.count - 1)), tail.align);
    return (Extent){round_up(l, ir_binary(l, LLVMAdd, start, tail.size), align), align};
}
