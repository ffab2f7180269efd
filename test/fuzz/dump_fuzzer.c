/* The headers and sections of a dump. A full one that is accepted must survive being written. */
#include "importer/dump/dump_file.h"
#include "test/fuzz/harness.h"
#include <assert.h>

static void write_and_read_back(void *context) {
    const Dump *dump = context;
    Dump again = {0};
    dump_read(&again, dump_write(dump), "written.mir");
    assert(again.crates.count <= dump->crates.count);
}

void fuzz_one(Text input) {
    Dump dump = {0};
    Text text = fuzz_as_text_file(input);
    dump_is_mir(text);
    dump_read(&dump, text, "input.mir");
    if (!dump.rustc_version) return;
    fuzz_must_succeed(write_and_read_back, &dump);
    vec_each (crate, &dump.crates) metadata_decode((*crate)->metadata);
}
