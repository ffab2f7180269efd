#include "importer/parse/coroutine_syntax.h"
#include "support/diagnostic.h"
#include "support/map.h"
#include <stdlib.h>
#include <string.h>

#define FILE_START "// MIR for `"

/* The two dumps of one coroutine. */
typedef struct {
    Text path; /* its type as printed, up to the kind or the upvars */
    bool is_consuming;
    Section resume, drop;
    const CoroutineSyntax *syntax;
} Dumps;

static const char *end_of(Text text) { return text.start + text.length; }
static Text rest_from(Text text, const char *at) { return text_between(at, end_of(text)); }

static uint32_t line_at(const Section *section, const char *at) {
    uint32_t line = section->first_line;
    for (const char *c = section->text.start; c < at; c++) line += *c == '\n';
    return line;
}

static _Noreturn void refuse(const Section *section, const char *at, const char *expected) {
    fatal_at((Location){section->file, line_at(section, at), 1},
             "expected %s in the description of a coroutine\nhelp: make the dump again", expected);
}

/* The text between the first `opening` and the next `closing`. */
static Text enclosed(const Section *section, Text text, const char *opening, const char *closing) {
    const char *start = text_find(text, opening);
    if (!start) refuse(section, text.start, format("`%s`", opening));
    start += strlen(opening);
    const char *end = text_find(rest_from(text, start), closing);
    if (!end) refuse(section, start, format("more after `%s`", opening));
    return text_between(start, end);
}

static bool remove_suffix(Text *text, const char *suffix) {
    size_t length = strlen(suffix);
    if (text->length < length || memcmp(end_of(*text) - length, suffix, length) != 0) return false;
    text->length -= length;
    return true;
}

/* An async closure's coroutine ends in its kind: `<i32>` if it consumes the closure, else `<i16>`. */
static Dumps identify(const Section *section, Text header) {
    Text parameter = enclosed(section, header, "(_1: ", " upvar_tys=");
    const char *start = text_find(parameter, "mut {");
    if (!start) refuse(section, section->text.start, "a coroutine as the first parameter");
    Dumps key = {.path = rest_from(parameter, start)};
    key.is_consuming = remove_suffix(&key.path, "<i32>");
    remove_suffix(&key.path, "<i16>");
    return key;
}

static bool same_coroutine(const void *stored, const void *wanted) {
    const Dumps *a = stored, *b = wanted;
    return a->is_consuming == b->is_consuming && text_equal(a->path, b->path);
}

static void add_dump(Map *index, Section file) {
    const char *header = text_find(file.text, "\nfn ");
    if (!header) refuse(&file, file.text.start, "a function");
    header++;
    Dumps key = identify(&file, rest_from(file.text, header));
    Dumps *dumps = map_find_hashed(index, text_hash(key.path), &key, same_coroutine);
    if (!dumps) {
        dumps = COPY_ARRAY(Dumps, &key, 1);
        map_add_hashed(index, text_hash(key.path), dumps);
    }
    bool is_drop = text_find(text_between(file.text.start, header), " coroutine_drop\n");
    Section *slot = is_drop ? &dumps->drop : &dumps->resume;
    if (slot->text.length)
        fatal_at((Location){file.file, file.first_line, 1},
                 "two coroutines print as `%.*s}`\nhelp: rename one of the functions or types that hold them",
                 TEXT_ARG(key.path));
    *slot = is_drop ? (Section){rest_from(file.text, header), file.file, line_at(&file, header)} : file;
}

static const Map *index_of(const Section *supplement) {
    static Map known;
    Map *index = map_get(&known, supplement, 0);
    if (index) return index;
    index = NEW(Map);
    for (Section rest = *supplement; text_trim(rest.text).length;) {
        const char *next = text_find(rest_from(rest.text, rest.text.start + 1), "\n" FILE_START);
        next = next ? next + 1 : end_of(rest.text);
        add_dump(index, (Section){text_between(rest.text.start, next), rest.file, rest.first_line});
        rest = (Section){rest_from(rest.text, next), rest.file, line_at(&rest, next)};
    }
    map_put(&known, supplement, 0, index);
    return index;
}

/* Moves `text` past its next `prefix` and the number behind that. */
static bool next_number(Text *text, const char *prefix, unsigned long *number) {
    const char *found = text_find(*text, prefix);
    if (!found) return false;
    char *end;
    *number = strtoul(found + strlen(prefix), &end, 10);
    *text = rest_from(*text, end < end_of(*text) ? end : end_of(*text));
    return true;
}

