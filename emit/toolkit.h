/* emit/toolkit.h - The CUDA Toolkit's files and programs. Plain PTX needs none of them. */
#ifndef MIRC_TOOLKIT_H
#define MIRC_TOOLKIT_H
#include "lower/catalog.h"

/* Where the file is, or NULL. The toolkit is the one in CUDA_HOME or CUDA_PATH, else the one whose ptxas is in PATH,
 * else the one in a usual folder. */
const char *toolkit_find_program(const char *name);
const char *toolkit_find_libdevice(void);
/* What to tell a user who lacks one of them. */
extern const char toolkit_remedy[];

typedef struct {
    RowArchitecture architecture;
    Text ptx, cubin;
    Text report; /* of ptxas, on each function's registers and memory */
} Assembled;

/* Ends the compilation if ptxas is missing or refuses the PTX. */
Assembled toolkit_assemble(Text ptx, RowArchitecture architecture);
/* Holds each part's machine code and its PTX. */
Text toolkit_make_fatbin(const Assembled *parts, size_t count);
#endif
