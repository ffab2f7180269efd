#include "importer/passes/typing.h"
#include "importer/resolve/layout/layout.h"

/* Equal but for lifetimes, which is all that subtyping changes. */
static bool types_agree(const Type *a, const Type *b) {
    if (a == b) return true;
    if (a->kind != b->kind || a->item != b->item || a->args.count != b->args.count || !a->args.count ||
        a->is_mutable != b->is_mutable || a->value != b->value)
        return false;
    for (uint32_t i = 0; i < a->args.count; i++)
        if (!types_agree(a->args.items[i], b->args.items[i])) return false;
    return true;
}

void expect_kind(Location at, const char *role, bool holds, const char *wanted, const Type *found) {
    if (!holds) fatal_at(at, "expected %s for %s, found `%s`" ILL_TYPED_HELP, wanted, role, type_name(found));
}

void expect_type(Location at, const char *role, const Type *expected, const Type *found) {
    if (!types_agree(expected, found)) expect_kind(at, role, false, format("`%s`", type_name(expected)), found);
}

static bool is_adt(const Type *type, ItemKind kind) { return type->kind == TYPE_ADT && type->item->kind == kind; }
static bool has_variants(const Type *type) { return is_adt(type, ITEM_ENUM) || type->kind == TYPE_COROUTINE; }
static bool is_sequence(const Type *type) { return type->kind == TYPE_ARRAY || type->kind == TYPE_SLICE; }
static bool is_number(const Type *type) { return type_is_integer(type) || type->kind == TYPE_FLOAT; }
static bool is_logical(const Type *type) { return type_is_integer(type) || type->kind == TYPE_BOOL; }
static bool is_primitive(const Type *type) {
    return is_number(type) || type->kind == TYPE_BOOL || type->kind == TYPE_CHAR;
}

static bool has_fields(const Type *type) {
    return type->kind == TYPE_ADT || type->kind == TYPE_TUPLE || type->kind == TYPE_CLOSURE ||
           type->kind == TYPE_ASYNC_CLOSURE || type->kind == TYPE_COROUTINE;
}

bool type_is_thin_pointer(const Type *type) {
    return type->kind == TYPE_FN_PTR || (type_is_pointer(type) && layout_of(type)->size == POINTER_SIZE);
}

void check_variant(Location at, const Type *type, uint32_t variant) {
    if (variant >= type_variant_count(type))
        fatal_at(at, "`%s` has no variant number %u" ILL_TYPED_HELP, type_name(type), variant);
}

static void check_field(Location at, const Type *base, const Projection *step, const Projection *downcast) {
    expect_kind(at, "the owner of a field", has_fields(base), "a struct, tuple, union, closure or variant", base);
    if (!downcast && is_adt(base, ITEM_ENUM) && type_variant_count(base) != 1)
        fatal_at(at, "a field of the enum `%s` needs its variant, as in `((_1 as Some).0: u32)`" ILL_TYPED_HELP,
                 type_name(base));
    uint32_t whole = base->kind == TYPE_COROUTINE ? WHOLE_COROUTINE : 0;
    TypeList fields = type_fields(base, downcast ? downcast->index : whole);
    if (step->index >= fields.count) fatal_at(at, "`%s` has no field %u" ILL_TYPED_HELP, type_name(base), step->index);
    expect_type(at, "the field", fields.items[step->index], step->type);
}

static void check_element(const Body *body, Location at, const Type *base, const Projection *step) {
    expect_kind(at, "what is indexed", is_sequence(base), "an array or slice", base);
    if (step->kind == PROJECT_INDEX) {
        expect_type(at, "the index", type_usize(), body->locals.items[step->index].type);
        return;
    }
    if (base->kind != TYPE_ARRAY) return;
    uint64_t length = type_length(base);
    bool fits = step->from_end ? step->from && step->from <= length : step->from < length;
    if (step->kind == PROJECT_SUBSLICE)
        fits = step->to <= length && step->from <= (step->from_end ? length - step->to : step->to);
    if (!fits) fatal_at(at, "the constant index lies outside `%s`" ILL_TYPED_HELP, type_name(base));
}

