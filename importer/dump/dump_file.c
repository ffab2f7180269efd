#include "importer/dump/dump_file.h"
#include "importer/dump/rustc.h"
#include "support/diagnostic.h"
#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1, DEFAULT_EDITION = 2024 };

/* A line of a section that starts with the mark is written with one more `@`. */
#define MARK "//@"
static const char magic[] = MARK " mirc-dump ";

static Text with_marks_replaced(Text text, const char *from, const char *to) {
    if (!text_find(text, from)) return text;
    Buffer out = {0};
    for (Text line; text_next_line(&text, &line);) {
        if (text_skip(&line, from)) buffer_puts(&out, to);
        buffer_add(&out, line.start, (size_t)(text.start - line.start));
    }
    return buffer_text(&out);
}

static void write_section(Buffer *out, const char *name, Text text) {
    if (!text.length) return;
    text = with_marks_replaced(text, MARK, MARK "@");
    buffer_printf(out, MARK " section %s\n", name);
    buffer_add(out, text.start, text.length);
    if (!text_ends_with(text, "\n")) buffer_puts(out, "\n");
}

Text dump_write(const Dump *dump) {
    Buffer out = {0};
    buffer_printf(&out, "%s%d\n" MARK " compiler %s\n", magic, FORMAT_VERSION, dump->rustc_version);
    vec_each (dumped, &dump->crates) {
        CrateText *crate = &(*dumped)->text;
        buffer_printf(&out, MARK " crate %s\n" MARK " edition %u\n" MARK " profile %s\n", crate->name, crate->edition,
                      crate->debug_assertions ? "debug" : "release");
        vec_each (dependency, &crate->dependencies) {
            if (!dependency->crate->is_sysroot)
                buffer_printf(&out, MARK " extern %s=%s\n", dependency->extern_name, dependency->crate->name);
        }
        for (size_t i = 0; i < SECTION_COUNT; i++) write_section(&out, section_names[i], crate_section(crate, i)->text);
        write_section(&out, "metadata", (*dumped)->metadata);
    }
    buffer_puts(&out, MARK " end\n");
    return buffer_text(&out);
}

typedef struct {
    Dump *dump;
    Location at; /* of the directive in hand */
    bool is_full, has_ended;
    const char *rustc_version;
    DumpedCrate *crate;
} Reader;

DumpedCrate *dump_crate_named(const Dump *dump, Text name) {
    vec_each (crate, &dump->crates) {
        if (text_is(name, (*crate)->text.name)) return *crate;
    }
    return NULL;
}

static void begin_crate(Reader *reader, const char *name) {
    reader->crate = NEW(DumpedCrate);
    CrateText *crate = &reader->crate->text;
    *crate = (CrateText){.name = name, .edition = DEFAULT_EDITION, .is_stock = !reader->is_full};
    for (size_t i = 0; i < SECTION_COUNT; i++) *crate_section(crate, i) = (Section){text_of(""), reader->at.file, 1};
}

static void finish_crate(Reader *reader) {
    if (!reader->crate) return;
    const CrateText *crate = &reader->crate->text;
    DumpedCrate *twin = dump_crate_named(reader->dump, text_of(crate->name));
    if (!twin) {
        vec_push(&reader->dump->crates, reader->crate);
    } else if (text_equal(twin->text.bodies.text, crate->bodies.text) &&
               text_equal(twin->text.declarations.text, crate->declarations.text)) {
        reader->crate = twin;
    } else {
        fatal("`%s` and `%s` hold different crates that are both named `%s`\nhelp: make the dumps from one version of "
              "it, or give one another name with --crate-name",
              twin->text.bodies.file, reader->at.file, crate->name);
    }
}

static CrateText *current_crate(const Reader *reader) {
    if (!reader->crate) fatal_at(reader->at, "expected `" MARK " crate NAME` before this line");
    return &reader->crate->text;
}

static void read_extern(Reader *reader, Text value) {
    const char *equals = text_find(value, "=");
    DumpedCrate *crate = equals ? dump_crate_named(reader->dump, text_from(value, equals + 1)) : NULL;
    if (!crate) fatal_at(reader->at, "expected `NAME=CRATE`, with a crate that stands earlier in the dump");
    vec_push(&current_crate(reader)->dependencies,
             (Dependency){text_to_string(text_between(value.start, equals)), &crate->text});
}

static void read_section(Reader *reader, Text name, Text contents) {
    CrateText *crate = current_crate(reader);
    if (text_is(name, "metadata")) {
        reader->crate->metadata = contents;
        return;
    }
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        Section *section = crate_section(crate, i);
        if (!text_is(name, section_names[i])) continue;
        if (section->text.length) fatal_at(reader->at, "the section `%s` is given twice", section_names[i]);
        *section = (Section){with_marks_replaced(contents, MARK "@", MARK), reader->at.file, reader->at.line + 1};
        return;
    }
    if (!reader->is_full) fatal_at(reader->at, "unknown section\nhelp: the sections are `declarations` and `mir`");
}

