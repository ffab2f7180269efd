#include "importer/dump/panic_lines.h"
#include "importer/dump/listing.h"
#include "support/file.h"
#include "support/map.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A line in the upper half and a column in the lower, so that positions compare as numbers. */
typedef uint64_t Position;
enum { LINE_SHIFT = 32 };

typedef struct {
    Text file;
    Position start, end;
} Span;

typedef struct {
    const char *name;
    const char *message; /* how it starts, for a use with no arguments */
} PanicMacro;

static const PanicMacro macros[] = {
    {"panic", "explicit panic"},
    {"unreachable", "internal error: "},
    {"todo", "not yet implemen"},
    {"unimplemented", "not implemented"},
    {"assert", NULL},
    {"assert_eq", NULL},
    {"assert_ne", NULL},
    {"assert_matches", NULL},
    {"debug_assert", NULL},
    {"debug_assert_eq", NULL},
    {"debug_assert_ne", NULL},
    {"debug_assert_matches", NULL},
};

typedef struct Use {
    const PanicMacro *macro;
    Position start, end;
    bool is_bare;         /* has no arguments */
    const char *taken_by; /* the body that was last given this use */
    struct Use *outer;    /* the use whose arguments hold it */
    size_t depth;         /* of brackets around it */
} Use;
typedef VEC(Use *) Uses;

typedef struct {
    const char *at;
    Position position;
} Reader;

static void advance(Reader *reader, const char *to) {
    for (; reader->at < to && *reader->at; reader->at++) {
        if (*reader->at == '\n') reader->position = ((reader->position >> LINE_SHIFT) + 1) << LINE_SHIFT;
        if ((*reader->at & 0xc0) != 0x80) reader->position++;
    }
}

static const char *after(const char *at, const char *closer) {
    const char *found = strstr(at, closer);
    return found ? found + strlen(closer) : at + strlen(at);
}

/* A comment, a literal, a word or one other byte. */
static const char *token_end(const char *at) {
    if (at[0] == '/' && at[1] == '/') return strchrnul(at, '\n');
    if (at[0] == '/' && at[1] == '*') return after(at + 2, "*/");
    if (at[0] == '\'' && at[1] == '\\' && at[2]) return after(at + 3, "'");
    if (at[0] == '\'' && at[1] && at[2] == '\'') return at + 3;
    if (*at == '"') {
        for (at++; *at && *at != '"'; at++) at += at[0] == '\\' && at[1];
        return at + (*at != '\0');
    }
    const char *end = at;
    while (isalnum((unsigned char)*end) || *end == '_') end++;
    if (end == at) return at + 1;
    int hashes = (int)strspn(end, "#");
    bool is_raw_string = end[-1] == 'r' && end - at <= 2 && end[hashes] == '"';
    return is_raw_string ? after(end + hashes + 1, format("\"%.*s", hashes, end)) : end;
}

static const PanicMacro *macro_named(Text name) {
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        if (text_is(name, macros[i].name)) return &macros[i];
    return NULL;
}

static Uses find_uses(const char *source) {
    static const char blanks[] = " \t\r\n";
    Uses uses = {0};
    Use *open = NULL;
    size_t depth = 0;
    if (text_starts_with(text_of(source), "\xef\xbb\xbf")) source += 3;
    for (Reader reader = {source, ((Position)1 << LINE_SHIFT) + 1}; *reader.at;) {
        const char *end = token_end(reader.at), *bracket = *end == '!' ? end + 1 + strspn(end + 1, blanks) : "";
        const PanicMacro *macro =
            *bracket && strchr("([{", *bracket) ? macro_named(text_between(reader.at, end)) : NULL;
        if (macro) {
            bool is_bare = strchr(")]}", bracket[1 + strspn(bracket + 1, blanks)]);
            open = arena_copy(&(Use){macro, reader.position, 0, is_bare, NULL, open, depth}, sizeof(Use));
            vec_push(&uses, open);
        }
        if (strchr("([{", *reader.at)) depth++;
        bool closes = strchr(")]}", *reader.at);
        advance(&reader, end);
        if (closes && --depth == (open ? open->depth : SIZE_MAX) && open) {
            open->end = reader.position;
            open = open->outer;
        }
    }
    return uses;
}

typedef struct {
    Text file;
    Uses uses;
} Source;

typedef struct {
    const Command *rustc;
    Map sources;
} Sources;

static bool is_source(const void *stored, const void *wanted) {
    return text_equal(((const Source *)stored)->file, *(const Text *)wanted);
}

