#include "importer/dump/sysroot.h"
#include "importer/dump/cache.h"
#include "importer/dump/stored.h"
#include "importer/import.h"
#include "support/diagnostic.h"
#include "support/embedded.h"
#include "support/file.h"
#include "support/map.h"
#include "support/version.h"
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Raise it when the same library would be printed or compiled differently. */
enum { RECIPE_VERSION = 3, LIBRARY_EDITION = 2024 };

typedef enum {
    FROM_RUST_SOURCE,
    STUB, /* rustc wants this crate beside `core`, but nothing calls it */
    OWN,
    OWN_MACROS, /* runs inside rustc, on the host */
    OWN_HIDDEN, /* called only by the code that mirc generates, so rustc is not told of it */
    OWN_WITH_CATALOG,
} Origin;

typedef struct {
    const char *name;
    Origin origin;
    const char *needs[2]; /* the libraries that it names, besides `core` */
    const char *extern_as[2];
} Recipe;

static const Recipe recipes[] = {
    {.name = "core", .origin = FROM_RUST_SOURCE},
    {.name = "compiler_builtins", .origin = STUB},
    {.name = "alloc", .origin = FROM_RUST_SOURCE},
    {.name = "std", .origin = OWN, .needs = {"alloc"}},
    {.name = "cuda_device_macros", .origin = OWN_MACROS},
    {.name = "cuda_device",
     .origin = OWN_WITH_CATALOG,
     .needs = {"cuda_device_macros"},
     .extern_as = {"cuda_device", "cuda_host"}},
    {.name = "compiler_builtins", .origin = OWN_HIDDEN},
};

static const char stub_source[] = "#![no_std]\n#![feature(compiler_builtins)]\n#![compiler_builtins]\n";
static const char crates_prefix[] = "runtime/crates/";

typedef struct {
    const Recipe *recipe;
    Sysroot *below; /* holds the libraries before this one */
    uint64_t key;
    const char *entry, *index_entry;
} Library;
typedef VEC(Library) Libraries;

static Text (*generator)(void);

void sysroot_set_generator(Text (*generate_operations)(void)) { generator = generate_operations; }

static bool is_own(const Recipe *recipe) { return recipe->origin >= OWN; }

static bool has_bodies(const Recipe *recipe) { return recipe->origin != STUB && recipe->origin != OWN_MACROS; }

/* Zero if there are no such files. */
static uint64_t hash_embedded(const char *prefix) {
    uint64_t hash = 0;
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (text_starts_with(text_of(file->path), prefix))
            hash = hash_mix(hash_mix(hash, file->hash), text_hash(text_of(file->path)));
    return hash;
}

static uint64_t hash_source(const Recipe *recipe) {
    return hash_embedded(format("%s%s/", crates_prefix, recipe->name));
}

static uint64_t key_of(const Recipe *recipe, const Libraries *earlier) {
    uint64_t key = hash_mix(RECIPE_VERSION, is_own(recipe) ? hash_source(recipe) : 0);
    if (recipe->origin == OWN_WITH_CATALOG)
        key = hash_mix(hash_mix(key, hash_embedded("runtime/catalog/")), embedded_generator_hash);
    vec_each (library, earlier) {
        for (size_t i = 0; i < COUNT_OF(recipe->needs) && recipe->needs[i]; i++)
            if (!strcmp(recipe->needs[i], library->recipe->name)) key = hash_mix(key, library->key);
    }
    return key;
}

static Libraries list_libraries(Sysroot *sysroot) {
    Libraries libraries = {0};
    for (const Recipe *recipe = recipes; recipe < recipes + COUNT_OF(recipes); recipe++) {
        if (is_own(recipe) && !hash_source(recipe)) continue;
        Library library = {.recipe = recipe, .below = sysroot, .key = key_of(recipe, &libraries)};
        library.entry = format("%s/%s-%016" PRIx64, sysroot->toolchain->cache, recipe->name, library.key);
        library.index_entry = format("%s-index-%s-%d", library.entry, MIRC_VERSION, INDEX_VERSION);
        vec_push(&libraries, library);
    }
    return libraries;
}

static void write_source(const char *folder, const char *name, Text contents) {
    const char *path = format("%s/%s", folder, name);
    if (!folder_create(path_folder(path))) fatal("cannot create `%s`: %s", path_folder(path), strerror(errno));
    file_write(path, contents);
}

void sysroot_write_sources(const char *folder) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        Text name = text_of(file->path);
        if (text_skip(&name, crates_prefix)) write_source(folder, name.start, file->contents);
    }
    write_source(folder, "cuda_device/src/ops.rs", generator());
}

/* The folder is renamed in all that rustc writes, so that no output depends on where the source lay. */
static Command library_command(const Library *library) {
    const Recipe *recipe = library->recipe;
    Command command = rustc_command(library->below->toolchain);
    command.folder = is_own(recipe) ? file_scratch_path("crates") : toolchain_library_source(library->below->toolchain);
    if (is_own(recipe) && !folder_exists(command.folder)) sysroot_write_sources(command.folder);
    if (recipe->origin == STUB) command.input = text_of(stub_source);
    STRINGS_ADD(&command.arguments,
                recipe->origin == STUB ? "-" : format("%s/%s/src/lib.rs", command.folder, recipe->name), "--crate-name",
                recipe->name, format("--edition=%d", LIBRARY_EDITION), "--cap-lints=allow",
                format("--remap-path-prefix=%s=/rustc/%s", command.folder, is_own(recipe) ? "mirc" : "library"));
    if (recipe->origin == OWN_MACROS) return command;
    STRINGS_ADD(&command.arguments, "--crate-type=rlib", "-O");
    strings_append(&command.arguments, &library->below->arguments);
    if (!is_own(recipe)) STRINGS_ADD(&command.arguments, "-Zforce-unstable-if-unmarked");
    if (recipe->origin == OWN_HIDDEN) STRINGS_ADD(&command.arguments, "-Cmetadata=mirc");
    if (recipe->origin == OWN_WITH_CATALOG) STRINGS_ADD(&command.arguments, "--extern", recipe->needs[0]);
    return command;
}

