/* cli/option_table.h - Every option, once. Parsing, --help and shell completion all read this table. */
#ifndef MIRC_OPTION_TABLE_H
#define MIRC_OPTION_TABLE_H
#include "support/text.h"

typedef enum { GROUP_OUTPUT, GROUP_CODE, GROUP_SOURCE, GROUP_CARGO, GROUP_RUN, GROUP_GENERAL, GROUP_COUNT } OptionGroup;

/* Tag, group, letter, long name, value (whose choices, if it has any, stand between bars), and what it does. */
// clang-format off
#define OPTIONS(X) \
    X(OUTPUT, OUTPUT, 'o', "output", "FILE", "write here; the extension chooses the kind, and - is standard output") \
    X(EMIT, OUTPUT, 0, "emit", "ptx|cubin|fatbin|ll|mir|imported-mir|header", "the kind of output") \
    X(LIST, OUTPUT, 0, "list", NULL, "show the kernels and their signatures") \
    X(ARCH, OUTPUT, 0, "arch", "sm_NN", "the GPU (default: the oldest that can run the code); several give a fatbin") \
    X(VERIFY, OUTPUT, 0, "verify", NULL, "assemble the PTX with ptxas") \
    X(REMARKS, OUTPUT, 0, "remarks", NULL, "report checks left in loops, local memory and registers") \
    X(DEPENDENCIES, OUTPUT, 0, "MD", NULL, "also write a Make dependency file beside the output") \
    X(DEPENDENCY_FILE, OUTPUT, 0, "MF", "FILE", "write that dependency file here") \
    X(KERNEL, CODE, 0, "kernel", "NAME", "only this kernel, or 'ENTRY=NAME::<ARGUMENTS>'; repeatable") \
    X(OPTIMIZATION, CODE, 'O', "opt-level", "0|1|2|3", "how much to optimize (default 3)") \
    X(LINES, CODE, 'g', "line-info", NULL, "add line information for debuggers and profilers") \
    X(FMAD, CODE, 0, "fmad", NULL, "fuse multiplications and additions, as nvcc does") \
    X(PANIC_MESSAGES, CODE, 0, "format-panics", NULL, "format the arguments of panic messages on the GPU too") \
    X(INTRINSICS, CODE, 0, "intrinsics", "FILE", "add the rows of a YAML file to the catalog; repeatable") \
    X(DEBUG_ASSERTIONS, SOURCE, 0, "debug-assertions", NULL, "turn on debug assertions and overflow checks") \
    X(CFG, SOURCE, 0, "cfg", "SPEC", "set a configuration option, as rustc does; repeatable") \
    X(EDITION, SOURCE, 0, "edition", "2015|2018|2021|2024", "the Rust edition (default 2024)") \
    X(EXTERN, SOURCE, 0, "extern", "NAME=FILE", "use a library, from its full dump; repeatable") \
    X(CRATE_NAME, SOURCE, 0, "crate-name", "NAME", "the crate's name (default: the file's)") \
    X(WARNINGS, SOURCE, 0, "warnings", NULL, "show rustc's warnings") \
    X(PACKAGE, CARGO, 'p', "package", "NAME", "the package of a workspace") \
    X(FEATURES, CARGO, 'F', "features", "LIST", "features to turn on") \
    X(ALL_FEATURES, CARGO, 0, "all-features", NULL, "turn on every feature") \
    X(NO_DEFAULT_FEATURES, CARGO, 0, "no-default-features", NULL, "leave the default features off") \
    X(TARGET_DIR, CARGO, 0, "target-dir", "FOLDER", "where Cargo keeps what it builds") \
    X(OFFLINE, CARGO, 0, "offline", NULL, "use no network") \
    X(LOCKED, CARGO, 0, "locked", NULL, "leave Cargo.lock as it is") \
    X(QUIET, CARGO, 'q', "quiet", NULL, "hide Cargo's progress") \
    X(GRID, RUN, 0, "grid", "X[,Y,Z]", "blocks in the grid") \
    X(BLOCK, RUN, 0, "block", "X[,Y,Z]", "threads in a block") \
    X(CLUSTER, RUN, 0, "cluster", "X[,Y,Z]", "blocks in a cluster") \
    X(DEVICE, RUN, 0, "device", "auto|cpu|gpu", "where to run (default: the GPU if there is one)") \
    X(SHARED_MEMORY, RUN, 0, "shared-memory", "BYTES", "dynamic shared memory for each block") \
    X(STACK_SIZE, RUN, 0, "stack-size", "BYTES", "the stack of each thread") \
    X(HEAP_SIZE, RUN, 0, "heap-size", "BYTES", "the device's heap") \
    X(SAVE, RUN, 0, "save", "NAME=FILE", "write a buffer to a .npy file instead of printing it; repeatable") \
    X(TIME, RUN, 0, "time", NULL, "report the median time of the kernel") \
    X(COLOR, GENERAL, 0, "color", "auto|always|never", "colour in errors") \
    X(HELP, GENERAL, 'h', "help", NULL, "show this help") \
    X(VERSION, GENERAL, 'V', "version", NULL, "show the version")
// clang-format on

#define AS_OPTION_TAG(tag, ...) OPTION_##tag,
typedef enum { OPTIONS(AS_OPTION_TAG) OPTION_COUNT } OptionTag;

typedef struct {
    OptionGroup group;
    char letter;
    const char *name, *value, *help;
} OptionRow;
extern const OptionRow option_rows[OPTION_COUNT];

/* With its dashes. */
const char *option_spelling(const OptionRow *option);
Text help_text(void);
/* For bash, zsh or fish. */
Text completion_script(const char *shell);
#endif
