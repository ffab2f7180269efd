/* lower/lower.h - A monomorphic program as one LLVM module. conventions.h says what the module looks like. */
#ifndef MIRC_LOWER_H
#define MIRC_LOWER_H
#include "importer/import.h"
#include "lower/catalog.h"
#include <llvm-c/Core.h>

typedef enum { LOWER_FOR_GPU, LOWER_FOR_CPU } LowerDevice;

typedef enum {
    LINES_NONE,
    LINES_IN_IR,  /* instructions have debug locations, for remarks and reports, but the output shows none */
    LINES_IN_PTX, /* -g */
} LineInformation;

typedef struct {
    LowerDevice device;
    RowArchitecture architecture; /* zero if the user chose none */
    bool fuses_multiply_add;
    bool formats_panics; /* the opposite of `ImportOptions.prunes_panics` */
    LineInformation lines;
} LowerOptions;

typedef struct {
    LowerOptions options;
    const Program *program;
    LLVMModuleRef module;   /* in a context of its own. A kernel's function has its `Kernel.name` */
    RowArchitecture oldest; /* that runs every operation used; zero if any does */
    struct PanicSites *sites;
} Lowered;

Lowered *lower_program(const Program *program, const LowerOptions *options);
#endif
