#include "importer/parse/type_syntax.h"
#include "importer/parse/printed_type.h"

static Syntax *parse_type_without_plus(Cursor *cursor);

Syntax *new_syntax(SyntaxKind kind, const char *start) {
    Syntax *syntax = NEW(Syntax);
    syntax->kind = kind;
    syntax->text.start = start;
    return syntax;
}

static Syntax *finish(const Cursor *cursor, Syntax *syntax) {
    syntax->text = text_between(syntax->text.start, cursor->at);
    return syntax;
}

/* 'a, '_, '{erased}, '^0, '^1_0.Named(..), 'a/#0 */
static Text expect_lifetime(Cursor *cursor) {
    expect(cursor, "'");
    const char *start = cursor->at - 1;
    if (*cursor->at == '{') skip_group(cursor);
    while (is_word_part(*cursor->at) || *cursor->at == '^' || *cursor->at == '#' || starts_with(cursor->at, "/#") ||
           starts_with(cursor->at, ".Named"))
        cursor->at++;
    if (start[1] == '^' && *cursor->at == '(' && cursor->at[-1] == 'd') skip_group(cursor);
    return text_between(start, cursor->at);
}

static bool looking_at_lifetime(Cursor *cursor) { return peek(cursor) == '\'' && !looking_at_character(cursor); }

Text take_binder(Cursor *cursor) {
    Cursor ahead = *cursor;
    if (!take(&ahead, "for") || !take(&ahead, "<")) return (Text){0};
    const char *start = ahead.at;
    while (peek(&ahead) != '>') skip_token(&ahead);
    cursor->at = ahead.at + 1;
    return text_between(start, ahead.at);
}

static Segment parse_numbered_segment(Cursor *cursor) {
    static const char *const names[] = {[SEGMENT_CLOSURE] = "closure",
                                        [SEGMENT_CONSTANT] = "constant",
                                        [SEGMENT_SYNTHETIC] = "synthetic",
                                        [SEGMENT_OPAQUE] = "anon_assoc"};
    Segment segment = {.kind = SEGMENT_UNKNOWN, .name = expect_word(cursor)};
    for (unsigned kind = 0; kind < COUNT_OF(names); kind++)
        if (names[kind] && text_is(segment.name, names[kind])) segment.kind = kind;
    expect(cursor, "#");
    segment.number = expect_index(cursor);
    expect(cursor, "}");
    return segment;
}

Segment parse_segment(Cursor *cursor) {
    if (!cursor->is_printed) return (Segment){.name = expect_word(cursor)};
    if (take(cursor, "{")) return parse_numbered_segment(cursor);
    Segment segment = {.kind = SEGMENT_NAME};
    if (take(cursor, "promoted[")) {
        segment = (Segment){.kind = SEGMENT_PROMOTED, .name = text_of("promoted"), .number = expect_index(cursor)};
        expect(cursor, "]");
    } else if (looking_at(cursor, "<impl at ")) {
        const char *end = span_end(cursor->at, '>');
        if (!end) cursor_expected(cursor, "the position of an impl");
        segment = (Segment){.kind = SEGMENT_IMPL, .name = text_between(cursor->at, end)};
        cursor->at = end;
    } else if (is_digit(*cursor->at)) {
        segment.name = text_of(format("%u", expect_index(cursor)));
    } else {
        segment.name = expect_word(cursor);
        if (*cursor->at == '#' && take(cursor, "#")) segment.number = expect_index(cursor);
    }
    return segment;
}

static Syntax *parse_result(Cursor *cursor) {
    return take(cursor, "->") ? parse_type_without_plus(cursor) : new_syntax(SYNTAX_TUPLE, cursor->at);
}

static void parse_call_sugar(Cursor *cursor, Segment *segment) {
    Syntax *inputs = new_syntax(SYNTAX_TUPLE, cursor->at), *output = new_syntax(SYNTAX_BINDING, cursor->at);
    while (list_continues(cursor, ")")) vec_push(&inputs->parts, parse_type(cursor));
    vec_push(&output->segments, (Segment){.name = text_of("Output")});
    vec_push(&output->parts, parse_result(cursor));
    vec_push(&segment->args, inputs);
    vec_push(&segment->args, output);
    segment->is_call_sugar = true;
}

