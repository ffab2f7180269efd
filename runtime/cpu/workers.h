/* runtime/cpu/workers.h - The processes that run a launch's blocks. */
#ifndef MIRC_CPU_WORKERS_H
#define MIRC_CPU_WORKERS_H
#include "runtime/cpu/threads.h"

/* Returns the seconds from the first block's start to the last one's end. A thread's failure is a fatal error. */
double workers_run(const Launch *launch, KernelCall call);

/* The rest is for use inside a worker. */
unsigned worker_number(void);
enum { WORKER_LIMIT = 1024 };

/* Ends the launch. The message goes on from "thread (..) of block (..) ", and has the running thread's place. */
_Noreturn void worker_fail(const char *pattern, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void worker_fail_at(Location at, const char *message);
/* The block may be waiting for one that no worker has taken yet. */
void worker_note_spinning(void);
#endif
