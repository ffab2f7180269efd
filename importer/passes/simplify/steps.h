/* importer/passes/simplify/steps.h - The steps of the simplifier. A step that returns true has made work for others. */
#ifndef MIRC_STEPS_H
#define MIRC_STEPS_H
#include "importer/model/instance.h"
#include "importer/passes/simplify/usage.h"

/* A result larger than this many bytes is spared the copies on its way to the caller's local. */
enum { LARGE_RESULT = 64 };

void inline_calls(Body *body);
/* Lets later bodies inline this finished one, if it is fit. */
void offer_for_inlining(const Instance *instance);

/* Skips empty blocks, merges straight lines and orders the blocks, as the steps that take `usage` need them. */
void tidy_blocks(Body *body);

/* Keeps `usage` true. */
void remove_dead_statements(Body *body, Usage *usage);
void remove_dead_locals(Body *body, const Usage *usage);

/* Gives each field of a struct, tuple, closure or enum a local of its own. `usage` goes stale if it does. */
bool split_aggregates(Body *body, const Usage *usage);

/* Replaces locals by the constants, locals and places that they are known to hold or point to, and folds. */
bool propagate_values(Body *body, Usage *usage);

/* Sends a jump past a switch whose outcome is known there. Copies only statements, so never a barrier. */
bool thread_jumps(Body *body, const Usage *usage);

/* After `remove_dead_locals`, which leaves no undefined value in memory. `result` is how local 0 is used. */
void build_result_in_place(Body *body, Usage result);
#endif
