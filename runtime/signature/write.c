/* Signatures as text. In the PTX, a comment of JSON for each type, after those it mentions, and for each kernel. */
#include "runtime/signature/format.h"
#include "runtime/signature/signature.h"
#include "support/map.h"
#include "support/utf8.h"
#include <inttypes.h>

typedef struct {
    Buffer text;
    Map numbers; /* of the shapes written so far */
    uint32_t count;
} Writer;

/* ptxas refuses any byte that is not ASCII, even in a comment. */
static void write_name(Buffer *out, const char *key, const char *name) {
    buffer_printf(out, "\"%s\": \"", key);
    for (Text rest = text_of(name); rest.length;) {
        uint32_t code = utf8_take(&rest);
        if (code >= ' ' && code <= '~' && code != '"' && code != '\\')
            buffer_printf(out, "%c", (char)code);
        else
            buffer_printf(out, code > UINT16_MAX ? "\\U%08x" : "\\u%04x", code);
    }
    buffer_puts(out, "\"");
}

static void write_number(Buffer *out, const char *key, uint128 number) {
    buffer_printf(out, ", \"%s\": ", key);
    buffer_add_integer(out, number, false);
}

static uint32_t write_shape(Writer *writer, const Shape *shape);

static void write_variant(Writer *writer, Buffer *line, const ShapeVariant *variant) {
    write_name(line, "name", variant->name);
    if (variant->has_tag) write_number(line, "tag", variant->tag);
    buffer_puts(line, ", \"fields\": [");
    vec_each (field, &variant->fields) {
        buffer_puts(line, field == variant->fields.items ? "{" : ", {");
        write_name(line, "name", field->name);
        write_number(line, "type", write_shape(writer, field->shape));
        write_number(line, "offset", field->offset);
        buffer_puts(line, "}");
    }
    buffer_puts(line, "]");
}

static uint32_t write_shape(Writer *writer, const Shape *shape) {
    const uint32_t *known = map_get(&writer->numbers, shape, 0);
    if (known) return *known;
    Buffer line = {0};
    write_name(&line, "name", shape->name);
    buffer_printf(&line, ", \"kind\": \"%s\"", shape_kind_names[shape->kind]);
    write_number(&line, "size", shape->size);
    write_number(&line, "align", shape->align);
    if (shape->is_nonzero) write_number(&line, "nonzero", 1);
    if (shape->is_writable) write_number(&line, "writable", 1);
    if (shape->element) write_number(&line, "element", write_shape(writer, shape->element));
    if (shape->length) write_number(&line, "length", shape->length);
    if (shape->tag_size) {
        write_number(&line, "tag_offset", shape->tag_offset);
        write_number(&line, "tag_size", shape->tag_size);
    }
    vec_each (variant, &shape->variants) {
        buffer_puts(&line, variant == shape->variants.items ? ", \"variants\": [{" : ", {");
        write_variant(writer, &line, variant);
        buffer_puts(&line, variant == &vec_last(&shape->variants) ? "}]" : "}");
    }
    buffer_printf(&writer->text, SIGNATURE_PREFIX "{\"type\": %u, %s}\n", writer->count, buffer_string(&line));
    map_put(&writer->numbers, shape, 0, COPY_ARRAY(uint32_t, &writer->count, 1));
    return writer->count++;
}

static void write_signature(Writer *writer, const Signature *signature) {
    Buffer line = {0};
    write_name(&line, "kernel", signature->name);
    buffer_puts(&line, ", \"parameters\": [");
    vec_each (parameter, &signature->parameters) {
        buffer_puts(&line, parameter == signature->parameters.items ? "{" : ", {");
        write_name(&line, "name", parameter->name);
        write_number(&line, "type", write_shape(writer, parameter->shape));
        buffer_puts(&line, ", \"pieces\": [");
        vec_each (offset, &parameter->pieces)
            buffer_printf(&line, "%s%" PRIu64, offset == parameter->pieces.items ? "" : ", ", *offset);
        buffer_puts(&line, "]}");
    }
    buffer_printf(&writer->text, SIGNATURE_PREFIX "{%s]}\n", buffer_string(&line));
}

static void write_constant(Writer *writer, const SignatureParameter *constant) {
    Buffer line = {0};
    write_name(&line, "constant", constant->name);
    write_number(&line, "type", write_shape(writer, constant->shape));
    buffer_printf(&writer->text, SIGNATURE_PREFIX "{%s}\n", buffer_string(&line));
}

Text signatures_to_ptx(const Signatures *signatures) {
    Writer writer = {0};
    buffer_puts(&writer.text, "\n// The kernels' signatures, for `mirc run`\n");
    if (signatures->count)
        vec_each (constant, &signatures->items->constants) write_constant(&writer, constant);
    vec_each (signature, signatures) write_signature(&writer, signature);
    return buffer_text(&writer.text);
}

const char *signature_spelling(const Signature *signature) {
    Buffer text = {0};
    buffer_printf(&text, "%s(", signature->name);
    vec_each (parameter, &signature->parameters) {
        const char *separator = parameter == signature->parameters.items ? "" : ", ";
        buffer_printf(&text, "%s%s: %s", separator, parameter->name, parameter->shape->name);
    }
    buffer_puts(&text, ")");
    return buffer_string(&text);
}
