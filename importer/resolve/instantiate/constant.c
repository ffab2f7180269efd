/* The constants that a body mentions: printed values, named constants, and const arguments. */
#include "importer/resolve/instances/signature.h"
#include "importer/resolve/instantiate/translation.h"
#include "importer/resolve/interpret/arithmetic.h"
#include "importer/resolve/interpret/evaluate.h"
#include "importer/resolve/layout/layout.h"
#include "importer/resolve/traits/substitute.h"
#include <stdlib.h>

static Allocation *allocation_of_text(Text text) {
    Allocation *bytes = allocation_new(text.length, 1);
    if (text.length) memcpy(bytes->bytes, text.start, text.length);
    return bytes;
}

const Constant *constant_string(Text text) {
    return constant_slice(type_ref(type_simple(TYPE_STR), false), allocation_of_text(text), text.length);
}

static void store_argument(Allocation *into, uint64_t offset, const Type *type, const Type *argument);

static void store_reference(Allocation *into, uint64_t offset, const Type *pointee, const Type *argument) {
    const Type *tail = type_tail(pointee);
    bool is_wide = tail->kind == TYPE_STR || tail->kind == TYPE_SLICE;
    for (const Type *outer = pointee; is_wide && outer != tail; outer = type_last(type_fields(outer, 0)))
        argument = type_last(argument->args);
    uint64_t length = argument->args.count - 1;
    const Type *stored =
        !is_wide ? pointee : type_array(tail->kind == TYPE_STR ? type_integer(8, false) : type_element(tail), length);
    Allocation *target = allocation_new(layout_of(stored)->size, layout_of(stored)->align);
    store_argument(target, 0, stored, argument);
    allocation_put_pointer(into, offset, target, 0);
    if (is_wide) memcpy(into->bytes + offset + POINTER_SIZE, &length, sizeof length);
}

static void store_fields(Allocation *into, uint64_t offset, const Type *type, TypeList parts) {
    const Layout *layout = layout_of(type);
    uint32_t variant = 0;
    if (type->kind == TYPE_ADT && type->item->kind == ITEM_ENUM && parts.count) {
        variant = (uint32_t)parts.items[0]->value;
        parts = type_list_tail(parts, 1);
    }
    if (variant >= type_variant_count(type) || parts.count != type_fields(type, variant).count)
        fatal("a constant does not have the fields of `%s`\nhelp: make the dump again from its source",
              type_name(type));
    /* Pointers are put by rising offset. */
    for (uint64_t lowest = 0, next; lowest < layout->size; lowest = next) {
        next = layout->size;
        for (uint32_t i = 0; i < parts.count; i++) {
            uint64_t at = type_field_offset(type, variant, i);
            if (at == lowest) store_argument(into, offset + at, type_fields(type, variant).items[i], parts.items[i]);
            if (at > lowest && at < next) next = at;
        }
    }
    uint128 tag;
    if (type_variant_tag(type, variant, &tag))
        memcpy(into->bytes + offset + layout->tag.offset, &tag, layout->tag.scalar.size);
}

/* A reference has the fields of what it points to. */
static void store_argument(Allocation *into, uint64_t offset, const Type *type, const Type *argument) {
    TypeList parts = type_list_tail(argument->args, 1);
    if (type->kind == TYPE_REF) {
        store_reference(into, offset, type_element(type), argument);
    } else if (type->kind == TYPE_ARRAY) {
        for (uint32_t i = 0; i < parts.count && i < type_length(type); i++)
            store_argument(into, offset + i * layout_of(type_element(type))->size, type_element(type), parts.items[i]);
    } else if (type->kind == TYPE_ADT || type->kind == TYPE_TUPLE) {
        store_fields(into, offset, type, parts);
    } else if (layout_of(type)->form == FORM_SCALAR) {
        memcpy(into->bytes + offset, &argument->value, layout_of(type)->size);
    }
}

const Constant *constant_of_argument(const Type *argument) {
    const Type *type = argument->args.items[0];
    if (type->kind <= TYPE_FLOAT) return constant_scalar(type, argument->value);
    if (!type_is_sized(type)) type = type_ref(type, false);
    Allocation *memory = allocation_new(layout_of(type)->size, layout_of(type)->align);
    store_argument(memory, 0, type, argument);
    return constant_read(type, memory, 0);
}

