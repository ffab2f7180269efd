/* A .npy file, read as each of a few types of element. What is accepted must survive being saved. */
#include "runtime/arguments/npy.h"
#include "test/fuzz/harness.h"
#include <assert.h>
#include <string.h>

static const Shape byte = {.kind = SHAPE_UINT, .name = "u8", .size = 1, .align = 1};
static const Shape single = {.kind = SHAPE_FLOAT, .name = "f32", .size = 4, .align = 4};
static const Shape row = {
    .kind = SHAPE_ARRAY, .name = "[f32; 3]", .size = 12, .align = 4, .element = &single, .length = 3};
static ShapeField fields[] = {{"flag", 12, &byte}, {"at", 0, &row}};
static ShapeVariant variant = {.name = "Point", .fields = {fields, COUNT_OF(fields), 0}};
static const Shape point = {
    .kind = SHAPE_STRUCT, .name = "Point", .size = 16, .align = 4, .variants = {&variant, 1, 0}};

typedef struct {
    Text file;
    HostBuffer buffer;
} Trial;

static void decode(void *context) {
    Trial *trial = context;
    npy_decode(trial->file, "input.npy", &trial->buffer);
}

void fuzz_one(Text input) {
    static const Shape *const elements[] = {&byte, &single, &row, &point};
    for (size_t i = 0; i < COUNT_OF(elements); i++) {
        Trial first = {input, {.element = elements[i]}};
        if (diagnostic_attempt(decode, &first)) continue;
        Trial second = {npy_encode(&first.buffer), {.element = elements[i]}};
        fuzz_must_succeed(decode, &second);
        assert(second.buffer.count == first.buffer.count);
        assert(memcmp(second.buffer.bytes, first.buffer.bytes, host_buffer_size(&first.buffer)) == 0);
    }
}
