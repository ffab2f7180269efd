#include "importer/dump/toolchain.h"
#include "importer/dump/cache.h"
#include "support/diagnostic.h"
#include "support/file.h"
#include "support/map.h"
#include "support/process.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char version_prefix[] = "rustc 1.";

static const char *home_folder(const char *variable, const char *below_home) {
    if (environment_value(variable)) return environment_value(variable);
    return format("%s/%s", environment_value("HOME") ? getenv("HOME") : "", below_home);
}

static const char *rustup_home(void) { return home_folder("RUSTUP_HOME", ".rustup"); }

static const char *find_rustc(void) {
    const char *name = environment_value("RUSTC");
    if (name && strchr(name, '/')) return path_absolute(name);
    const char *found = program_find(name ? name : "rustc");
    if (found || name) return found ? path_absolute(found) : name;
    found = format("%s/bin/rustc", home_folder("CARGO_HOME", ".cargo"));
    return file_exists(found) ? found : NULL;
}

static uint64_t hash_contents(uint64_t hash, const char *path) {
    Text contents;
    return file_try_read(path, &contents) ? hash_mix(hash, text_hash(contents)) : hash;
}

/* Covers all that rustup looks at when it chooses a toolchain. */
static uint64_t hash_rustup_choice(uint64_t hash) {
    hash = hash_mix(hash, text_hash(text_of(rustup_home())));
    if (environment_value("RUSTUP_TOOLCHAIN")) return hash_mix(hash, text_hash(text_of(getenv("RUSTUP_TOOLCHAIN"))));
    Text settings = {0};
    file_try_read(format("%s/settings.toml", rustup_home()), &settings);
    hash = hash_mix(hash, text_hash(settings));
    for (const char *folder = path_resolve("."); folder; folder = strcmp(folder, "/") ? path_folder(folder) : NULL) {
        if (text_find(settings, format("\"%s\"", folder))) hash = hash_mix(hash, text_hash(text_of(folder)));
        hash = hash_contents(hash, format("%s/rust-toolchain", folder));
        hash = hash_contents(hash, format("%s/rust-toolchain.toml", folder));
    }
    return hash;
}

/* Such as "1.95.0". */
static Text release_of(const char *version) {
    const char *start = version + strlen("rustc ");
    return (Text){start, strspn(start, "0123456789.")};
}

static Toolchain *new_toolchain(const char *version) {
    if (!text_starts_with(text_of(version), version_prefix))
        fatal("expected a version of rustc, found `%.100s`", version);
    Toolchain *toolchain = NEW(Toolchain);
    toolchain->version = version;
    toolchain->minor = (unsigned)strtoul(version + strlen(version_prefix), NULL, 10);
    toolchain->cache = format("%s/rust-%.*s-%08" PRIx32, cache_folder(), TEXT_ARG(release_of(version)),
                              (uint32_t)text_hash(text_of(version)));
    return toolchain;
}

static const char *ask(const char *program, const char *question) {
    Command command = {0};
    STRINGS_ADD(&command.arguments, program, question);
    ProcessResult answer = process_run(&command);
    if (answer.status)
        fatal("`%s %s` failed with status %d\nnote: %.*s\nhelp: install Rust with rustup, or set RUSTC to a rustc that "
              "works",
              program, question, answer.status, TEXT_ARG(text_trim(answer.errors)));
    return text_to_string(text_trim(answer.output));
}

static uint64_t stamp_of(const char *program, const char *sysroot) {
    return hash_mix(file_stamp(program), file_stamp(format("%s/bin/rustc", sysroot)));
}

static const char *memo_text(const char *program, const char *version, const char *sysroot) {
    const char *facts = format("%s\n%s\n", version, sysroot);
    return format("%s%016" PRIx64 "\n", facts, hash_mix(stamp_of(program, sysroot), text_hash(text_of(facts))));
}

static bool recall(const char *memo, const char *program, const char **version, const char **sysroot) {
    Text contents, first, second;
    if (!file_try_read(memo, &contents)) return false;
    Text rest = contents;
    if (!text_next_line(&rest, &first) || !text_next_line(&rest, &second)) return false;
    *version = text_to_string(first);
    *sysroot = text_to_string(second);
    return text_is(contents, memo_text(program, *version, *sysroot));
}