static const Constant *float_constant(Translation *t, const ValueSyntax *value, const Type *type) {
    const char *digits = text_to_string(value->text);
    float single = strtof(digits, NULL);
    double wide = strtod(digits, NULL);
    uint128 bits = 0;
    if (type->kind != TYPE_FLOAT || type->bits > 64)
        translation_error(t, "`%s` cannot be read as a `%s`", digits, type_name(type));
    if (type->bits == 32)
        memcpy(&bits, &single, sizeof single);
    else
        memcpy(&bits, &wide, sizeof wide);
    return constant_scalar(type, type->bits == 16 ? arithmetic_cast(type_float(64), type, bits) : bits);
}

static const Constant *printed_value(Translation *t, ValueSyntax *value) {
    const Type *type = translate_type(t, &value->type);
    if (is_trial(t) || (value->kind == VALUE_ZERO_SIZED && type->kind == TYPE_FN_DEF)) return constant_zero_sized(type);
    if (value->kind == VALUE_FLOAT) return float_constant(t, value, type);
    uint64_t size = layout_of(type)->size, offset = (uint64_t)value->bits;
    Allocation *memory = value->kind >= VALUE_POINTER ? printed_allocation(t, value->allocation) : NULL;
    if (value->kind == VALUE_ZERO_SIZED && !size) return constant_zero_sized(type);
    if (value->kind == VALUE_SCALAR && size && size <= sizeof(uint128)) {
        uint128 bits = value->bits & size_mask(size);
        if (layout_of(type)->form == FORM_SCALAR) return constant_scalar(type, bits);
        memory = allocation_new(size, layout_of(type)->align);
        memcpy(memory->bytes, &bits, size);
        return constant_read(type, memory, 0);
    }
    if (value->kind == VALUE_POINTER && size == POINTER_SIZE) return constant_pointer(type, memory, offset);
    if (value->kind == VALUE_SLICE && size == 2 * (uint64_t)POINTER_SIZE) return constant_slice(type, memory, offset);
    if (value->kind == VALUE_INDIRECT && offset <= memory->size && size <= memory->size - offset)
        return constant_read(type, memory, offset);
    translation_error(t, "this constant does not have the size of a `%s`", type_name(type));
}

static const char *name_of_instance(const void *instance) { return instance_name(instance); }

static const Constant *evaluate_use(Translation *t, ItemUse use) {
    if (use.item->kind == ITEM_CONST && use.item->parent->kind == ITEM_TRAIT) {
        if (is_trial(t) && !trait_holds(use.item->parent, use.args)) fatal("the trait is not implemented");
        ItemUse defined = select_member(use.item, use.args);
        if (!defined.item) refuse_missing_impl(use.item, use.args);
        use = defined;
    }
    if (is_trial(t))
        return constant_zero_sized(use.item->kind == ITEM_CONST ? concretize(declared_type(use.item), use.args)
                                                                : header_type(use.item, use.args, 0));
    CallChain step = {diagnostic_set_chain(NULL), t->scope.at, name_of_instance,
                      instance_intern((Instance){INSTANCE_ITEM, use.item, use.args, .slot = 0})};
    diagnostic_set_chain(&step);
    const Constant *constant = evaluate_constant((Instance *)step.subject);
    diagnostic_set_chain(step.caller);
    return constant;
}

static Operand build_compound(Translation *t, ValueSyntax *value, const Type *type) {
    if (type_is_sized(type) && layout_is_zero_sized(layout_of(type))) return mir_constant(constant_zero_sized(type));
    return mir_move(mir_temporary(&t->out, type, translate_aggregate(t, value, type)));
}

static Operand named_constant(Translation *t, ValueSyntax *value, const Type *expected) {
    if (value->kind == VALUE_NAMED && syntax_is_name(value->path) &&
        (translated_crate(t)->text->is_stock ||
         (t->scope.item->kind == ITEM_ANONYMOUS_CONST &&
          !lookup_inside(crate_root(translated_crate(t)), value->path->text, VALUE_NAMES)))) {
        const Generics *generics = generics_of(t->scope.item);
        for (uint32_t i = 0; i < generics->count && i < t->scope.args.count; i++) {
            const ParameterSyntax *parameter = generics_parameter(generics, i);
            if (parameter && parameter->const_type && text_equal(parameter->name, value->path->text))
                return mir_constant(constant_of_argument(t->scope.args.items[i]));
        }
    }
    if (expected && value->kind != VALUE_NAMED) return build_compound(t, value, expected);
    ItemUse use = printed_path(&t->scope, value->path, value->kind == VALUE_STRUCT ? TYPE_NAMES : VALUE_NAMES);
    ItemKind kind = use.item->kind;
    bool builds = kind == ITEM_STRUCT || kind == ITEM_VARIANT || kind == ITEM_UNION;
    if (builds && (value->kind != VALUE_NAMED || !item_has(use.item, IS_TUPLE_LIKE)))
        return build_compound(t, value,
                              type_of_item(TYPE_ADT, kind == ITEM_VARIANT ? use.item->parent : use.item, use.args));
    if (value->kind == VALUE_NAMED && (builds || kind == ITEM_FUNCTION))
        return mir_constant(constant_zero_sized(type_of_item(TYPE_FN_DEF, use.item, use.args)));
    if (value->kind != VALUE_NAMED || (kind != ITEM_CONST && kind != ITEM_ANONYMOUS_CONST && kind != ITEM_PROMOTED))
        translation_error(t, "`%s` is not a constant", item_path(use.item));
    return mir_constant(evaluate_use(t, use));
}

