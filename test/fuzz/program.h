/* test/fuzz/program.h - What the targets that compile have in common. */
#ifndef MIRC_FUZZ_PROGRAM_H
#define MIRC_FUZZ_PROGRAM_H
#include "importer/import.h"

/* Prints program.rs with rustc, and maps the libraries. Call it in `fuzz_prepare`. */
const CrateText *fuzz_sample_crate(void);
/* Imports and lowers the crate. Invalid LLVM IR is a finding: wrong input must be refused before it. */
void fuzz_compile(CrateText crate, ImportOptions options);
#endif
