/* importer/passes/simplify/sink.h - Removes a temporary by doing its work in the one statement that reads it.
 * For a value held in memory that saves a copy, and a stack slot that LLVM would have to take apart. */
#ifndef MIRC_SINK_H
#define MIRC_SINK_H
#include "importer/passes/simplify/usage.h"

/* Whether one of the statements that follow has taken over from `maker`, which must then go. Keeps `usage` true. */
bool sink_into_reader(const Statement *maker, Statement *following, uint32_t count, Usage *usage);
#endif
