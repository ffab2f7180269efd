/* Holds mirc's layout of each type that a Rust file uses against `rustc -Zprint-type-sizes`.
 * usage: compare FILE.rs      prints a line for each difference, then "N types"
 * mirc must have filled its cache. */
#include "importer/dump/source.h"
#include "importer/import.h"
#include "importer/resolve/instantiate/instantiate.h"
#include "importer/resolve/layout/layout.h"
#include "support/file.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where the reading of one type's lines stands. */
typedef struct {
    const Item *root;
    Text name;
    const Type *type; /* NULL if two types have that name */
    uint32_t variant;
    uint64_t tag_size, offset;
    unsigned type_count, difference_count;
} Reading;

static void expect_equal(Reading *reading, const char *what, uint64_t ours, uint64_t rustc) {
    if (ours == rustc) return;
    printf("%.*s, variant %u: %s is %lld, but %lld for rustc\n", TEXT_ARG(reading->name), reading->variant, what,
           (long long)ours, (long long)rustc);
    reading->difference_count++;
}

static uint64_t number_after(Text line, const char *label) {
    return strtoull(text_find(line, label) + text_of(label).length, NULL, 10);
}

static Text quoted(Text line) { return text_between(text_find(line, "`") + 1, text_find(line, "`: ")); }

static void finish_type(Reading *reading) {
    if (!reading->type) return;
    const Tag *tag = &layout_of(reading->type)->tag;
    expect_equal(reading, "the tag's size", tag->kind == TAG_DIRECT ? tag->scalar.size : 0, reading->tag_size);
    reading->type_count++;
}

static void resolve_name(void *context) {
    Reading *reading = context;
    reading->type = resolve_type_text(reading->name, reading->root, (TypeList){0});
}

static void begin_type(Reading *reading, Text line) {
    finish_type(reading);
    reading->name = quoted(line);
    reading->type = NULL;
    const char *error = diagnostic_attempt(resolve_name, reading);
    if (error && strstr(error, "prints them alike")) return;
    if (error) fatal("%s", error);
    reading->variant = 0;
    reading->tag_size = reading->offset = 0;
    expect_equal(reading, "the size", layout_of(reading->type)->size, number_after(line, "`: "));
    expect_equal(reading, "the alignment", layout_of(reading->type)->align, number_after(line, "alignment: "));
}

static uint32_t variant_named(const Type *type, Text name) {
    enum { FIRST_SUSPENSION = 3 };
    if (type->kind == TYPE_COROUTINE)
        return text_starts_with(name, "Suspend") ? FIRST_SUSPENSION + (uint32_t)number_after(name, "Suspend") : 0;
    return type->item->kind == ITEM_ENUM ? variant_index(item_member(type->item, text_to_string(name))) : 0;
}

/* Of the field with that name and size. A coroutine's fields have no names, so there any at `wanted` will do. */
static uint64_t field_offset(const Type *type, uint32_t variant, Text name, uint64_t size, uint64_t wanted) {
    TypeList fields = type_fields(type, variant);
    for (uint32_t i = 0; i < fields.count; i++) {
        uint64_t offset = type_field_offset(type, variant, i);
        bool matches = type->kind == TYPE_ADT ? text_is(name, type_field_name(type, variant, i)) : offset == wanted;
        if (matches && layout_of(fields.items[i])->size == size) return offset;
    }
    return UINT64_MAX;
}

static void read_field(Reading *reading, Text line) {
    if (text_find(line, " bytes, offset: ")) reading->offset = number_after(line, " bytes, offset: ");
    Text name = text_from(quoted(line), quoted(line).start + 1);
    uint32_t variant = text_starts_with(line, "upvar") ? WHOLE_COROUTINE : reading->variant;
    uint64_t size = number_after(line, "`: ");
    expect_equal(reading, format("the offset of `%.*s`", TEXT_ARG(name)),
                 field_offset(reading->type, variant, name, size, reading->offset), reading->offset);
    reading->offset += size;
}

static void read_line(Reading *reading, Text line) {
    if (text_starts_with(line, "type: ")) {
        begin_type(reading, line);
    } else if (!reading->type) {
        return;
    } else if (text_starts_with(line, "discriminant: ")) {
        reading->tag_size = number_after(line, ": ");
    } else if (text_starts_with(line, "variant ")) {
        reading->variant = variant_named(reading->type, quoted(line));
        reading->offset = reading->tag_size;
    } else if (text_starts_with(line, "padding: ")) {
        reading->offset += number_after(line, ": ");
    } else if (!text_starts_with(line, "end padding: ")) {
        read_field(reading, line);
    }
}

static Text print_type_sizes(const char *path, const Sysroot *sysroot, const char *crate_name) {
    Command rustc = rustc_command(sysroot->toolchain);
    source_add_device_arguments(&rustc.arguments, sysroot, file_read_text(path));
    STRINGS_ADD(&rustc.arguments, "--crate-type=rlib", "--crate-name", crate_name, "--edition=2024", "-O", "-Awarnings",
                "-Zprint-type-sizes", "-Zverbose-internals", format("--emit=metadata=%s", file_scratch_path("sizes")),
                path);
    ProcessResult result = process_run(&rustc);
    if (result.status) rustc_fail(&result, path);
    return result.output;
}

int main(int count, char **arguments) {
    if (count != 2) fatal_usage("expected one Rust file");
    const char *path = arguments[1];
    const Sysroot *sysroot = sysroot_require(toolchain_current());
    CrateText *crate = input_load(&(InputOptions){.path = path}).root;
    import_crates(crate);
    Reading reading = {.root = item_at(crate->name)};
    Text rest = print_type_sizes(path, sysroot, crate->name);
    for (Text line; text_next_line(&rest, &line);)
        if (text_skip(&line, "print-type-size ")) read_line(&reading, text_trim(line));
    finish_type(&reading);
    printf("%u types\n", reading.type_count);
    return reading.difference_count > 0;
}
