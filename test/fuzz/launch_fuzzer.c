/* The signatures in a PTX file, and `mirc run`'s arguments: each line that is no comment is one NAME=VALUE. */
#include "runtime/arguments/npy.h"
#include "runtime/arguments/print.h"
#include "test/fuzz/harness.h"
#include <assert.h>
#include <string.h>

enum { MEMORY_LIMIT = 1 << 12 };

static void write_and_read_back(void *context) {
    Text written = signatures_to_ptx(context);
    Signatures read = signatures_from_ptx(written, "written.ptx");
    assert(text_equal(written, signatures_to_ptx(&read)));
}

void fuzz_one(Text input) {
    static FILE *nowhere;
    if (!nowhere) nowhere = fopen("/dev/null", "w");
    Signatures signatures = signatures_from_ptx(input, "input.ptx");
    fuzz_must_succeed(write_and_read_back, &signatures);
    signatures_to_header(&signatures, "input.h");

    Strings words = {0};
    for (Text rest = input, line; text_next_line(&rest, &line);) {
        bool names_file = memchr(line.start, '@', line.length);
        if (!names_file && !text_starts_with(line, "//")) vec_push(&words, text_to_string(line));
    }
    Arguments arguments = arguments_bind(signatures.items, &words, MEMORY_LIMIT);
    vec_each (buffer, &arguments.buffers) {
        host_buffer_print(nowhere, *buffer, true);
        npy_encode(*buffer);
    }
}
