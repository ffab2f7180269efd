/* Constants, as `-Zverbose-internals` prints them and as a stock dump does. */
#include "importer/parse/body_syntax.h"
#include "importer/parse/printed_type.h"

ValueSyntax *new_value(ValueKind kind) {
    ValueSyntax *value = NEW(ValueSyntax);
    value->kind = kind;
    return value;
}

uint32_t expect_allocation(Cursor *cursor, uint64_t *offset) {
    if (peek(cursor) != 'a') cursor_expected(cursor, "an allocation");
    cursor->at += starts_with(cursor->at, "alloc") ? strlen("alloc") : 1;
    uint32_t id = expect_index(cursor);
    *offset = 0;
    for (;;) {
        if (take(cursor, "+"))
            *offset = (uint64_t)expect_number(cursor);
        else if (!take(cursor, "<imm>") && !take(cursor, "<shared_ref>"))
            return id;
    }
}

static ValueSyntax *parse_pointer(Cursor *cursor, ValueKind kind) {
    ValueSyntax *value = new_value(kind);
    uint64_t offset;
    value->allocation = expect_allocation(cursor, &offset);
    value->bits = offset;
    return value;
}

static ValueSyntax *parse_scalar(Cursor *cursor) {
    if (peek(cursor) == 'a') return parse_pointer(cursor, VALUE_POINTER);
    ValueSyntax *value = new_value(VALUE_SCALAR);
    value->bits = expect_number(cursor);
    return value;
}

static ValueSyntax *typed(Cursor *cursor, ValueSyntax *value) {
    if (!take(cursor, "as")) expect(cursor, ":");
    value->type.text = skip_printed_type(cursor);
    return value;
}

/* rustc's own `Debug` form of a value, then its type. */
static ValueSyntax *take_raw_value(Cursor *cursor) {
    ValueSyntax *value = NULL;
    if (take(cursor, "Scalar(")) {
        value = parse_scalar(cursor);
        expect(cursor, ")");
    } else if (looking_at(cursor, "ZeroSized: ")) {
        expect_word(cursor);
        value = new_value(VALUE_ZERO_SIZED);
    } else if (take(cursor, "Slice { alloc_id:")) {
        value = parse_pointer(cursor, VALUE_SLICE);
        expect(cursor, ", meta:");
        value->bits = expect_number(cursor);
        expect(cursor, "}");
    } else if (take(cursor, "Indirect { alloc_id:")) {
        value = parse_pointer(cursor, VALUE_INDIRECT);
        expect(cursor, ", offset: Size(");
        value->bits = expect_number(cursor);
        expect(cursor, "bytes) }");
    }
    return value ? typed(cursor, value) : NULL;
}

static ValueSyntax *scalar_of(const char *type, uint128 bits) {
    ValueSyntax *value = new_value(VALUE_SCALAR);
    value->type.text = text_of(type);
    value->bits = bits;
    return value;
}

/* `5_u8`, `-1_i32`, `2.5f32`, `1.0E-7f64`, `+Inf_f32`, `NaN_f32`; or NULL. */
static ValueSyntax *take_number(Cursor *cursor) {
    const char *start = cursor->at, *end = start + (*start == '-' || *start == '+');
    if (!is_digit(*end) && !starts_with(end, "Inf_f") && !starts_with(end, "NaN_f")) return NULL;
    while (is_word_part(*end) || *end == '.' || ((*end == '-' || *end == '+') && end[-1] == 'E')) end++;
    const char *suffix = end;
    while (suffix > start && !strchr("iuf", suffix[-1])) suffix--;
    if (suffix - start > 3 && starts_with(suffix - 2, "size")) suffix -= 2;
    if (suffix-- == start) cursor_expected(cursor, "a number with its type, such as `1_u32`");
    ValueSyntax *value = new_value(*suffix == 'f' ? VALUE_FLOAT : VALUE_SCALAR);
    value->text = text_between(start, suffix - (suffix > start && suffix[-1] == '_'));
    value->type.text = text_between(suffix, end);
    if (value->kind == VALUE_SCALAR) {
        value->bits = take(cursor, "-") ? -expect_number(cursor) : expect_number(cursor);
        if (cursor->at != suffix) cursor_expected(cursor, "an integer's type");
    }
    cursor->at = end;
    return value;
}

