/* Places, operands and the right-hand sides of assignments. */
#include "importer/parse/body_syntax.h"
#include "importer/parse/printed_type.h"

Syntax *lazy_type_tree(LazyType *type, const Section *section, Map *trees) {
    if (type->tree) return type->tree;
    uint64_t hash = text_hash(type->text);
    type->tree = map_get(trees, NULL, hash);
    if (type->tree) return type->tree;
    Cursor cursor = {type->text.start, section, true, 0};
    Syntax *tree = parse_type(&cursor);
    if (cursor.at < type->text.start + text_trim(type->text).length) cursor_expected(&cursor, "the end of the type");
    if (tree->kind == SYNTAX_IMPL) tree->text = type->text;
    map_put(trees, NULL, hash, tree);
    return type->tree = tree;
}

static LocalId expect_local(Cursor *cursor) {
    if (peek(cursor) != '_') cursor_expected(cursor, "a local such as `_1`");
    cursor->at++;
    return expect_index(cursor);
}

/* `[_2]`, `[1 of 3]`, `[-1 of 3]`, `[1..3]`, `[1:]`, `[:-1]`, `[1:-1]` */
static Projection parse_index(Cursor *cursor) {
    if (peek(cursor) == '_') return (Projection){.kind = PROJECT_INDEX, .index = expect_local(cursor)};
    Projection step = {.kind = PROJECT_SUBSLICE, .from_end = take(cursor, "-")};
    if (peek(cursor) != ':') step.from = (uint64_t)expect_number(cursor);
    if (take(cursor, "of")) {
        step.kind = PROJECT_CONSTANT_INDEX;
    } else if (!take(cursor, "..")) {
        expect(cursor, ":");
        step.from_end = true;
        if (!take(cursor, "-")) return step;
    }
    step.to = (uint64_t)expect_number(cursor);
    return step;
}

/* What stands between a place and its closing parenthesis. A cast to a subtype adds no step. */
static void parse_enclosed_step(Cursor *cursor, PlaceSyntax *place) {
    StepSyntax step = {.step.kind = PROJECT_DOWNCAST};
    if (take(cursor, ".")) {
        step.step = (Projection){.kind = PROJECT_FIELD, .index = expect_index(cursor)};
        expect(cursor, ":");
        step.type.text = skip_printed_type(cursor);
    } else if (take(cursor, "as variant#")) {
        step.step.index = expect_index(cursor);
    } else if (take(cursor, "as subtype ")) {
        place->subtype = skip_printed_type(cursor);
        return;
    } else {
        expect(cursor, "as");
        step.variant = expect_word(cursor);
    }
    vec_push(&place->steps, step);
}

PlaceSyntax parse_place(Cursor *cursor) {
    PlaceSyntax place = {0};
    cursor_descend(cursor);
    if (take(cursor, "*")) {
        place = parse_place(cursor);
        vec_push(&place.steps, (StepSyntax){.step.kind = PROJECT_DEREF});
    } else if (take(cursor, "(")) {
        bool is_deref = peek(cursor) == '*';
        place = parse_place(cursor);
        if (!is_deref) parse_enclosed_step(cursor, &place);
        expect(cursor, ")");
    } else {
        place.local = expect_local(cursor);
    }
    cursor_ascend(cursor);
    while (*cursor->at == '[') {
        cursor->at++;
        vec_push(&place.steps, (StepSyntax){.step = parse_index(cursor)});
        expect(cursor, "]");
    }
    return place;
}

static ValueSyntax *parse_place_value(Cursor *cursor, ValueKind kind) {
    ValueSyntax *value = new_value(kind);
    value->place = parse_place(cursor);
    return value;
}

static ValueSyntax *take_checks(Cursor *cursor) {
    static const char *const kinds[] = {"UbChecks", "OverflowChecks", "ContractChecks"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!take(cursor, kinds[i])) continue;
        take(cursor, "()");
        ValueSyntax *checks = new_value(VALUE_CHECKS);
        checks->text = text_of(kinds[i]);
        return checks;
    }
    return NULL;
}

/* Any operand but a function's bare path. */
static ValueSyntax *take_operand(Cursor *cursor) {
    if (take(cursor, "move")) return parse_place_value(cursor, VALUE_MOVE);
    if (take(cursor, "copy ") || take(cursor, "deref_copy ")) return parse_place_value(cursor, VALUE_COPY);
    if (take(cursor, "const") || looking_at(cursor, "ConstValue(")) return parse_constant(cursor);
    if (peek(cursor) == '_' && is_digit(cursor->at[1])) return parse_place_value(cursor, VALUE_COPY);
    return take_checks(cursor);
}

static ValueSyntax *parse_named(Cursor *cursor) {
    ValueSyntax *value = new_value(VALUE_NAMED);
    value->path = parse_path(cursor);
    return value;
}

ValueSyntax *parse_operand(Cursor *cursor) {
    ValueSyntax *operand = take_operand(cursor);
    return operand ? operand : parse_named(cursor);
}

ValueSyntax *parse_operands(Cursor *cursor, ValueSyntax *value, const char *closing) {
    while (list_continues(cursor, closing)) vec_push(&value->operands, parse_operand(cursor));
    return value;
}

static ValueSyntax *parse_named_fields(Cursor *cursor, ValueSyntax *value) {
    if (!take(cursor, "{")) return value;
    while (list_continues(cursor, "}")) {
        vec_push(&value->field_names, parse_segment(cursor).name);
        expect(cursor, ":");
        vec_push(&value->operands, parse_operand(cursor));
    }
    return value;
}

