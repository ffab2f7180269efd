/* test/fuzz/harness.h - What a fuzz target defines, and may use.
 * Each input finds mirc's globals as `fuzz_prepare` left them, so a finding reproduces from that input alone. */
#ifndef MIRC_FUZZ_HARNESS_H
#define MIRC_FUZZ_HARNESS_H
#include "support/text.h"

/* Refusing the input with `fatal` is fine. `input` is followed by a NUL. */
void fuzz_one(Text input);
/* Optional, and called once. No input may change what it allocates. */
void fuzz_prepare(void) __attribute__((weak));

/* What `file_read_text` makes of a file with these contents. */
Text fuzz_as_text_file(Text contents);
/* Makes a finding of any error in `work`, for steps that must accept what an earlier one did. */
void fuzz_must_succeed(void (*work)(void *context), void *context);
#endif
