/* Statements and their right-hand sides, whose meaning often depends on the destination's type. */
#include "importer/resolve/instances/callee.h"
#include "importer/resolve/instantiate/translation.h"
#include "importer/resolve/layout/layout.h"

typedef VEC(Operand) Operands;

static OperandList as_list(Operands operands) { return (OperandList){operands.items, operands.count}; }

static Operand typed_operand(Translation *t, ValueSyntax *value, const Type *expected) {
    bool is_place = value->kind == VALUE_COPY || value->kind == VALUE_MOVE;
    Operand operand = is_place ? translate_operand(t, value) : translate_constant(t, value, expected);
    if (expected) expect_alike(t, operand_type(&operand), expected);
    return operand;
}

static void expect_operand_count(const Translation *t, const ValueSyntax *value, uint64_t count) {
    if (value->operands.count != count)
        translation_error(t, "expected %llu operands, found %u\nhelp: check the type of the destination",
                          (unsigned long long)count, value->operands.count);
}

static Operands plain_operands(Translation *t, ValueSyntax *value, uint32_t count) {
    Operands operands = {0};
    expect_operand_count(t, value, count);
    vec_each (operand, &value->operands) vec_push(&operands, translate_operand(t, *operand));
    return operands;
}

/* A closure prints one operand for each variable, and so too few where it captures several fields of one. */
static ValueSyntax *all_captures(Translation *t, const Type *closure) {
    const Section *section = &translated_crate(t)->text->captures;
    const char *key = format("%u bb%u %u: (", item_body_ordinal(t->scope.item), t->printed_block, t->position);
    for (const char *line = section->text.start; line && line < section->text.start + section->text.length;
         line = line_end(line) + 1)
        if (starts_with(line, key))
            return parse_operands(&(Cursor){line + strlen(key), section, true, 0}, new_value(VALUE_CLOSURE), ")");
    translation_error(t, "the dump does not list all that `%s` captures", type_name(closure));
}

static uint32_t built_variant(const Translation *t, const ValueSyntax *value, const Type *type) {
    if (type->kind != TYPE_ADT || type->item->kind != ITEM_ENUM)
        return type->kind == TYPE_COROUTINE ? WHOLE_COROUTINE : 0;
    Text name = vec_last(&value->path->segments).name;
    const Item *variant = member_named(type->item, name, false);
    if (!variant)
        translation_error(t, "`%s` has no variant `%.*s`\nhelp: check the type of the destination", type_name(type),
                          TEXT_ARG(name));
    return variant_index(variant);
}

/* rustc prints fields in declaration order; hand-written MIR need not. */
static ValueSyntax *field_operand(Translation *t, ValueSyntax *value, const Type *type, uint32_t variant,
                                  uint32_t field) {
    if (value->kind != VALUE_STRUCT) return value->operands.items[field];
    const char *name = type_field_name(type, variant, field);
    for (uint32_t i = 0; i < value->operands.count; i++) {
        uint32_t written = (field + i) % value->operands.count;
        if (text_is(value->field_names.items[written], name)) return value->operands.items[written];
    }
    translation_error(t, "field `%s` of `%s` is not given a value", name, type_name(type));
}

static bool builds_kind(const ValueSyntax *value, const Type *type) {
    switch (value->kind) {
    case VALUE_TUPLE: return type->kind == TYPE_TUPLE;
    case VALUE_ARRAY: return type->kind == TYPE_ARRAY;
    case VALUE_CLOSURE:
        return type->kind == TYPE_CLOSURE || type->kind == TYPE_ASYNC_CLOSURE || type->kind == TYPE_COROUTINE;
    default: return type->kind == TYPE_ADT;
    }
}

Rvalue translate_aggregate(Translation *t, ValueSyntax *value, const Type *type) {
    Operands operands = {0};
    if (!builds_kind(value, type))
        translation_error(t, "this does not build a `%s`\nhelp: check the type of the destination", type_name(type));
    if (type->kind == TYPE_ARRAY) {
        expect_operand_count(t, value, type_length(type));
        vec_each (element, &value->operands) vec_push(&operands, typed_operand(t, *element, type_element(type)));
        return mir_aggregate(0, as_list(operands));
    }
    if (type->kind == TYPE_ADT && type->item->kind == ITEM_UNION) {
        bool is_empty = value->operands.count == 1 && value->operands.items[0]->kind == VALUE_UNINITIALIZED;
        return is_empty ? mir_use(mir_move(mir_add_local(t->out.body, type)))
                        : mir_aggregate(0, as_list(plain_operands(t, value, 1)));
    }
    uint32_t variant = built_variant(t, value, type);
    TypeList fields = type_fields(type, variant);
    if (value->kind == VALUE_CLOSURE && value->operands.count < fields.count) value = all_captures(t, type);
    expect_operand_count(t, value, fields.count);
    for (uint32_t i = 0; i < fields.count; i++)
        vec_push(&operands, typed_operand(t, field_operand(t, value, type, variant, i), fields.items[i]));
    return mir_aggregate(variant == WHOLE_COROUTINE ? 0 : variant, as_list(operands));
}