static void report_progress(const Library *library) {
    static bool has_begun;
    const Toolchain *toolchain = library->below->toolchain;
    if (!has_begun)
        fprintf(stderr, "mirc: preparing the libraries of %s, once, in %s\n", toolchain->version, cache_folder());
    has_begun = true;
    if (has_bodies(library->recipe)) fprintf(stderr, "mirc:   %s\n", library->recipe->name);
}

static void fill_library(const char *draft, void *context) {
    const Library *library = context;
    const Recipe *recipe = library->recipe;
    toolchain_require_rustc(library->below->toolchain);
    RustcJob job = {.command = library_command(library), .is_large = recipe->origin == FROM_RUST_SOURCE};
    report_progress(library);
    if (recipe->origin == OWN_MACROS)
        STRINGS_ADD(&job.for_metadata, "--crate-type=proc-macro", "--extern=proc_macro", "-Copt-level=1",
                    "-Cstrip=symbols");
    else if (recipe->origin != OWN_HIDDEN)
        STRINGS_ADD(&job.for_metadata, "--emit=metadata");
    if (job.for_metadata.count) STRINGS_ADD(&job.for_metadata, "--out-dir", draft);

    CrateText crate = {.name = recipe->name};
    ProcessResult result = has_bodies(recipe) ? rustc_print_crate(&job, &crate)
                                              : process_finish(rustc_start(&job.command, &job.for_metadata));
    if (result.status) rustc_fail(&result, recipe->name);
    stored_write_sections(&crate, draft, cache_write);
}

static CrateText *load_library(const Library *library) {
    CrateText *crate = NEW(CrateText);
    *crate = (CrateText){.name = library->recipe->name, .edition = LIBRARY_EDITION, .is_sysroot = true};
    stored_map_sections(crate, library->entry);
    sysroot_add_dependencies(library->below, crate);
    return crate;
}

typedef struct {
    CrateText *crate;
    const char *draft;
} Indexing;

static void write_index(void *context) {
    const Indexing *indexing = context;
    cache_write(indexing->draft, "index", crate_index(indexing->crate));
}

/* In a copy of the process, so that a first run compiles from the same state as any other. */
static void fill_index(const char *draft, void *crate) {
    if (process_run_copy(write_index, &(Indexing){crate, draft}))
        fatal("could not index `%s`", ((CrateText *)crate)->name);
}

static void add_library(Sysroot *sysroot, Library *library) {
    const Recipe *recipe = library->recipe;
    cache_require(library->entry, fill_library, library);
    if (recipe->origin != OWN_HIDDEN) STRINGS_ADD(&sysroot->arguments, "-L", format("all=%s", library->entry));
    sysroot->key = hash_mix(sysroot->key, text_hash(text_of(library->index_entry)));
    if (!has_bodies(recipe)) return;

    CrateText *crate = load_library(library);
    cache_require(library->index_entry, fill_index, crate);
    crate->index = file_read(format("%s/index", library->index_entry));
    vec_push(&sysroot->crates, (Dependency){recipe->name, crate});
    for (size_t i = 0; i < COUNT_OF(recipe->extern_as) && recipe->extern_as[i]; i++) {
        const char *name = recipe->extern_as[i];
        vec_push(&sysroot->externs, format("%s=%s/lib%s.rmeta", name, library->entry, recipe->name));
        if (strcmp(name, recipe->name) != 0) vec_push(&sysroot->crates, (Dependency){name, crate});
    }
}

const Sysroot *sysroot_require(Toolchain *toolchain) {
    Sysroot *sysroot = NEW(Sysroot);
    sysroot->toolchain = toolchain;
    /* That folder is no sysroot, which hides any `core` that was installed for the target. */
    STRINGS_ADD(&sysroot->arguments, "--target=" RUSTC_TARGET, "--sysroot", toolchain->cache);
    Libraries libraries = list_libraries(sysroot);
    vec_each (library, &libraries) add_library(sysroot, library);
    return sysroot;
}

bool sysroot_is_cached(Toolchain *toolchain) {
    Libraries libraries = list_libraries(&(Sysroot){.toolchain = toolchain});
    vec_each (library, &libraries) {
        if (!cache_has(library->entry) || (has_bodies(library->recipe) && !cache_has(library->index_entry)))
            return false;
    }
    return true;
}

void sysroot_add_dependencies(const Sysroot *sysroot, CrateText *crate) {
    vec_each (library, &sysroot->crates) {
        bool is_hidden = false;
        vec_each (own, &crate->dependencies) is_hidden |= !strcmp(own->extern_name, library->extern_name);
        if (!is_hidden) vec_push(&crate->dependencies, *library);
    }
}

bool sysroot_has_name(const char *name) {
    for (size_t i = 0; i < COUNT_OF(recipes); i++)
        if (!strcmp(recipes[i].name, name)) return true;
    return false;
}