static void read_compiler(Reader *reader, Text version) {
    const char **known = &reader->dump->rustc_version;
    if (*known && !text_is(version, *known))
        fatal_at(reader->at, "this dump was made by %.*s, but the rest of the program by %s\nhelp: make it again",
                 TEXT_ARG(version), *known);
    *known = reader->rustc_version = text_to_string(version);
}

static unsigned read_edition(const Reader *reader, Text value) {
    if (value.length != 4 || *value.start != '2' || strspn(value.start, "0123456789") != 4)
        fatal_at(reader->at, "expected an edition's year");
    return (unsigned)strtoul(value.start, NULL, 10);
}

/* A directive that this release does not know is one that a later release added, and may be skipped. */
static void read_directive(Reader *reader, Text line, Text contents) {
    if (text_skip(&line, "section ")) {
        read_section(reader, line, contents);
    } else if (text_skip(&line, "edition ")) {
        current_crate(reader)->edition = read_edition(reader, line);
    } else if (!reader->is_full) {
        fatal_at(reader->at, "expected `" MARK " section NAME`\nnote: a full dump's first line is `%s%d`", magic,
                 FORMAT_VERSION);
    } else if (text_skip(&line, "mirc-dump ")) {
        if (!text_is(line, format("%d", FORMAT_VERSION)))
            fatal_at(reader->at, "this mirc reads dumps of format %d only\nhelp: upgrade mirc", FORMAT_VERSION);
    } else if (text_skip(&line, "compiler ")) {
        read_compiler(reader, line);
    } else if (text_skip(&line, "crate ")) {
        finish_crate(reader);
        begin_crate(reader, text_to_string(line));
    } else if (text_skip(&line, "profile ")) {
        if (!text_is(line, "debug") && !text_is(line, "release")) fatal_at(reader->at, "expected `debug` or `release`");
        current_crate(reader)->debug_assertions = text_is(line, "debug");
    } else if (text_skip(&line, "extern ")) {
        read_extern(reader, line);
    } else if (text_is(line, "end")) {
        reader->has_ended = true;
    }
}

/* Takes the lines before the next directive, and counts them. */
static Text take_contents(Text *rest, uint32_t *line_number) {
    const char *start = rest->start;
    for (Text line; !text_starts_with(*rest, MARK " ") && text_next_line(rest, &line);) ++*line_number;
    return text_between(start, rest->start);
}

DumpedCrate *dump_read(Dump *dump, Text text, const char *path) {
    Reader reader = {.dump = dump, .at = {path, 1, 1}, .is_full = text_starts_with(text, magic)};
    if (memchr(text.start, '\0', text.length))
        fatal("`%s` is not text\nhelp: mirc reads Rust source, MIR dumps and Cargo.toml", path);
    uint32_t line_number = 1;
    Text opening = take_contents(&text, &line_number);
    if (!reader.is_full) begin_crate(&reader, "kernel");
    for (Text line; text_next_line(&text, &line);) {
        *(char *)line.start = '\0'; /* ends the section before it */
        reader.at.line = line_number++;
        if (reader.has_ended) fatal_at(reader.at, "expected nothing after `" MARK " end`");
        line = text_trim(text_from(line, line.start + strlen(MARK)));
        read_directive(&reader, line, take_contents(&text, &line_number));
    }
    if (!reader.is_full && !reader.crate->text.bodies.text.length) reader.crate->text.bodies.text = opening;
    if (reader.is_full && (!reader.has_ended || !reader.crate || !reader.rustc_version))
        fatal("the dump `%s` is incomplete\nhelp: make it again with `mirc SOURCE -o %s`", path, path);
    finish_crate(&reader);
    return reader.crate;
}

bool dump_is_mir(Text text) {
    if (text_starts_with(text, magic) || text_starts_with(text, "// WARNING: This output format")) return true;
    for (Text line; text_next_line(&text, &line);)
        if (text_starts_with(text_trim(line), "bb0: {")) return true;
    return false;
}

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
enum { DIGIT_BITS = 6, BYTES_ON_A_LINE = 57 };

Text metadata_encode(Text bytes) {
    Buffer out = {0};
    for (size_t at = 0; at < bytes.length; at += 3) {
        size_t count = bytes.length - at < 3 ? bytes.length - at : 3;
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++) group = group << 8 | (i < count ? (unsigned char)bytes.start[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            buffer_add(&out, i <= count ? &digits[group >> (3 - i) * DIGIT_BITS & 63] : "=", 1);
        if ((at + 3) % BYTES_ON_A_LINE == 0) buffer_puts(&out, "\n");
    }
    return buffer_text(&out);
}

Text metadata_decode(Text text) {
    Buffer out = {0};
    uint32_t bits = 0, bit_count = 0;
    for (size_t at = 0; at < text.length; at++) {
        const char *digit = memchr(digits, text.start[at], sizeof digits - 1);
        if (!digit) continue;
        bits = bits << DIGIT_BITS | (uint32_t)(digit - digits);
        bit_count += DIGIT_BITS;
        if (bit_count < 8) continue;
        bit_count -= 8;
        buffer_add(&out, &(unsigned char){(unsigned char)(bits >> bit_count)}, 1);
    }
    return buffer_text(&out);
}
