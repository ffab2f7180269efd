/* Signatures and shapes, from the importer's kernels and types. */
#include "importer/resolve/layout/layout.h"
#include "lower/parameters.h"
#include "runtime/signature/signature.h"
#include "support/map.h"
#include <ctype.h>
#include <string.h>

/* Behind each pointer a generic type can name larger ones without end, so pointers use up the depth quickly. */
enum { POINTER_DEPTH = SHAPE_DEPTH_LIMIT / 6, LONGEST_NAME = 1024 };

static const Shape *describe(const Type *type, unsigned depth);

static bool is_name_byte(char byte) { return isalnum((unsigned char)byte) || byte == '_' || (byte & 0x80); }

/* `core::option::Option<demo::View<'_>>` becomes `Option<View>`. */
static const char *name_without_paths(const Type *type) {
    const char *full = type_name(type);
    char *name = arena_alloc(strnlen(full, LONGEST_NAME) + 1);
    size_t length = 0;
    for (const char *next = full; *next && length < LONGEST_NAME; next++) {
        if (next[0] == ':' && next[1] == ':' && is_name_byte(next[2]) && length && is_name_byte(name[length - 1])) {
            while (length && is_name_byte(name[length - 1])) length--;
            next++;
        } else if (strncmp(next, "<'_>", 4) == 0 || strncmp(next, "'_, ", 4) == 0) {
            next += 3;
        } else {
            name[length++] = *next;
        }
    }
    name[length] = '\0';
    return name;
}

static Shape *new_shape(ShapeKind kind, const Type *type) {
    const Layout *layout = layout_of(type);
    Shape *shape = NEW(Shape);
    *shape = (Shape){.kind = kind, .name = name_without_paths(type), .size = layout->size, .align = layout->align};
    shape->is_nonzero = layout->form == FORM_SCALAR && layout->scalars[0].low == 1;
    return shape;
}

static bool has_fields(const Type *type) {
    return type->kind == TYPE_ADT || type->kind == TYPE_TUPLE || type->kind == TYPE_CLOSURE;
}

static bool is_interior_mutable(const Type *type) {
    if (type_is_lang(type, "unsafe_cell")) return true;
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_SLICE) return is_interior_mutable(type_element(type));
    for (uint32_t variant = 0; has_fields(type) && variant < type_variant_count(type); variant++) {
        TypeList fields = type_fields(type, variant);
        for (uint32_t i = 0; i < fields.count; i++)
            if ((i == 0 || fields.items[i] != fields.items[i - 1]) && is_interior_mutable(fields.items[i])) return true;
    }
    return false;
}

static const Shape *describe_pointer(const Type *type, unsigned depth) {
    const Type *pointee = type_element(type), *element = pointee;
    ShapeKind kind = SHAPE_POINTER;
    if (pointee->kind == TYPE_SLICE) {
        kind = SHAPE_SLICE;
        element = type_element(pointee);
    } else if (pointee->kind == TYPE_STR) {
        kind = SHAPE_STR;
        element = type_integer(8, false);
    } else if (!type_is_sized(pointee)) {
        return new_shape(SHAPE_OPAQUE, type);
    }
    Shape *shape = new_shape(kind, type);
    shape->element = describe(element, depth + POINTER_DEPTH);
    shape->is_nonzero = type->kind == TYPE_REF;
    shape->is_writable = type->is_mutable || is_interior_mutable(element);
    return shape;
}

static bool is_from_library(const Item *item) {
    while (item->parent) item = item->parent;
    return strcmp(item->name, "core") == 0 || strcmp(item->name, "cuda_device") == 0;
}

/* The one field of a library's wrapper, such as `AtomicU32` or `NonNull`, whose inside users never spell. */
static const Type *wrapped_type(const Type *type) {
    if (type->kind != TYPE_ADT || type->item->kind == ITEM_ENUM || !is_from_library(type->item)) return NULL;
    const Type *inner = NULL;
    TypeList fields = type_fields(type, 0);
    for (uint32_t i = 0; i < fields.count; i++) {
        if (layout_of(fields.items[i])->size == 0) continue;
        if (inner) return NULL;
        inner = fields.items[i];
    }
    return inner && layout_of(inner)->size == layout_of(type)->size ? inner : NULL;
}

static const Shape *describe_wrapper(const Type *type, const Type *inner, unsigned depth) {
    Shape *shape = COPY_ARRAY(Shape, describe(inner, depth + 1), 1);
    const Shape *outer = new_shape(shape->kind, type);
    shape->name = outer->name;
    shape->align = outer->align;
    shape->is_nonzero |= outer->is_nonzero;
    if (shape_is_buffer(shape) && !shape->is_writable) shape->is_writable = strcmp(type->item->name, "NonNull") == 0;
    if (shape->size == 2 && strcmp(type->item->name, "bf16") == 0) shape->kind = SHAPE_BFLOAT;
    return shape;
}

