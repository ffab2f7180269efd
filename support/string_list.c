#include "support/string_list.h"
#include <string.h>

void strings_add(Strings *strings, const char *const *more) {
    for (; *more; more++) vec_push(strings, *more);
}

void strings_append(Strings *strings, const Strings *more) {
    for (uint32_t i = 0; i < more->count; i++) vec_push(strings, more->items[i]);
}

bool strings_contain(const Strings *strings, const char *string) {
    for (uint32_t i = 0; i < strings->count; i++)
        if (!strcmp(strings->items[i], string)) return true;
    return false;
}

const char *strings_join(const Strings *strings, const char *separator) {
    Buffer joined = {0};
    for (uint32_t i = 0; i < strings->count; i++) buffer_printf(&joined, "%s%s", i ? separator : "", strings->items[i]);
    return buffer_string(&joined);
}
