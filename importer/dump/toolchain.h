/* importer/dump/toolchain.h - Which rustc to run. What it says of itself is remembered, so a warm run asks it nothing.
 */
#ifndef MIRC_TOOLCHAIN_H
#define MIRC_TOOLCHAIN_H
#include "support/text.h"

enum { OLDEST_RUST_MINOR = 90, NEWEST_TESTED_RUST_MINOR = 96 };

typedef struct {
    const char *version; /* as `rustc -V` prints it */
    unsigned minor;
    const char *cache; /* the folder for what is made with it */
    /* NULL until `toolchain_require_rustc`, if only the version is known. The program is never rustup's proxy. */
    const char *rustc, *sysroot;
} Toolchain;

/* That of RUSTC, or else of the rustc in PATH. */
Toolchain *toolchain_current(void);
/* The one that wrote a dump. Only its cache need exist. */
Toolchain *toolchain_of_version(const char *version);
void toolchain_require_rustc(Toolchain *toolchain);
/* The folder that holds the source of `core`. */
const char *toolchain_library_source(const Toolchain *toolchain);
#endif