static ValueSyntax *parse_address(Cursor *cursor) {
    if (starts_with(cursor->at, "/*tls*/"))
        fatal_at(section_location(cursor->section, cursor->at),
                 "a GPU has no thread-local statics\nhelp: use a local variable, and pass it to what needs it");
    if (peek(cursor) == '\'') parse_generic_argument(cursor);
    while (take(cursor, "raw") || take(cursor, "mut") || take(cursor, "const") || take(cursor, "(fake)") ||
           take(cursor, "fake") || take(cursor, "shallow")) {
    }
    return parse_place_value(cursor, VALUE_ADDRESS);
}

static ValueSyntax *parse_array(Cursor *cursor) {
    ValueSyntax *array = new_value(VALUE_ARRAY);
    if (take(cursor, "]")) return array;
    vec_push(&array->operands, parse_operand(cursor));
    if (!take(cursor, ";")) return parse_operands(cursor, array, "]");
    array->kind = VALUE_REPEAT;
    array->path = parse_const_argument(cursor);
    expect(cursor, "]");
    return array;
}

/* The destination's type says which closure it is. */
static ValueSyntax *parse_closure(Cursor *cursor) {
    const char *end = starts_with(cursor->at, "{coroutine@") ? span_end(cursor->at, '}') : NULL;
    if (end)
        cursor->at = end;
    else
        parse_closure_type(cursor);
    return parse_named_fields(cursor, new_value(VALUE_CLOSURE));
}

/* The kind is the last parenthesis of the statement, and so also ends the type. */
static ValueSyntax *parse_cast(Cursor *cursor, ValueSyntax *operand) {
    ValueSyntax *cast = new_value(VALUE_CAST);
    vec_push(&cast->operands, operand);
    Text whole = skip_printed_type(cursor);
    const char *kind = whole.start + whole.length;
    for (unsigned depth = 0; kind > whole.start && (depth || kind[-1] != ' ');) {
        kind--;
        depth += *kind == ')';
        depth -= depth && *kind == '(';
    }
    if (kind == whole.start || *kind != '(' || kind + 1 == cursor->at)
        cursor_expected(cursor, "the kind of the cast, such as `(IntToInt)`");
    cast->type.text = text_between(whole.start, kind - 1);
    cast->text = text_between(kind + 1, cursor->at - 1);
    return cast;
}

static ValueSyntax *parse_property(Cursor *cursor) {
    ValueSyntax *property = new_value(VALUE_PROPERTY);
    property->text = expect_word(cursor);
    expect(cursor, "(");
    property->type.text = skip_printed_type(cursor);
    while (!stops_at(cursor, ";")) {
        if (!is_digit(*cursor->at)) {
            skip_token(cursor);
            continue;
        }
        vec_push(&property->operands, new_value(VALUE_SCALAR));
        vec_last(&property->operands)->bits = expect_index(cursor);
    }
    return property;
}

/* Older releases have these as operators; later ones call intrinsics. */
static bool looking_at_property(Cursor cursor) {
    if (!take(&cursor, "SizeOf(") && !take(&cursor, "AlignOf(") && !take(&cursor, "OffsetOf(")) return false;
    return !take(&cursor, "move") && !take(&cursor, "copy") && !take(&cursor, "const");
}

/* Older releases make a `Box` of fresh memory with an operator, which is just a transmute. */
static ValueSyntax *parse_box(Cursor *cursor) {
    ValueSyntax *cast = new_value(VALUE_CAST);
    cast->text = text_of("Transmute");
    vec_push(&cast->operands, parse_operand(cursor));
    expect(cursor, ",");
    skip_printed_type(cursor);
    expect(cursor, ")");
    return cast;
}

static bool looking_at_place(Cursor cursor) {
    while (take(&cursor, "(") || take(&cursor, "*")) {
    }
    return peek(&cursor) == '_' && is_digit(cursor.at[1]);
}

static ValueSyntax *take_place_query(Cursor *cursor, const char *opening, ValueKind kind) {
    Cursor ahead = *cursor;
    if (!take(&ahead, opening) || !looking_at_place(ahead)) return NULL;
    *cursor = ahead;
    ValueSyntax *value = parse_place_value(cursor, kind);
    expect(cursor, ")");
    return value;
}

ValueSyntax *parse_right_side(Cursor *cursor, ValueSyntax **callee) {
    if (take(cursor, "&")) return parse_address(cursor);
    if (take(cursor, "(")) return parse_operands(cursor, new_value(VALUE_TUPLE), ")");
    if (take(cursor, "[")) return parse_array(cursor);
    if (peek(cursor) == '{') return parse_closure(cursor);
    if (*cursor->at == '*') {
        skip_printed_type(cursor);
        expect(cursor, "from (");
        return parse_operands(cursor, new_value(VALUE_RAW_POINTER), ")");
    }
    if (take(cursor, "ShallowInitBox(")) return parse_box(cursor);
    ValueSyntax *value = take_operand(cursor);
    if (!value) value = take_place_query(cursor, "discriminant(", VALUE_DISCRIMINANT);
    if (!value) value = take_place_query(cursor, "Len(", VALUE_LENGTH);
    if (!value) value = looking_at_property(*cursor) ? parse_property(cursor) : parse_named(cursor);
    if (take(cursor, "as")) return parse_cast(cursor, value);
    if (take(cursor, "(")) {
        ValueSyntax *call = parse_operands(cursor, new_value(VALUE_OPERATOR), ")");
        call->path = value->kind == VALUE_NAMED ? value->path : NULL;
        *callee = value;
        return call;
    }
    if (value->kind != VALUE_NAMED || peek(cursor) != '{') return value;
    value->kind = VALUE_STRUCT;
    return parse_named_fields(cursor, value);
}
