#include "support/diagnostic.h"
#include "support/file.h"
#include "support/process.h"
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_CHAIN = 12, WIDEST_QUOTE = 140, LONGEST_LINE = 2000 };

typedef struct {
    const char *file;
    Text contents;
} Source;

typedef struct {
    Location at;
    const CallChain *chain;
} Position;

static VEC(Source) sources;
static VEC(Position) positions;
static const char *source_folder, *footer;
static enum { COLOUR_AUTOMATIC, COLOUR_ON, COLOUR_OFF } colour;

static _Thread_local const CallChain *current_chain;
static _Thread_local jmp_buf *current_attempt;
static _Thread_local const char *attempt_message;

const CallChain *diagnostic_set_chain(const CallChain *chain) {
    const CallChain *previous = current_chain;
    current_chain = chain;
    return previous;
}

void diagnostic_note_position(Location at) {
    if (at.file) vec_push(&positions, (Position){at, current_chain});
}

/* The chain that was noted for the position and passes through `known`; or else `known`. */
static const CallChain *chain_before_inlining(const CallChain *known, Location at) {
    const CallChain *found = known;
    vec_each (position, &positions) {
        if (position->at.file != at.file || position->at.line != at.line || position->at.column != at.column) continue;
        if (position->chain == known) return known;
        for (const CallChain *step = position->chain; step && found == known; step = step->caller)
            if (step == known) found = position->chain;
    }
    return found;
}

const char *diagnostic_attempt(void (*work)(void *context), void *context) {
    jmp_buf here, *outer = current_attempt;
    const CallChain *chain = current_chain;
    current_attempt = &here;
    if (!setjmp(here)) {
        work(context);
        attempt_message = NULL;
    }
    current_attempt = outer;
    current_chain = chain;
    return attempt_message;
}

void diagnostic_set_footer(const char *line) { footer = line; }

void diagnostic_pass_on(Text errors) {
    if (!current_attempt) file_try_write_descriptor(STDERR_FILENO, errors);
}

void diagnostic_set_colour(bool uses_colour) { colour = uses_colour ? COLOUR_ON : COLOUR_OFF; }

bool diagnostic_uses_colour(void) {
    if (colour != COLOUR_AUTOMATIC) return colour == COLOUR_ON;
    const char *terminal = environment_value("TERM");
    return isatty(STDERR_FILENO) && !environment_value("NO_COLOR") && terminal && strcmp(terminal, "dumb") != 0;
}

void diagnostic_set_source_folder(const char *folder) { source_folder = folder; }

void diagnostic_add_source(const char *file, Text contents) { vec_push(&sources, (Source){file, contents}); }

static const Source *added_source(const char *file) {
    for (uint32_t i = sources.count; i--;)
        if (!strcmp(sources.items[i].file, file)) return &sources.items[i];
    return NULL;
}

const char *source_path(const char *file) {
    const char *joined = path_join(source_folder, file);
    return joined != file && !added_source(file) && file_exists(joined) ? joined : file;
}

static bool find_line(Location at, Text *line) {
    const Source *added = added_source(at.file);
    Text rest = added ? added->contents : (Text){0};
    /* A dump may name any path, and only a plain file is sure to end. */
    if (!rest.length && (!file_is_plain(source_path(at.file)) || !file_try_read(source_path(at.file), &rest)))
        return false;
    text_skip(&rest, "\xef\xbb\xbf");
    for (uint32_t number = 1; text_next_line(&rest, line); number++)
        if (number == at.line) return true;
    return false;
}

static const char bold[] = "1", red[] = "1;91", blue[] = "1;94";

static const char *painted(const char *style, const char *text) {
    return diagnostic_uses_colour() ? format("\033[%sm%s\033[0m", style, text) : text;
}

static bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }

/* A long line is cut down to the part around the column. */
static void add_quote(Buffer *out, Location at, Text line, int margin) {
    uint32_t first = at.column > WIDEST_QUOTE * 3 / 4 ? at.column - (WIDEST_QUOTE / 2) : 1, column = 0;
    Buffer shown = {0};
    int caret = 0, width = 0;
    if (first > 1) buffer_puts(&shown, "..."), width = 3;
    for (size_t i = 0; i < line.length && width <= WIDEST_QUOTE; i++) {
        char byte = line.start[i];
        column += starts_character(byte);
        if (column < first || byte == '\r') continue;
        if (column == at.column && starts_character(byte)) caret = width;
        width += byte == '\t' ? 4 : starts_character(byte);
        if (width > WIDEST_QUOTE)
            buffer_puts(&shown, "...");
        else if (byte == '\t')
            buffer_puts(&shown, "    ");
        else
            buffer_add(&shown, (unsigned char)byte < ' ' ? "?" : &byte, 1);
    }
    if (column < at.column) caret = width;
    const char *bar = painted(blue, format("%*s |", margin, ""));
    buffer_printf(out, "%s\n%s %s\n", bar, painted(blue, format("%u |", at.line)), buffer_string(&shown));
    if (at.column) buffer_printf(out, "%s %*s%s\n", bar, caret, "", painted(red, "^"));
}

