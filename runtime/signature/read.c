/* Signatures, back from the comments of a PTX file. The file may be damaged, so every size and offset is checked. */
#include "runtime/arguments/scalar.h"
#include "runtime/signature/format.h"
#include "runtime/signature/signature.h"
#include "support/yaml_text.h"
#include <string.h>

enum { HEIGHT_LIMIT = 4 * SHAPE_DEPTH_LIMIT };
static const uint64_t size_limit = (uint64_t)1 << 61;

typedef struct {
    Location at;
    yaml_document_t line;
    VEC(const Shape *) shapes;
    VEC(uint32_t) heights; /* of each shape's tree */
    uint32_t tallest_part; /* of the shape being read */
    SignatureParameters constants;
    Signatures signatures;
} Reader;

typedef struct {
    const yaml_node_item_t *start, *end;
} Sequence;

static void require(const Reader *reader, bool holds) {
    if (!holds) fatal_at(reader->at, "this kernel signature is damaged\nhelp: compile the PTX again");
}

static yaml_node_t *node_at(Reader *reader, int index, yaml_node_type_t type) {
    yaml_node_t *node = yaml_document_get_node(&reader->line, index);
    require(reader, node && node->type == type);
    return node;
}

static Text scalar_at(Reader *reader, int index) {
    const yaml_node_t *node = node_at(reader, index, YAML_SCALAR_NODE);
    return (Text){(const char *)node->data.scalar.value, node->data.scalar.length};
}

/* The index of the node under `key`, or 0. */
static int member(Reader *reader, int mapping, const char *key) {
    const yaml_node_t *node = node_at(reader, mapping, YAML_MAPPING_NODE);
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top; pair++)
        if (text_is(scalar_at(reader, pair->key), key)) return pair->value;
    return 0;
}

static Sequence sequence_member(Reader *reader, int mapping, const char *key) {
    int index = member(reader, mapping, key);
    if (!index) return (Sequence){0};
    const yaml_node_t *node = node_at(reader, index, YAML_SEQUENCE_NODE);
    return (Sequence){node->data.sequence.items.start, node->data.sequence.items.top};
}

static const char *name_member(Reader *reader, int mapping, const char *key) {
    return text_to_string(scalar_at(reader, member(reader, mapping, key)));
}

/* An absent number is zero. */
static uint128 number_at(Reader *reader, int index, uint128 limit) {
    uint128 number = 0;
    require(reader, !index || (natural_parse(scalar_at(reader, index), &number) && number <= limit));
    return number;
}

static uint64_t size_member(Reader *reader, int mapping, const char *key) {
    return (uint64_t)number_at(reader, member(reader, mapping, key), size_limit);
}

static const Shape *shape_member(Reader *reader, int mapping, const char *key) {
    uint64_t number = size_member(reader, mapping, key);
    require(reader, number < reader->shapes.count);
    if (reader->heights.items[number] > reader->tallest_part) reader->tallest_part = reader->heights.items[number];
    return reader->shapes.items[number];
}

static ShapeVariant read_variant(Reader *reader, int mapping, const Shape *owner) {
    int tag = member(reader, mapping, "tag");
    ShapeVariant variant = {.name = name_member(reader, mapping, "name"), .has_tag = tag != 0};
    variant.tag = number_at(reader, tag, ~(uint128)0);
    uint64_t total = 0;
    for (Sequence fields = sequence_member(reader, mapping, "fields"); fields.start < fields.end; fields.start++) {
        ShapeField field = {name_member(reader, *fields.start, "name"), size_member(reader, *fields.start, "offset"),
                            shape_member(reader, *fields.start, "type")};
        total += field.shape->size;
        require(reader, field.offset + field.shape->size <= owner->size && total <= owner->size);
        vec_push(&variant.fields, field);
    }
    return variant;
}

static bool is_power_of_two(uint64_t number) { return number && (number & (number - 1)) == 0; }

static bool has_possible_size(const Shape *shape) {
    switch (shape->kind) {
    case SHAPE_BOOL: return shape->size == 1;
    case SHAPE_CHAR: return shape->size == 4;
    case SHAPE_INT:
    case SHAPE_UINT: return is_power_of_two(shape->size) && shape->size <= 16;
    case SHAPE_FLOAT: return shape->size == 2 || shape->size == 4 || shape->size == 8;
    case SHAPE_BFLOAT: return shape->size == 2;
    case SHAPE_POINTER: return shape->size == 8;
    case SHAPE_SLICE: return shape->size == 16;
    case SHAPE_STR: return shape->size == 16 && shape->element->size == 1;
    case SHAPE_ARRAY: return (uint128)shape->element->size * shape->length == shape->size;
    case SHAPE_STRUCT: return shape->variants.count == 1 && !shape->variants.items[0].has_tag;
    case SHAPE_ENUM: return shape->variants.count > 0;
    default: return shape->kind == SHAPE_OPAQUE;
    }
}

