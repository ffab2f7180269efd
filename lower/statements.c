#include "lower/statements.h"
#include "importer/model/walk.h"
#include "importer/resolve/instances/vtable.h"
#include "lower/globals.h"
#include "lower/operators.h"
#include "lower/tags.h"
#include "support/scratch.h"
#include <string.h>

static bool has_same_scalars(const Layout *a, const Layout *b) {
    if (a->form != b->form || a->form == FORM_MEMORY || a->scalars[0].size != b->scalars[0].size) return false;
    return a->form == FORM_SCALAR || (a->scalars[1].size == b->scalars[1].size && a->second_offset == b->second_offset);
}

void write_transmuted(Lowering *l, Place to, Value value) {
    if (value.layout->size != to.layout->size || value.layout->is_uninhabited || to.layout->is_uninhabited) {
        place_forget(l, to);
    } else if (to.address || has_same_scalars(value.layout, to.layout)) {
        place_write(l, to, value);
    } else if (to.layout->size) {
        Place memory = value.address ? value_spill(l, value) : place_temporary(l, to.type);
        if (!value.address) place_write(l, memory, value);
        place_write(l, to, place_read(l, place_part(l, memory, 0, to.type)));
    }
}

static LLVMValueRef unsized_metadata(Lowering *l, Value pointer, const Type *to) {
    Unsizing how = unsize_metadata(type_element(pointer.type), type_element(to));
    switch (how.kind) {
    case UNSIZE_LENGTH: return ir_i64(l, how.length);
    case UNSIZE_VTABLE:
        return lower_constant(l, constant_pointer(type_ptr(type_unit(), false), how.vtable, 0)).scalars[0];
    case UNSIZE_UPCAST: return vtable_read(l, pointer.scalars[1], how.slot, l->pointer);
    case UNSIZE_KEEP: break;
    }
    return pointer.scalars[1];
}

static void assign_cast(Lowering *l, Place to, CastKind cast, Value value) {
    LLVMValueRef first = value.scalars[0], second = NULL;
    switch (cast) {
    case CAST_NUMERIC: first = build_numeric_cast(l, value.type, to.type, first); break;
    case CAST_POINTER: second = value.scalars[1]; break;
    case CAST_EXPOSE: first = LLVMBuildPtrToInt(l->builder, first, immediate_type(l, to.type), ""); break;
    case CAST_FROM_EXPOSED:
        first = ir_coerce(l, ir_resize(l, first, l->i64, value.type->kind == TYPE_INT), l->pointer);
        break;
    case CAST_UNSIZE: second = unsized_metadata(l, value, to.type); break;
    case CAST_TRANSMUTE:
    case CAST_REIFY: write_transmuted(l, to, value); return;
    }
    place_write(l, to, value_of(to.type, first, second));
}

static Value lower_unary(Lowering *l, UnaryOp op, Value value, const Type *result) {
    if (op == UNARY_METADATA) return value_of(result, value.scalars[1], NULL);
    if (op == UNARY_NEG) return value_of(result, build_negation(l, value.type, value.scalars[0]), NULL);
    return value_of(result, LLVMBuildNot(l->builder, value.scalars[0], ""), NULL);
}

/* The byte that a constant consists of, or -1. */
static int repeated_byte(const Operand *operand) {
    if (operand->kind != OPERAND_CONSTANT) return -1;
    const Constant *constant = operand->constant;
    const uint8_t *bytes = (const uint8_t *)&constant->bits;
    if (constant->kind == CONSTANT_MEMORY && !constant->memory->relocations.count)
        bytes = constant->memory->bytes + constant->offset;
    else if (constant->kind != CONSTANT_SCALAR)
        return -1;
    uint64_t size = layout_of(constant->type)->size;
    return size && memcmp(bytes, bytes + 1, size - 1) == 0 ? bytes[0] : -1;
}

static bool assign_bytes(Lowering *l, Place to, const Operand *operand) {
    int byte = to.address && layout_is_in_memory(to.layout) ? repeated_byte(operand) : -1;
    if (byte < 0) return false;
    LLVMBuildMemSet(l->builder, to.address, ir_integer(l->i8, (unsigned)byte), ir_i64(l, to.layout->size),
                    (unsigned)to.align);
    return true;
}

static void assign_repeat(Lowering *l, Place to, const Operand *operand) {
    enum { MOST_UNROLLED = 16 };
    if (to.layout->size == 0 || assign_bytes(l, to, operand)) return;
    Value element = lower_operand(l, operand);
    uint64_t length = type_length(to.type);
    if (length <= MOST_UNROLLED) {
        for (uint64_t i = 0; i < length; i++) place_write(l, place_element(l, to, ir_i64(l, i)), element);
        return;
    }
    LLVMBasicBlockRef before = LLVMGetInsertBlock(l->builder), loop = ir_new_block(l), after = ir_new_block(l);
    LLVMBuildBr(l->builder, loop);
    LLVMPositionBuilderAtEnd(l->builder, loop);
    LLVMValueRef index = LLVMBuildPhi(l->builder, l->i64, "");
    place_write(l, place_element(l, to, index), element);
    LLVMValueRef next = LLVMBuildNUWAdd(l->builder, index, ir_i64(l, 1), "");
    LLVMAddIncoming(index, (LLVMValueRef[]){ir_i64(l, 0), next}, (LLVMBasicBlockRef[]){before, loop}, 2);
    LLVMBuildCondBr(l->builder, ir_compare(l, LLVMIntEQ, next, ir_i64(l, length)), after, loop);
    LLVMPositionBuilderAtEnd(l->builder, after);
}

