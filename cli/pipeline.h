/* cli/pipeline.h - The stages, in order: load, import, lower, then emit or run. */
#ifndef MIRC_PIPELINE_H
#define MIRC_PIPELINE_H
#include "cli/options.h"

void pipeline_compile(const Options *options);
void pipeline_run(const Options *options);
#endif
