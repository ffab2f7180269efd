/* support/diagnostic.h - Errors in the input, which end the compilation where they are found. */
#ifndef MIRC_DIAGNOSTIC_H
#define MIRC_DIAGNOSTIC_H
#include "support/text.h"

enum { EXIT_INPUT_ERROR = 1, EXIT_USAGE = 2 };

/* `file` is NULL where no position is known, as inside the standard library. Equal files are equal pointers. */
typedef struct {
    const char *file;
    uint32_t line, column;
} Location;

/* The first line of a message is the cause. Later ones start with "help: " (the remedy) or "note: ". */
_Noreturn void fatal_at(Location at, const char *pattern, ...) __attribute__((format(printf, 2, 3)));
_Noreturn void fatal(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

/* For a wrong command line. */
_Noreturn void fatal_usage(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

/* One step on the way from a kernel to the code being compiled. */
typedef struct CallChain {
    const struct CallChain *caller;
    Location called_at;
    const char *(*name)(const void *subject); /* called only when an error is printed */
    const void *subject;
} CallChain;

/* Errors print this chain, and borrow its nearest position if they have none. Returns the previous chain. */
const CallChain *diagnostic_set_chain(const CallChain *chain);

/* Remembers that the current chain leads to this position, so that an error there names the functions that inlining
 * has since removed. For one thread only. */
void diagnostic_note_position(Location at);

/* Unwinds to `attempt` instead of ending the process. Returns the message, or NULL if `work` returned. */
const char *diagnostic_attempt(void (*work)(void *context), void *context);

/* A line that ends every error from now on. */
void diagnostic_set_footer(const char *line);
/* Writes what another program said to standard error, unless an attempt is under way. */
void diagnostic_pass_on(Text errors);
/* Standard error is a terminal and NO_COLOR is unset, or `diagnostic_set_colour` said so. */
bool diagnostic_uses_colour(void);
void diagnostic_set_colour(bool uses_colour);

/* Positions name Rust files from the folder in which rustc ran, so that no output depends on where that is. */
void diagnostic_set_source_folder(const char *folder);
/* The path by which the user, or a debugger, opens the file of a `Location`. */
const char *source_path(const char *file);
/* Lets errors quote a text by the name that its locations carry, which need not be a file's. */
void diagnostic_add_source(const char *file, Text contents);
#endif
