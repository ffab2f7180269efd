#include "support/yaml_text.h"

enum { NESTING_LIMIT = 32 };

void yaml_text_open(yaml_parser_t *parser, Text text) {
    if (!yaml_parser_initialize(parser)) fatal("out of memory");
    yaml_parser_set_input_string(parser, (const unsigned char *)text.start, text.length);
}

void yaml_text_limit_nesting(Text text, Location start) {
    yaml_parser_t parser;
    yaml_text_open(&parser, text);
    int depth = 0;
    yaml_token_t token;
    while (depth <= NESTING_LIMIT && yaml_parser_scan(&parser, &token) && token.type != YAML_STREAM_END_TOKEN) {
        depth += token.type == YAML_FLOW_SEQUENCE_START_TOKEN || token.type == YAML_FLOW_MAPPING_START_TOKEN;
        depth -= depth && (token.type == YAML_FLOW_SEQUENCE_END_TOKEN || token.type == YAML_FLOW_MAPPING_END_TOKEN);
        if (depth > NESTING_LIMIT) start.line += (uint32_t)token.start_mark.line;
        yaml_token_delete(&token);
    }
    yaml_parser_delete(&parser);
    if (depth > NESTING_LIMIT) fatal_at(start, "these brackets are nested more than %d deep", NESTING_LIMIT);
}
