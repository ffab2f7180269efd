/* runtime/cpu/watch.h - Makes compiled code keep `registers.thread.site` up to date, and fault at a buffer's exact end.
 * A site is the last line of the user's that the thread was on, and whether it last read or wrote. */
#ifndef MIRC_CPU_WATCH_H
#define MIRC_CPU_WATCH_H
#include "support/diagnostic.h"
#include <llvm-c/Types.h>

/* Also has threads poll after the accesses that they might spin on, and removes the debug information. */
void watch_module(LLVMModuleRef module);

Location watch_location(uint32_t site);
/* "read" or "wrote". */
const char *watch_access(uint32_t site);
#endif
