/* importer/dump/stored.h - A crate kept as a folder with a file for each section, which maps without being read. */
#ifndef MIRC_STORED_H
#define MIRC_STORED_H
#include "importer/model/crate_text.h"

/* `write` is given the name and text of each section that is not empty. */
void stored_write_sections(CrateText *crate, const char *folder,
                           void (*write)(const char *folder, const char *name, Text contents));
void stored_map_sections(CrateText *crate, const char *folder);
#endif