static Toolchain *toolchain_of_program(const char *program) {
    bool is_proxy = file_is_same(program, format("%s/rustup", path_folder(program)));
    uint64_t key = text_hash(text_of(program));
    const char *memo = format("%s/programs/%016" PRIx64, cache_folder(), is_proxy ? hash_rustup_choice(key) : key);
    const char *version = NULL, *sysroot = NULL;
    if (!recall(memo, program, &version, &sysroot)) {
        version = ask(program, "-V");
        sysroot = ask(program, "--print=sysroot");
        /* Any other program, such as a version manager's shim, may choose anew each time. */
        bool is_steady = is_proxy || file_is_same(program, format("%s/bin/rustc", sysroot));
        if (is_steady && folder_create(path_folder(memo)))
            file_try_write(memo, text_of(memo_text(program, version, sysroot)));
    }
    Toolchain *toolchain = new_toolchain(version);
    toolchain->sysroot = sysroot;
    toolchain->rustc = is_proxy ? format("%s/bin/rustc", sysroot) : program;
    return toolchain;
}

static Toolchain *chosen(Toolchain *toolchain) {
    if (toolchain->minor < OLDEST_RUST_MINOR)
        fatal("mirc needs Rust 1.%d or later, but this is %s\nhelp: run `rustup update`, or set RUSTC to a newer rustc",
              OLDEST_RUST_MINOR, toolchain->version);
    if (toolchain->minor > NEWEST_TESTED_RUST_MINOR)
        diagnostic_set_footer(format("note: %s is untested: this mirc knows Rust 1.%d to 1.%d", toolchain->version,
                                     OLDEST_RUST_MINOR, NEWEST_TESTED_RUST_MINOR));
    return toolchain;
}

Toolchain *toolchain_current(void) {
    const char *program = find_rustc();
    if (!program) fatal("cannot find `rustc`\nhelp: install Rust with rustup, or set RUSTC to the program");
    return chosen(toolchain_of_program(program));
}

typedef struct {
    const char *program;
    Toolchain *found;
} Probe;

static void probe(void *context) {
    Probe *candidate = context;
    candidate->found = toolchain_of_program(candidate->program);
}

/* The current toolchain or one of rustup's, of the same release; or NULL. */
static Toolchain *find_installed(const char *version) {
    Strings programs = {0};
    if (find_rustc()) vec_push(&programs, find_rustc());
    Strings names = folder_list(format("%s/toolchains", rustup_home()));
    vec_each (name, &names) vec_push(&programs, format("%s/toolchains/%s/bin/rustc", rustup_home(), *name));
    vec_each (program, &programs) {
        Probe candidate = {*program, NULL};
        if (!diagnostic_attempt(probe, &candidate) &&
            text_equal(release_of(candidate.found->version), release_of(version)))
            return candidate.found;
    }
    return NULL;
}

static Toolchain *require_installed(const char *version) {
    Toolchain *installed = find_installed(version);
    Text release = release_of(version);
    if (!installed)
        fatal("this dump needs Rust %.*s, which is not installed\nhelp: run `rustup toolchain install %.*s --component "
              "rust-src`, set RUSTC to that rustc, or make the dump again from its source",
              TEXT_ARG(release), TEXT_ARG(release));
    return installed;
}

Toolchain *toolchain_of_version(const char *version) {
    Toolchain *toolchain = new_toolchain(version);
    return chosen(file_exists(toolchain->cache) ? toolchain : require_installed(version));
}

void toolchain_require_rustc(Toolchain *toolchain) {
    if (toolchain->rustc) return;
    Toolchain *installed = require_installed(toolchain->version);
    /* Metadata that another build of rustc wrote would be of no use to this cache. */
    if (strcmp(installed->version, toolchain->version) != 0)
        fatal("the cache of %s is incomplete, and that build of rustc is not installed\nhelp: remove `%s`",
              toolchain->version, toolchain->cache);
    *toolchain = *installed;
}

const char *toolchain_library_source(const Toolchain *toolchain) {
    const char *folder = environment_value("MIRC_RUST_SRC");
    if (!folder) folder = format("%s/lib/rustlib/src/rust/library", toolchain->sysroot);
    if (!file_exists(format("%s/core/src/lib.rs", folder)))
        fatal("the standard library's source is not in `%s`\nhelp: run `rustup component add rust-src`, or set "
              "MIRC_RUST_SRC to the `library` folder of Rust %.*s",
              folder, TEXT_ARG(release_of(toolchain->version)));
    return path_resolve(folder);
}