/* MIR puts no space inside a path, so there a space ends one. */
static bool take_in_path(Cursor *cursor, const char *token) {
    return (!cursor->is_printed || *cursor->at == *token) && take(cursor, token);
}

/* `<impl T>` after a name parses as arguments, since only `resolve` can tell it from a parameter called `impl T`. */
static void parse_segments(Cursor *cursor, Syntax *path, bool is_bound) {
    for (bool continues = true; continues;) {
        bool is_impl = cursor->is_printed && peek(cursor) == '<' && !looking_at(cursor, "<impl at ");
        Segment segment = is_impl ? (Segment){.kind = SEGMENT_IMPL} : parse_segment(cursor);
        continues = !is_impl && take_in_path(cursor, "::");
        if (!starts_with(cursor->at, "<impl at ") && take_in_path(cursor, "<")) {
            while (list_continues(cursor, ">")) vec_push(&segment.args, parse_generic_argument(cursor));
            continues = take_in_path(cursor, "::");
        } else if (is_bound && take_in_path(cursor, "(")) {
            parse_call_sugar(cursor, &segment);
            continues = false;
        }
        vec_push(&path->segments, segment);
    }
}

/* `<impl A as B>` has a parameter for its `Self`; `<impl A for B>` and `<impl A>` are impls at the crate's root. */
static bool looking_at_impl_segment(Cursor cursor) {
    if (!cursor.is_printed || !take(&cursor, "<") || !looking_at(&cursor, "impl")) return false;
    skip_printed_type(&cursor);
    return !looking_at(&cursor, "as");
}

static Syntax *parse_path_or_bound(Cursor *cursor, bool is_bound) {
    peek(cursor);
    Syntax *path = new_syntax(SYNTAX_PATH, cursor->at);
    cursor_descend(cursor);
    if (*cursor->at == '<' && !looking_at(cursor, "<impl at ") && !looking_at_impl_segment(*cursor)) {
        cursor->at++;
        path->self = parse_type(cursor);
        if (take(cursor, "as")) path->trait = parse_path_or_bound(cursor, true);
        expect(cursor, ">");
        expect(cursor, "::");
    } else {
        path->is_global = take(cursor, "::");
    }
    parse_segments(cursor, path, is_bound);
    cursor_ascend(cursor);
    return finish(cursor, path);
}

Syntax *parse_path(Cursor *cursor) { return parse_path_or_bound(cursor, false); }

static Syntax *parse_lifetime(Cursor *cursor) {
    Syntax *lifetime = new_syntax(SYNTAX_LIFETIME, cursor->at);
    lifetime->text = expect_lifetime(cursor);
    return lifetime;
}

/* Returns NULL for `use<..>`, which says nothing about types. */
static Syntax *parse_bound(Cursor *cursor) {
    if (looking_at_lifetime(cursor)) return parse_lifetime(cursor);
    if (take(cursor, "(")) {
        cursor_descend(cursor);
        Syntax *bound = parse_bound(cursor);
        cursor_ascend(cursor);
        expect(cursor, ")");
        return bound;
    }
    if (take(cursor, "use")) {
        expect(cursor, "<");
        while (!take(cursor, ">")) skip_token(cursor);
        return NULL;
    }
    Text binder = take_binder(cursor);
    while (take(cursor, "[const]") || take(cursor, "~") || take(cursor, "const") || take(cursor, "async")) {
    }
    bool is_optional = take(cursor, "?") || take(cursor, "!");
    if (!binder.start) binder = take_binder(cursor);
    Syntax *bound = parse_path_or_bound(cursor, true);
    bound->lifetime = binder;
    bound->is_optional = is_optional;
    return bound;
}

static bool looking_at_bound(Cursor *cursor) {
    char next = peek(cursor);
    return next && (is_word_start(next) ? !looking_at(cursor, "where") : strchr("'(?~[:!", next) != NULL);
}

