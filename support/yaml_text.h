/* support/yaml_text.h - Handing a text to libyaml. */
#ifndef MIRC_YAML_TEXT_H
#define MIRC_YAML_TEXT_H
#include "support/diagnostic.h"
#include <yaml.h>

void yaml_text_open(yaml_parser_t *parser, Text text);
/* libyaml takes quadratic time over nested brackets, so refuse those first in a text that is not mirc's own. `start`
 * is where the text starts. */
void yaml_text_limit_nesting(Text text, Location start);
#endif