/* A stock dump prints no type for a tuple or array. */
static Operand untyped_compound(Translation *t, ValueSyntax *value) {
    VEC(Operand) operands = {0};
    Types types = {0};
    vec_each (part, &value->operands) {
        vec_push(&operands, translate_constant(t, *part, NULL));
        vec_push(&types, operand_type(&vec_last(&operands)));
    }
    if (value->kind == VALUE_ARRAY && !types.count)
        translation_error(t, "the dump does not give the type of this empty array");
    const Type *type =
        value->kind == VALUE_TUPLE ? type_tuple(type_list(types)) : type_array(types.items[0], types.count);
    if (!types.count) return mir_constant(constant_zero_sized(type));
    return mir_move(mir_temporary(&t->out, type, mir_aggregate(0, (OperandList){operands.items, operands.count})));
}

static Operand static_address(Translation *t, Syntax *path, const Type *expected) {
    Allocation *target = static_at(t, path);
    if (expected) return mir_constant(constant_pointer(expected, target, 0));
    const Type *type = header_type(target->item, (TypeList){0}, 0);
    return mir_constant(
        constant_pointer(target->item->is_mutable ? type_ptr(type, true) : type_ref(type, false), target, 0));
}

Operand translate_constant(Translation *t, ValueSyntax *value, const Type *expected) {
    if (expected && expected->kind == TYPE_PATTERN && translated_crate(t)->text->is_stock &&
        value->kind != VALUE_UNINITIALIZED)
        return mir_move(mir_temporary(&t->out, expected, mir_cast(CAST_TRANSMUTE, translate_constant(t, value, NULL))));
    switch (value->kind) {
    case VALUE_STATIC: return static_address(t, value->path, expected);
    case VALUE_UNINITIALIZED:
        if (!expected) translation_error(t, "the dump does not give the type of this uninitialized value");
        return mir_move(mir_add_local(t->out.body, expected));
    case VALUE_SCALAR:
    case VALUE_FLOAT:
    case VALUE_ZERO_SIZED:
    case VALUE_POINTER:
    case VALUE_SLICE:
    case VALUE_INDIRECT: return mir_constant(printed_value(t, value));
    case VALUE_STRING: return mir_constant(constant_string(value->text));
    case VALUE_BYTES: {
        Allocation *bytes = allocation_of_text(value->text);
        if (expected && type_is_pointer(expected) && !type_is_sized(type_element(expected)))
            return mir_constant(constant_slice(expected, bytes, bytes->size));
        return mir_constant(
            constant_pointer(type_ref(type_array(type_integer(8, false), bytes->size), false), bytes, 0));
    }
    case VALUE_ARGUMENT: {
        const Type *argument = resolve_const(&t->scope, value->path, NULL);
        if (argument->kind != TYPE_CONST) translation_error(t, "`%s` is not a constant", type_name(argument));
        return mir_constant(constant_of_argument(argument));
    }
    case VALUE_CHECKS:
        return mir_constant(
            constant_scalar(type_simple(TYPE_BOOL), !text_is(value->text, "ContractChecks") && has_debug_assertions()));
    case VALUE_TUPLE:
    case VALUE_ARRAY: return expected ? build_compound(t, value, expected) : untyped_compound(t, value);
    case VALUE_NAMED:
    case VALUE_OPERATOR:
    case VALUE_STRUCT: return named_constant(t, value, expected);
    default: translation_error(t, "expected an operand\nhelp: assign this value to a local first");
    }
}

void evaluate_mentioned(Translation *t, ValueSyntax *value) {
    vec_each (operand, &value->operands) evaluate_mentioned(t, *operand);
    if (value->kind != VALUE_NAMED || !value->is_constant || translated_crate(t)->text->is_stock) return;
    SegmentKind kind = vec_last(&value->path->segments).kind;
    if (kind == SEGMENT_CONSTANT || (kind == SEGMENT_NAME && !t->solver)) named_constant(t, value, NULL);
}