static const char *place_name(Location at) {
    if (!at.column) return format("%s:%u", source_path(at.file), at.line);
    return format("%s:%u:%u", source_path(at.file), at.line, at.column);
}

/* It is what a line quotes that makes it long, and the cause may come after that. */
static const char *shortened(Text line) {
    if (line.length <= LONGEST_LINE) return text_to_string(line);
    const char *cut = line.start + (LONGEST_LINE / 2), *rest = line.start + line.length - (LONGEST_LINE / 2);
    while (cut > line.start && !starts_character(*cut)) cut--;
    while (rest > cut && !starts_character(*rest)) rest--;
    return format("%.*s...%.*s", TEXT_ARG(text_between(line.start, cut)), TEXT_ARG(text_from(line, rest)));
}

static void add_remarks(Buffer *out, Text lines, int margin) {
    for (Text line; text_next_line(&lines, &line);) {
        const char *kind = text_skip(&line, "help: ") ? "help" : text_skip(&line, "note: ") ? "note" : NULL;
        if (kind)
            buffer_printf(out, "%*s %s %s: %s\n", margin, "", painted(blue, "="), painted(bold, kind), shortened(line));
        else
            buffer_printf(out, "%*s   %s\n", margin, "", shortened(line));
    }
}

/* Both ends of a long chain say more than its middle. */
static Text chain_notes(const CallChain *chain) {
    size_t length = 0, number = 0;
    for (const CallChain *step = chain; step; step = step->caller) length++;
    Buffer notes = {0};
    for (const CallChain *step = chain; step; step = step->caller, number++) {
        if (length > LONGEST_CHAIN + 1 && number >= LONGEST_CHAIN / 2 && length - number > LONGEST_CHAIN / 2) {
            if (number == LONGEST_CHAIN / 2) buffer_printf(&notes, "note: in %zu more calls\n", length - LONGEST_CHAIN);
            continue;
        }
        buffer_printf(&notes, "note: in `%s`", step->name(step->subject));
        if (step->caller && step->called_at.file) buffer_printf(&notes, ", called at %s", place_name(step->called_at));
        buffer_puts(&notes, "\n");
    }
    return buffer_text(&notes);
}

static _Noreturn void report(Location at, const char *message, int status) {
    if (current_attempt) {
        attempt_message = message;
        longjmp(*current_attempt, 1);
    }
    /* Naming a step may itself fail, and must not then come back to it. */
    const CallChain *chain = chain_before_inlining(diagnostic_set_chain(NULL), at);
    for (const CallChain *step = chain; step && !at.file; step = step->caller) at = step->called_at;
    Text rest = text_of(message), cause = rest, line;
    text_next_line(&rest, &cause);
    int margin = at.file ? (int)strlen(format("%u", at.line)) : 1;
    Buffer out = {0};
    buffer_printf(&out, "%s%s\n", painted(red, "error"), painted(bold, format(": %s", shortened(cause))));
    if (at.file) buffer_printf(&out, "%*s%s %s\n", margin, "", painted(blue, "-->"), place_name(at));
    if (at.file && find_line(at, &line)) add_quote(&out, at, line, margin);
    add_remarks(&out, chain_notes(chain), margin);
    add_remarks(&out, rest, margin);
    if (footer && status != EXIT_USAGE) add_remarks(&out, text_of(footer), margin);
    fputs(buffer_string(&out), stderr);
    exit(status);
}

#define FORMAT_ARGUMENTS(message, pattern)                                                                             \
    Buffer message = {0};                                                                                              \
    va_list arguments;                                                                                                 \
    va_start(arguments, pattern);                                                                                      \
    buffer_vprintf(&(message), pattern, arguments);                                                                    \
    va_end(arguments)

void fatal_at(Location at, const char *pattern, ...) {
    FORMAT_ARGUMENTS(message, pattern);
    report(at, buffer_string(&message), EXIT_INPUT_ERROR);
}

void fatal(const char *pattern, ...) {
    FORMAT_ARGUMENTS(message, pattern);
    report((Location){0}, buffer_string(&message), EXIT_INPUT_ERROR);
}

void fatal_usage(const char *pattern, ...) {
    FORMAT_ARGUMENTS(message, pattern);
    report((Location){0}, buffer_string(&message), EXIT_USAGE);
}
