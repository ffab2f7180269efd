#include "importer/dump/input.h"
#include "importer/dump/cargo.h"
#include "importer/dump/source.h"
#include "importer/dump/stock.h"
#include "support/diagnostic.h"
#include "support/file.h"
#include <stdlib.h>
#include <string.h>

static void refuse_option(bool is_given, const char *option, const char *input) {
    if (is_given) fatal_usage("`%s` does not apply to %s", option, input);
}

static void link_sysroot(Input *input, const Sysroot *sysroot) {
    vec_each (crate, &input->dump.crates) sysroot_add_dependencies(sysroot, &(*crate)->text);
}

static Input load_rust(const InputOptions *options, const Sysroot *sysroot, Text source) {
    Input input = source_load(options, sysroot, source);
    link_sysroot(&input, sysroot);
    return input;
}

typedef struct {
    const InputOptions *options;
    const Sysroot *sysroot;
    Input input;
} Trial;

static void compile_stock(void *context) {
    Trial *trial = context;
    trial->options->try_compiling(trial->options->context, trial->input.root);
}

static void exit_unless_stock_compiles(void *trial) {
    if (diagnostic_attempt(compile_stock, trial)) quick_exit(EXIT_FAILURE);
}

static Input load_stock(const InputOptions *options, Input input) {
    const Sysroot *sysroot = sysroot_require(toolchain_current());
    input.root->debug_assertions = options->debug_assertions;
    if (options->edition) input.root->edition = (unsigned)strtoul(options->edition, NULL, 10);
    link_sysroot(&input, sysroot);
    InputOptions beside = *options;
    beside.path = path_join(path_folder(options->path), format("%s.rs", path_stem(options->path)));
    if (!stock_is_from_rustc(input.root->bodies.text) || !file_is_plain(beside.path)) return input;
    Trial trial = {options, sysroot, input};
    if (!options->keeps_metadata && !process_run_copy(exit_unless_stock_compiles, &trial)) return input;
    if (!stock_is_reproduced(input.root->bodies.text, sysroot->toolchain, &beside)) {
        diagnostic_set_footer(
            format("note: `%s` was not consulted, since rustc does not make this dump from it", beside.path));
        return input;
    }
    Input full = load_rust(&beside, sysroot, file_read(beside.path));
    vec_push(&full.sources, options->path);
    return full;
}

static Input load_dump(const InputOptions *options, Text text) {
    refuse_option(options->externs.count, "--extern", "a dump, which holds its dependencies");
    const char *name = strcmp(options->path, "-") ? options->path : "<stdin>";
    if (name != options->path) diagnostic_add_source(name, text_of(text_to_string(text)));
    diagnostic_set_source_folder(path_folder(options->path));
    Input input = {0};
    input.root = &dump_read(&input.dump, text, path_name(name))->text;
    if (name == options->path) vec_push(&input.sources, name);
    if (input.root->is_stock) return load_stock(options, input);

    static const char full[] = "this dump, which rustc has already configured\nhelp: give it when the dump is made";
    refuse_option(options->cfgs.count, "--cfg", full);
    refuse_option(options->debug_assertions && !input.root->debug_assertions, "--debug-assertions", full);
    link_sysroot(&input, sysroot_require(toolchain_of_version(input.dump.rustc_version)));
    return input;
}

static Input load_package(const InputOptions *options, const char *manifest) {
    static const char package[] = "a Cargo package\nhelp: set it in Cargo.toml";
    refuse_option(options->externs.count, "--extern", package);
    refuse_option(options->edition, "--edition", package);
    refuse_option(options->crate_name, "--crate-name", package);
    file_read(manifest);
    const Sysroot *sysroot = sysroot_require(toolchain_current());
    Input input = cargo_load(options, sysroot, manifest);
    link_sysroot(&input, sysroot);
    return input;
}

Input input_load(const InputOptions *options) {
    const char *path = options->path, *extension = path_extension(path);
    if (folder_exists(path)) return load_package(options, path_join(path, "Cargo.toml"));
    if (!strcmp(extension, ".toml")) return load_package(options, path);
    if (options->cargo_arguments.count)
        refuse_option(true, options->cargo_arguments.items[0], "anything but a Cargo package");
    Text text = file_read_text(path);
    if (!strcmp(extension, ".mir") || (strcmp(extension, ".rs") != 0 && dump_is_mir(text)))
        return load_dump(options, text);
    return load_rust(options, sysroot_require(toolchain_current()), text);
}