static void write_fields(Lowering *l, Place to, uint32_t variant, const Value *fields, uint32_t count) {
    const Type *type = to.type;
    if (type_is_pointer(type)) {
        place_write(l, to, value_of(type, fields[0].scalars[0], fields[1].scalars[0]));
        return;
    }
    bool is_union = type->kind == TYPE_ADT && type->item->kind == ITEM_UNION;
    if (is_union || to.layout->tag.kind != TAG_NONE || to.layout->is_uninhabited) place_forget(l, to);
    if (type->kind != TYPE_COROUTINE) to.variant = variant;
    for (uint32_t i = 0; i < count; i++) {
        Value field = fields[i];
        if (field.layout->size == 0) continue;
        Place part = type->kind == TYPE_ARRAY ? place_element(l, to, ir_i64(l, i)) : place_field(l, to, i, field.type);
        place_write(l, part, field);
    }
    write_variant(l, to, variant);
}

static void assign_aggregate(Lowering *l, Place to, const Rvalue *value) {
    if (to.layout->size == 0) return;
    ScratchMark mark = scratch_mark();
    Value *fields = SCRATCH_ARRAY(Value, value->operand_count);
    bool is_possible = true;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        fields[i] = lower_operand(l, &value->operands[i]);
        is_possible &= !fields[i].layout->is_uninhabited;
    }
    if (is_possible)
        write_fields(l, to, value->variant, fields, value->operand_count);
    else
        place_forget(l, to);
    scratch_release(mark);
}

static void assign(Lowering *l, Place to, const Rvalue *value) {
    const Operand *operands = value->operands;
    switch (value->kind) {
    case RVALUE_USE:
        if (!assign_bytes(l, to, &operands[0])) place_write(l, to, lower_operand(l, &operands[0]));
        break;
    case RVALUE_REPEAT: assign_repeat(l, to, &operands[0]); break;
    case RVALUE_ADDRESS: {
        Place place = lower_place(l, &value->place);
        place_write(l, to, value_of(to.type, place.address, place.metadata));
        break;
    }
    case RVALUE_CAST: assign_cast(l, to, value->cast, lower_operand(l, &operands[0])); break;
    case RVALUE_BINARY: {
        Value left = lower_operand(l, &operands[0]);
        place_write(l, to, lower_binary(l, value->binary, left, lower_operand(l, &operands[1]), to.type));
        break;
    }
    case RVALUE_UNARY: place_write(l, to, lower_unary(l, value->unary, lower_operand(l, &operands[0]), to.type)); break;
    case RVALUE_DISCRIMINANT:
        place_write(l, to, value_of(to.type, read_discriminant(l, lower_place(l, &value->place), to.type), NULL));
        break;
    case RVALUE_AGGREGATE: assign_aggregate(l, to, value); break;
    }
}

static bool may_overlap(const Lowering *l, const MirPlace *a, const MirPlace *b) {
    bool is_a_indirect = mir_is_indirect(a), is_b_indirect = mir_is_indirect(b);
    if (!is_a_indirect && !is_b_indirect) return a->local == b->local;
    return (is_a_indirect || l->frame.locals[a->local].is_borrowed) &&
           (is_b_indirect || l->frame.locals[b->local].is_borrowed);
}

/* Scalars are read before anything is written, but an operand in memory only as it is copied. */
static bool overwrites_operand(const Lowering *l, const Statement *statement) {
    if (statement->value.kind == RVALUE_USE) return false;
    for (uint32_t i = 0; i < statement->value.operand_count; i++) {
        const Operand *operand = &statement->value.operands[i];
        if (operand->kind != OPERAND_CONSTANT && layout_is_in_memory(layout_of(operand->place.type)) &&
            may_overlap(l, &statement->place, &operand->place))
            return true;
    }
    return false;
}

static void lower_assignment(Lowering *l, const Statement *statement) {
    Place to = lower_place(l, &statement->place);
    if (!layout_is_in_memory(to.layout) || !overwrites_operand(l, statement)) {
        assign(l, to, &statement->value);
        return;
    }
    Place temporary = place_temporary(l, to.type);
    assign(l, temporary, &statement->value);
    place_write(l, to, place_read(l, temporary));
}

/* Each assumption slows LLVM down, so only the kind that can remove a check is passed on. */
void build_assumption(Lowering *l, LLVMValueRef condition) {
    if (LLVMIsAICmpInst(condition)) ir_call_named(l, "llvm.assume", l->no_result, SCALARS(condition));
}

LLVMValueRef build_copy(Lowering *l, Value from, Value to, LLVMValueRef count, bool may_overlap) {
    const Layout *element = layout_of(type_element(from.type));
    LLVMValueRef size = element->size == 1 ? count : LLVMBuildNUWMul(l->builder, count, ir_i64(l, element->size), "");
    unsigned align = (unsigned)element->align;
    return (may_overlap ? LLVMBuildMemMove : LLVMBuildMemCpy)(l->builder, to.scalars[0], align, from.scalars[0], align,
                                                              size);
}

void lower_statement(Lowering *l, const Statement *statement) {
    const Operand *operands = statement->value.operands;
    switch (statement->kind) {
    case STATEMENT_ASSIGN: lower_assignment(l, statement); break;
    case STATEMENT_SET_DISCRIMINANT:
        write_variant(l, lower_place(l, &statement->place), statement->value.variant);
        break;
    case STATEMENT_ASSUME: build_assumption(l, lower_operand(l, &operands[0]).scalars[0]); break;
    case STATEMENT_COPY: {
        Value from = lower_operand(l, &operands[0]), to = lower_operand(l, &operands[1]);
        build_copy(l, from, to, lower_operand(l, &operands[2]).scalars[0], false);
        break;
    }
    }
}
