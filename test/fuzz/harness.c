/* Stands in for support/arena.c, so that AddressSanitizer sees each allocation and all are freed after each input. */
#include "test/fuzz/harness.h"
#include "support/arena.h"
#include "support/diagnostic.h"
#include "support/file.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Real allocations this large cost nothing until they are touched, but here they would. */
enum { LARGEST_ALLOCATION = 256 << 20 };

/* globals.h gathers mirc's variables between these. */
extern char __start_mirc_data[] __attribute__((weak)), __stop_mirc_data[] __attribute__((weak));
extern char __start_mirc_bss[], __stop_mirc_bss[];

typedef struct {
    char *start, *end, *saved;
} Globals;

static Globals globals[2];
static void **allocations;
static size_t allocation_count, allocation_room, kept_count;

void *arena_alloc(size_t size) {
    if (size > LARGEST_ALLOCATION) fatal("out of memory");
    if (allocation_count == allocation_room) {
        void **larger = realloc(allocations, (allocation_room = 2 * allocation_room + 1) * sizeof *allocations);
        if (!larger) abort();
        allocations = larger;
    }
    return allocations[allocation_count++] = calloc(1, size);
}

void *arena_copy(const void *source, size_t size) {
    void *copy = arena_alloc(size);
    if (size) memcpy(copy, source, size);
    return copy;
}

Text fuzz_as_text_file(Text contents) {
    static int descriptor;
    if (!descriptor) descriptor = memfd_create("input", 0);
    if (ftruncate(descriptor, 0) || pwrite(descriptor, contents.start, contents.length, 0) < 0) abort();
    return file_read_text(format("/proc/self/fd/%d", descriptor));
}

void fuzz_must_succeed(void (*work)(void *context), void *context) {
    const char *error = diagnostic_attempt(work, context);
    if (!error) return;
    fprintf(stderr, "unexpected error: %s\n", error);
    abort();
}

/* The sanitizer's red zones lie between the variables, so `memcpy` may not do this. */
__attribute__((no_sanitize("address"), no_builtin)) static void copy_globals(char *to, const char *from, size_t size) {
    for (size_t i = 0; i < size; i++) to[i] = from[i];
}

static void prepare(void) {
    if (fuzz_prepare) fuzz_prepare();
    kept_count = allocation_count;
    globals[0] = (Globals){__start_mirc_data, __stop_mirc_data, NULL};
    globals[1] = (Globals){__start_mirc_bss, __stop_mirc_bss, NULL};
    for (Globals *part = globals; part < globals + COUNT_OF(globals); part++) {
        part->saved = malloc((size_t)(part->end - part->start));
        copy_globals(part->saved, part->start, (size_t)(part->end - part->start));
    }
}

static void run_target(void *input) { fuzz_one(*(const Text *)input); }

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!globals[1].start) prepare();
    Text input = {(const char *)bytes, size};
    input.start = text_to_string(input);
    diagnostic_attempt(run_target, &input);
    while (allocation_count > kept_count) free(allocations[--allocation_count]);
    for (const Globals *part = globals; part < globals + COUNT_OF(globals); part++)
        copy_globals(part->start, part->saved, (size_t)(part->end - part->start));
    return 0;
}

/* An error leaves libyaml's and LLVM's memory behind, as it normally ends the process. */
const char *__asan_default_options(void) { return "detect_leaks=0:quarantine_size_mb=32:malloc_context_size=8"; }
const char *__ubsan_default_options(void) { return "print_stacktrace=1"; }
