/* Other declarations for the bodies of program.rs. */
#include "test/fuzz/harness.h"
#include "test/fuzz/program.h"

static const CrateText *sample;

void fuzz_prepare(void) { sample = fuzz_sample_crate(); }

void fuzz_one(Text input) {
    CrateText crate = *sample;
    crate.declarations.text = text_of(input.start); /* a dump holds no NUL */
    crate.index = (Text){0};
    fuzz_compile(crate, (ImportOptions){.optimization = 3, .prunes_panics = true});
}
