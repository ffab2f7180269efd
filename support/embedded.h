/* support/embedded.h - The files of runtime/crates and runtime/catalog, which the build puts into the binary. */
#ifndef MIRC_EMBEDDED_H
#define MIRC_EMBEDDED_H
#include "support/text.h"

typedef struct {
    const char *path; /* from the repository's root */
    Text contents;    /* followed by a NUL */
    uint64_t hash;    /* of the contents, so that comparing them touches none of their pages */
} EmbeddedFile;

/* Sorted by path. The last has none. */
extern const EmbeddedFile embedded_files[];
/* Of the code that turns the catalog into Rust declarations. */
extern const uint64_t embedded_generator_hash;
#endif
