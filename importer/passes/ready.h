/* importer/passes/ready.h - Runs the passes over each body, a callee's before its caller's. */
#ifndef MIRC_READY_H
#define MIRC_READY_H
#include "importer/passes/panics.h"

typedef struct {
    PanicMode panics;
    bool simplifies;
} PassOptions;

/* Sets `instance->body`, unless it is set. `user` is the instance that mentions it `at`, or NULL. */
void ready_instance(Instance *instance, const Instance *user, Location at, PassOptions options);

/* The function whose body the terminator runs, or NULL. */
Instance *callee_with_body(const Terminator *terminator, PanicMode panics);
#endif