static const Uses *uses_in(Sources *sources, Text file) {
    Source *source = map_find_hashed(&sources->sources, text_hash(file), &file, is_source);
    if (source) return &source->uses;
    source = NEW(Source);
    source->file = file;
    Text contents = sources->rustc->input;
    if (text_is(file, "<anon>") || file_try_read(path_join(sources->rustc->folder, text_to_string(file)), &contents))
        source->uses = find_uses(text_to_string(contents));
    map_add_hashed(&sources->sources, text_hash(file), source);
    return &source->uses;
}

static Position take_position(Text *text) {
    Position position = 0;
    for (int shift = 0; shift <= LINE_SHIFT; shift += LINE_SHIFT) {
        while (text->length && isdigit((unsigned char)text->start[text->length - 1])) text->length--;
        position |= (Position)(uint32_t)strtoul(text->start + text->length, NULL, 10) << shift;
        while (text->length && strchr(": ", text->start[text->length - 1])) text->length--;
    }
    return position;
}

/* Reads "FILE:LINE:COLUMN: LINE:COLUMN" after `mark`. False if it is absent or lies in the standard library. */
static bool read_user_span(Text line, const char *mark, Span *span) {
    const char *found = text_find(line, mark);
    if (!found) return false;
    Text text = text_from(line, found + strlen(mark));
    if (text_starts_with(text, "/rustc/") || !text_find(text, ": ")) return false;
    span->end = take_position(&text);
    span->start = take_position(&text);
    span->file = text;
    return true;
}

/* A constant operand, such as the message, keeps its own span in the notes. */
static bool statement_span(const ListedStatement *statement, Span *span) {
    if (read_user_span(statement->comment, " at ", span)) return true;
    for (Text notes = statement->notes, line; text_next_line(&notes, &line);)
        if (read_user_span(line, "+ span: ", span)) return true;
    return false;
}

typedef struct {
    Text text, rest; /* the body, and all that follows it */
    ListedStatements statements;
    Texts locals;
    const ListedStatement **entered_from; /* for each block, the first terminator that leads to it */
} Listing;

static void link_blocks(Listing *body) {
    uint32_t count = vec_last(&body->statements).block + 1;
    body->entered_from = NEW_ARRAY(const ListedStatement *, count);
    vec_each (statement, &body->statements) {
        if (statement != &vec_last(&body->statements) && statement[1].index) continue;
        Text code = statement->code;
        for (const char *at; (at = text_find(code, " bb")); code = text_from(code, at + 1)) {
            size_t block = strtoul(at + strlen(" bb"), NULL, 10);
            if (block && block < count && !body->entered_from[block]) body->entered_from[block] = statement;
        }
    }
}

/* The user's code that runs last before the call, and the branches since. It is mostly one of the macro's arguments. */
static bool last_user_span(const Listing *body, const ListedStatement *call, Span *span, unsigned *branches) {
    const ListedStatement *statement = call;
    for (uint32_t steps = 0; statement && steps < body->statements.count; steps++) {
        if (!text_starts_with(statement->code, "Storage") && statement_span(statement, span)) return true;
        *branches += text_starts_with(statement->code, "switchInt(");
        statement = statement->index ? statement - 1 : body->entered_from[statement->block];
    }
    return false;
}

/* Locals are numbered in the order of the source, also across the arms of a `match`. */
static bool last_local_span(const Listing *body, uint32_t local, Span *span) {
    for (local = local < body->locals.count ? local + 1 : 0; local--;)
        if (read_user_span(body->locals.items[local], " at ", span)) return true;
    return false;
}

/* The macro whose use without arguments gives this call's message, or NULL. */
static const PanicMacro *bare_macro(const Listing *body, const ListedStatement *call) {
    if (text_find(call->code, "::panic_cold_explicit") || text_find(call->code, "panic_explicit")) return &macros[0];
    const char *name = text_find(call->code, "alloc_id: ");
    if (!name) return NULL;
    name += strlen("alloc_id: ");
    const char *bytes = text_find(body->rest, format("\n%.*s (", (int)strcspn(name, ","), name));
    Text rest = bytes ? text_from(body->rest, bytes + 1) : (Text){0}, line = {0};
    text_next_line(&rest, &line);
    if (!text_next_line(&rest, &line)) return NULL;
    for (size_t i = 0; macros[i].message; i++)
        if (text_find(line, format("\u2502 %s", macros[i].message))) return &macros[i];
    return NULL;
}

