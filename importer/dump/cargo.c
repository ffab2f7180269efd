#include "importer/dump/cargo.h"
#include "importer/dump/cache.h"
#include "importer/dump/cargo_crate.h"
#include "support/diagnostic.h"
#include "support/file.h"
#include "support/yaml_text.h"
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *cargo_workspace_folder(const char *package_folder) {
    for (const char *folder = package_folder;; folder = path_folder(folder)) {
        if (file_exists(path_join(folder, "Cargo.lock"))) return folder;
        if (!strcmp(folder, "/")) return NULL;
    }
}

static const char *find_cargo(const Toolchain *toolchain) {
    const char *own = format("%s/bin/cargo", toolchain->sysroot),
               *found = file_exists(own) ? own : program_find("cargo");
    if (!found) fatal("cannot find `cargo`\nhelp: install it in the way that you installed rustc");
    return path_absolute(found);
}

/* A profile of our own has its own folder and lock, so a build script may run mirc inside another build. */
static void add_profile(Strings *arguments, bool debug_assertions) {
    const char *name = debug_assertions ? "mirc-debug" : "mirc";
    STRINGS_ADD(arguments, "--profile", name, "--config", format("profile.%s.inherits=\"release\"", name), "--config",
                format("profile.%s.incremental=false", name));
    if (debug_assertions)
        STRINGS_ADD(arguments, "--config", "profile.mirc-debug.debug-assertions=true", "--config",
                    "profile.mirc-debug.overflow-checks=true");
}

/* A link named `rustc` to this program. It is RUSTC too, since older build scripts probe that with no wrapper.
 * Cargo remembers what the program at a path has answered, so each toolchain has its own. */
static const char *wrapper_link(const Toolchain *toolchain) {
    const char *self = path_resolve("/proc/self/exe");
    if (!self) fatal("cannot find mirc's own program, which Cargo must run: %s", strerror(errno));
    const char *link = format("%s/wrappers/%016" PRIx64 "/rustc", toolchain->cache, text_hash(text_of(self)));
    if (!file_exists(link) && !cache_is_writable(path_folder(link))) link = file_scratch_path("rustc");
    if (symlink(self, link) && !file_exists(link)) fatal("cannot create `%s`: %s", link, strerror(errno));
    return link;
}

static Command cargo_command(const InputOptions *options, const Sysroot *sysroot, const char *manifest) {
    const char *rustc = sysroot->toolchain->rustc, *wrapper = wrapper_link(sysroot->toolchain);
    Command command = {.folder = path_folder(manifest), .shares_errors = true};
    STRINGS_ADD(&command.arguments, find_cargo(sysroot->toolchain), "check", "--lib", "--manifest-path", manifest,
                "--target", RUSTC_TARGET, "--message-format=json-render-diagnostics",
                diagnostic_uses_colour() ? "--color=always" : "--color=never");
    add_profile(&command.arguments, options->debug_assertions);
    strings_append(&command.arguments, &options->cargo_arguments);

    Buffer cfgs = {0};
    vec_each (cfg, &options->cfgs) buffer_printf(&cfgs, "%s\n", *cfg);
    STRINGS_ADD(&command.environment, format("RUSTC=%s", wrapper), format("RUSTC_WRAPPER=%s", wrapper),
                "RUSTC_WORKSPACE_WRAPPER", format(WRAPPED_RUSTC_VARIABLE "=%s", rustc),
                format("MIRC_CACHE=%s", cache_folder()), format(PACKAGE_FOLDER_VARIABLE "=%s", command.folder),
                format(CFGS_VARIABLE "=%s", buffer_string(&cfgs)),
                format(LIBRARIES_VARIABLE "=%016" PRIx64, sysroot->key));
    /* A build script is given the flags of its own target in this. */
    if (environment_value("OUT_DIR")) vec_push(&command.environment, "CARGO_ENCODED_RUSTFLAGS");
    return command;
}

static const yaml_node_t *member(yaml_document_t *document, const yaml_node_t *object, const char *key) {
    if (!object || object->type != YAML_MAPPING_NODE) return NULL;
    for (const yaml_node_pair_t *pair = object->data.mapping.pairs.start; pair < object->data.mapping.pairs.top; pair++)
        if (!strcmp((const char *)yaml_document_get_node(document, pair->key)->data.scalar.value, key))
            return yaml_document_get_node(document, pair->value);
    return NULL;
}