static ShapeVariant describe_variant(const Type *type, uint32_t index, unsigned depth) {
    bool is_adt = type->kind == TYPE_ADT;
    bool is_enum = is_adt && type->item->kind == ITEM_ENUM;
    ShapeVariant variant = {.name = is_enum ? type_variant_item(type, index)->name : is_adt ? type->item->name : ""};
    variant.has_tag = is_enum && type_variant_tag(type, index, &variant.tag);
    TypeList fields = type_fields(type, index);
    for (uint32_t i = 0; i < fields.count; i++) {
        const char *name = is_adt ? type_field_name(type, index, i) : NULL;
        vec_push(&variant.fields,
                 (ShapeField){name && *name ? name : format("%u", i), type_field_offset(type, index, i),
                              describe(fields.items[i], depth + 1)});
    }
    return variant;
}

static const Shape *describe_aggregate(const Type *type, unsigned depth) {
    const Type *inner = wrapped_type(type);
    if (inner) return describe_wrapper(type, inner, depth);
    const Layout *layout = layout_of(type);
    ItemKind kind = type->kind == TYPE_ADT ? type->item->kind : ITEM_STRUCT;
    if (kind == ITEM_UNION || layout->is_uninhabited) return new_shape(SHAPE_OPAQUE, type);
    Shape *shape = new_shape(kind == ITEM_ENUM ? SHAPE_ENUM : SHAPE_STRUCT, type);
    shape->is_writable = type->kind == TYPE_ADT && item_attribute(type->item, "mirc::slice", NULL);
    if (layout->tag.kind == TAG_NONE) {
        vec_push(&shape->variants, describe_variant(type, layout->tag.sole_variant, depth));
        return shape;
    }
    shape->tag_offset = layout->tag.offset;
    shape->tag_size = layout->tag.scalar.size;
    for (uint32_t i = 0; i < type_variant_count(type); i++)
        if (!layout->variants[i].is_uninhabited) vec_push(&shape->variants, describe_variant(type, i, depth));
    return shape;
}

static const Shape *describe_afresh(const Type *type, unsigned depth) {
    switch (type->kind) {
    case TYPE_BOOL: return new_shape(SHAPE_BOOL, type);
    case TYPE_CHAR: return new_shape(SHAPE_CHAR, type);
    case TYPE_INT: return new_shape(SHAPE_INT, type);
    case TYPE_UINT: return new_shape(SHAPE_UINT, type);
    case TYPE_FLOAT: return new_shape(type->bits <= 64 ? SHAPE_FLOAT : SHAPE_OPAQUE, type);
    case TYPE_REF:
    case TYPE_PTR: return describe_pointer(type, depth);
    case TYPE_PATTERN: return describe(type->args.items[0], depth);
    case TYPE_ARRAY: {
        Shape *shape = new_shape(SHAPE_ARRAY, type);
        shape->element = describe(type_element(type), depth + 1);
        shape->length = type_length(type);
        return shape;
    }
    default: return has_fields(type) ? describe_aggregate(type, depth) : new_shape(SHAPE_OPAQUE, type);
    }
}

static const Shape *describe(const Type *type, unsigned depth) {
    static Map described;
    const Shape *shape = map_get(&described, type, 0);
    if (shape) return shape;
    if (depth >= SHAPE_DEPTH_LIMIT) return new_shape(SHAPE_OPAQUE, type);
    /* What a pointer finds if it leads back here. */
    if (type->kind == TYPE_ADT) map_put(&described, type, 0, new_shape(SHAPE_OPAQUE, type));
    shape = describe_afresh(type, depth);
    map_put(&described, type, 0, shape);
    return shape;
}

static SignatureParameters constants_of_program(const Program *program) {
    SignatureParameters constants = {0};
    vec_each (variable, &program->statics) {
        const Item *item = (*variable)->item;
        if (item_attribute(item, "mirc::constant", NULL))
            vec_push(&constants, (SignatureParameter){.name = item->name, .shape = describe((*variable)->type, 0)});
    }
    return constants;
}

static Signature signature_of_kernel(const Kernel *kernel, SignatureParameters constants) {
    Signature signature = {.name = kernel->name, .constants = constants};
    const Body *body = kernel->instance->body;
    PtxParameters pieces = kernel_parameters(kernel);
    for (uint32_t number = 1, next_piece = 0; number <= body->parameter_count; number++) {
        const Local *local = &body->locals.items[number];
        bool is_named = local->name && strcmp(local->name, "_") != 0;
        SignatureParameter parameter = {.name = is_named ? local->name : format("_%u", number),
                                        .shape = describe(local->type, 0)};
        for (; next_piece < pieces.count && pieces.items[next_piece].local == number; next_piece++)
            vec_push(&parameter.pieces, pieces.items[next_piece].offset);
        vec_push(&signature.parameters, parameter);
    }
    return signature;
}

Signatures signatures_of_program(const Program *program) {
    Signatures signatures = {0};
    SignatureParameters constants = constants_of_program(program);
    vec_each (kernel, &program->kernels) vec_push(&signatures, signature_of_kernel(kernel, constants));
    return signatures;
}
