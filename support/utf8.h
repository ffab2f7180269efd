/* support/utf8.h - Characters, to and from UTF-8. */
#ifndef MIRC_UTF8_H
#define MIRC_UTF8_H
#include "support/text.h"

/* Removes the first character of `text`, which is not empty. A byte that starts none is U+FFFD. */
uint32_t utf8_take(Text *text);
void utf8_add(Buffer *buffer, uint32_t code);
#endif