void check_place(const Body *body, Location at, const MirPlace *place) {
    const Type *base = body->locals.items[place->local].type;
    const Projection *downcast = NULL;
    for (uint32_t i = 0; i < place->projection_count; i++) {
        const Projection *step = &place->projections[i];
        if (step->kind == PROJECT_DEREF) {
            expect_kind(at, "what is dereferenced", type_is_pointer(base), "a reference or pointer", base);
        } else if (step->kind == PROJECT_FIELD) {
            check_field(at, base, step, downcast);
        } else if (step->kind == PROJECT_DOWNCAST) {
            expect_kind(at, "the owner of a variant", has_variants(base) && !downcast, "an enum", base);
            check_variant(at, base, step->index);
        } else {
            check_element(body, at, base, step);
        }
        downcast = step->kind == PROJECT_DOWNCAST ? step : NULL;
        base = step->type;
    }
}

static const Type *binary_result(Location at, BinaryOp op, const Type *left, const Type *right) {
    const char *role = "the left operand";
    if (op == BINARY_OFFSET) {
        expect_kind(at, role, type_is_pointer(left) && type_is_sized(type_element(left)), "a thin pointer", left);
        expect_kind(at, "the offset", right->is_pointer_sized, "`usize` or `isize`", right);
        return left;
    }
    if (op >= BINARY_SHL && op <= BINARY_SHR_UNCHECKED) {
        expect_kind(at, role, type_is_integer(left), "an integer", left);
        expect_kind(at, "the amount of a shift", type_is_integer(right), "an integer", right);
        return left;
    }
    expect_type(at, "the right operand", left, right);
    switch (op) {
    case BINARY_ADD:
    case BINARY_SUB:
    case BINARY_MUL:
    case BINARY_DIV:
    case BINARY_REM: expect_kind(at, role, is_number(left), "an integer or float", left); return left;
    case BINARY_XOR:
    case BINARY_AND:
    case BINARY_OR: expect_kind(at, role, is_logical(left), "an integer or `bool`", left); return left;
    case BINARY_ADD_UNCHECKED:
    case BINARY_SUB_UNCHECKED:
    case BINARY_MUL_UNCHECKED: expect_kind(at, role, type_is_integer(left), "an integer", left); return left;
    case BINARY_ADD_WITH_OVERFLOW:
    case BINARY_SUB_WITH_OVERFLOW:
    case BINARY_MUL_WITH_OVERFLOW:
        expect_kind(at, role, type_is_integer(left), "an integer", left);
        return type_tuple(TYPE_LIST(left, type_simple(TYPE_BOOL)));
    case BINARY_CMP:
        expect_kind(at, role, is_logical(left) || left->kind == TYPE_CHAR, "an integer, `bool` or `char`", left);
        return type_of_item(TYPE_ADT, lang_item("Ordering"), (TypeList){0});
    default:
        expect_kind(at, role, is_primitive(left) || left->kind == TYPE_PTR || left->kind == TYPE_FN_PTR,
                    "a number, `bool`, `char` or raw pointer", left);
        return type_simple(TYPE_BOOL);
    }
}

static const Type *unary_result(Location at, UnaryOp op, const Type *type) {
    const char *role = "the operand";
    if (op == UNARY_NOT) expect_kind(at, role, is_logical(type), "an integer or `bool`", type);
    if (op == UNARY_NEG) expect_kind(at, role, is_number(type) && type->kind != TYPE_UINT, "a signed number", type);
    if (op != UNARY_METADATA) return type;
    expect_kind(at, role, type_is_pointer(type), "a reference or pointer", type);
    return type_metadata(type_element(type));
}

static bool can_unsize(const Type *from, const Type *to) {
    while (from->kind == TYPE_ADT && to->kind == TYPE_ADT && from->item == to->item && is_adt(from, ITEM_STRUCT)) {
        TypeList from_fields = type_fields(from, 0);
        if (!from_fields.count || from == to) return !type_is_sized(from);
        from = from_fields.items[from_fields.count - 1];
        to = type_fields(to, 0).items[from_fields.count - 1];
    }
    if (to->kind == TYPE_DYN) return from->kind == TYPE_DYN || type_is_sized(from);
    return from->kind == TYPE_ARRAY && to->kind == TYPE_SLICE && types_agree(type_element(from), type_element(to));
}

