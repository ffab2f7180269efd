#include "lower/entry.h"
#include "importer/model/walk.h"
#include "importer/resolve/traits/select.h"
#include "lower/body.h"
#include "lower/functions.h"
#include "lower/parameters.h"
#include <string.h>

static bool is_passed_in_memory(const PtxParameter *part) {
    const Layout *layout = layout_of(part->type);
    if (layout->form == FORM_SCALAR) return part->is_aggregate && part->size <= POINTER_SIZE;
    return layout->form == FORM_MEMORY;
}

static LLVMTypeRef passed_scalar_type(Lowering *l, const Scalar *scalar) {
    LLVMTypeRef type = scalar_type(l, scalar);
    if (type == l->pointer) return LLVMPointerTypeInContext(l->context, SPACE_GLOBAL);
    return type == l->i1 ? l->i8 : type;
}

static LLVMTypeRef passed_type(Lowering *l, const PtxParameter *part) {
    const Layout *layout = layout_of(part->type);
    if (is_passed_in_memory(part)) return l->pointer;
    LLVMTypeRef first = passed_scalar_type(l, &layout->scalars[0]);
    if (layout->form == FORM_SCALAR) return first;
    return LLVMStructTypeInContext(l->context, (LLVMTypeRef[]){first, passed_scalar_type(l, &layout->scalars[1])}, 2,
                                   false);
}

static void add_note(Lowering *l, unsigned index, const char *key, const char *value) {
    LLVMAddAttributeAtIndex(
        l->frame.function, index + 1,
        LLVMCreateStringAttribute(l->context, key, (unsigned)strlen(key), value, (unsigned)strlen(value)));
}

/* `index` is that of the parameter that holds the reference's address. */
static void describe_reference(Lowering *l, unsigned index, Value reference) {
    const Type *pointee = type_element(reference.type);
    if (pointee->kind == TYPE_SLICE) {
        const Layout *element = layout_of(type_element(pointee));
        add_note(l, index, SLICE_NOTE, format("%llu", (unsigned long long)element->size));
        add_note(l, index, ALIGNMENT_NOTE, format("%llu", (unsigned long long)element->align));
    }
    if (!reference.type->is_mutable && type_implements(pointee, "freeze")) add_note(l, index, FROZEN_NOTE, "");
    /* No attribute can say so of a field, nor would one survive the cast to a generic pointer. */
    ir_call_named(l, "llvm.assume", l->no_result, SCALARS(LLVMBuildIsNotNull(l->builder, reference.scalars[0], "")));
}

typedef struct {
    LocalId local;
    bool may_change;
} Watch;

static void watch_place(void *context, MirPlace *place, Access access) {
    Watch *watch = context;
    watch->may_change |= access != ACCESS_READ && place->local == watch->local && !mir_is_indirect(place);
}

static void watch_operand(void *context, Operand *operand) {
    if (operand->kind == OPERAND_MOVE) watch_place(context, &operand->place, ACCESS_WRITE);
}

static bool never_changes(Body *body, LocalId local) {
    Watch watch = {local, !type_implements(body->locals.items[local].type, "freeze")};
    MirVisitor visitor = {watch_operand, watch_place, &watch};
    vec_each (block, &body->blocks) {
        vec_each (statement, &block->statements) {
            if (statement->kind == STATEMENT_ASSIGN && statement->value.kind == RVALUE_ADDRESS &&
                !statement->place.type->is_mutable)
                watch_place(&watch, &statement->place, ACCESS_WRITE);
            else
                visit_statement(statement, &visitor);
        }
        visit_terminator(&block->terminator, &visitor);
    }
    return !watch.may_change;
}

static bool is_usize(const Type *type) { return type->kind == TYPE_UINT && type->is_pointer_sized; }

static bool holds_size(const Type *type) {
    const Layout *layout = layout_of(type);
    if (layout->form != FORM_PAIR || layout->scalars[0].kind != SCALAR_POINTER) return is_usize(type);
    return layout->scalars[1].kind != SCALAR_POINTER && layout->scalars[1].size == POINTER_SIZE;
}

