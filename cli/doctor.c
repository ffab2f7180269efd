#include "cli/doctor.h"
#include "cli/run.h"
#include "emit/toolkit.h"
#include "importer/dump/cache.h"
#include "importer/dump/sysroot.h"
#include "support/file.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    Toolchain *toolchain;
    const char *finding;
} Examination;

/* A check that fails ends with the error that a compilation would give, remedy included. */
typedef struct {
    const char *name;
    void (*check)(void *examination);
    const char *needed_for; /* NULL if for everything */
} Check;

static void check_rustc(void *context) {
    Examination *exam = context;
    exam->toolchain = toolchain_current();
    exam->finding = format("%s at %s%s", exam->toolchain->version, exam->toolchain->rustc,
                           exam->toolchain->minor > NEWEST_TESTED_RUST_MINOR ? ", which is untested" : "");
}

static void check_source(void *context) {
    Examination *exam = context;
    if (!exam->toolchain) fatal("it belongs to rustc\nhelp: once that works, run `rustup component add rust-src`");
    exam->finding = toolchain_library_source(exam->toolchain);
}

static void check_cache(void *context) {
    Examination *exam = context;
    const char *folder = cache_folder();
    bool is_ready = exam->toolchain && sysroot_is_cached(exam->toolchain);
    if (!is_ready && !cache_is_writable(folder))
        fatal("cannot write `%s`: %s\nhelp: run `export MIRC_CACHE=FOLDER` with a writable one", folder,
              strerror(errno));
    exam->finding = format("%s, %s", folder, is_ready ? "ready" : "to be filled by the next compilation");
}

static const char *remedy_for_toolkit(void) {
    return format("%s\nhelp: or run `pip install --target \"${XDG_DATA_HOME:-$HOME/.local/share}/mirc/cuda\" "
                  "'nvidia-cuda-nvcc==13.0.*' 'nvidia-nvvm==13.0.*'`",
                  toolkit_remedy);
}

static void check_ptxas(void *context) {
    const char *path = toolkit_find_program("ptxas");
    if (!path) fatal("not found\nhelp: %s", remedy_for_toolkit());
    Command command = {0};
    STRINGS_ADD(&command.arguments, path, "--version");
    ProcessResult result = process_run(&command);
    const char *release = text_find(result.output, "release ");
    if (result.status || !release) fatal("`%s --version` failed\nhelp: %s", path, remedy_for_toolkit());
    ((Examination *)context)->finding = format("%.*s at %s", (int)strcspn(release, ",\n"), release, path);
}

static void check_libdevice(void *context) {
    if (!(((Examination *)context)->finding = toolkit_find_libdevice()))
        fatal("not found\nhelp: %s", remedy_for_toolkit());
}

static void open_gpu(void *unused __attribute__((unused))) { run_uses_gpu(&(RunOptions){.device = "gpu"}); }

static void check_driver(void *context) {
    const char *fault = diagnostic_attempt(open_gpu, NULL);
    if (fault)
        fatal("%s\nhelp: with an NVIDIA GPU, run `sudo apt install nvidia-driver`, or on Ubuntu `sudo ubuntu-drivers "
              "install`",
              fault);
    ((Examination *)context)->finding = format("an sm_%u GPU", run_gpu_architecture());
}

static const Check checks[] = {
    {"rustc", check_rustc, NULL},
    {"rust-src", check_source, NULL},
    {"cache", check_cache, NULL},
    {"ptxas", check_ptxas, "cubins, fatbins and --verify"},
    {"libdevice", check_libdevice, "maths functions such as `sin`"},
    {"driver", check_driver, "running on a GPU"},
};

bool doctor_examine(void) {
    Examination exam = {0};
    bool can_compile = true;
    for (const Check *check = checks; check < checks + COUNT_OF(checks); check++) {
        const char *fault = diagnostic_attempt(check->check, &exam);
        Text rest = text_of(fault ? fault : exam.finding), line = rest;
        text_next_line(&rest, &line);
        printf("%-7s %-9s %.*s\n",
               !fault              ? "ok"
               : check->needed_for ? "missing"
                                   : "error",
               check->name, TEXT_ARG(line));
        if (fault && check->needed_for) printf("%18snote: needed only for %s\n", "", check->needed_for);
        while (text_next_line(&rest, &line)) printf("%18s%.*s\n", "", TEXT_ARG(line));
        can_compile &= !fault || check->needed_for;
    }
    return can_compile;
}
