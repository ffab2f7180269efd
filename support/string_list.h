/* support/string_list.h - Lists of strings, such as the words of a command. */
#ifndef MIRC_STRING_LIST_H
#define MIRC_STRING_LIST_H
#include "support/text.h"
#include "support/vec.h"

typedef VEC(const char *) Strings;

/* Appends each argument: STRINGS_ADD(&command.arguments, "-o", path). */
#define STRINGS_ADD(strings, ...) strings_add(strings, (const char *const[]){__VA_ARGS__, NULL})
/* `more` ends in NULL. */
void strings_add(Strings *strings, const char *const *more);
void strings_append(Strings *strings, const Strings *more);
bool strings_contain(const Strings *strings, const char *string);
const char *strings_join(const Strings *strings, const char *separator);
#endif