static SyntaxList parse_some_bounds(Cursor *cursor, bool allows_plus) {
    SyntaxList bounds = {0};
    while (looking_at_bound(cursor)) {
        Syntax *bound = parse_bound(cursor);
        if (bound) vec_push(&bounds, bound);
        if (!allows_plus || !take(cursor, "+")) break;
    }
    return bounds;
}

SyntaxList parse_bounds(Cursor *cursor) { return parse_some_bounds(cursor, true); }

static void skip_parameter_name(Cursor *cursor) {
    skip_attributes(cursor);
    Cursor ahead = *cursor;
    if (!cursor->is_printed && take_word(&ahead).length && !looking_at(&ahead, "::") && take(&ahead, ":"))
        *cursor = ahead;
}

static Syntax *parse_function_pointer(Cursor *cursor) {
    Syntax *function = new_syntax(SYNTAX_FN_PTR, cursor->at);
    function->lifetime = take_binder(cursor);
    function->is_unsafe = take(cursor, "unsafe");
    if (take(cursor, "extern")) function->name = peek(cursor) == '"' ? expect_quoted(cursor) : text_of("C");
    expect(cursor, "fn");
    expect(cursor, "(");
    while (list_continues(cursor, ")")) {
        skip_parameter_name(cursor);
        if (take(cursor, "..."))
            function->is_variadic = true;
        else
            vec_push(&function->parts, parse_type(cursor));
    }
    vec_push(&function->parts, parse_result(cursor));
    return function;
}

static bool looking_at_function(Cursor cursor) {
    if (!stops_at(&cursor, "fue#")) return false;
    take_binder(&cursor);
    return looking_at(&cursor, "fn") || looking_at(&cursor, "unsafe") || looking_at(&cursor, "extern") ||
           looking_at(&cursor, "#[target_features]");
}

static Syntax *parse_function(Cursor *cursor) {
    /* A closure's signature is certainly a pointer, so braces after it belong to its result. */
    bool is_signature = cursor->at > cursor->section->text.start && cursor->at[-1] == '=';
    Syntax *item = cursor->is_printed && !is_signature ? take_function_item(cursor) : NULL;
    return item ? item : parse_function_pointer(cursor);
}

static Syntax *parse_pointer(Cursor *cursor, SyntaxKind kind) {
    Syntax *pointer = new_syntax(kind, cursor->at++);
    if (kind == SYNTAX_REF && looking_at_lifetime(cursor)) pointer->lifetime = expect_lifetime(cursor);
    pointer->is_mutable = take(cursor, "mut");
    if (kind == SYNTAX_PTR && !pointer->is_mutable) expect(cursor, "const");
    vec_push(&pointer->parts, parse_type_without_plus(cursor));
    return pointer;
}

static Syntax *parse_parenthesized(Cursor *cursor) {
    Syntax *tuple = new_syntax(SYNTAX_TUPLE, cursor->at++);
    while (list_continues(cursor, ")")) {
        vec_push(&tuple->parts, parse_type(cursor));
        if (tuple->parts.count == 1 && take(cursor, ")")) return tuple->parts.items[0];
    }
    return tuple;
}

static Syntax *parse_bracketed(Cursor *cursor) {
    Syntax *sequence = new_syntax(SYNTAX_SLICE, cursor->at++);
    vec_push(&sequence->parts, parse_type(cursor));
    if (take(cursor, ";")) {
        sequence->kind = SYNTAX_ARRAY;
        vec_push(&sequence->parts, parse_const_argument(cursor));
    }
    expect(cursor, "]");
    return sequence;
}

static Syntax *parse_with_bounds(Cursor *cursor, SyntaxKind kind, const char *start, bool allows_plus) {
    Syntax *type = new_syntax(kind, start);
    type->parts = parse_some_bounds(cursor, allows_plus);
    return type;
}

