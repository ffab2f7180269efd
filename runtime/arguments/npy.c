#include "runtime/arguments/npy.h"
#include "runtime/arguments/scalar.h"
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static const char magic[] = "\x93NUMPY";
enum { MAGIC_SIZE = sizeof magic - 1, VERSION_SIZE = 2, HEADER_ALIGN = 64, FILE_DIMENSION_LIMIT = 32 };

/* How an element is stored: `per_element` items, each of NumPy's type `descr`. */
typedef struct {
    const char *descr;
    uint64_t per_element, item_size;
} Storage;

static bool is_fieldless_enum(const Shape *shape) {
    return shape->kind == SHAPE_ENUM && shape->tag_size == shape->size && !shape->variants.items[0].fields.count &&
           shape->variants.items[0].has_tag;
}

static char type_letter(const Shape *shape) {
    static const char letters[SHAPE_KIND_COUNT] = {[SHAPE_BOOL] = 'b', [SHAPE_CHAR] = 'u',  [SHAPE_INT] = 'i',
                                                   [SHAPE_UINT] = 'u', [SHAPE_FLOAT] = 'f', [SHAPE_BFLOAT] = 'u'};
    if (shape->size > sizeof(uint64_t)) return 'V';
    if (is_fieldless_enum(shape)) return 'u';
    return letters[shape->kind] ? letters[shape->kind] : 'V';
}

static Storage storage_of(const Shape *shape);

static Storage storage_of_struct(const ShapeVariant *variant) {
    Storage uniform = {0};
    bool is_uniform = true;
    Buffer record = {0};
    uint64_t size = 0;
    vec_each (field, &variant->fields) {
        if (!field->shape->size) continue;
        Storage part = storage_of(field->shape);
        is_uniform &= !uniform.descr || strcmp(uniform.descr, part.descr) == 0;
        uniform = (Storage){part.descr, uniform.per_element + part.per_element, part.item_size};
        buffer_printf(&record, "%s('%s%s', %s", size ? ", " : "[", field_is_positional(field) ? "f" : "", field->name,
                      part.descr);
        if (part.per_element != 1) buffer_printf(&record, ", (%" PRIu64 ",)", part.per_element);
        buffer_puts(&record, ")");
        size += part.per_element * part.item_size;
    }
    if (!uniform.descr) return (Storage){"'|V0'", 1, 0};
    return is_uniform ? uniform : (Storage){format("%s]", buffer_string(&record)), 1, size};
}

static Storage storage_of(const Shape *shape) {
    if (shape->kind == SHAPE_STRUCT) return storage_of_struct(shape->variants.items);
    if (shape->kind == SHAPE_ARRAY && shape->size) {
        Storage storage = storage_of(shape->element);
        storage.per_element *= shape->length;
        return storage;
    }
    char letter = type_letter(shape), order = letter == 'V' || shape->size == 1 ? '|' : '<';
    return (Storage){format("'%c%c%" PRIu64 "'", order, letter, shape->size), 1, shape->size};
}

/* Copies elements between the device's layout and the file's, and returns where the file goes on. */
static uint8_t *transfer(const Shape *element, uint64_t count, uint8_t *device, uint8_t *file, bool is_reading) {
    if (!element->size || !count) return file;
    if (element->kind == SHAPE_ARRAY)
        return transfer(element->element, count * element->length, device, file, is_reading);
    if (element->kind != SHAPE_STRUCT) {
        memcpy(is_reading ? device : file, is_reading ? file : device, count * element->size);
        return file + count * element->size;
    }
    for (uint64_t i = 0; i < count; i++, device += element->size)
        vec_each (field, &element->variants.items[0].fields)
            file = transfer(field->shape, 1, device + field->offset, file, is_reading);
    return file;
}

Text npy_encode(const HostBuffer *buffer) {
    Storage storage = storage_of(buffer->element);
    Buffer header = {0};
    buffer_printf(&header, "{'descr': %s, 'fortran_order': False, 'shape': (", storage.descr);
    if (!buffer->dimension_count) buffer_printf(&header, "%" PRIu64 ",", buffer->count);
    for (uint32_t i = 0; i < buffer->dimension_count; i++)
        buffer_printf(&header, "%" PRIu64 ",", buffer->dimensions[i]);
    if (storage.per_element != 1) buffer_printf(&header, "%" PRIu64 ",", storage.per_element);
    buffer_puts(&header, "), }");

    bool is_plain = header.length < UINT16_MAX - HEADER_ALIGN;
    for (size_t i = 0; i < header.length; i++) is_plain &= isascii(header.start[i]);
    size_t length_size = is_plain ? 2 : 4, preamble = MAGIC_SIZE + VERSION_SIZE + length_size;
    while ((preamble + header.length + 1) % HEADER_ALIGN) buffer_puts(&header, " ");
    buffer_puts(&header, "\n");

    size_t size = preamble + header.length + buffer->count * storage.per_element * storage.item_size;
    uint8_t *file = arena_alloc(size);
    memcpy(file, magic, MAGIC_SIZE);
    file[MAGIC_SIZE] = is_plain ? 1 : 3;
    bits_store(file + MAGIC_SIZE + VERSION_SIZE, length_size, header.length);
    memcpy(file + preamble, header.start, header.length);
    transfer(buffer->element, buffer->count, buffer->bytes, file + preamble + header.length, false);
    return (Text){(const char *)file, size};
}

