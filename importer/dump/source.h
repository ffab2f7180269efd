/* importer/dump/source.h - A crate of the user's, from its Rust source. */
#ifndef MIRC_SOURCE_H
#define MIRC_SOURCE_H
#include "importer/dump/input.h"
#include "importer/dump/sysroot.h"

/* `root_source` is the text of `options->path`. */
Input source_load(const InputOptions *options, const Sysroot *sysroot, Text root_source);

/* Adds what any crate for the GPU needs: the target, the libraries, and the feature gates that its root lacks. */
void source_add_device_arguments(Strings *arguments, const Sysroot *sysroot, Text root_source);
/* Adds the files that rustc's `--emit=dep-info` names, as seen from `folder`. */
void source_read_dependencies(Strings *sources, const char *dep_info, const char *folder);
/* A name that rustc accepts and that no library has. */
const char *source_crate_name(const char *path);
#endif