static Syntax *parse_printed_name(Cursor *cursor) {
    const char *start = cursor->at;
    if (looking_at(cursor, "impl")) {
        skip_printed_type(cursor);
        return new_syntax(SYNTAX_IMPL, start);
    }
    if (take(cursor, "ValTree(")) {
        cursor->at--;
        return parse_value_tree(cursor);
    }
    if (starts_with(start, "Opaque(") || starts_with(start, "UnevaluatedConst {")) {
        expect_word(cursor);
        skip_group(cursor);
        return new_syntax(*start == 'U' ? SYNTAX_EXPRESSION : SYNTAX_UNSUPPORTED, start);
    }
    Syntax *path = parse_path(cursor);
    path->is_parameter = take_in_path(cursor, "/#");
    if (path->is_parameter) expect_index(cursor);
    return path;
}

static Syntax *parse_named_type(Cursor *cursor, bool allows_plus) {
    const char *start = cursor->at;
    if (looking_at_function(*cursor)) return parse_function(cursor);
    if (take(cursor, "dyn") || looking_at(cursor, "for"))
        return parse_with_bounds(cursor, SYNTAX_DYN, start, allows_plus);
    if (cursor->is_printed) return parse_printed_name(cursor);
    if (take(cursor, "impl")) return parse_with_bounds(cursor, SYNTAX_IMPL, start, allows_plus);
    Syntax *path = parse_path_or_bound(cursor, true);
    if (take(cursor, "!")) {
        skip_group(cursor);
        return new_syntax(SYNTAX_UNSUPPORTED, start);
    }
    if (!allows_plus || !take(cursor, "+")) return path;
    cursor->at = start; /* a trait object of the 2015 edition, without its `dyn` */
    return parse_with_bounds(cursor, SYNTAX_DYN, start, true);
}

static Syntax *parse_pattern_end(Cursor *cursor) {
    take(cursor, "const");
    char next = peek(cursor);
    if (!is_word_part(next) && next != '-' && next != '\'' && next != '{' && next != '<') return NULL;
    const char *start = cursor->at;
    Syntax *end = parse_generic_argument(cursor);
    if (cursor->is_printed || stops_at(cursor, ".,)>;|")) return end;
    while (!stops_at(cursor, ",)>;|") && !looking_at(cursor, "..")) skip_group(cursor);
    return finish(cursor, new_syntax(SYNTAX_EXPRESSION, start));
}

static void parse_range(Cursor *cursor, Syntax *pattern) {
    vec_push(&pattern->parts, parse_pattern_end(cursor));
    expect(cursor, "..");
    bool is_inclusive = take(cursor, "=");
    vec_push(&pattern->parts, parse_pattern_end(cursor));
    pattern->is_exclusive = !is_inclusive && vec_last(&pattern->parts);
}

/* rustc allows two ranges only if they meet by wrapping around, as in `..0 | 1..`, so they are read as one. */
static Syntax *parse_pattern(Cursor *cursor, Syntax *base, const char *start) {
    Syntax *pattern = new_syntax(SYNTAX_PATTERN, start), upper = {0};
    vec_push(&pattern->parts, base);
    if (take(cursor, "!null")) return pattern;
    bool is_enclosed = cursor->is_printed && take(cursor, "(");
    parse_range(cursor, pattern);
    if (take(cursor, "|")) {
        parse_range(cursor, &upper);
        pattern->parts.items[1] = upper.parts.items[0];
    }
    if (is_enclosed) expect(cursor, ")");
    return pattern;
}

static Syntax *parse_any_type(Cursor *cursor, bool allows_plus) {
    char first = peek(cursor);
    const char *start = cursor->at;
    Syntax *type;
    cursor_descend(cursor);
    switch (first) {
    case '&': type = parse_pointer(cursor, SYNTAX_REF); break;
    case '*': type = parse_pointer(cursor, SYNTAX_PTR); break;
    case '(': type = parse_parenthesized(cursor); break;
    case '[': type = parse_bracketed(cursor); break;
    case '!': type = new_syntax(SYNTAX_NEVER, cursor->at++); break;
    case '{': type = parse_closure_type(cursor); break;
    default: type = parse_named_type(cursor, allows_plus);
    }
    if (!type->text.length) finish(cursor, type);
    if (allows_plus && take(cursor, "is")) type = finish(cursor, parse_pattern(cursor, type, start));
    cursor_ascend(cursor);
    return type;
}

Syntax *parse_type(Cursor *cursor) { return parse_any_type(cursor, true); }

