#include "importer/parse/coroutine_syntax.h"
#include "importer/parse/printed_type.h"
#include "support/map.h"
#include <stdlib.h>

#define FILE_START "// MIR for `"

/* The two dumps of one coroutine. */
typedef struct {
    Text path; /* its type as printed, up to the upvars */
    Section resume, drop;
    const CoroutineSyntax *syntax;
} Dumps;

static const char *end_of(Text text) { return text.start + text.length; }

static _Noreturn void refuse(const Section *section, const char *at, const char *expected) {
    fatal_at(section_location(section, at), "expected %s in the description of a coroutine\nhelp: make the dump again",
             expected);
}

/* The text between the first `opening` and the next `closing`. */
static Text enclosed(const Section *section, Text text, const char *opening, const char *closing) {
    const char *start = text_find(text, opening);
    if (!start) refuse(section, text.start, format("`%s`", opening));
    start += strlen(opening);
    const char *end = text_find(text_from(text, start), closing);
    if (!end) refuse(section, start, format("more after `%s`", opening));
    return text_between(start, end);
}

static Dumps identify(const Section *section, Text header) {
    Text parameter = enclosed(section, header, "(_1: ", " upvar_tys=");
    const char *start = text_find(parameter, "mut {");
    if (!start) refuse(section, section->text.start, "a coroutine as the first parameter");
    return (Dumps){.path = text_from(parameter, start + strlen("mut "))};
}

static bool same_coroutine(const void *stored, const void *wanted) {
    return text_equal(((const Dumps *)stored)->path, ((const Dumps *)wanted)->path);
}

static void add_dump(Map *index, Section file) {
    const char *header = text_find(file.text, "\nfn ");
    if (!header) refuse(&file, file.text.start, "a function");
    header++;
    Dumps key = identify(&file, text_from(file.text, header));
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
    *slot = is_drop ? (Section){text_from(file.text, header), file.file, section_location(&file, header).line} : file;
}

