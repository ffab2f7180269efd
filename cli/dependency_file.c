#include "cli/dependency_file.h"
#include "support/diagnostic.h"
#include <string.h>

static const char *escaped(const char *path) {
    if (strchr(path, '\n')) fatal("Make cannot name a file whose path holds a line break: `%s`", path);
    Buffer out = {0};
    for (; *path; path++) {
        if (strchr(" \t#:", *path)) buffer_puts(&out, "\\");
        if (*path == '$') buffer_puts(&out, "$");
        buffer_add(&out, path, 1);
    }
    return buffer_string(&out);
}

Text dependency_file_text(const char *target, const Strings *sources) {
    Strings names = {0};
    vec_each (source, sources) {
        const char *name = escaped(*source);
        if (!strings_contain(&names, name)) vec_push(&names, name);
    }
    Buffer out = {0};
    buffer_printf(&out, "%s: %s\n\n", escaped(target), strings_join(&names, " "));
    vec_each (name, &names) buffer_printf(&out, "%s:\n", *name);
    return buffer_text(&out);
}