static uint32_t first_use_from(const Uses *uses, Position position) {
    uint32_t low = 0, high = uses->count;
    while (low < high) {
        uint32_t middle = low + ((high - low) / 2);
        if (uses->items[middle]->start < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* What a call shows of the macro that it came from. */
typedef struct {
    const PanicMacro *bare;
    bool compares;
} Clue;

static bool fits(const Use *use, Clue clue) {
    if (clue.bare || use->is_bare) return use->is_bare && use->macro == clue.bare;
    return clue.compares == (strstr(use->macro->name, "assert_") != NULL);
}

static Use *use_around(const Uses *uses, const Span *span, Clue clue) {
    uint32_t next = first_use_from(uses, span->start);
    Use *use = next ? uses->items[next - 1] : NULL;
    while (use && (use->end <= span->end || !fits(use, clue))) use = use->outer;
    return use;
}

static Use *use_after(const Uses *uses, Position from, Clue clue, const Listing *body) {
    for (uint32_t i = first_use_from(uses, from); i < uses->count; i++)
        if (fits(uses->items[i], clue) && uses->items[i]->taken_by != body->text.start) return uses->items[i];
    return NULL;
}

/* Where no use fits, the nearest code of the user's is still better than a line of `core`. */
static bool find_call_span(Sources *sources, const Listing *body, const ListedStatement *call, Span *span) {
    Clue clue = {bare_macro(body, call), text_find(call->code, "_failed::<")};
    Span local = {0};
    unsigned branches = 0;
    bool has_local = last_local_span(body, listing_local_number(call->code), &local);
    if (!last_user_span(body, call, span, &branches)) {
        if (!has_local) return false;
        *span = local;
    }
    const Uses *uses = uses_in(sources, span->file);
    /* A macro has one branch of its own. Before another lie the arguments of an earlier use. */
    Use *use = branches <= 1 ? use_around(uses, span, clue) : NULL;
    bool is_local_later = has_local && text_equal(local.file, span->file) && local.start > span->start;
    if (!use && is_local_later && clue.compares) use = use_around(uses, &local, clue);
    if (!use) use = use_after(uses, is_local_later ? local.start : span->start, clue, body);
    if (!use) return true;
    use->taken_by = body->text.start;
    *span = (Span){span->file, use->start, use->end};
    return true;
}

typedef struct {
    const ListedStatement *call;
    Span span;
} Rewrite;

static int by_destination(const void *a, const void *b) {
    uint32_t left = listing_local_number(((const Rewrite *)a)->call->code);
    uint32_t right = listing_local_number(((const Rewrite *)b)->call->code);
    return (left > right) - (left < right);
}

static int by_place_in_text(const void *a, const void *b) {
    const ListedStatement *left = ((const Rewrite *)a)->call, *right = ((const Rewrite *)b)->call;
    return (left > right) - (left < right);
}

static bool is_misplaced_panic(const ListedStatement *statement) {
    const char *callee = text_find(statement->code, ") -> ! {");
    return callee && text_find(text_from(statement->code, callee), "panic") &&
           text_find(statement->comment, " at /rustc/");
}

/* Copies the text from `*copied` up to the body's last rewritten span. */
static void rewrite_body(Sources *sources, Listing *body, Buffer *out, const char **copied) {
    VEC(Rewrite) rewrites = {0};
    vec_each (statement, &body->statements) {
        if (is_misplaced_panic(statement)) vec_push(&rewrites, (Rewrite){.call = statement});
    }
    if (!rewrites.count) return;
    body->locals = listing_locals(body->text);
    link_blocks(body);
    qsort(rewrites.items, rewrites.count, sizeof(Rewrite), by_destination);
    vec_each (rewrite, &rewrites) {
        Span span;
        if (find_call_span(sources, body, rewrite->call, &span)) rewrite->span = span;
    }
    qsort(rewrites.items, rewrites.count, sizeof(Rewrite), by_place_in_text);
    vec_each (rewrite, &rewrites) {
        Span span = rewrite->span;
        Text comment = rewrite->call->comment;
        if (!span.file.length) continue;
        buffer_add(out, *copied, (size_t)(text_find(comment, " at /rustc/") - *copied));
        buffer_printf(out, " at %.*s:%u:%u: %u:%u", TEXT_ARG(span.file), (uint32_t)(span.start >> LINE_SHIFT),
                      (uint32_t)span.start, (uint32_t)(span.end >> LINE_SHIFT), (uint32_t)span.end);
        *copied = comment.start + comment.length;
    }
}

Text panic_lines_restore(Text mir, const Command *rustc) {
    Sources sources = {.rustc = rustc};
    Buffer out = {0};
    const char *copied = mir.start;
    ListedBodies bodies = listing_bodies_with(mir, ") -> ! {");
    vec_each (listed, &bodies) {
        Listing body = {.text = listed->text,
                        .rest = text_from(mir, listed->text.start + listed->text.length),
                        .statements = listing_statements(listed->text)};
        rewrite_body(&sources, &body, &out, &copied);
    }
    if (copied == mir.start) return mir;
    Text rest = text_from(mir, copied);
    buffer_add(&out, rest.start, rest.length);
    return buffer_text(&out);
}
