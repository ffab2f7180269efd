/* Finding, reading and writing the places and operands of a running body. */
#include "importer/resolve/instances/vtable.h"
#include "importer/resolve/interpret/budget.h"
#include "importer/resolve/interpret/machine.h"
#include "importer/resolve/layout/layout.h"

Word spot_load(Spot from) {
    uint64_t size = layout_of(from.type)->size;
    if (size > sizeof(uint128)) evaluation_fail("expected a scalar, found `%s`", type_name(from.type));
    return memory_load(from.address, size);
}

void spot_store(Spot to, Word word) {
    uint64_t size = layout_of(to.type)->size;
    if (size > sizeof(uint128)) evaluation_fail("expected a scalar, found `%s`", type_name(to.type));
    memory_store(to.address, size, word);
}

Spot spot_pointee(Spot pointer) {
    const Type *type = pointer.type->kind == TYPE_PATTERN ? pointer.type->args.items[0] : pointer.type;
    Spot pointee = {word_address(memory_load(pointer.address, POINTER_SIZE)),
                    type_is_pointer(type) ? type_element(type) : type_unit(),
                    {0}};
    if (layout_of(type)->form == FORM_PAIR)
        pointee.metadata = memory_load(address_plus(pointer.address, POINTER_SIZE), POINTER_SIZE);
    return pointee;
}

void spot_store_pointer(Spot to, Spot pointee) {
    memory_store(to.address, POINTER_SIZE, address_word(pointee.address));
    if (layout_of(to.type)->form == FORM_PAIR)
        memory_store(address_plus(to.address, POINTER_SIZE), POINTER_SIZE, pointee.metadata);
}

Word vtable_entry(Word vtable, uint32_t slot) {
    return memory_load(address_plus(word_address(vtable), (uint64_t)slot * POINTER_SIZE), POINTER_SIZE);
}

/* An unsized field's extent, with the alignment that it has inside `whole`. */
static Extent tail_extent(Spot whole, const Type *tail) {
    Extent extent = spot_extent((Spot){.type = tail, .metadata = whole.metadata});
    uint64_t pack = whole.type->kind == TYPE_ADT ? item_repr(whole.type->item).pack : 0;
    if (pack && pack < extent.align) extent.align = pack;
    return extent;
}

Extent spot_extent(Spot spot) {
    const Layout *layout = layout_of(spot.type);
    if (layout->is_sized || spot.type->kind == TYPE_FOREIGN) return (Extent){layout->size, layout->align};
    if (spot.type->kind == TYPE_DYN)
        return (Extent){(uint64_t)word_number(vtable_entry(spot.metadata, VTABLE_SIZE)),
                        (uint64_t)word_number(vtable_entry(spot.metadata, VTABLE_ALIGN))};
    if (spot.type->kind == TYPE_STR || spot.type->kind == TYPE_SLICE) {
        uint64_t stride = spot.type->kind == TYPE_STR ? 1 : layout_of(type_element(spot.type))->size;
        return (Extent){stride * (uint64_t)word_number(spot.metadata), layout->align};
    }
    TypeList fields = type_fields(spot.type, 0);
    Extent tail = tail_extent(spot, fields.items[fields.count - 1]);
    uint64_t align = tail.align > layout->align ? tail.align : layout->align;
    uint64_t end = align_up(type_field_offset(spot.type, 0, fields.count - 1), tail.align) + tail.size;
    return (Extent){align_up(end, align), align};
}

Spot spot_field(Spot whole, uint32_t variant, uint32_t field, const Type *field_type) {
    uint64_t offset = type_field_offset(whole.type, variant, field);
    if (!layout_of(field_type)->is_sized) offset = align_up(offset, tail_extent(whole, field_type).align);
    return (Spot){address_plus(whole.address, offset), field_type, whole.metadata};
}

static Spot select_elements(const Frame *frame, Spot sequence, const Projection *step) {
    uint64_t length =
        sequence.type->kind == TYPE_ARRAY ? type_length(sequence.type) : (uint64_t)word_number(sequence.metadata);
    uint64_t first = step->from;
    Spot part = {.type = step->type};
    if (step->kind == PROJECT_INDEX)
        first = (uint64_t)word_number(memory_load((Address){&frame->locals[step->index], 0}, POINTER_SIZE));
    else if (step->kind == PROJECT_SUBSLICE)
        part.metadata.bits = (step->from_end ? length - step->to : step->to) - first;
    else if (step->from_end)
        first = length - first;
    part.address = address_plus(sequence.address, first * layout_of(type_element(sequence.type))->size);
    return part;
}

Spot place_spot(const Frame *frame, const MirPlace *place) {
    Spot spot = {{&frame->locals[place->local], 0}, frame->body->locals.items[place->local].type, {0}};
    for (uint32_t i = 0; i < place->projection_count; i++) {
        const Projection *step = &place->projections[i];
        if (step->kind == PROJECT_DEREF) {
            spot = spot_pointee(spot);
        } else if (step->kind == PROJECT_FIELD) {
            uint32_t variant = spot.type->kind == TYPE_COROUTINE ? WHOLE_COROUTINE : 0;
            if (i > 0 && step[-1].kind == PROJECT_DOWNCAST) variant = step[-1].index;
            spot = spot_field(spot, variant, step->index, step->type);
        } else if (step->kind != PROJECT_DOWNCAST) {
            spot = select_elements(frame, spot, step);
        }
    }
    return spot;
}

static Spot constant_spot(const Constant *constant, Object *spare) {
    if (constant->kind == CONSTANT_MEMORY)
        return (Spot){{object_of_allocation(constant->memory), constant->offset}, constant->type, {0}};
    *spare = (Object){.bytes = (uint8_t *)&constant->bits, .size = sizeof constant->bits, .is_written = constant->bits};
    return (Spot){{spare, 0}, constant->type, {0}};
}

Spot operand_spot(const Frame *frame, const Operand *operand, Object *spare) {
    if (operand->kind == OPERAND_CONSTANT) return constant_spot(operand->constant, spare);
    return place_spot(frame, &operand->place);
}

Word operand_word(const Frame *frame, const Operand *operand) {
    if (operand->kind == OPERAND_CONSTANT && operand->constant->kind == CONSTANT_SCALAR)
        return (Word){operand->constant->bits, 0};
    Object spare;
    return spot_load(operand_spot(frame, operand, &spare));
}

Spot operand_pointee(const Frame *frame, const Operand *pointer) {
    Object spare;
    return spot_pointee(operand_spot(frame, pointer, &spare));
}

void spot_store_constant(Spot to, const Constant *constant) {
    Object spare;
    memory_copy(to.address, constant_spot(constant, &spare).address, layout_of(constant->type)->size);
}

void spot_store_operand(Spot to, const Frame *frame, const Operand *operand) {
    Object spare;
    Spot from = operand_spot(frame, operand, &spare);
    memory_copy(to.address, from.address, layout_of(from.type)->size);
}
