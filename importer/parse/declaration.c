#include "importer/parse/declaration.h"

static Syntax *name_syntax(Text name) {
    Syntax *path = new_syntax(SYNTAX_PATH, name.start);
    path->text = name;
    vec_push(&path->segments, (Segment){.name = name});
    return path;
}

static void parse_parameter(Cursor *cursor, Declaration *declaration) {
    skip_attributes(cursor);
    if (peek(cursor) == '\'') {
        parse_generic_argument(cursor);
        if (take(cursor, ":")) parse_bounds(cursor);
        declaration->lifetime_count++;
        return;
    }
    bool is_const = take(cursor, "const");
    ParameterSyntax parameter = {.name = expect_word(cursor)};
    if (take(cursor, ":")) {
        if (is_const)
            parameter.const_type = parse_type(cursor);
        else
            vec_push(&declaration->clauses, (Clause){name_syntax(parameter.name), parse_bounds(cursor)});
    }
    if (take(cursor, "=")) parameter.fallback = parse_generic_argument(cursor);
    vec_push(&declaration->parameters, parameter);
}

/* After `impl`, a `<` may also start the path `<A as B>::C`. */
static bool looking_at_parameters(Cursor cursor) {
    if (!take(&cursor, "<")) return false;
    if (!take_word(&cursor).length) return stops_at(&cursor, "'#>");
    return !looking_at(&cursor, "as") && !looking_at(&cursor, "::") && peek(&cursor) != '<';
}

static void parse_where_clause(Cursor *cursor, Declaration *declaration) {
    if (!take(cursor, "where")) return;
    while (!stops_at(cursor, "{;=")) {
        skip_attributes(cursor);
        take_binder(cursor);
        Syntax *subject = peek(cursor) == '\'' ? parse_generic_argument(cursor) : parse_type(cursor);
        expect(cursor, ":");
        SyntaxList bounds = parse_bounds(cursor);
        if (subject->kind != SYNTAX_LIFETIME) vec_push(&declaration->clauses, (Clause){subject, bounds});
        if (!take(cursor, ",")) break;
    }
}

/* In rustc's order: an `impl Trait` parameter comes after those in its own bounds, one in a result before them. */
static void find_impl_traits(Syntax *syntax, bool is_result, SyntaxList *found) {
    if (!syntax) return;
    if (syntax->kind == SYNTAX_IMPL && is_result) vec_push(found, syntax);
    find_impl_traits(syntax->self, is_result, found);
    find_impl_traits(syntax->trait, is_result, found);
    vec_each (segment, &syntax->segments)
        vec_each (arg, &segment->args) find_impl_traits(*arg, is_result, found);
    vec_each (part, &syntax->parts) find_impl_traits(*part, is_result, found);
    if (syntax->kind == SYNTAX_IMPL && !is_result) vec_push(found, syntax);
}

static Syntax *take_receiver(Cursor *cursor) {
    Cursor ahead = *cursor;
    Syntax *self = name_syntax(text_of("Self")), *receiver = self;
    if (take(&ahead, "&")) {
        receiver = new_syntax(SYNTAX_REF, ahead.at);
        vec_push(&receiver->parts, self);
        if (peek(&ahead) == '\'') receiver->lifetime = parse_generic_argument(&ahead)->text;
    }
    bool is_mutable = take(&ahead, "mut");
    if (!take(&ahead, "self") || looking_at(&ahead, "::")) return NULL;
    receiver->is_mutable = is_mutable;
    *cursor = ahead;
    return take(cursor, ":") ? parse_type(cursor) : receiver;
}

/* The 2015 edition lets a trait's method leave its parameters unnamed. */
static void skip_pattern(Cursor *cursor) {
    Cursor ahead = *cursor;
    while (!stops_at(&ahead, ",)")) {
        if (take(&ahead, "::")) continue;
        if (take(&ahead, ":")) {
            *cursor = ahead;
            return;
        }
        skip_group(&ahead);
    }
}

static void parse_signature(Cursor *cursor, Declaration *declaration) {
    SyntaxList anonymous = {0};
    expect(cursor, "(");
    while (list_continues(cursor, ")")) {
        skip_attributes(cursor);
        Syntax *receiver = declaration->inputs.count ? NULL : take_receiver(cursor);
        declaration->has_receiver |= receiver != NULL;
        if (!receiver) skip_pattern(cursor);
        if (take(cursor, "...")) {
            declaration->is_variadic = true;
            continue;
        }
        vec_push(&declaration->inputs, receiver ? receiver : parse_type(cursor));
        find_impl_traits(vec_last(&declaration->inputs), false, &anonymous);
    }
    vec_each (type, &anonymous) {
        vec_push(&declaration->parameters, (ParameterSyntax){.name = (*type)->text, .impl_trait = *type});
        vec_push(&declaration->clauses, (Clause){*type, (*type)->parts});
    }
    declaration->type = take(cursor, "->") ? parse_type(cursor) : new_syntax(SYNTAX_TUPLE, cursor->at);
    find_impl_traits(declaration->type, true, &declaration->opaques);
}

static bool has_impl_parameter(Cursor cursor) {
    const char *start = cursor.at;
    skip_group(&cursor);
    return text_find(text_between(start, cursor.at), "impl") != NULL;
}

static void parse_impl_header(Cursor *cursor, Declaration *declaration) {
    take(cursor, "const");
    Cursor ahead = *cursor;
    declaration->is_negative = take(&ahead, "!") && !stops_at(&ahead, "{") && !looking_at(&ahead, "where");
    if (declaration->is_negative) *cursor = ahead;
    declaration->type = parse_type(cursor);
    if (!take(cursor, "for")) return;
    declaration->trait = declaration->type;
    declaration->type = parse_type(cursor);
}

Declaration *parse_declaration(Cursor cursor, ItemKind kind, bool generics_only) {
    Declaration *declaration = NEW(Declaration);
    if (kind != ITEM_FIELD && looking_at_parameters(cursor)) {
        expect(&cursor, "<");
        while (list_continues(&cursor, ">")) parse_parameter(&cursor, declaration);
    }
    switch (kind) {
    case ITEM_FUNCTION:
        if (generics_only && !has_impl_parameter(cursor)) return declaration;
        parse_signature(&cursor, declaration);
        break;
    case ITEM_IMPL: parse_impl_header(&cursor, declaration); break;
    case ITEM_STRUCT:
        if (peek(&cursor) == '(') skip_group(&cursor);
        break;
    case ITEM_CONST:
    case ITEM_STATIC: expect(&cursor, ":"); /* fall through */
    case ITEM_FIELD: declaration->type = parse_type(&cursor); return declaration;
    default:
        if (take(&cursor, ":") || (kind == ITEM_TRAIT_ALIAS && take(&cursor, "=")))
            declaration->bounds = parse_bounds(&cursor);
    }
    parse_where_clause(&cursor, declaration);
    if (kind == ITEM_ALIAS && take(&cursor, "=")) {
        declaration->type = parse_type(&cursor);
        parse_where_clause(&cursor, declaration);
    }
    return declaration;
}
