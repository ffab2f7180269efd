/* The values of --kernel for program.rs, one on each line. */
#include "test/fuzz/harness.h"
#include "test/fuzz/program.h"

static const CrateText *sample;

void fuzz_prepare(void) { sample = fuzz_sample_crate(); }

void fuzz_one(Text input) {
    ImportOptions options = {.optimization = 3, .prunes_panics = true};
    for (Text line; text_next_line(&input, &line);) vec_push(&options.kernels, text_to_string(line));
    if (options.kernels.count) fuzz_compile(*sample, options);
}
