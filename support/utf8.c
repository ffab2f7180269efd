#include "support/utf8.h"

enum { REPLACEMENT = 0xfffd, CONTINUATION = 0x80, PAYLOAD_BITS = 6, PAYLOAD = 0x3f };

static size_t encoded_length(uint32_t code) { return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4; }

uint32_t utf8_take(Text *text) {
    const uint8_t *bytes = (const uint8_t *)text->start;
    size_t length = bytes[0] < 0xc0 ? 1 : bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4, taken = 1;
    uint32_t code = length == 1 ? bytes[0] : bytes[0] & (0xffU >> length);
    for (; taken < length && taken < text->length && (bytes[taken] & ~PAYLOAD) == CONTINUATION; taken++)
        code = code << PAYLOAD_BITS | (bytes[taken] & PAYLOAD);
    *text = (Text){text->start + taken, text->length - taken};
    bool is_character = code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    return taken == length && encoded_length(code) == length && is_character ? code : REPLACEMENT;
}

void utf8_add(Buffer *buffer, uint32_t code) {
    uint8_t bytes[4];
    size_t length = encoded_length(code);
    for (size_t i = length - 1; i > 0; i--, code >>= PAYLOAD_BITS) bytes[i] = CONTINUATION | (code & PAYLOAD);
    bytes[0] = (uint8_t)(length == 1 ? code : code | 0xff00U >> length);
    buffer_add(buffer, bytes, length);
}
