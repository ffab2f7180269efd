#include "importer/dump/source.h"
#include "support/diagnostic.h"
#include "support/file.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const features[] = {"register_tool", "abi_ptx", "abi_gpu_kernel", "stdarch_nvptx",
                                       "asm_experimental_arch"};

/* These say nothing true of a kernel, or speak of the gates that we add. */
static const char *const idle_lints[] = {"improper_ctypes_definitions", "internal_features", "stable_features",
                                         "unused_features"};

/* Whether the source has `attribute(.., word, ..)` outside a line comment. */
static bool has_attribute(Text source, const char *attribute, const char *word) {
    for (const char *at = source.start; (at = text_find(text_from(source, at), attribute)); at++) {
        const char *line = memrchr(source.start, '\n', (size_t)(at - source.start));
        if (text_find(text_between(line ? line : source.start, at), "//")) continue;
        Text rest = text_trim(text_from(source, at + strlen(attribute)));
        const char *close = text_starts_with(rest, "(") ? text_find(rest, ")") : NULL;
        if (close && text_find(text_between(rest.start, close), word)) return true;
    }
    return false;
}

static bool has_extern(const Strings *arguments, Text name_and_equals) {
    vec_each (argument, arguments) {
        if (!strncmp(*argument, name_and_equals.start, name_and_equals.length)) return true;
    }
    return false;
}

void source_add_device_arguments(Strings *arguments, const Sysroot *sysroot, Text root_source) {
    strings_append(arguments, &sysroot->arguments);
    vec_each (library, &sysroot->externs) {
        if (!has_extern(arguments, text_between(*library, strchr(*library, '=') + 1)))
            STRINGS_ADD(arguments, "--extern", *library);
    }
    /* To open a gate twice is an error. */
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (!has_attribute(root_source, "feature", features[i]))
            vec_push(arguments, format("-Zcrate-attr=feature(%s)", features[i]));
    if (!has_attribute(root_source, "register_tool", "mirc")) vec_push(arguments, "-Zcrate-attr=register_tool(mirc)");
    for (size_t i = 0; i < COUNT_OF(idle_lints); i++) STRINGS_ADD(arguments, "-A", idle_lints[i]);
}

/* Each file has a line "PATH:" of its own, in which spaces are escaped. */
void source_read_dependencies(Strings *sources, const char *dep_info, const char *folder) {
    Text rest = file_read(dep_info);
    for (Text line; text_next_line(&rest, &line);) {
        if (!text_ends_with(line, ":") || text_starts_with(line, "# ")) continue;
        Buffer name = {0};
        for (size_t i = 0; i + 1 < line.length; i++)
            if (line.start[i] != '\\' || line.start[i + 1] != ' ') buffer_add(&name, &line.start[i], 1);
        const char *path = path_join(folder, buffer_string(&name));
        if (!text_ends_with(line, ".rmeta:") && !text_ends_with(line, ".so:") && file_exists(path))
            vec_push(sources, path);
    }
}

const char *source_crate_name(const char *path) {
    char *name = format("%s", strcmp(path, "-") ? path_stem(path) : "kernel");
    for (char *letter = name; *letter; letter++)
        if (!isalnum((unsigned char)*letter)) *letter = '_';
    return !isalpha((unsigned char)*name) || sysroot_has_name(name) ? format("crate_%s", name) : name;
}

/* The name that `#![crate_name = ".."]` gives, which rustc lets no option contradict; or NULL. */
static const char *declared_name(Text source) {
    for (Text line; text_next_line(&source, &line);) {
        const char *quote = text_starts_with(text_trim(line), "#![crate_name") ? text_find(line, "\"") : NULL;
        if (quote) return text_to_string((Text){quote + 1, strcspn(quote + 1, "\"\n")});
    }
    return NULL;
}

static const char *metadata_path(const char *crate_name) {
    return file_scratch_path(format("lib%s.rmeta", crate_name));
}

static void add_externs(const InputOptions *options, Input *input, CrateText *root, Strings *arguments) {
    vec_each (option, &options->externs) {
        const char *equals = strchr(*option, '='), *path = equals + 1;
        const char *name = text_to_string(text_between(*option, equals));
        DumpedCrate *library = dump_read(&input->dump, file_read_text(path), path);
        if (!library->metadata.length)
            fatal("`%s` is not a library's full dump\nhelp: make one with `mirc SOURCE -o %s`", path, path);
        vec_push(&root->dependencies, (Dependency){name, &library->text});
        vec_push(&input->sources, path);
        STRINGS_ADD(arguments, "--extern", format("%s=%s", name, metadata_path(library->text.name)));
    }
    vec_each (crate, &input->dump.crates) {
        const char *name = (*crate)->text.name;
        if (!strcmp(name, root->name) && options->crate_name)
            fatal("`%s` is also the name of a dependency\nhelp: choose another --crate-name", name);
        if (!strcmp(name, root->name)) root->name = format("crate_%s", name);
        file_write(metadata_path(name), metadata_decode((*crate)->metadata));
    }
    if (options->externs.count) STRINGS_ADD(arguments, "-L", format("dependency=%s", path_folder(metadata_path(""))));
}

