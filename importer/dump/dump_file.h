/* importer/dump/dump_file.h - The text of a full dump, and of the MIR that people write. See docs/inputs.md. */
#ifndef MIRC_DUMP_FILE_H
#define MIRC_DUMP_FILE_H
#include "importer/model/crate_text.h"

typedef struct {
    CrateText text;
    Text metadata; /* what rustc needs to compile a dependent, in base 64; may be empty */
} DumpedCrate;

/* Crates of the user's, each after those it depends on. None has the sysroot among its dependencies yet. */
typedef struct {
    const char *rustc_version; /* NULL for a stock dump */
    VEC(DumpedCrate *) crates;
} Dump;

/* Adds the crates of a file's `text`, which it changes, and returns the last. One that is there already is shared. */
DumpedCrate *dump_read(Dump *dump, Text text, const char *path);
Text dump_write(const Dump *dump);
/* NULL if there is none. */
DumpedCrate *dump_crate_named(const Dump *dump, Text name);
/* Whether text without a file name is a dump of either kind. */
bool dump_is_mir(Text text);

Text metadata_encode(Text bytes);
Text metadata_decode(Text text);
#endif
