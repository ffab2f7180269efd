#include "importer/dump/stored.h"
#include "importer/dump/rustc.h"
#include "support/file.h"
#include <errno.h>

void stored_write_sections(CrateText *crate, const char *folder,
                           void (*write)(const char *folder, const char *name, Text contents)) {
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        Text text = crate_section(crate, i)->text;
        if (text.length) write(folder, section_names[i], text);
    }
}

void stored_map_sections(CrateText *crate, const char *folder) {
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        Section *section = crate_section(crate, i);
        *section = (Section){text_of(""), path_join(folder, section_names[i]), 1};
        if (!file_try_read(section->file, &section->text) && errno != ENOENT) section->text = file_read(section->file);
    }
}
