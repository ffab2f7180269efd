/* importer/dump/rustc.h - Makes rustc print a crate: its declarations, its bodies, and what those two leave out. */
#ifndef MIRC_RUSTC_H
#define MIRC_RUSTC_H
#include "importer/dump/toolchain.h"
#include "importer/model/crate_text.h"
#include "support/process.h"

#define RUSTC_TARGET "nvptx64-nvidia-cuda"

/* The sections of a crate, with the name that each has in a dump and in the cache. */
enum { SECTION_COUNT = 4 };
extern const char *const section_names[SECTION_COUNT];
Section *crate_section(CrateText *crate, size_t number);

typedef struct {
    Command command; /* with all that the runs on this crate have in common */
    bool has_spans;
    bool is_awaited; /* by the user, on every compilation: see `Command.ends_early` */
    bool is_large;   /* so the first runs also fetch the supplements that they can, needed or not; has no spans */
    Strings for_declarations; /* more arguments for that run */
    Strings for_metadata;     /* if there are any, a third run takes them */
} RustcJob;

/* rustc, with its unstable options allowed. */
Command rustc_command(const Toolchain *toolchain);
Process rustc_start(const Command *common, const Strings *more);

/* Fills in the crate's sections. The result is that of a run that failed, if any did. That of the run for the metadata
 * is preferred, since its messages are the usual ones. */
ProcessResult rustc_print_crate(const RustcJob *job, CrateText *crate);
/* Shows what rustc said, and ends the compilation. */
_Noreturn void rustc_fail(const ProcessResult *result, const char *subject);
#endif