static bool can_cast(CastKind cast, const Type *from, const Type *to) {
    bool from_pointer = type_is_pointer(from) || from->kind == TYPE_FN_PTR;
    switch (cast) {
    case CAST_NUMERIC:
        return is_primitive(from) && (is_number(to) || (to->kind == TYPE_CHAR && from == type_integer(8, false)));
    case CAST_POINTER:
        return from_pointer && (type_is_thin_pointer(to) || (type_is_pointer(to) && !type_is_thin_pointer(from)));
    case CAST_EXPOSE: return type_is_thin_pointer(from) && type_is_integer(to);
    case CAST_FROM_EXPOSED: return type_is_integer(from) && type_is_thin_pointer(to);
    case CAST_UNSIZE:
        return type_is_pointer(from) && type_is_pointer(to) && can_unsize(type_element(from), type_element(to));
    default: return cast == CAST_TRANSMUTE;
    }
}

static void expect_count(Location at, const Rvalue *value, const Type *type, uint64_t count) {
    if (value->operand_count != count)
        fatal_at(at, "expected %llu values to make `%s`, found %u" ILL_TYPED_HELP, (unsigned long long)count,
                 type_name(type), value->operand_count);
}

static void check_union(Location at, const Rvalue *value, const Type *type) {
    expect_count(at, value, type, 1);
    TypeList fields = type_fields(type, 0);
    bool is_field = false;
    for (uint32_t i = 0; i < fields.count; i++) is_field |= types_agree(fields.items[i], operand_type(value->operands));
    expect_kind(at, "the operand", is_field, "the type of a field of the union", operand_type(value->operands));
}

static void check_aggregate(Location at, const Rvalue *value, const Type *type) {
    if (type->kind == TYPE_ARRAY) {
        expect_count(at, value, type, type_length(type));
        for (uint32_t i = 0; i < value->operand_count; i++)
            expect_type(at, "an element", type_element(type), operand_type(&value->operands[i]));
    } else if (type->kind == TYPE_PTR) {
        expect_count(at, value, type, 2);
        const Type *address = operand_type(value->operands);
        expect_kind(at, "the address", type_is_thin_pointer(address), "a thin pointer", address);
        expect_type(at, "the metadata", type_metadata(type_element(type)), operand_type(&value->operands[1]));
    } else if (is_adt(type, ITEM_UNION)) {
        check_union(at, value, type);
    } else {
        expect_kind(at, "the destination", has_fields(type), "a type that has fields or elements", type);
        check_variant(at, type, value->variant);
        TypeList fields = type_fields(type, type->kind == TYPE_COROUTINE ? WHOLE_COROUTINE : value->variant);
        expect_count(at, value, type, fields.count);
        for (uint32_t i = 0; i < fields.count; i++)
            expect_type(at, "a field", fields.items[i], operand_type(&value->operands[i]));
    }
}

void check_rvalue(Location at, const Rvalue *value, const Type *type) {
    const char *role = "the value assigned";
    const Type *first = value->operand_count ? operand_type(value->operands) : NULL;
    switch (value->kind) {
    case RVALUE_USE: expect_type(at, role, type, first); break;
    case RVALUE_REPEAT:
        expect_kind(at, "the destination", type->kind == TYPE_ARRAY, "an array", type);
        expect_type(at, "an element", type_element(type), first);
        break;
    case RVALUE_ADDRESS:
        expect_kind(at, "the destination", type_is_pointer(type), "a reference or pointer", type);
        expect_type(at, "the place borrowed", type_element(type), value->place.type);
        break;
    case RVALUE_CAST:
        if (!can_cast(value->cast, first, type))
            fatal_at(at, "this kind of cast cannot turn `%s` into `%s`" ILL_TYPED_HELP, type_name(first),
                     type_name(type));
        break;
    case RVALUE_BINARY:
        expect_type(at, role, type, binary_result(at, value->binary, first, operand_type(&value->operands[1])));
        break;
    case RVALUE_UNARY: expect_type(at, role, type, unary_result(at, value->unary, first)); break;
    case RVALUE_DISCRIMINANT: expect_type(at, role, type, type_discriminant_type(value->place.type)); break;
    case RVALUE_AGGREGATE: check_aggregate(at, value, type); break;
    }
}
