/* support/process.h - Child processes, never through a shell.
 * Their output goes to files in memory, so any number can run side by side while nobody reads. */
#ifndef MIRC_PROCESS_H
#define MIRC_PROCESS_H
#include "support/string_list.h"
#include <sys/types.h>

typedef struct {
    Strings arguments;   /* the first is the program, which is looked up in PATH unless it holds a slash */
    Strings environment; /* changes to ours: "NAME=value" sets, "NAME" removes */
    const char *folder;  /* where it runs; NULL for here */
    Text input;
    bool shares_errors; /* writes to our standard error instead of `ProcessResult.errors` */
    /* It writes its output to PROCESS_RESULT_FILE. Once it has closed that with nothing said on standard error, it has
     * succeeded, and nobody waits for it to take its memory down. */
    bool ends_early;
} Command;
#define PROCESS_RESULT_FILE "/proc/self/fd/3"

typedef struct {
    pid_t id;
    int output, errors;
    bool ends_early; /* then those two are pipes */
    int idle_writer; /* keeps the output from ending before the process has opened it */
    int start_error;
} Process;

enum { PROCESS_NOT_STARTED = 127, PROCESS_SIGNALLED = 128 };

typedef struct {
    int status;          /* the exit status; PROCESS_SIGNALLED plus the signal; or PROCESS_NOT_STARTED */
    Text output, errors; /* each followed by a NUL; for one that did not start, `errors` says why */
} ProcessResult;

Process process_start(const Command *command);
/* Waits for the end. Call this once for each process. */
ProcessResult process_finish(Process process);
ProcessResult process_run(const Command *command);

/* Becomes the program, which keeps our standard streams. Uses only the command's arguments and environment. */
_Noreturn void process_replace(const Command *command);
/* Runs `work` in a copy of this process, so that none of its effects on memory last. Returns the exit status. */
int process_run_copy(void (*work)(void *context), void *context);

/* NULL if the variable is unset or empty. */
const char *environment_value(const char *name);
/* Starts a copy of this process, whose output is what `work` returns. */
Process process_start_copy(Text (*work)(void *context), void *context);
/* How many processes can run at once. */
unsigned core_count(void);

/* Where PATH has the program, or NULL. */
const char *program_find(const char *name);
#endif
