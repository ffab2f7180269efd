#include "lower/parameters.h"
#include "importer/resolve/layout/layout.h"

static void add_part(PtxParameters *parts, LocalId local, const Type *type, uint64_t offset, bool is_aggregate) {
    const Layout *layout = layout_of(type);
    /* PTX has no scalar of 128 bits, nor an `f16` parameter. */
    is_aggregate |= layout->form != FORM_SCALAR || layout->size > POINTER_SIZE ||
                    (layout->scalars[0].kind == SCALAR_FLOAT && layout->size == 2);
    if (layout->size) vec_push(parts, (PtxParameter){local, type, offset, layout->size, layout->align, is_aggregate});
}

static bool is_slice_pointer(const Type *type) {
    return type_is_pointer(type) && (type_element(type)->kind == TYPE_SLICE || type_element(type)->kind == TYPE_STR);
}

static void add_split(PtxParameters *parts, LocalId local, const Type *type) {
    if (is_slice_pointer(type)) {
        const Type *slice = type_element(type);
        const Type *element = slice->kind == TYPE_STR ? type_integer(8, false) : type_element(slice);
        add_part(parts, local, type_ptr(element, type->is_mutable), 0, false);
        add_part(parts, local, type_usize(), POINTER_SIZE, false);
    } else if (type->kind == TYPE_ADT && item_attribute(type->item, "mirc::slice", NULL)) {
        TypeList fields = type_fields(type, 0);
        for (uint32_t i = 0; i < fields.count; i++)
            add_part(parts, local, fields.items[i], type_field_offset(type, 0, i), false);
    } else {
        bool is_record = type->kind == TYPE_ADT ? !item_repr(type->item).is_transparent
                                                : type->kind == TYPE_TUPLE || type->kind == TYPE_CLOSURE;
        add_part(parts, local, type, 0, is_record);
    }
}

uint64_t parameters_size(PtxParameters parts) {
    uint64_t size = 0;
    vec_each (part, &parts)
        if (size <= LARGEST_PARAMETERS) size = align_up(size, part->align) + part->size;
    return size;
}

PtxParameters kernel_parameters(const Kernel *kernel) {
    const Body *body = kernel->instance->body;
    PtxParameters parts = {0};
    for (LocalId local = 1; local <= body->parameter_count; local++) {
        const Type *type = body->locals.items[local].type;
        if (!type_is_sized(type))
            fatal_at(body->at, "the kernel `%s` takes a value of the unsized type `%s`\nhelp: take a reference to it",
                     kernel->name, type_name(type));
        if (kernel->splits_slices)
            add_split(&parts, local, type);
        else
            add_part(&parts, local, type, 0, false);
    }
    if (parameters_size(parts) > LARGEST_PARAMETERS)
        fatal_at(body->at,
                 "the parameters of the kernel `%s` take more than %d bytes, which is the most that a launch can "
                 "pass\nhelp: pass large values by reference",
                 kernel->name, LARGEST_PARAMETERS);
    return parts;
}
