/* importer/resolve/names/names.h - What a name means in Rust source: modules, imports, globs, blocks and preludes. */
#ifndef MIRC_NAMES_H
#define MIRC_NAMES_H
#include "importer/resolve/index/crate.h"

typedef enum { TYPE_NAMES, VALUE_NAMES } Namespace;

bool item_is_in(const Item *item, Namespace space);
/* What a module, enum or block offers under the name, whatever its visibility; or NULL. */
const Item *lookup_inside(const Item *container, Text name, Namespace space);
/* What the first segment of a path means where `scope` is declared; or NULL. Generic parameters are not seen. */
const Item *lookup_around(const Item *scope, Text name, Namespace space);
/* Follows a path through modules. Stops early at any other item, and says how many segments it took. */
const Item *lookup_path(const Item *scope, const Syntax *path, Namespace space, uint32_t *taken);
/* What a `use` or `extern crate` names; or NULL. */
const Item *import_target(const Item *import, Namespace space);
#endif
