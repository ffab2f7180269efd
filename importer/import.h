/* importer/import.h - Text in, monomorphic MIR out. */
#ifndef MIRC_IMPORT_H
#define MIRC_IMPORT_H
#include "importer/model/instance.h"

typedef struct {
    const char *name;   /* of the PTX entry */
    Instance *instance; /* `instance->item` has its attributes; its body's locals name its parameters */
    bool splits_slices; /* marked `#[mirc::kernel]`: the parameter ABI of `#[kernel]`, not rustc's */
} Kernel;

typedef struct {
    VEC(Kernel) kernels;
    /* Everything that the kernels reach and that has a body, callees before callers where no recursion forbids it. */
    VEC(Instance *) instances;
    VEC(const Allocation *) statics; /* that they reach */
} Program;

typedef struct {
    VEC(const char *) kernels; /* as given to --kernel; none means all */
    unsigned optimization;     /* 0 to 3 */
    /* If set, a call of a function that never returns and only reports a panic is left without a body: see `panics.h`.
     */
    bool prunes_panics;
} ImportOptions;

/* Loads a crate and those it depends on. The root's profile is the program's. */
void import_crates(CrateText *root);
/* After `import_crates`. */
const Program *import_program(const ImportOptions *options);

/* Indexes a library for the cache, after the crates it depends on. The bytes suit only this INDEX_VERSION. */
Text crate_index(CrateText *crate);
enum { INDEX_VERSION = 5 };
#endif