static const Map *index_of(const Section *supplement) {
    static Map known;
    Map *index = map_get(&known, supplement, 0);
    if (index) return index;
    index = NEW(Map);
    for (Section rest = *supplement; text_trim(rest.text).length;) {
        const char *next = text_find(text_from(rest.text, rest.text.start + 1), "\n" FILE_START);
        next = next ? next + 1 : end_of(rest.text);
        add_dump(index, (Section){text_between(rest.text.start, next), rest.file, rest.first_line});
        rest = (Section){text_from(rest.text, next), rest.file, section_location(&rest, next).line};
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
    *text = text_from(*text, end < end_of(*text) ? end : end_of(*text));
    return true;
}

static bool next_saved_local(const Section *section, const CoroutineSyntax *syntax, Text *text, uint32_t *local) {
    unsigned long number;
    /* Older releases print `_0` for `_s0`. */
    const char *name = text_find(*text, "_");
    if (!name || !next_number(text, name[1] == 's' ? "_s" : "_", &number)) return false;
    if (number >= syntax->saved_count) refuse(section, text->start, "a declared saved local");
    *local = (uint32_t)number;
    return true;
}

static void read_states(const Section *section, CoroutineSyntax *syntax, Text list) {
    while (text_find(list, "[")) {
        Text fields = enclosed(section, list, "[", "]");
        list = text_from(list, end_of(fields));
        CoroutineState state = {0};
        for (uint32_t local; next_saved_local(section, syntax, &fields, &local);) vec_push(&state.saved, local);
        vec_push(&syntax->states, state);
    }
    if (!syntax->states.count) refuse(section, list.start, "a state");
}

static void read_conflicts(const Section *section, CoroutineSyntax *syntax, Text list) {
    size_t locals = syntax->saved_count;
    bool *conflicts = NEW_ARRAY(bool, locals *locals);
    for (uint32_t a, b; next_saved_local(section, syntax, &list, &a) && next_saved_local(section, syntax, &list, &b);)
        conflicts[a * locals + b] = true;
    syntax->conflicts = conflicts;
}

/* The next place that is a saved local, such as `(((*_1) as variant#3).0: T)`. */
typedef struct {
    Text text, type;
    uint32_t local;
} SavedPlace;

static bool find_saved_place(const Section *section, const CoroutineSyntax *syntax, Text body, SavedPlace *place) {
    const char *downcast = text_find(body, " as variant#"), *start = downcast;
    if (!downcast) return false;
    for (int open = 0; open < 2 && start > body.start;) {
        start--;
        open += (*start == '(') - (*start == ')');
    }
    Cursor cursor = {downcast + strlen(" as variant#"), section, true, 0};
    uint32_t state = expect_index(&cursor);
    expect(&cursor, ").");
    uint32_t field = expect_index(&cursor);
    if (state >= syntax->states.count || field >= syntax->states.items[state].saved.count)
        refuse(section, downcast, "a field of a state");
    expect(&cursor, ":");
    place->type = skip_printed_type(&cursor);
    expect(&cursor, ")");
    if (cursor.at > end_of(body)) refuse(section, downcast, "a whole place");
    place->text = text_between(start, cursor.at);
    place->local = syntax->states.items[state].saved.items[field];
    return true;
}

/* Adds the body to `plain` with a local for each saved place, and notes those places' types. */
static void replace_saved_places(const Section *section, const CoroutineSyntax *syntax, Text body, Text *types,
                                 Buffer *plain) {
    for (SavedPlace place; find_saved_place(section, syntax, body, &place);
         body = text_from(body, end_of(place.text))) {
        types[place.local] = place.type;
        buffer_add(plain, body.start, (size_t)(place.text.start - body.start));
        buffer_printf(plain, "_%u", syntax->first_saved + place.local);
    }
    buffer_add(plain, body.start, body.length);
}

static uint32_t first_unused_local(Text body) {
    unsigned long highest = 2; /* the parameters */
    for (const char *const *prefix = (const char *const[]){" let _", " let mut _", NULL}; *prefix; prefix++) {
        Text rest = body;
        for (unsigned long local; next_number(&rest, *prefix, &local);) highest = local > highest ? local : highest;
    }
    return (uint32_t)highest + 1;
}

/* Without the allocations that follow, whose bytes are printed as text. */
static Text function_only(Text text) {
    const char *brace = text_find(text, "\n}");
    return brace ? text_between(text.start, brace + strlen("\n}")) : text;
}

static void write_typed_body(const Dumps *dumps, CoroutineSyntax *syntax) {
    const Section *resume = &dumps->resume;
    Text header = enclosed(resume, resume->text, "\nfn ", "\n"),
         body = function_only(text_from(resume->text, end_of(header)));
    Text *types = NEW_ARRAY(Text, syntax->saved_count);
    syntax->first_saved = first_unused_local(body);
    Buffer plain = {0}, whole = {0};
    replace_saved_places(&dumps->drop, syntax, function_only(dumps->drop.text), types, &(Buffer){0});
    replace_saved_places(resume, syntax, body, types, &plain);
    buffer_printf(&whole, "fn %.*s", TEXT_ARG(header));
    for (uint32_t i = 0; i < syntax->saved_count; i++) {
        Text type = types[i].length ? types[i] : text_of("()"); /* what no place names needs no room */
        buffer_printf(&whole, " let _%u: %.*s;", syntax->first_saved + i, TEXT_ARG(type));
    }
    buffer_add(&whole, plain.start, plain.length);
    syntax->typed_body = (Section){buffer_text(&whole), resume->file, section_location(resume, header.start).line};
}

static const CoroutineSyntax *read_dumps(const Dumps *dumps) {
    const Section *resume = &dumps->resume;
    CoroutineSyntax *syntax = NEW(CoroutineSyntax);
    Text locals = enclosed(resume, resume->text, "field_tys: ", "variant_fields: ");
    for (unsigned long number; next_number(&locals, ": CoroutineSavedTy", &number);) syntax->saved_count++;
    read_states(resume, syntax, enclosed(resume, resume->text, "variant_fields: ", "storage_conflicts: "));
    read_conflicts(resume, syntax, enclosed(resume, resume->text, "storage_conflicts: ", "} */"));
    write_typed_body(dumps, syntax);
    syntax->drop_body = dumps->drop;
    return syntax;
}

const CoroutineSyntax *coroutine_syntax(const Section *supplement, Text header) {
    if (!text_find(header, " upvar_tys=")) return NULL; /* a stock dump */
    Dumps key = identify(&(Section){.text = header}, header);
    Dumps *dumps = map_find_hashed(index_of(supplement), text_hash(key.path), &key, same_coroutine);
    if (!dumps || !dumps->resume.text.length || !dumps->drop.text.length) return NULL;
    if (!dumps->syntax) dumps->syntax = read_dumps(dumps);
    return dumps->syntax;
}
