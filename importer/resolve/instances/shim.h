/* importer/resolve/instances/shim.h - The bodies that rustc generates and does not print. */
#ifndef MIRC_SHIM_H
#define MIRC_SHIM_H
#include "importer/model/instance.h"

/* For each kind from INSTANCE_DROP_GLUE on, as instance.h describes it. May use drop terminators. */
Body *shim_body(const Instance *shim);
/* What `core::mem::needs_drop` answers. */
bool type_needs_drop(const Type *type);
#endif