static bool next_saved_local(const Section *section, const CoroutineSyntax *syntax, Text *text, uint32_t *local) {
    unsigned long number;
    if (!next_number(text, "_s", &number)) return false;
    if (number >= syntax->saved_types.count) refuse(section, text->start, "a declared saved local");
    *local = (uint32_t)number;
    return true;
}

/* The layout prints types in a debugging form, which is the usual one only for simple types. There it is the better
 * source, as it numbers the type parameters, two of which can print alike. */
static void read_saved_locals(const Section *section, CoroutineSyntax *syntax, Text list) {
    while (text_find(list, " ty: ")) {
        Text type = enclosed(section, list, " ty: ", " source_info: ");
        list = rest_from(list, end_of(type));
        type = text_trim(type);
        bool is_usable = remove_suffix(&type, ",") && text_find(type, "impl ") && !text_find(type, "\n") &&
                         !text_find(type, "DefId(") && !text_find(type, "Binder");
        vec_push(&syntax->saved_types, is_usable ? type : (Text){0});
    }
}

static void read_states(const Section *section, CoroutineSyntax *syntax, Text list) {
    while (text_find(list, "[")) {
        Text fields = enclosed(section, list, "[", "]");
        list = rest_from(list, end_of(fields));
        CoroutineState state = {0};
        for (uint32_t local; next_saved_local(section, syntax, &fields, &local);) vec_push(&state.saved, local);
        vec_push(&syntax->states, state);
    }
    if (!syntax->states.count) refuse(section, list.start, "a state");
}

static void read_conflicts(const Section *section, CoroutineSyntax *syntax, Text list) {
    size_t locals = syntax->saved_types.count;
    bool *conflicts = NEW_ARRAY(bool, locals *locals);
    for (uint32_t a, b; next_saved_local(section, syntax, &list, &a) && next_saved_local(section, syntax, &list, &b);)
        conflicts[a * locals + b] = true;
    syntax->conflicts = conflicts;
}

static Text up_to_closing_parenthesis(Text text) {
    size_t length = 0;
    for (int depth = 1; length < text.length; length++) {
        const char *at = text.start + length;
        if (*at == '\'' && length + 2 < text.length && at[2] == '\'') length += 2;
        depth += (*at == '(') - (*at == ')');
        if (!depth) break;
    }
    return (Text){text.start, length};
}

/* From the places of a body, such as `(((*_1) as variant#3).0: T)`. */
static void read_saved_types(CoroutineSyntax *syntax, Text body) {
    for (unsigned long state, field; next_number(&body, ") as variant#", &state);) {
        if (!text_starts_with(body, ").") || !next_number(&body, ").", &field) || !text_starts_with(body, ": "))
            continue;
        if (state >= syntax->states.count || field >= syntax->states.items[state].saved.count) continue;
        Text *type = &syntax->saved_types.items[syntax->states.items[state].saved.items[field]];
        if (!type->length) *type = up_to_closing_parenthesis(rest_from(body, body.start + strlen(": ")));
    }
}

static const CoroutineSyntax *read_dumps(const Dumps *dumps) {
    const Section *resume = &dumps->resume;
    CoroutineSyntax *syntax = NEW(CoroutineSyntax);
    read_saved_locals(resume, syntax, enclosed(resume, resume->text, "field_tys: ", "variant_fields: "));
    read_states(resume, syntax, enclosed(resume, resume->text, "variant_fields: ", "storage_conflicts: "));
    read_conflicts(resume, syntax, enclosed(resume, resume->text, "storage_conflicts: ", "} */"));
    read_saved_types(syntax, resume->text);
    read_saved_types(syntax, dumps->drop.text);
    syntax->drop_body = dumps->drop;
    return syntax;
}

const CoroutineSyntax *coroutine_syntax(const Section *supplement, Text header, bool is_consuming) {
    if (!text_find(header, " upvar_tys=")) return NULL; /* a stock dump */
    Dumps key = identify(&(Section){.text = header}, header);
    key.is_consuming = is_consuming;
    Dumps *dumps = map_find_hashed(index_of(supplement), text_hash(key.path), &key, same_coroutine);
    if (!dumps || !dumps->resume.text.length || !dumps->drop.text.length) return NULL;
    if (!dumps->syntax) dumps->syntax = read_dumps(dumps);
    return dumps->syntax;
}