static Value receive_part(Lowering *l, const PtxParameter *part, unsigned index) {
    LLVMValueRef parameter = LLVMGetParam(l->frame.function, index);
    if (holds_size(part->type)) add_note(l, index, SIZE_NOTE, "");
    if (is_passed_in_memory(part)) {
        unsigned byval = LLVMGetEnumAttributeKindForName("byval", strlen("byval"));
        LLVMAddAttributeAtIndex(l->frame.function, index + 1,
                                LLVMCreateTypeAttribute(l->context, byval, LLVMArrayType2(l->i8, part->size)));
        ir_add_attribute(l->frame.function, index + 1, "align", part->align);
        /* LLVM then takes the parameter's own address in place of a copy's, as a tensor map requires. */
        if (is_for_gpu(l) && never_changes(l->frame.body, part->local)) {
            ir_add_attribute(l->frame.function, index + 1, "readonly", 0);
            add_note(l, index, "nvvm.grid_constant", "");
        }
        return place_read(l, place_at(part->type, parameter, part->align));
    }
    Value value = value_of(part->type, NULL, NULL);
    for (unsigned i = 0; i < layout_scalar_count(value.layout); i++) {
        LLVMValueRef scalar =
            value.layout->form == FORM_PAIR ? LLVMBuildExtractValue(l->builder, parameter, i, "") : parameter;
        LLVMTypeRef type = scalar_type(l, &value.layout->scalars[i]);
        value.scalars[i] =
            type == l->pointer ? LLVMBuildAddrSpaceCast(l->builder, scalar, type, "") : ir_coerce(l, scalar, type);
    }
    return value;
}

/* Puts a Rust parameter together from `count` PTX parameters, the first of which has number `index`. */
static Value receive(Lowering *l, const Type *type, const PtxParameter *parts, unsigned index, unsigned count) {
    if (count == 1 && parts[index].type == type) return receive_part(l, &parts[index], index);
    if (!count) return value_of(type, NULL, NULL);
    if (count == 2 && layout_of(type)->form == FORM_PAIR) {
        LLVMValueRef first = receive_part(l, &parts[index], index).scalars[0];
        return value_of(type, first, receive_part(l, &parts[index + 1], index + 1).scalars[0]);
    }
    Place whole = place_temporary(l, type);
    for (unsigned i = index; i < index + count; i++)
        place_write(l, place_part(l, whole, parts[i].offset, parts[i].type), receive_part(l, &parts[i], i));
    return place_read(l, whole);
}

static LLVMValueRef declare_entry(Lowering *l, const Kernel *kernel, PtxParameters parts) {
    LLVMTypeRef *types = NEW_ARRAY(LLVMTypeRef, parts.count);
    for (uint32_t i = 0; i < parts.count; i++) types[i] = passed_type(l, &parts.items[i]);
    if (LLVMGetNamedFunction(l->module, kernel->name) || LLVMGetNamedGlobal(l->module, kernel->name))
        fatal_at(kernel->instance->body->at,
                 "the kernel's name `%s` is taken by another symbol\nhelp: rename the kernel", kernel->name);
    LLVMValueRef entry =
        LLVMAddFunction(l->module, kernel->name, LLVMFunctionType(l->no_result, types, parts.count, false));
    LLVMSetFunctionCallConv(entry, LLVMPTXKernelCallConv);
    describe_function(l, kernel->instance, entry);
    return entry;
}

void lower_kernel(Lowering *l, const Kernel *kernel) {
    PtxParameters parts = kernel_parameters(kernel);
    begin_function(l, kernel->instance, declare_entry(l, kernel, parts));
    const Body *body = kernel->instance->body;
    Value *values = NEW_ARRAY(Value, body->parameter_count + 1);
    unsigned next = 0;
    for (LocalId local = 1; local <= body->parameter_count; local++) {
        unsigned first = next;
        while (next < parts.count && parts.items[next].local == local) next++;
        values[local] = receive(l, body->locals.items[local].type, parts.items, first, next - first);
        if (values[local].type->kind == TYPE_REF) describe_reference(l, first, values[local]);
    }
    lower_body(l, values);
}