/* A stream has no name that rustc could open again. */
static bool is_stream(const char *path) {
    return !strcmp(path, "-") || !file_is_plain(path) || !strcmp(path, "/dev/stdin") ||
           text_starts_with(text_of(path), "/dev/fd/");
}

static Command command_on(const Command *common, const char *folder, const char *file) {
    Command command = *common;
    command.arguments = (Strings){0};
    strings_append(&command.arguments, &common->arguments);
    command.folder = common->input.start ? NULL : folder;
    vec_push(&command.arguments, common->input.start ? "-" : *file == '-' ? format("./%s", file) : file);
    return command;
}

/* The printing runs spell types oddly and name files from their own folder, so the user hears from a plain one. */
static Process start_check(const Command *common, const InputOptions *options) {
    Command command = command_on(common, NULL, options->path);
    STRINGS_ADD(&command.arguments, format("--emit=metadata=%s", file_scratch_path("checked")),
                diagnostic_uses_colour() ? "--color=always" : "--color=never");
    if (!options->shows_warnings) STRINGS_ADD(&command.arguments, "-Awarnings");
    return process_start(&command);
}

static _Noreturn void fail(const ProcessResult *printing, const ProcessResult *check, const InputOptions *options) {
    if (options->externs.count && text_find(check->errors, "E0460"))
        diagnostic_set_footer("help: a dump for --extern must be made again when mirc or a crate that it uses changes");
    rustc_fail(check->status ? check : printing, options->path);
}

static Command common_command(const InputOptions *options, const Sysroot *sysroot, Text root_source, Input *input) {
    CrateText *root = input->root;
    Command common = rustc_command(sysroot->toolchain);
    if (is_stream(options->path)) common.input = root_source;
    add_externs(options, input, root, &common.arguments);
    source_add_device_arguments(&common.arguments, sysroot, root_source);
    STRINGS_ADD(&common.arguments, "--crate-type=rlib", "--crate-name", root->name,
                format("--edition=%u", root->edition), "-O");
    if (options->debug_assertions) STRINGS_ADD(&common.arguments, "-Cdebug-assertions=on");
    vec_each (cfg, &options->cfgs) STRINGS_ADD(&common.arguments, "--cfg", *cfg);
    return common;
}

Input source_load(const InputOptions *options, const Sysroot *sysroot, Text root_source) {
    DumpedCrate *root = NEW(DumpedCrate);
    const char *name = options->crate_name ? options->crate_name : declared_name(root_source);
    root->text = (CrateText){.name = name ? name : source_crate_name(options->path),
                             .edition = (unsigned)strtoul(options->edition ? options->edition : "2024", NULL, 10),
                             .debug_assertions = options->debug_assertions};
    Input input = {.dump.rustc_version = sysroot->toolchain->version, .root = &root->text};
    Command common = common_command(options, sysroot, root_source, &input);
    if (common.input.start) diagnostic_add_source("<anon>", root_source);

    const char *folder = path_folder(options->path);
    diagnostic_set_source_folder(folder);
    RustcJob job = {
        .command = command_on(&common, folder, path_name(options->path)), .has_spans = true, .is_awaited = true};
    STRINGS_ADD(&job.command.arguments, "-Awarnings");
    if (options->lists_sources)
        vec_push(&job.for_declarations, format("--emit=dep-info=%s", file_scratch_path("sources")));
    if (options->keeps_metadata)
        STRINGS_ADD(&job.for_metadata, format("--emit=metadata=%s", metadata_path(root->text.name)),
                    format("--remap-path-prefix=%s=", path_resolve(folder)));

    ProcessResult printing = rustc_print_crate(&job, &root->text);
    if (printing.status || options->shows_warnings) {
        ProcessResult check = process_finish(start_check(&common, options));
        if (printing.status || check.status) fail(&printing, &check, options);
        diagnostic_pass_on(check.errors);
    }
    if (options->lists_sources) source_read_dependencies(&input.sources, file_scratch_path("sources"), folder);
    if (options->keeps_metadata) root->metadata = metadata_encode(file_read(metadata_path(root->text.name)));
    vec_push(&input.dump.crates, root);
    return input;
}
