#include "importer/dump/cargo_crate.h"
#include "importer/dump/stored.h"
#include "importer/import.h"
#include "support/diagnostic.h"
#include "support/file.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Written last. Its lines are the name, the edition, the profile, and "NAME=FILE" for each dependency. */
static const char facts_name[] = "facts";
static const char remedy[] = "run `cargo clean`";

static const char *folder_of(const char *metadata_path) {
    return format("%s/%s.mirc", path_folder(metadata_path), path_stem(metadata_path));
}

static void write_part(const char *folder, const char *name, Text contents) {
    file_write(path_join(folder, name), contents);
}

DumpedCrate *cargo_crate_load(Dump *dump, const char *metadata_path) {
    const char *folder = folder_of(metadata_path);
    Text facts, name, edition, profile;
    if (!file_try_read(path_join(folder, facts_name), &facts) || !text_next_line(&facts, &name) ||
        !text_next_line(&facts, &edition) || !text_next_line(&facts, &profile))
        fatal("`%s` is damaged\nhelp: %s", folder, remedy);
    DumpedCrate *crate = dump_crate_named(dump, name);
    if (crate && strcmp(path_folder(crate->text.bodies.file), folder) != 0)
        fatal(
            "two crates are named `%.*s`\nhelp: rename one with `[lib] name`; if they are versions of one package, %s",
            TEXT_ARG(name), remedy);
    if (crate) return crate;

    crate = NEW(DumpedCrate);
    crate->text = (CrateText){.name = text_to_string(name),
                              .edition = (unsigned)strtoul(edition.start, NULL, 10),
                              .debug_assertions = text_is(profile, "debug")};
    stored_map_sections(&crate->text, folder);
    file_try_read(path_join(folder, "index"), &crate->text.index);
    for (Text line; text_next_line(&facts, &line);) {
        char *file = text_to_string(line), *extern_name = strsep(&file, "=");
        if (!file) fatal("`%s` is damaged\nhelp: %s", folder, remedy);
        DumpedCrate *dependency = cargo_crate_load(dump, path_join(path_folder(folder), file));
        vec_push(&crate->text.dependencies, (Dependency){extern_name, &dependency->text});
    }
    vec_push(&dump->crates, crate);
    return crate;
}

typedef struct {
    const char *metadata_path;
    const Sysroot *sysroot;
} Indexing;

static void write_index(void *context) {
    const Indexing *indexing = context;
    Dump dump = {0};
    CrateText *crate = &cargo_crate_load(&dump, indexing->metadata_path)->text;
    vec_each (each, &dump.crates) sysroot_add_dependencies(indexing->sysroot, &(*each)->text);
    write_part(folder_of(indexing->metadata_path), "index", crate_index(crate));
}

void cargo_crate_store(CrateText *crate, const Strings *externs, const char *metadata_path, const Sysroot *sysroot) {
    const char *folder = folder_of(metadata_path);
    file_remove(folder);
    if (!folder_create(folder)) fatal("cannot create `%s`: %s", folder, strerror(errno));
    stored_write_sections(crate, folder, write_part);
    Buffer facts = {0};
    buffer_printf(&facts, "%s\n%u\n%s\n", crate->name, crate->edition, crate->debug_assertions ? "debug" : "release");
    /* A proc macro has no such folder, and leaves nothing in the MIR that names it. */
    vec_each (option, externs) {
        const char *equals = strchr(*option, '=');
        if (equals && !strcmp(path_extension(equals), ".rmeta"))
            buffer_printf(&facts, "%.*s=%s\n", TEXT_ARG(text_between(*option, equals)), path_name(equals + 1));
    }
    write_part(folder, facts_name, buffer_text(&facts));
    /* Without an index, the compilation makes one itself, and reports what is wrong in its own place. */
    diagnostic_attempt(write_index, &(Indexing){metadata_path, sysroot});
}

static const char *rename_marker(const char *out_folder, const char *name) {
    return format("%s/%s.renamed", out_folder, name);
}

bool cargo_crate_wants_renaming(const char *out_folder, const char *name) {
    return file_exists(rename_marker(out_folder, name));
}

static bool has_root_module(const CrateText *crate, const char *name) {
    const char *needle = format("mod %s {", name);
    Text source = crate->declarations.text;
    for (const char *at = source.start; (at = text_find(text_from(source, at), needle)); at++) {
        const char *line_end = memrchr(source.start, '\n', (size_t)(at - source.start));
        if (!line_end || line_end[1] != ' ') return true;
    }
    return false;
}

bool cargo_crate_request_renames(const Dump *dump) {
    bool is_any = false;
    vec_each (crate, &dump->crates) {
        vec_each (dependency, &(*crate)->text.dependencies) {
            const char *name = dependency->crate->name, *folder = path_folder(dependency->crate->bodies.file);
            if (!has_root_module(&(*crate)->text, name) || cargo_crate_wants_renaming(path_folder(folder), name))
                continue;
            file_write(rename_marker(path_folder(folder), name), text_of(""));
            file_remove(format("%s/%s.rmeta", path_folder(folder), path_stem(folder)));
            is_any = true;
        }
    }
    return is_any;
}