static Syntax *parse_type_without_plus(Cursor *cursor) { return parse_any_type(cursor, false); }

static Syntax *take_literal(Cursor *cursor) {
    peek(cursor);
    Cursor ahead = *cursor;
    uint128 value = 0;
    bool is_negative = take(&ahead, "-"), has_suffix = false;
    if (starts_with(ahead.at, "b'")) ahead.at++;
    if (is_digit(peek(&ahead))) {
        value = expect_number(&ahead);
        has_suffix = is_word_start(*ahead.at);
        while (is_word_part(*ahead.at)) ahead.at++;
    } else if (looking_at_character(&ahead)) {
        value = expect_character(&ahead);
    } else if (take(&ahead, "true")) {
        value = 1;
    } else if (!take(&ahead, "false")) {
        return NULL;
    }
    Syntax *literal = new_syntax(SYNTAX_LITERAL, cursor->at);
    literal->value = is_negative ? -value : value;
    /* rustc gives the literal the cast's type, and so prints no cast. */
    if (is_digit(*cursor->at) && !has_suffix && take(&ahead, "as usize")) literal->value = (uint64_t)value;
    *cursor = ahead;
    return finish(cursor, literal);
}

static bool looking_at_plain_path(Cursor cursor) {
    take(&cursor, "::");
    do {
        if (peek(&cursor) != '<' && !is_word_start(*cursor.at)) return false;
        size_t depth = 0;
        do {
            depth += peek(&cursor) == '<';
            depth -= *cursor.at == '>';
            skip_group(&cursor);
        } while (depth);
    } while (take(&cursor, "::"));
    return stops_at(&cursor, "]})");
}

/* A literal or path, in any number of brackets; or NULL. */
static Syntax *take_simple_constant(Cursor *cursor) {
    char opening = peek(cursor);
    if (opening != '{' && opening != '(') {
        Syntax *literal = take_literal(cursor);
        return literal || !looking_at_plain_path(*cursor) ? literal : parse_path(cursor);
    }
    cursor->at++;
    cursor_descend(cursor);
    Syntax *inner = take_simple_constant(cursor);
    cursor_ascend(cursor);
    return inner && take(cursor, opening == '{' ? "}" : ")") ? inner : NULL;
}

static Syntax *parse_source_constant(Cursor *cursor, bool is_length) {
    peek(cursor);
    Cursor ahead = *cursor;
    Syntax *simple = take_simple_constant(&ahead);
    if (simple && (!is_length || peek(&ahead) == ']')) {
        *cursor = ahead;
        return simple;
    }
    Syntax *expression = new_syntax(SYNTAX_EXPRESSION, cursor->at);
    do skip_group(cursor);
    while (is_length && peek(cursor) != ']');
    return finish(cursor, expression);
}

Syntax *parse_const_argument(Cursor *cursor) {
    return cursor->is_printed ? parse_generic_argument(cursor) : parse_source_constant(cursor, true);
}

Syntax *parse_generic_argument(Cursor *cursor) {
    if (looking_at_lifetime(cursor)) return parse_lifetime(cursor);
    if (!cursor->is_printed && peek(cursor) == '{') return parse_source_constant(cursor, false);
    Syntax *argument = take_literal(cursor);
    if (argument) return argument;
    Cursor method = *cursor;
    if (!cursor->is_printed && take_word(&method).length && take(&method, "(..)") && take(&method, ":")) {
        /* A bound on what a method returns decides no impl. */
        parse_bounds(&method);
        *cursor = method;
        return new_syntax(SYNTAX_LIFETIME, cursor->at);
    }
    argument = parse_type(cursor);
    if (argument->kind != SYNTAX_PATH || argument->segments.count != 1) return argument;
    if (take(cursor, "=")) {
        argument->kind = SYNTAX_BINDING;
        vec_push(&argument->parts, parse_generic_argument(cursor));
    } else if (!cursor->is_printed && take(cursor, ":")) {
        argument->kind = SYNTAX_CONSTRAINT;
        argument->parts = parse_bounds(cursor);
    }
    return argument;
}
