/* Running one statement. */
#include "importer/resolve/instances/vtable.h"
#include "importer/resolve/interpret/arithmetic.h"
#include "importer/resolve/interpret/budget.h"
#include "importer/resolve/interpret/machine.h"
#include "importer/resolve/layout/layout.h"
#include "support/scratch.h"

static uint128 operand_number(const Frame *frame, const Operand *operand) {
    return word_number(operand_word(frame, operand));
}

uint64_t pointee_bytes(const Operand *pointer, Word count) {
    return layout_of(type_element(operand_type(pointer)))->size * (uint64_t)word_number(count);
}

void spot_store_tag(Spot to, uint32_t variant) {
    const Tag *tag = &layout_of(to.type)->tag;
    uint128 bits;
    if (type_variant_tag(to.type, variant, &bits))
        memory_store(address_plus(to.address, tag->offset), tag->scalar.size, (Word){bits, 0});
}

static uint128 load_discriminant(Spot from) {
    const Tag *tag = &layout_of(from.type)->tag;
    Word stored = memory_load(address_plus(from.address, tag->offset), tag->scalar.size);
    uint32_t variant = tag->kind == TAG_NICHE && stored.origin ? tag->untagged_variant
                                                               : type_tagged_variant(from.type, word_number(stored));
    if (variant >= type_variant_count(from.type))
        evaluation_fail("found an invalid value of `%s`" UNDEFINED_BEHAVIOUR, type_name(from.type));
    return type_discriminant(from.type, variant);
}

static void store_fields(const Frame *frame, Spot to, const Rvalue *value) {
    uint32_t variant = to.type->kind == TYPE_COROUTINE ? WHOLE_COROUTINE : value->variant;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        uint64_t offset = (uint64_t)i * POINTER_SIZE;
        if (to.type->kind == TYPE_ARRAY)
            offset = i * layout_of(type_element(to.type))->size;
        else if (to.type->kind != TYPE_PTR)
            offset = type_field_offset(to.type, variant, i);
        spot_store_operand((Spot){.address = address_plus(to.address, offset)}, frame, &value->operands[i]);
    }
    spot_store_tag(to, value->variant);
}

static bool reads_object(const Frame *frame, const Rvalue *value, const Object *object) {
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (value->operands[i].kind != OPERAND_CONSTANT &&
            place_spot(frame, &value->operands[i].place).address.object == object)
            return true;
    return false;
}

static void store_aggregate(const Frame *frame, Spot to, const Rvalue *value) {
    uint64_t size = layout_of(to.type)->size;
    budget_take_steps(value->operand_count);
    if (!reads_object(frame, value, to.address.object)) {
        memory_fill(to.address, 0, size); /* so that padding keeps no pointer alive */
        store_fields(frame, to, value);
        return;
    }
    ScratchMark mark = scratch_mark();
    Object staging = {.bytes = scratch_alloc(size), .size = size};
    store_fields(frame, (Spot){.address = {&staging, 0}, .type = to.type}, value);
    memory_copy(to.address, (Address){&staging, 0}, size);
    object_release(&staging);
    scratch_release(mark);
}

static void store_repeated(const Frame *frame, Spot to, const Operand *element) {
    if (!type_length(to.type)) return;
    spot_store_operand(to, frame, element);
    memory_repeat(to.address, layout_of(operand_type(element))->size, type_length(to.type));
}

static void store_unsized(Spot to, Spot pointee) {
    const Type *pointer = to.type->kind == TYPE_PATTERN ? to.type->args.items[0] : to.type;
    Unsizing unsizing = unsize_metadata(pointee.type, type_element(pointer));
    switch (unsizing.kind) {
    case UNSIZE_LENGTH: pointee.metadata = (Word){unsizing.length, 0}; break;
    case UNSIZE_VTABLE: pointee.metadata = address_word((Address){object_of_allocation(unsizing.vtable), 0}); break;
    case UNSIZE_UPCAST: pointee.metadata = vtable_entry(pointee.metadata, unsizing.slot); break;
    case UNSIZE_KEEP: break;
    }
    spot_store_pointer(to, pointee);
}