static const char *string_of(const yaml_node_t *node) {
    return node && node->type == YAML_SCALAR_NODE ? format("%s", (const char *)node->data.scalar.value) : NULL;
}

typedef struct {
    const char *metadata, *manifest;
} Artifact;

/* Cargo's messages are JSON, which is YAML. False unless this one reports a crate for the GPU. */
static bool read_artifact(Text message, Artifact *artifact) {
    if (!text_starts_with(message, "{\"reason\":\"compiler-artifact\"")) return false;
    yaml_parser_t parser;
    yaml_document_t document;
    yaml_text_open(&parser, message);
    if (!yaml_parser_load(&parser, &document)) fatal("cannot read Cargo's message: %s", parser.problem);
    const yaml_node_t *root = yaml_document_get_root_node(&document), *files = member(&document, root, "filenames");
    *artifact = (Artifact){.manifest = string_of(member(&document, root, "manifest_path"))};
    if (files && files->type == YAML_SEQUENCE_NODE && files->data.sequence.items.start < files->data.sequence.items.top)
        artifact->metadata = string_of(yaml_document_get_node(&document, *files->data.sequence.items.start));
    yaml_document_delete(&document);
    yaml_parser_delete(&parser);
    return artifact->manifest && artifact->metadata && !strcmp(path_extension(artifact->metadata), ".rmeta") &&
           strstr(artifact->metadata, "/" RUSTC_TARGET "/");
}

static bool is_a_dependency(const Dump *dump, const CrateText *crate) {
    vec_each (other, &dump->crates) {
        vec_each (dependency, &(*other)->text.dependencies) {
            if (dependency->crate == crate) return true;
        }
    }
    return false;
}

static CrateText *only_root(const Dump *dump, const char *manifest) {
    Strings names = {0};
    vec_each (crate, &dump->crates) {
        if (!is_a_dependency(dump, &(*crate)->text)) vec_push(&names, (*crate)->text.name);
    }
    if (!names.count) fatal("`%s` has no library for the GPU\nhelp: put the kernels in src/lib.rs", manifest);
    if (names.count > 1)
        fatal("`%s` has several libraries: %s\nhelp: choose one with --package", manifest, strings_join(&names, ", "));
    return &vec_last(&dump->crates)->text;
}

static void add_sources(Input *input, const Artifact *artifact, const char *workspace) {
    const char *stem = path_stem(artifact->metadata) + strlen("lib");
    source_read_dependencies(&input->sources, format("%s/%s.d", path_folder(artifact->metadata), stem), workspace);
    vec_push(&input->sources, artifact->manifest);
    const char *script = format("%s/build.rs", path_folder(artifact->manifest));
    if (file_exists(script)) vec_push(&input->sources, script);
}

Input cargo_load(const InputOptions *options, const Sysroot *sysroot, const char *manifest) {
    Command command =
        cargo_command(options, sysroot, path_join(path_resolve(path_folder(manifest)), path_name(manifest)));
    ProcessResult result = process_run(&command);
    diagnostic_pass_on(result.errors);
    if (result.status) fatal("Cargo could not build `%s`", manifest);

    const char *workspace = cargo_workspace_folder(command.folder);
    diagnostic_set_source_folder(workspace);
    Input input = {.dump.rustc_version = sysroot->toolchain->version};
    Artifact artifact;
    for (Text message; text_next_line(&result.output, &message);) {
        if (!read_artifact(message, &artifact)) continue;
        DumpedCrate *crate = cargo_crate_load(&input.dump, artifact.metadata);
        if (options->keeps_metadata) crate->metadata = metadata_encode(file_read(artifact.metadata));
        if (options->lists_sources) add_sources(&input, &artifact, workspace);
    }
    if (cargo_crate_request_renames(&input.dump)) return cargo_load(options, sysroot, manifest);
    if (workspace) STRINGS_ADD(&input.sources, path_join(workspace, "Cargo.lock"), path_join(workspace, "Cargo.toml"));
    input.root = only_root(&input.dump, manifest);
    return input;
}
