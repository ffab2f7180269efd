#include "cli/doctor.h"
#include "cli/option_table.h"
#include "cli/pipeline.h"
#include "importer/dump/cargo.h"
#include "support/file.h"
#include "support/version.h"
#include <errno.h>
#include <llvm/Config/llvm-config.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The importer recurses over types and calls. Pages that it does not reach cost nothing. */
enum { STACK_SIZE = 512 << 20 };

typedef struct {
    int count;
    char **words;
} CommandLine;

static int perform(const CommandLine *line) {
    sysroot_set_generator(catalog_declarations);
    if (cargo_is_calling(line->words[0])) return cargo_wrap_rustc(line->words + 1);
    Options options = options_read(line->count, line->words);
    switch (options.action) {
    case ACTION_COMPILE: pipeline_compile(&options); break;
    case ACTION_RUN: pipeline_run(&options); break;
    case ACTION_DOCTOR: return doctor_examine() ? EXIT_SUCCESS : EXIT_INPUT_ERROR;
    case ACTION_CATALOG: file_write("-", catalog_reference()); break;
    case ACTION_CRATES: sysroot_write_sources(options.input.path); break;
    case ACTION_COMPLETION: file_write("-", completion_script(options.input.path)); break;
    case ACTION_HELP: file_write("-", help_text()); break;
    case ACTION_VERSION: file_write("-", text_of("mirc " MIRC_VERSION " (LLVM " LLVM_VERSION_STRING ")\n")); break;
    }
    return EXIT_SUCCESS;
}

/* Skips LLVM's destructors, which only cost time. */
static void *perform_and_exit(void *line) {
    int status = perform(line);
    if (fflush(stdout) || ferror(stdout)) fatal("cannot write standard output: %s", strerror(errno));
    quick_exit(status);
}

int main(int count, char **words) {
    signal(SIGXFSZ, SIG_IGN); /* so that a write past the limit is an error like any other */
    signal(SIGCHLD, SIG_DFL); /* a parent that ignores it would hide the status of rustc */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t compiler;
    CommandLine line = {count, words};
    int failure = pthread_create(&compiler, &attributes, perform_and_exit, &line);
    if (failure) fatal("cannot reserve %d MB for the stack: %s", STACK_SIZE >> 20, strerror(failure));
    return pthread_join(compiler, NULL);
}
