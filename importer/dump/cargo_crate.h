/* importer/dump/cargo_crate.h - What the wrapper keeps of each crate, in a folder beside Cargo's metadata for it. */
#ifndef MIRC_CARGO_CRATE_H
#define MIRC_CARGO_CRATE_H
#include "importer/dump/dump_file.h"
#include "importer/dump/sysroot.h"

/* `externs` are those of rustc's command, as "NAME=PATH". */
void cargo_crate_store(CrateText *crate, const Strings *externs, const char *metadata_path, const Sysroot *sysroot);
/* Adds the crate to the dump, after those that it depends on, unless it is there. */
DumpedCrate *cargo_crate_load(Dump *dump, const char *metadata_path);
/* MIR prints a module at a crate's root just as it prints a dependency of the same name. This makes Cargo check each
 * such dependency again, under another name from then on. Returns whether there was any. */
bool cargo_crate_request_renames(const Dump *dump);
bool cargo_crate_wants_renaming(const char *out_folder, const char *name);
#endif
