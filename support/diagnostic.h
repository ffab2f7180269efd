/* support/diagnostic.h - Errors in the input, which end the compilation where they are found. */
#ifndef MIRC_DIAGNOSTIC_H
#define MIRC_DIAGNOSTIC_H
#include <stdint.h>

enum { EXIT_INPUT_ERROR = 1, EXIT_USAGE = 2 };

/* `file` is NULL where no position is known, as inside the standard library. Equal files are equal pointers. */
typedef struct {
    const char *file;
    uint32_t line, column;
} Location;

/* The first line of a message is the cause. Later ones start with "help: " (the remedy) or "note: ". */
_Noreturn void fatal_at(Location at, const char *pattern, ...) __attribute__((format(printf, 2, 3)));
_Noreturn void fatal(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

/* One step on the way from a kernel to the code being compiled. */
typedef struct CallChain {
    const struct CallChain *caller;
    Location called_at;
    const char *(*name)(const void *subject); /* called only when an error is printed */
    const void *subject;
} CallChain;

/* Errors print this chain, and borrow its nearest position if they have none. Returns the previous chain. */
const CallChain *diagnostic_set_chain(const CallChain *chain);

/* Unwinds to `attempt` instead of ending the process. Returns the message, or NULL if `work` returned. */
const char *diagnostic_attempt(void (*work)(void *context), void *context);
#endif