static void read_shape(Reader *reader, int mapping) {
    require(reader, size_member(reader, mapping, "type") == reader->shapes.count);
    Shape *shape = NEW(Shape);
    *shape = (Shape){.name = name_member(reader, mapping, "name"),
                     .size = size_member(reader, mapping, "size"),
                     .align = size_member(reader, mapping, "align"),
                     .is_nonzero = size_member(reader, mapping, "nonzero"),
                     .is_writable = size_member(reader, mapping, "writable"),
                     .length = size_member(reader, mapping, "length"),
                     .tag_offset = size_member(reader, mapping, "tag_offset"),
                     .tag_size = size_member(reader, mapping, "tag_size")};
    const char *kind = name_member(reader, mapping, "kind");
    while (shape->kind < SHAPE_KIND_COUNT && strcmp(kind, shape_kind_names[shape->kind]) != 0) shape->kind++;
    reader->tallest_part = 0;
    if (shape_is_buffer(shape) || shape->kind == SHAPE_ARRAY) shape->element = shape_member(reader, mapping, "element");
    for (Sequence variants = sequence_member(reader, mapping, "variants"); variants.start < variants.end;)
        vec_push(&shape->variants, read_variant(reader, *variants.start++, shape));
    require(reader, has_possible_size(shape) && is_power_of_two(shape->align) && reader->tallest_part < HEIGHT_LIMIT);
    require(reader, shape->tag_size <= sizeof(uint128) && shape->tag_offset + shape->tag_size <= shape->size);
    vec_push(&reader->shapes, shape);
    vec_push(&reader->heights, reader->tallest_part + 1);
}

static void read_signature(Reader *reader, int mapping) {
    Signature signature = {.name = name_member(reader, mapping, "kernel"), .constants = reader->constants};
    for (Sequence list = sequence_member(reader, mapping, "parameters"); list.start < list.end; list.start++) {
        SignatureParameter parameter = {.name = name_member(reader, *list.start, "name"),
                                        .shape = shape_member(reader, *list.start, "type")};
        for (Sequence pieces = sequence_member(reader, *list.start, "pieces"); pieces.start < pieces.end;)
            vec_push(&parameter.pieces, (uint64_t)number_at(reader, *pieces.start++, parameter.shape->size));
        bool is_slice = shape_is_buffer(parameter.shape) && parameter.shape->kind != SHAPE_POINTER;
        require(reader, parameter.pieces.count <= (is_slice ? 2U : 1U) || parameter.shape->kind == SHAPE_STRUCT);
        vec_push(&signature.parameters, parameter);
    }
    vec_push(&reader->signatures, signature);
}

static void read_constant(Reader *reader, int mapping) {
    require(reader, !reader->signatures.count);
    vec_push(&reader->constants, (SignatureParameter){.name = name_member(reader, mapping, "constant"),
                                                      .shape = shape_member(reader, mapping, "type")});
}

static void read_line(Reader *reader, Text line) {
    enum { ROOT = 1 };
    yaml_text_limit_nesting(line, reader->at);
    yaml_parser_t parser;
    yaml_text_open(&parser, line);
    bool is_read = yaml_parser_load(&parser, &reader->line);
    yaml_parser_delete(&parser);
    require(reader, is_read);
    if (member(reader, ROOT, "kernel"))
        read_signature(reader, ROOT);
    else if (member(reader, ROOT, "constant"))
        read_constant(reader, ROOT);
    else
        read_shape(reader, ROOT);
    yaml_document_delete(&reader->line);
}

Signatures signatures_from_ptx(Text ptx, const char *path) {
    Reader reader = {.at = {.file = path, .column = 1}};
    for (const char *start = ptx.start, *end = start + ptx.length; start < end;) {
        const char *newline = memchr(start, '\n', (size_t)(end - start));
        Text line = text_between(start, newline ? newline : end);
        reader.at.line++;
        if (text_starts_with(line, SIGNATURE_PREFIX))
            read_line(&reader, text_between(start + strlen(SIGNATURE_PREFIX), start + line.length));
        start = newline ? newline + 1 : end;
    }
    if (!reader.signatures.count)
        fatal("`%s` carries no kernel signatures\nhelp: `mirc run` takes PTX that mirc wrote, with its comments", path);
    return reader.signatures;
}