static void store_cast(const Frame *frame, Spot to, CastKind cast, const Operand *operand) {
    const Type *from = operand_type(operand);
    if (cast == CAST_POINTER) {
        spot_store_pointer(to, operand_pointee(frame, operand));
    } else if (cast == CAST_UNSIZE) {
        store_unsized(to, operand_pointee(frame, operand));
    } else if (cast == CAST_TRANSMUTE) {
        if (layout_of(from)->size != layout_of(to.type)->size)
            evaluation_fail("transmuted `%s` to `%s`, whose size differs", type_name(from), type_name(to.type));
        spot_store_operand(to, frame, operand);
    } else {
        store_number(to, arithmetic_cast(from, to.type, operand_number(frame, operand)));
    }
}

static void store_binary(const Frame *frame, Spot to, BinaryOp op, const Operand *operands) {
    if (op == BINARY_OFFSET) {
        Spot moved = operand_pointee(frame, &operands[0]);
        moved.address.offset += pointee_bytes(&operands[0], operand_word(frame, &operands[1]));
        spot_store_pointer(to, moved);
        return;
    }
    const Type *type = operand_type(&operands[0]);
    Computed result =
        arithmetic_binary(op, type, operand_number(frame, &operands[0]), operand_number(frame, &operands[1]));
    if (result.is_undefined)
        evaluation_fail("has no result for `%s` on these `%s` values" UNDEFINED_BEHAVIOUR, binary_op_spellings[op],
                        type_name(type));
    if (to.type->kind == TYPE_TUPLE) {
        store_number(spot_field(to, 0, 1, to.type->args.items[1]), result.overflowed);
        to = spot_field(to, 0, 0, type);
    }
    store_number(to, result.bits);
}

static void store_unary(const Frame *frame, Spot to, UnaryOp op, const Operand *operand) {
    if (op == UNARY_METADATA)
        spot_store(to, operand_pointee(frame, operand).metadata);
    else
        store_number(to, arithmetic_unary(op, to.type, operand_number(frame, operand)));
}

static void assign(const Frame *frame, Spot to, const Rvalue *value) {
    switch (value->kind) {
    case RVALUE_USE: spot_store_operand(to, frame, value->operands); break;
    case RVALUE_REPEAT: store_repeated(frame, to, value->operands); break;
    case RVALUE_ADDRESS: spot_store_pointer(to, place_spot(frame, &value->place)); break;
    case RVALUE_CAST: store_cast(frame, to, value->cast, value->operands); break;
    case RVALUE_BINARY: store_binary(frame, to, value->binary, value->operands); break;
    case RVALUE_UNARY: store_unary(frame, to, value->unary, value->operands); break;
    case RVALUE_DISCRIMINANT: store_number(to, load_discriminant(place_spot(frame, &value->place))); break;
    case RVALUE_AGGREGATE: store_aggregate(frame, to, value); break;
    }
}

void statement_run(const Frame *frame, const Statement *statement) {
    const Operand *operands = statement->value.operands;
    switch (statement->kind) {
    case STATEMENT_ASSIGN: assign(frame, place_spot(frame, &statement->place), &statement->value); break;
    case STATEMENT_SET_DISCRIMINANT:
        spot_store_tag(place_spot(frame, &statement->place), statement->value.variant);
        break;
    case STATEMENT_ASSUME:
        if (!operand_number(frame, operands)) evaluation_fail("assumed something false" UNDEFINED_BEHAVIOUR);
        break;
    case STATEMENT_COPY:
        memory_copy(operand_pointee(frame, &operands[1]).address, operand_pointee(frame, &operands[0]).address,
                    pointee_bytes(&operands[0], operand_word(frame, &operands[2])));
        break;
    }
}