static ValueSyntax *take_literal(Cursor *cursor) {
    if (take(cursor, "true")) return scalar_of("bool", 1);
    if (take(cursor, "false")) return scalar_of("bool", 0);
    if (looking_at_character(cursor)) return scalar_of("char", expect_character(cursor));
    bool is_bytes = starts_with(cursor->at, "b\"");
    if (!is_bytes && *cursor->at != '"') return take_number(cursor);
    cursor->at += is_bytes;
    ValueSyntax *string = new_value(is_bytes ? VALUE_BYTES : VALUE_STRING);
    string->text = expect_quoted(cursor);
    return string;
}

/* `{alloc1: &u8}`, `{0x8 as *const u8}`, `{transmute(0x01): T}` */
static ValueSyntax *parse_braced(Cursor *cursor) {
    bool is_transmute = take(cursor, "transmute(");
    ValueSyntax *value = parse_scalar(cursor);
    if (is_transmute) expect(cursor, ")");
    typed(cursor, value);
    expect(cursor, "}");
    return value;
}

static ValueSyntax *parse_fields(Cursor *cursor, ValueKind kind, const char *closing) {
    ValueSyntax *value = new_value(kind);
    while (list_continues(cursor, closing)) {
        if (kind == VALUE_STRUCT) {
            vec_push(&value->field_names, expect_word(cursor));
            expect(cursor, ":");
        }
        vec_push(&value->operands, parse_constant(cursor));
    }
    return value;
}

/* A constant that is a function pointer can be called where it stands. */
static bool looking_at_call(Cursor cursor) {
    skip_group(&cursor);
    return looking_at(&cursor, "->");
}

static ValueSyntax *parse_named(Cursor *cursor) {
    Syntax *path = starts_with(cursor->at, "ValTree(") ? parse_type(cursor) : parse_path(cursor);
    ValueSyntax *value;
    if (path->kind != SYNTAX_PATH) {
        value = new_value(VALUE_ARGUMENT);
    } else if (*cursor->at == '/' && take(cursor, "/#")) {
        expect_index(cursor);
        path->is_parameter = true;
        value = new_value(VALUE_ARGUMENT);
    } else if (*cursor->at == '(' && !looking_at_call(*cursor) && take(cursor, "(")) {
        value = parse_fields(cursor, VALUE_OPERATOR, ")");
    } else if (starts_with(cursor->at, " {{") && take(cursor, "{{")) {
        value = parse_fields(cursor, VALUE_STRUCT, "}}");
    } else {
        value = new_value(VALUE_NAMED);
    }
    value->path = path;
    return value;
}

/* `*b"ab"` is the array that a byte string points to. */
static ValueSyntax *parse_byte_array(Cursor *cursor) {
    ValueSyntax *array = new_value(VALUE_ARRAY);
    cursor->at += *cursor->at == 'b';
    Text bytes = expect_quoted(cursor);
    for (size_t i = 0; i < bytes.length; i++) vec_push(&array->operands, scalar_of("u8", (uint8_t)bytes.start[i]));
    return array;
}

Syntax *parse_definition_id(Cursor *cursor) {
    while (!take(cursor, "]::")) skip_token(cursor); /* the path follows the crate's name and hash */
    Syntax *path = parse_path(cursor);
    expect(cursor, ")");
    return path;
}

static ValueSyntax *parse_any_constant(Cursor *cursor) {
    if (take(cursor, "<uninit>")) return new_value(VALUE_UNINITIALIZED);
    if (take(cursor, "<static(DefId(")) {
        ValueSyntax *address = new_value(VALUE_STATIC);
        address->path = parse_definition_id(cursor);
        expect(cursor, ")>");
        return address;
    }
    if (take(cursor, "ConstValue(")) {
        ValueSyntax *value = take_raw_value(cursor);
        if (!value) cursor_expected(cursor, "a constant's value");
        expect(cursor, ")");
        return value;
    }
    if (take(cursor, "(")) return parse_fields(cursor, VALUE_TUPLE, ")");
    if (take(cursor, "[")) return parse_fields(cursor, VALUE_ARRAY, "]");
    if (take(cursor, "{")) return parse_braced(cursor);
    if (take(cursor, "*")) return parse_byte_array(cursor);
    ValueSyntax *value = take_literal(cursor);
    if (!value && !looking_at(cursor, "Scalar(")) value = take_raw_value(cursor);
    return value ? value : parse_named(cursor);
}

ValueSyntax *parse_constant(Cursor *cursor) {
    cursor_descend(cursor);
    ValueSyntax *value = parse_any_constant(cursor);
    cursor_ascend(cursor);
    if (take(cursor, "is")) /* the pattern of its type */
        while (!stops_at(cursor, ",);}")) skip_group(cursor);
    value->is_constant = true;
    return value;
}
