/* importer/resolve/traits/specialize.h - Which of several impls that all apply is the most specific. */
#ifndef MIRC_SPECIALIZE_H
#define MIRC_SPECIALIZE_H
#include "importer/resolve/traits/traits.h"

/* The most specific comes first. */
void sort_by_specificity(ItemUses *impls);
#endif
