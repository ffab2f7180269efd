#include "importer/parse/printed_type.h"

static const char *skip_digits(const char *at) {
    if (!is_digit(*at)) return NULL;
    while (is_digit(*at)) at++;
    return at;
}

static const char *position_end(const char *at) {
    at = skip_digits(at);
    return at && *at == ':' ? skip_digits(at + 1) : NULL;
}

const char *span_end(const char *at, char closing) {
    for (; *at && *at != '\n'; at++) {
        const char *end = *at == ':' ? position_end(at + 1) : NULL;
        if (!end || !starts_with(end, ": ") || !(end = position_end(end + 2))) continue;
        if (starts_with(end, " (#") && (end = skip_digits(end + 3))) end += *end == ')';
        if (end && *end == closing) return end + 1;
    }
    return NULL;
}

/* In a stock dump a closure is named by its span, or by its path if it is another crate's. */
static const char *spanned_closure_end(const char *brace) {
    const char *at = brace + 1;
    while (is_word_part(*at) || *at == ' ') at++;
    if (*at != '@') return NULL;
    const char *end = span_end(at, '}'), *path = end ? text_find(text_between(at, end), "::") : NULL;
    return path ? NULL : end;
}

/* At a space between two parts of a line. */
static bool ends_type(const char *space) {
    const char *next = space + 1;
    if (starts_with(next, "as ") || starts_with(next, "from (") || starts_with(next, "yields ")) return true;
    if (*next == '{') return strchr("\n {", next[1]) != NULL;
    while (is_word_part(*next)) next++;
    return *next == '=' || starts_with(space, " //");
}

/* Also finds where the last braces outside any others open. */
static const char *printed_type_end(const Cursor *cursor, const char **last_brace) {
    static const bool is_mark[256] = {
        ['\0'] = 1, ['\n'] = 1, [' '] = 1, ['('] = 1, [')'] = 1, ['['] = 1,  [']'] = 1, ['{'] = 1,
        ['}'] = 1,  ['<'] = 1,  ['>'] = 1, [','] = 1, [';'] = 1, ['\''] = 1, ['"'] = 1,
    };
    const char *at = cursor->at;
    for (size_t depth = 0;; at++) {
        while (!is_mark[(uint8_t)*at]) at++;
        switch (*at) {
        case '\0':
        case '\n': return at;
        case ' ':
            if (!depth && ends_type(at)) return at;
            break;
        case '{': {
            const char *end = at[1] == 'c' || at[1] == 'a' ? spanned_closure_end(at) : NULL;
            if (!depth) *last_brace = at;
            depth += !end;
            at = end ? end - 1 : at;
            break;
        }
        case '(':
        case '[':
        case '<': depth++; break;
        case ',':
        case ';':
            if (!depth) return at;
            break;
        case '\'':
        case '"': {
            Cursor literal = {at, cursor->section, true, 0};
            skip_token(&literal);
            at = literal.at - 1;
            break;
        }
        default:
            if (*at == '>' && at > cursor->at && (at[-1] == '-' || at[-1] == '=')) break;
            if (!depth--) return at;
        }
    }
}

Text skip_printed_type(Cursor *cursor) {
    const char *brace = NULL;
    peek(cursor);
    Text text = text_between(cursor->at, printed_type_end(cursor, &brace));
    if (!text.length) cursor_expected(cursor, "a type");
    cursor->at += text.length;
    return text;
}

/* Braces after a result hold a function's path, unless they are the result: a closure, with its suffix or span. */
static bool opens_function_path(const Cursor *cursor, const char *brace) {
    static const char *const closures[] = {"{closure@", "{coroutine", "{async ", "{static "};
    for (size_t i = 0; i < COUNT_OF(closures); i++)
        if (starts_with(brace, closures[i])) return false;
    const char *unused = NULL;
    return brace[-1] == ' ' && *printed_type_end(&(Cursor){brace + 1, cursor->section, true, 0}, &unused) == '}';
}

Syntax *take_function_item(Cursor *cursor) {
    const char *brace = NULL;
    printed_type_end(cursor, &brace);
    if (!brace || !opens_function_path(cursor, brace)) return NULL;
    Syntax *function = new_syntax(SYNTAX_FN_DEF, cursor->at);
    cursor->at = brace + 1;
    vec_push(&function->parts, parse_path(cursor));
    expect(cursor, "}");
    return function;
}

Syntax *parse_closure_type(Cursor *cursor) {
    Syntax *closure = new_syntax(SYNTAX_CLOSURE, cursor->at);
    const char *end = spanned_closure_end(cursor->at);
    if (end) {
        closure->name = text_between(cursor->at, end);
        cursor->at = end;
        return closure;
    }
    if (starts_with(cursor->at, "{async ")) {
        skip_group(cursor);
        closure->kind = SYNTAX_UNSUPPORTED;
        return closure;
    }
    expect(cursor, "{");
    if (!take(cursor, "closure@")) take(cursor, "static");
    closure->self = parse_path(cursor);
    const char *suffix = cursor->at;
    while (peek(cursor) != '}') {
        expect_word(cursor);
        expect(cursor, "=");
        skip_printed_type(cursor);
    }
    closure->name = text_between(suffix, cursor->at++);
    return closure;
}

static Syntax *parse_tree_node(Cursor *cursor) {
    Syntax *tree = new_syntax(SYNTAX_LITERAL, cursor->at);
    cursor_descend(cursor);
    if (take(cursor, "Leaf(")) {
        tree->value = expect_number(cursor);
    } else {
        tree->kind = SYNTAX_BRANCH;
        expect(cursor, "Branch([");
        while (list_continues(cursor, "]")) { /* older releases print the fields bare, with no type */
            bool is_bare = looking_at(cursor, "Leaf(") || looking_at(cursor, "Branch(");
            vec_push(&tree->parts, is_bare ? parse_tree_node(cursor) : parse_generic_argument(cursor));
        }
    }
    expect(cursor, ")");
    cursor_ascend(cursor);
    return tree;
}

Syntax *parse_value_tree(Cursor *cursor) {
    expect(cursor, "(");
    Syntax *tree = parse_tree_node(cursor);
    if (take(cursor, ":")) tree->self = parse_type(cursor);
    expect(cursor, ")");
    return tree;
}
