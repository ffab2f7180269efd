/* The side of cargo.h that Cargo runs in place of rustc. */
#include "importer/dump/cargo.h"
#include "importer/dump/cargo_crate.h"
#include "support/diagnostic.h"
#include "support/file.h"
#include <stdlib.h>
#include <string.h>

/* A command of Cargo's, taken apart. */
typedef struct {
    Strings kept; /* the arguments that every run gets */
    const char *crate_name, *root_file, *out_folder, *suffix;
    unsigned edition;
    Strings externs;
    bool is_for_gpu, only_prints, debug_assertions;
} Request;

bool cargo_is_calling(const char *program) {
    return environment_value(WRAPPED_RUSTC_VARIABLE) && !strcmp(path_name(program), "rustc");
}

/* The value of `NAME VALUE` or `NAME=VALUE` at `*at`, which it then passes; or NULL. */
static const char *take_option(char *const **at, const char *name) {
    Text word = text_of(**at);
    if (!text_skip(&word, name)) return NULL;
    if (text_skip(&word, "=")) return word.start;
    return !word.length && (*at)[1] ? *++*at : NULL;
}

static void note_setting(Request *request, Text setting) {
    if (text_skip(&setting, "extra-filename=")) request->suffix = setting.start;
    if (text_is(setting, "debug-assertions=on") || text_is(setting, "overflow-checks=on"))
        request->debug_assertions = true;
}

static Request read_request(char *const *at) {
    Request request = {.edition = 2015};
    for (const char *value; *at; at++) {
        char *const *first = at;
        if (take_option(&at, "--emit") || take_option(&at, "--crate-type")) continue;
        if ((value = take_option(&at, "--crate-name"))) {
            request.crate_name = value;
            continue;
        }
        if ((value = take_option(&at, "--target"))) {
            request.is_for_gpu = !strcmp(value, RUSTC_TARGET);
            continue;
        }
        if ((value = take_option(&at, "--out-dir")))
            request.out_folder = value;
        else if ((value = take_option(&at, "--edition")))
            request.edition = (unsigned)strtoul(value, NULL, 10);
        else if ((value = take_option(&at, "--extern")))
            vec_push(&request.externs, value);
        else if ((value = take_option(&at, "-C")))
            note_setting(&request, text_of(value));
        else if (take_option(&at, "--print"))
            request.only_prints = true;
        else if (**at != '-' && !request.root_file && file_is_plain(*at))
            request.root_file = *at;
        for (; first <= at; first++) vec_push(&request.kept, *first);
    }
    return request;
}

static bool has_namesake(const char *package) {
    const char *workspace = cargo_workspace_folder(getenv(PACKAGE_FOLDER_VARIABLE));
    if (!workspace) return false;
    Text lock = file_read_text(path_join(workspace, "Cargo.lock"));
    const char *entry = format("\nname = \"%s\"\n", package), *first = text_find(lock, entry);
    return first && text_find(text_from(lock, first + 1), entry);
}

/* MIR tells crates apart by name alone, so each of two versions of a package gets its version into its name. */
static const char *unique_name(const Request *request) {
    const char *name = request->crate_name;
    const char *package = environment_value("CARGO_PKG_NAME"), *version = environment_value("CARGO_PKG_VERSION");
    if (!package || !version) return name;
    if (!sysroot_has_name(name) && !has_namesake(package) && !cargo_crate_wants_renaming(request->out_folder, name))
        return name;
    return source_crate_name(format("%s_%s.rs", name, version));
}

/* Makes Cargo count the dump's inputs among the crate's own. */
static void extend_dep_info(const char *path, bool takes_cfgs) {
    Buffer text = {0};
    buffer_printf(&text, "%s\n# env-dep:" LIBRARIES_VARIABLE "=%s\n", file_read(path).start,
                  getenv(LIBRARIES_VARIABLE));
    if (takes_cfgs) {
        buffer_puts(&text, "# env-dep:" CFGS_VARIABLE "=");
        for (const char *at = getenv(CFGS_VARIABLE); *at; at++) {
            if (*at == '\n' || *at == '\\')
                buffer_puts(&text, *at == '\n' ? "\\n" : "\\\\");
            else
                buffer_add(&text, at, 1);
        }
        buffer_puts(&text, "\n");
    }
    file_write(path, buffer_text(&text));
}

static int dump_crate(const Request *request, const Sysroot *sysroot, Command command) {
    CrateText crate = {
        .name = unique_name(request), .edition = request->edition, .debug_assertions = request->debug_assertions};
    const char *stem = format("%s%s", request->crate_name, request->suffix);
    const char *metadata = format("%s/lib%s.rmeta", request->out_folder, stem);
    const char *dep_info = format("%s/%s.d", request->out_folder, stem);
    bool takes_cfgs = environment_value("CARGO_PRIMARY_PACKAGE");
    Text cfgs = text_of(takes_cfgs ? getenv(CFGS_VARIABLE) : "");
    for (Text cfg; text_next_line(&cfgs, &cfg);) STRINGS_ADD(&command.arguments, "--cfg", text_to_string(cfg));
    STRINGS_ADD(&command.arguments, "--crate-name", crate.name);

    RustcJob job = {.command = command, .has_spans = true};
    STRINGS_ADD(&job.for_metadata, "--emit=metadata,dep-info");
    ProcessResult result = rustc_print_crate(&job, &crate);
    diagnostic_pass_on(result.errors);
    if (result.status) return result.status;
    /* rustc finds an indirect dependency by its new name, and Cargo by its old one. */
    if (crate.name != request->crate_name) {
        file_write(metadata, file_read(format("%s/lib%s%s.rmeta", request->out_folder, crate.name, request->suffix)));
        file_write(dep_info, file_read(format("%s/%s%s.d", request->out_folder, crate.name, request->suffix)));
    }
    cargo_crate_store(&crate, &request->externs, metadata, sysroot);
    extend_dep_info(dep_info, takes_cfgs);
    return EXIT_SUCCESS;
}

int cargo_wrap_rustc(char *const *arguments) {
    const char *rustc = getenv(WRAPPED_RUSTC_VARIABLE);
    setenv("RUSTC", rustc, true);
    if (*arguments && cargo_is_calling(*arguments)) arguments++; /* as the wrapper of ourselves */
    Request request = read_request(arguments);
    if (!request.is_for_gpu || request.only_prints) {
        Command unchanged = {0};
        vec_push(&unchanged.arguments, rustc);
        strings_add(&unchanged.arguments, (const char *const *)arguments);
        process_replace(&unchanged);
    }
    const Sysroot *sysroot = sysroot_require(toolchain_current());
    Command command = rustc_command(sysroot->toolchain);
    strings_append(&command.arguments, &request.kept);
    source_add_device_arguments(&command.arguments, sysroot,
                                request.root_file ? file_read(request.root_file) : text_of(""));
    STRINGS_ADD(&command.arguments, "--crate-type=rlib");
    if (request.root_file && request.crate_name && request.out_folder && request.suffix)
        return dump_crate(&request, sysroot, command);
    /* A build script wants to know whether some code compiles for the target. */
    STRINGS_ADD(&command.arguments, "--emit=metadata", "--crate-name",
                request.crate_name ? request.crate_name : "probe");
    process_replace(&command);
}
