/* importer/dump/cargo.h - A Cargo package and its dependencies.
 * Cargo checks the package for the GPU with mirc as its rustc wrapper, which keeps the text beside each crate's
 * metadata. */
#ifndef MIRC_CARGO_H
#define MIRC_CARGO_H
#include "importer/dump/source.h"

Input cargo_load(const InputOptions *options, const Sysroot *sysroot, const char *manifest);

/* Whether Cargo, started by `cargo_load`, ran us under this name. */
bool cargo_is_calling(const char *program);
/* Does the work of that rustc command, and returns its status. */
int cargo_wrap_rustc(char *const *arguments);

/* What `cargo_load` tells the wrapper. */
#define WRAPPED_RUSTC_VARIABLE "MIRC_WRAPPED_RUSTC"
#define PACKAGE_FOLDER_VARIABLE "MIRC_PACKAGE_FOLDER"
#define CFGS_VARIABLE "MIRC_PACKAGE_CFGS"   /* each followed by a line end */
#define LIBRARIES_VARIABLE "MIRC_LIBRARIES" /* Cargo checks a crate again when this changes */

/* The nearest folder at or above the package's that has a Cargo.lock; or NULL. */
const char *cargo_workspace_folder(const char *package_folder);
#endif
