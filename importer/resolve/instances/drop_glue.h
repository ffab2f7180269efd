/* importer/resolve/instances/drop_glue.h - The code that drops a value: its destructor first, then its parts in order.
 */
#ifndef MIRC_DROP_GLUE_H
#define MIRC_DROP_GLUE_H
#include "importer/model/instance.h"

/* fn(*mut type). The parts are dropped by drop terminators. */
Body *drop_glue_body(const Type *type);
#endif
