/* cli/options.h - The command line, read and checked. A wrong one ends the process with EXIT_USAGE. */
#ifndef MIRC_OPTIONS_H
#define MIRC_OPTIONS_H
#include "cli/run.h"
#include "importer/dump/input.h"
#include "lower/catalog.h"

typedef enum {
    ACTION_COMPILE,
    ACTION_RUN,
    ACTION_DOCTOR,
    ACTION_CATALOG,
    ACTION_CRATES,
    ACTION_COMPLETION,
    ACTION_HELP,
    ACTION_VERSION
} Action;

typedef enum {
    OUTPUT_PTX,
    OUTPUT_CUBIN,
    OUTPUT_FATBIN,
    OUTPUT_LLVM_IR,
    OUTPUT_DUMP,
    OUTPUT_IMPORTED_MIR,
    OUTPUT_HEADER,
    OUTPUT_LIST
} OutputKind;

typedef struct {
    Action action;
    InputOptions input; /* `path` is also the one operand of `crates` and `completion` */
    Strings kernels, intrinsics;
    VEC(RowArchitecture) architectures; /* a single zero if none was chosen */
    unsigned optimization;
    bool fuses_multiply_add, formats_panics, has_lines, verifies, shows_remarks;
    OutputKind output_kind;
    const char *output;          /* NULL if nothing is to be written */
    const char *dependency_file; /* or NULL */
    RunOptions run;
} Options;

Options options_read(int count, char *const *words);
#endif
