/* cli/dependency_file.h - The rules that -MD writes for Make and Ninja. */
#ifndef MIRC_DEPENDENCY_FILE_H
#define MIRC_DEPENDENCY_FILE_H
#include "support/string_list.h"

/* Each source also gets an empty rule, so that removing one does not stop the build. */
Text dependency_file_text(const char *target, const Strings *sources);
#endif
