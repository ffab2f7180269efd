/* importer/dump/cache.h - Folders of files that are made once and shared by every run.
 * An entry appears whole or not at all, and one that has been damaged since counts as absent. Reading takes no lock. */
#ifndef MIRC_CACHE_H
#define MIRC_CACHE_H
#include "support/text.h"

/* MIRC_CACHE, or the folder `mirc` in the user's cache folder. Absolute. */
const char *cache_folder(void);
/* Whether the folder exists or can be made, and takes new files. Sets `errno` if not. */
bool cache_is_writable(const char *folder);

bool cache_has(const char *entry);
/* Unless the entry is there, lets `fill` write it into an empty folder. Of several runs, one fills and the others wait.
 * `fill` must not ask for another entry. */
void cache_require(const char *entry, void (*fill)(const char *draft, void *context), void *context);
/* For `fill`: as `file_write`, but an error says how to move the cache. */
void cache_write(const char *draft, const char *name, Text contents);
#endif
