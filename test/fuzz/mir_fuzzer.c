/* A stock, hand-written or full dump, as far as LLVM IR. */
#include "importer/dump/dump_file.h"
#include "test/fuzz/harness.h"
#include "test/fuzz/program.h"

static const CrateText *sample;

void fuzz_prepare(void) { sample = fuzz_sample_crate(); }

void fuzz_one(Text input) {
    Dump dump = {0};
    const DumpedCrate *root = dump_read(&dump, fuzz_as_text_file(input), "input.mir");
    vec_each (crate, &dump.crates)
        vec_each (library, &sample->dependencies) vec_push(&(*crate)->text.dependencies, *library);
    fuzz_compile(root->text, (ImportOptions){.optimization = input.length % 2 ? 3 : 0, .prunes_panics = true});
}
