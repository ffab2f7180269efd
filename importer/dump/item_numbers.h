/* importer/dump/item_numbers.h - Tidies `-Zunpretty=expanded,identified`, which wraps each expression in parentheses
 * and puts an id in a comment after each node. */
#ifndef MIRC_ITEM_NUMBERS_H
#define MIRC_ITEM_NUMBERS_H
#include "support/text.h"

/* The plain expanded source, with only the ids that follow items. They give the order of macro expansion. */
Text keep_item_numbers(Text identified);
#endif
