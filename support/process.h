/* support/process.h - Child processes, never through a shell.
 * Their output goes to files in memory, so any number can run side by side while nobody reads. */
#ifndef MIRC_PROCESS_H
#define MIRC_PROCESS_H
#include "support/text.h"
#include "support/vec.h"
#include <sys/types.h>

typedef VEC(const char *) Strings;

/* Appends each argument: STRINGS_ADD(&command.arguments, "-o", path). */
#define STRINGS_ADD(strings, ...) strings_add(strings, (const char *const[]){__VA_ARGS__, NULL})
/* `more` ends in NULL. */
void strings_add(Strings *strings, const char *const *more);
void strings_append(Strings *strings, const Strings *more);
bool strings_contain(const Strings *strings, const char *string);
const char *strings_join(const Strings *strings, const char *separator);

typedef struct {
    Strings arguments;   /* the first is the program, which is looked up in PATH unless it holds a slash */
    Strings environment; /* changes to ours: "NAME=value" sets, "NAME" removes */
    const char *folder;  /* where it runs; NULL for here */
    Text input;
    bool shares_errors; /* writes to our standard error instead of `ProcessResult.errors` */
} Command;

typedef struct {
    pid_t id;
    int output, errors;
    int start_error;
} Process;

enum { PROCESS_NOT_STARTED = 127, PROCESS_SIGNALLED = 128 };

typedef struct {
    int status;          /* the exit status; PROCESS_SIGNALLED plus the signal; or PROCESS_NOT_STARTED */
    Text output, errors; /* each followed by a NUL; for one that did not start, `errors` says why */
} ProcessResult;

Process process_start(const Command *command);
/* Waits for the end. Call this or `process_cancel` once for each process. */
ProcessResult process_finish(Process process);
void process_cancel(Process process);
ProcessResult process_run(const Command *command);

/* Where PATH has the program, or NULL. */
const char *program_find(const char *name);
#endif
