/* importer/model/crate_text.h - One crate as rustc printed it: what `dump` hands to the rest of the importer.
 * Every text has LF line ends, no byte-order mark, and a readable NUL after its last byte. */
#ifndef MIRC_CRATE_TEXT_H
#define MIRC_CRATE_TEXT_H
#include "support/text.h"
#include "support/vec.h"

/* `file` and `first_line` say where the text lies, for errors in it. */
typedef struct {
    Text text;
    const char *file;
    uint32_t first_line;
} Section;

typedef struct {
    const char *extern_name; /* as the dependent's source spells it */
    struct CrateText *crate;
} Dependency;

typedef struct CrateText {
    const char *name; /* as other crates' MIR prints it; unique in a program */
    unsigned edition;
    bool is_sysroot; /* core, alloc, std or the device crate: no positions in it are shown to users */
    bool is_stock;   /* the bodies are plain `--emit=mir` output or hand-written */
    bool debug_assertions;
    Section declarations; /* -Zunpretty=expanded; may be empty if `is_stock` */
    Section bodies;
    Section captures;             /* supplement: operands of the closures whose aggregates the bodies print short */
    Section coroutines;           /* supplement: layouts and drop shims of coroutines */
    Text index;                   /* what `crate_index` returned for these texts, aligned to 8; or empty */
    VEC(Dependency) dependencies; /* the direct ones and the whole sysroot below this crate */
} CrateText;
#endif