/* Without spaces and with one kind of quote, a Python literal has one spelling. */
static const char *normalize(Text literal) {
    char *normal = arena_alloc(literal.length + 1), *end = normal;
    for (size_t i = 0; i < literal.length; i++)
        if (!isspace((unsigned char)literal.start[i]))
            *end++ = (char)(literal.start[i] == '"' ? '\'' : literal.start[i]);
    return normal;
}

static _Noreturn void refuse_header(const char *path) {
    fatal("the header of `%s` is damaged\nhelp: write the file with `numpy.save`", path);
}

static Text header_entry(const char *header, const char *key, const char *path) {
    int depth = 0;
    const char *value = NULL;
    for (const char *next = header; *next; next++) {
        if (!value && depth == 1 && strncmp(next, key, strlen(key)) == 0) value = next + strlen(key);
        if (value && depth == 1 && (*next == ',' || *next == '}')) return text_between(value, next);
        depth += (strchr("([{", *next) != NULL) - (strchr(")]}", *next) != NULL);
    }
    refuse_header(path);
}

typedef struct {
    Text descr, data;
    uint64_t dimensions[FILE_DIMENSION_LIMIT];
    uint32_t dimension_count;
    uint64_t item_count;
} Contents;

static void read_dimensions(Contents *contents, Text tuple, const char *path) {
    if (!text_starts_with(tuple, "(") || tuple.start[tuple.length - 1] != ')') refuse_header(path);
    contents->item_count = 1;
    for (const char *next = tuple.start + 1, *end = tuple.start + tuple.length - 1; next < end; next++) {
        Text word = {next, strcspn(next, ",)")};
        uint128 dimension;
        if (!natural_parse(word, &dimension) || contents->dimension_count == FILE_DIMENSION_LIMIT ||
            dimension > UINT64_MAX || dimension * contents->item_count > UINT64_MAX)
            refuse_header(path);
        contents->item_count *= contents->dimensions[contents->dimension_count++] = (uint64_t)dimension;
        next += word.length;
    }
}

static Contents read_contents(Text file, const char *path) {
    if (text_starts_with(file, "PK"))
        fatal("`%s` is an .npz archive, not one array\nhelp: write it with `numpy.save`, not `numpy.savez`", path);
    if (!text_starts_with(file, magic)) fatal("`%s` is not a .npy file\nhelp: write it with `numpy.save`", path);
    const uint8_t *bytes = (const uint8_t *)file.start;
    size_t length_size = file.length > MAGIC_SIZE && bytes[MAGIC_SIZE] == 1 ? 2 : 4;
    size_t preamble = MAGIC_SIZE + VERSION_SIZE + length_size;
    if (file.length < preamble) refuse_header(path);
    size_t length = (size_t)bits_load(bytes + preamble - length_size, length_size);
    if (length > file.length - preamble) refuse_header(path);

    const char *header = normalize((Text){file.start + preamble, length});
    Contents contents = {.descr = header_entry(header, "'descr':", path),
                         .data = text_between(file.start + preamble + length, file.start + file.length)};
    read_dimensions(&contents, header_entry(header, "'shape':", path), path);
    if (!text_is(header_entry(header, "'fortran_order':", path), "False") && contents.dimension_count > 1)
        fatal("`%s` is in Fortran order\nhelp: save `numpy.ascontiguousarray(array)`", path);
    return contents;
}

/* The file's dimensions are the buffer's, less the last ones if those make up one element. */
static void keep_dimensions(HostBuffer *buffer, const Contents *contents, uint64_t per_element) {
    uint32_t kept = contents->dimension_count;
    uint64_t inner = 1;
    while (kept && inner < per_element) inner *= contents->dimensions[--kept];
    if (inner != per_element || kept > DIMENSION_LIMIT) return;
    buffer->dimension_count = kept;
    memcpy(buffer->dimensions, contents->dimensions, kept * sizeof *buffer->dimensions);
}

void npy_decode(Text file, const char *path, HostBuffer *buffer) {
    Contents contents = read_contents(file, path);
    const Shape *element = buffer->element;
    Storage storage = storage_of(element);
    if (!storage.item_size) fatal("a `%s` holds no data, so it cannot come from `%s`", element->name, path);
    if (!text_is(contents.descr, normalize(text_of(storage.descr))))
        fatal("`%s` holds NumPy's type %.*s, but `%s` is its %s\nhelp: save `array.astype(%s)`", path,
              TEXT_ARG(contents.descr), element->name, storage.descr, storage.descr);
    if ((uint128)contents.item_count * storage.item_size != contents.data.length)
        fatal("`%s` is cut short or damaged: its header counts %" PRIu64 " values of %" PRIu64
              " bytes, but %zu bytes follow",
              path, contents.item_count, storage.item_size, contents.data.length);
    if (contents.item_count % storage.per_element)
        fatal("`%s` holds %" PRIu64 " values, but each `%s` takes %" PRIu64, path, contents.item_count, element->name,
              storage.per_element);
    buffer->count = contents.item_count / storage.per_element;
    keep_dimensions(buffer, &contents, storage.per_element);
    buffer->bytes = arena_alloc(host_buffer_size(buffer));
    transfer(element, buffer->count, buffer->bytes, (uint8_t *)contents.data.start, true);
}