static MirPlace as_place(Translation *t, Operand operand) {
    return operand.kind == OPERAND_CONSTANT ? mir_temporary(&t->out, operand.constant->type, mir_use(operand))
                                            : operand.place;
}

static Operand computed(Translation *t, const Type *type, Rvalue value) {
    return mir_move(mir_temporary(&t->out, type, value));
}

/* A smart pointer is unsized by way of the one pointer inside it. */
static Rvalue unsize(Translation *t, Operand operand, const Type *to) {
    const Type *from = operand_type(&operand);
    if (from == to) return mir_use(operand);
    if (type_is_pointer(from) && type_is_pointer(to)) return mir_cast(CAST_UNSIZE, operand);
    if (from->kind == TYPE_PATTERN && to->kind == TYPE_PATTERN) {
        Operand pointer = computed(t, type_element(from), mir_cast(CAST_TRANSMUTE, operand));
        return mir_cast(CAST_TRANSMUTE, computed(t, type_element(to), unsize(t, pointer, type_element(to))));
    }
    if (from->kind != TYPE_ADT || from->item != to->item || from->item->kind != ITEM_STRUCT)
        translation_error(t, "`%s` cannot be unsized to `%s`\nhelp: unsize a pointer", type_name(from), type_name(to));
    MirPlace whole = as_place(t, operand);
    Operands fields = {0};
    for (uint32_t i = 0; i < type_fields(to, 0).count; i++) {
        const Type *type = type_fields(to, 0).items[i];
        Operand field = mir_move(mir_field(whole, i, type_fields(from, 0).items[i]));
        bool is_empty = layout_is_zero_sized(layout_of(type));
        vec_push(&fields, is_empty                   ? mir_constant(constant_zero_sized(type))
                          : field.place.type == type ? field
                                                     : computed(t, type, unsize(t, field, type)));
    }
    return mir_aggregate(0, as_list(fields));
}

static Rvalue translate_cast(Translation *t, ValueSyntax *value, const Type *to) {
    static const struct {
        const char *word;
        CastKind kind;
    } kinds[] = {
        {"IntTo", CAST_NUMERIC},
        {"FloatTo", CAST_NUMERIC},
        {"PtrToPtr", CAST_POINTER},
        {"ToConstPointer", CAST_POINTER},
        {"ArrayToPointer", CAST_POINTER},
        {"PointerExpose", CAST_EXPOSE},
        {"WithExposed", CAST_FROM_EXPOSED},
        {"Transmute", CAST_TRANSMUTE},
        {"UnsafeFnPointer", CAST_TRANSMUTE},
        {"Subtype", CAST_TRANSMUTE},
    };
    Operand operand = translate_operand(t, value->operands.items[0]);
    const Type *from = operand_type(&operand);
    if (is_trial(t)) {
        if (text_find(value->text, "Subtype")) expect_alike(t, from, to);
        if (text_find(value->text, "Unsize") && type_is_pointer(from) && type_is_pointer(to) &&
            type_element(from) != type_element(to) &&
            !trait_holds(lang_item("unsize"), TYPE_LIST(type_element(from), type_element(to))))
            fatal("the types differ");
        return mir_use(operand);
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_find(value->text, kinds[i].word)) return mir_cast(kinds[i].kind, operand);
    if (text_find(value->text, "Unsize")) return unsize(t, operand, to);
    if (text_find(value->text, "FnPointer") && to->kind == TYPE_FN_PTR &&
        (from->kind == TYPE_FN_DEF || from->kind == TYPE_CLOSURE))
        return mir_use(mir_constant(constant_pointer(to, allocation_of_function(resolve_pointee(from)), 0)));
    translation_error(t, "a `%.*s` cast cannot turn `%s` into `%s`", TEXT_ARG(value->text), type_name(from),
                      type_name(to));
}

static bool names_constructor(Text name, const Type *type) {
    if (type->kind != TYPE_ADT) return false;
    return type->item->kind == ITEM_ENUM ? member_named(type->item, name, false) != NULL
                                         : text_is(name, type->item->name);
}

