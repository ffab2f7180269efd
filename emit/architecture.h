/* emit/architecture.h - The GPU architectures that mirc compiles for. */
#ifndef MIRC_ARCHITECTURE_H
#define MIRC_ARCHITECTURE_H
#include "lower/catalog.h"

/* Reads a name such as "sm_80" or "sm_90a". Returns false if it is none of `architecture_names`. */
bool architecture_parse(const char *name, RowArchitecture *architecture);
const char *architecture_name(RowArchitecture architecture);
/* All of them, with commas between, for messages. */
const char *architecture_names(void);

/* `chosen` unless it is zero; else the oldest one that has what is `needed`, which may be zero too. */
RowArchitecture architecture_or_default(RowArchitecture chosen, RowArchitecture needed);
/* The newest one whose PTX runs on a GPU of that compute capability (90 for 9.0). Zero if the GPU is too old. */
RowArchitecture architecture_for_capability(unsigned capability);
/* The version of PTX to write for it, times ten. */
unsigned architecture_ptx_version(RowArchitecture architecture);
/* The same PTX, with its version raised if inline assembly or the size of parameters needs a newer one. */
Text architecture_raise_version(Text ptx, bool has_large_parameters);
#endif
