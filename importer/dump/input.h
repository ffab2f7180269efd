/* importer/dump/input.h - Whatever the user gave, as the text of its crates. */
#ifndef MIRC_INPUT_H
#define MIRC_INPUT_H
#include "importer/dump/dump_file.h"
#include "support/string_list.h"

typedef struct {
    const char *path;
    const char *edition, *crate_name; /* NULL for the default */
    Strings cfgs;
    Strings externs; /* NAME=DUMP */
    Strings cargo_arguments;
    bool debug_assertions, shows_warnings;
    bool keeps_metadata; /* for a dump that others will depend on */
    bool lists_sources;
    /* Compiles a stock dump, to learn whether it needs its source. It runs in a copy of the process. */
    void (*try_compiling)(const void *context, CrateText *root);
    const void *context;
} InputOptions;

typedef struct {
    Dump dump;
    CrateText *root;
    Strings sources; /* the files that it was made from, if `lists_sources` */
} Input;

Input input_load(const InputOptions *options);
#endif
