/* importer/model/print.h - Monomorphic MIR as text for people, close to the way rustc prints it. */
#ifndef MIRC_PRINT_H
#define MIRC_PRINT_H
#include "importer/model/instance.h"

void print_body(Buffer *out, const char *name, const Body *body);
/* The bodies of instances, such as those of a `Program`. */
Text print_instances(Instance *const *instances, uint32_t count);
#endif