static Rvalue translate_operator(Translation *t, ValueSyntax *value, const Type *type) {
    static const char *const unary[] = {[UNARY_NOT] = "Not", [UNARY_NEG] = "Neg", [UNARY_METADATA] = "PtrMetadata"};
    Text name = vec_last(&value->path->segments).name;
    if (!syntax_is_name(value->path) || names_constructor(name, type)) return translate_aggregate(t, value, type);
    for (BinaryOp op = 0; op < BINARY_OP_COUNT; op++) {
        if (*name.start != *binary_op_spellings[op] || !text_is(name, binary_op_spellings[op])) continue;
        Operands operands = plain_operands(t, value, 2);
        return mir_binary(op, operands.items[0], operands.items[1]);
    }
    for (UnaryOp op = 0; op < COUNT_OF(unary); op++)
        if (text_is(name, unary[op])) return mir_unary(op, plain_operands(t, value, 1).items[0]);
    translation_error(t,
                      "`%.*s` is not an operator of MIR\nhelp: a call ends in `-> [return: bbN, unwind unreachable]`",
                      TEXT_ARG(name));
}

static Rvalue translate_property(Translation *t, ValueSyntax *value) {
    const Type *type = translate_type(t, &value->type);
    uint64_t result = text_is(value->text, "SizeOf")    ? layout_of(type)->size
                      : text_is(value->text, "AlignOf") ? layout_of(type)->align
                                                        : 0;
    for (uint32_t i = 0; i + 1 < value->operands.count; i += 2) {
        uint32_t variant = (uint32_t)value->operands.items[i]->bits,
                 field = (uint32_t)value->operands.items[i + 1]->bits;
        if (variant >= type_variant_count(type) || field >= type_fields(type, variant).count)
            translation_error(t, "`%s` has no such field", type_name(type));
        result += type_field_offset(type, variant, field);
        type = type_fields(type, variant).items[field];
    }
    return mir_use(mir_constant(constant_scalar(type_usize(), result)));
}

static Rvalue translate_length(Translation *t, MirPlace sequence) {
    if (sequence.type->kind == TYPE_ARRAY)
        return mir_use(mir_constant(constant_scalar(type_usize(), type_length(sequence.type))));
    return mir_unary(UNARY_METADATA, computed(t, type_ptr(sequence.type, false), mir_address(sequence)));
}

static Rvalue translate_rvalue(Translation *t, ValueSyntax *value, const Type *type) {
    if (value->is_constant) return mir_use(typed_operand(t, value, type));
    switch (value->kind) {
    case VALUE_ADDRESS: {
        MirPlace place = translate_place(t, &value->place);
        if (type_is_pointer(type)) expect_alike(t, type_element(type), place.type);
        return mir_address(place);
    }
    case VALUE_DISCRIMINANT: return mir_discriminant(translate_place(t, &value->place));
    case VALUE_LENGTH: return translate_length(t, translate_place(t, &value->place));
    case VALUE_CAST: return translate_cast(t, value, type);
    case VALUE_PROPERTY: return translate_property(t, value);
    case VALUE_RAW_POINTER: return mir_aggregate(0, as_list(plain_operands(t, value, 2)));
    case VALUE_REPEAT: {
        Rvalue repeat =
            mir_use(typed_operand(t, value->operands.items[0], type->kind == TYPE_ARRAY ? type_element(type) : NULL));
        repeat.kind = RVALUE_REPEAT;
        return repeat;
    }
    case VALUE_OPERATOR:
        if (!value->path) translation_error(t, "this call has no block to return to");
        return translate_operator(t, value, type);
    case VALUE_NAMED:
        if (type->kind == TYPE_FN_DEF) return mir_use(mir_constant(constant_zero_sized(type)));
        /* fall through */
    case VALUE_STRUCT:
    case VALUE_TUPLE:
    case VALUE_ARRAY:
    case VALUE_CLOSURE: return translate_aggregate(t, value, type);
    default: return mir_use(typed_operand(t, value, type));
    }
}

void translate_statement(Translation *t, StatementSyntax *syntax) {
    Statement statement = {syntax->kind, t->scope.at = t->out.at = syntax->at, .place = {0}};
    t->position = syntax->position;
    if (syntax->kind == STATEMENT_ASSUME || syntax->kind == STATEMENT_COPY) {
        statement.value =
            mir_aggregate(0, as_list(plain_operands(t, syntax->value, syntax->kind == STATEMENT_COPY ? 3 : 1)));
    } else {
        statement.place = translate_place(t, &syntax->place);
        if (syntax->kind == STATEMENT_ASSIGN)
            statement.value = translate_rvalue(t, syntax->value, statement.place.type);
        else
            statement.value.variant = (uint32_t)syntax->value->bits;
    }
    vec_push(&t->out.body->blocks.items[t->out.block].statements, statement);
}
