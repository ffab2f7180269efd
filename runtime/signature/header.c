/* Signatures as a header for C and C++: a type for each Rust type, and a struct of each kernel's PTX parameters. */
#include "runtime/signature/signature.h"
#include "support/map.h"
#include "support/string_list.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Buffer text;
    Map type_names; /* by shape */
    Map taken;      /* the names at file scope */
} Header;

typedef struct {
    Buffer text;
    Map taken;
    bool is_nested;
} Members;

static const char reserved_words[] =
    " alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class compl concept const "
    "consteval constexpr constinit continue decltype default delete do double else enum errno explicit export extern "
    "false float for friend goto if inline int int8_t int16_t int32_t int64_t linux long mutable namespace new "
    "noexcept "
    "not not_eq NULL nullptr offsetof operator or or_eq private protected public register requires restrict return "
    "short signed size_t sizeof static static_assert stderr stdin stdout struct switch template this thread_local "
    "throw "
    "true try typedef typeid typename typeof uint8_t uint16_t uint32_t uint64_t union unix unsigned using virtual void "
    "volatile while xor xor_eq ";

static const char preamble[] = "#include <assert.h>\n#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n";

static bool is_same_string(const void *stored, const void *wanted) { return strcmp(stored, wanted) == 0; }

/* An identifier like `spelling` that is not yet `taken`: `Option<[u8; 2]>` gives `Option_u8_2`. */
static const char *claim_name(Map *taken, const char *spelling) {
    Buffer stem = {0};
    bool has_gap = false;
    for (const char *next = spelling; *next; next++) {
        bool is_kept = isalnum((unsigned char)*next) || *next == '_' || (*next & 0x80);
        if (is_kept && (stem.length ? has_gap : isdigit((unsigned char)*next))) buffer_puts(&stem, "_");
        if (is_kept) buffer_add(&stem, next, 1);
        has_gap = !is_kept;
    }
    if (!stem.length || strstr(reserved_words, format(" %s ", buffer_string(&stem)))) buffer_puts(&stem, "_");
    const char *name = buffer_string(&stem);
    for (unsigned number = 2; map_find_hashed(taken, text_hash(text_of(name)), name, is_same_string); number++)
        name = format("%s_%u", buffer_string(&stem), number);
    map_add_hashed(taken, text_hash(text_of(name)), name);
    return name;
}

static const char *integer_name(uint64_t size, bool is_signed) {
    if (size > sizeof(uint64_t)) return is_signed ? "__int128_t" : "__uint128_t";
    return format("%sint%" PRIu64 "_t", is_signed ? "" : "u", 8 * size);
}

static const char *name_of_type(Header *header, const Shape *shape);

/* `declarator` is a name, with any stars and brackets that outer types have put around it. */
static const char *declare(Header *header, const Shape *shape, const char *declarator);

static const char *declare_pointer(Header *header, const Shape *pointer, const char *declarator) {
    const Shape *element = pointer->element;
    while (element->kind == SHAPE_ARRAY) element = element->element;
    const char *constness = pointer->is_writable ? "" : "const ";
    if (element->kind == SHAPE_OPAQUE || !pointer->element->size) return format("%svoid *%s", constness, declarator);
    if (element->kind == SHAPE_POINTER) return declare(header, element, format("%s*%s", constness, declarator));
    bool is_array = pointer->element->kind == SHAPE_ARRAY;
    return format("%s%s", constness, declare(header, pointer->element, format(is_array ? "(*%s)" : "*%s", declarator)));
}

static const char *declare(Header *header, const Shape *shape, const char *declarator) {
    if (shape->kind == SHAPE_POINTER) return declare_pointer(header, shape, declarator);
    if (shape->kind == SHAPE_ARRAY)
        return declare(header, shape->element, format("%s[%" PRIu64 "]", declarator, shape->length));
    return format("%s %s", name_of_type(header, shape), declarator);
}

static const char *indent(const Members *members) { return members->is_nested ? "        " : "    "; }

static const char *add_member(Header *header, Members *members, const Shape *shape, const char *spelling) {
    const char *name = claim_name(&members->taken, spelling), *declaration = declare(header, shape, name);
    bool is_bits = shape->size == 2 && (shape->kind == SHAPE_FLOAT || shape->kind == SHAPE_BFLOAT);
    buffer_printf(&members->text, "%s%s;%s\n", indent(members), declaration,
                  !is_bits                     ? ""
                  : shape->kind == SHAPE_FLOAT ? " /* an f16 */"
                                               : " /* a bf16 */");
    return name;
}

static void add_padding(Members *members, uint64_t start, uint64_t end) {
    if (end > start)
        buffer_printf(&members->text, "%suint8_t %s[%" PRIu64 "];\n", indent(members),
                      claim_name(&members->taken, "padding"), end - start);
}

static int compare_offsets(const void *left, const void *right) {
    uint64_t a = ((const ShapeField *)left)->offset, b = ((const ShapeField *)right)->offset;
    return (a > b) - (a < b);
}

/* Rust reorders fields, and may pack them. Returns whether C would align one more than `owner` does. */
static bool add_fields(Header *header, Members *members, const Shape *owner, const ShapeField *fields, uint32_t count) {
    ShapeField *sorted = COPY_ARRAY(ShapeField, fields, count);
    qsort(sorted, count, sizeof *sorted, compare_offsets);
    uint64_t end = 0;
    bool is_packed = false;
    for (const ShapeField *field = sorted; field < sorted + count; field++) {
        if (!field->shape->size) continue;
        is_packed |= field->shape->align > owner->align;
        if (is_packed || field->offset - end >= field->shape->align) add_padding(members, end, field->offset);
        add_member(header, members, field->shape, field->name);
        end = field->offset + field->shape->size;
    }
    return is_packed;
}

static void write_record(Header *header, const char *keyword, const char *name, const Members *members, uint64_t align,
                         bool is_packed) {
    if (is_packed) buffer_printf(&header->text, "\n#pragma pack(push, %" PRIu64 ")", align);
    buffer_printf(&header->text, "\ntypedef %s __attribute__((aligned(%" PRIu64 "))) %s {\n%s} %s;\n", keyword, align,
                  name, buffer_string(&members->text), name);
    if (is_packed) buffer_puts(&header->text, "#pragma pack(pop)\n");
}

static const Shape *unsigned_shape(uint64_t size) {
    return COPY_ARRAY(Shape, (&(Shape){.kind = SHAPE_UINT, .size = size, .align = size}), 1);
}

static void write_tags(Header *header, const Shape *shape, const char *name) {
    vec_each (variant, &shape->variants) {
        const char *constant = claim_name(&header->taken, format("%s_%s", name, variant->name));
        uint64_t high = (uint64_t)(variant->tag >> 64);
        if (variant->has_tag)
            buffer_printf(&header->text, "#define %s ((%s)%s%" PRIu64 "u)\n", constant,
                          integer_name(shape->tag_size, false), high ? format("%" PRIu64 "u << 64 | ", high) : "",
                          (uint64_t)variant->tag);
        else if (shape->tag_size)
            buffer_printf(&header->text, "/* Any other tag is part of the data of %s. */\n", variant->name);
    }
}

/* A union of the tag and of each variant that has data, all at their offsets from the start. */
static void write_enum(Header *header, const Shape *shape, const char *name) {
    Members parts = {0};
    ShapeField tag = {"value", shape->tag_offset, unsigned_shape(shape->tag_size)};
    if (shape->tag_size) {
        Members inside = {.is_nested = true};
        add_fields(header, &inside, shape, &tag, 1);
        buffer_printf(&parts.text, "    struct {\n%s    } %s;\n", buffer_string(&inside.text),
                      claim_name(&parts.taken, "tag"));
    }
    bool has_data = false;
    vec_each (variant, &shape->variants) {
        Members inside = {.is_nested = true};
        add_fields(header, &inside, shape, variant->fields.items, variant->fields.count);
        if (!inside.text.length) continue;
        has_data = true;
        buffer_printf(&parts.text, "    struct {\n%s    } %s;\n", buffer_string(&inside.text),
                      claim_name(&parts.taken, variant->name));
    }
    if (has_data || shape->tag_size != shape->size)
        write_record(header, "union", name, &parts, shape->align, tag.shape->align > shape->align);
    else
        buffer_printf(&header->text, "\ntypedef %s %s;\n", integer_name(shape->size, false), name);
    write_tags(header, shape, name);
}

static void add_slice_members(Header *header, Members *members, const Shape *slice, const char *pointer_name,
                              const char *length_name, Strings *names) {
    Shape pointer = *slice;
    pointer.kind = SHAPE_POINTER;
    vec_push(names, add_member(header, members, &pointer, pointer_name));
    vec_push(names, add_member(header, members, unsigned_shape(sizeof(uint64_t)), length_name));
}

static void write_struct(Header *header, const Shape *shape, const char *name) {
    Members members = {0};
    bool is_packed = false;
    if (shape->kind == SHAPE_STRUCT)
        is_packed = add_fields(header, &members, shape, shape->variants.items->fields.items,
                               shape->variants.items->fields.count);
    else if (shape_is_buffer(shape))
        add_slice_members(header, &members, shape, "pointer", "len", &(Strings){0});
    else
        buffer_printf(&members.text, "    uint8_t bytes[%" PRIu64 "];\n", shape->size);
    write_record(header, "struct", name, &members, shape->align, is_packed);
}

static const char *rust_spelling(const Shape *shape) {
    if (shape->kind == SHAPE_STR) return "Str";
    if (shape->kind == SHAPE_SLICE) return format("%sSlice %s", shape->is_writable ? "Mut" : "", shape->element->name);
    return *shape->name == '(' ? format("Tuple %s", shape->name) : shape->name;
}

/* Writes the type's definition if this is its first use. */
static const char *name_of_type(Header *header, const Shape *shape) {
    if (shape->kind == SHAPE_BOOL) return "bool";
    if (shape->kind == SHAPE_FLOAT && shape->size > 2) return shape->size == 4 ? "float" : "double";
    if (shape_is_scalar(shape)) return integer_name(shape->size, shape->kind == SHAPE_INT);
    const char *name = map_get(&header->type_names, shape, 0);
    if (name) return name;
    name = claim_name(&header->taken, rust_spelling(shape));
    map_put(&header->type_names, shape, 0, name);
    (shape->kind == SHAPE_ENUM ? write_enum : write_struct)(header, shape, name);
    buffer_printf(&header->text, "static_assert(sizeof(%s) == %" PRIu64 ", \"the size on the device\");\n", name,
                  shape->size);
    return name;
}

/* Adds a member for each PTX parameter, and its name to `names`. */
static void add_parameter(Header *header, Members *members, const SignatureParameter *parameter, Strings *names) {
    const Shape *shape = parameter->shape;
    if (parameter->pieces.count == 1) {
        vec_push(names, add_member(header, members, shape, parameter->name));
    } else if (parameter->pieces.count && shape_is_buffer(shape)) {
        add_slice_members(header, members, shape, parameter->name, format("%s_len", parameter->name), names);
    } else {
        vec_each (offset, &parameter->pieces)
            vec_each (field, &shape->variants.items->fields)
                if (field->offset == *offset && field->shape->size)
                    vec_push(names,
                             add_member(header, members, field->shape,
                                        *offset ? format("%s_%s", parameter->name, field->name) : parameter->name));
    }
}

static void write_kernel(Header *header, const Signature *kernel) {
    Members members = {0};
    Strings names = {0};
    vec_each (parameter, &kernel->parameters) add_parameter(header, &members, parameter, &names);
    buffer_printf(&header->text, "\n// %s\n#define %s \"%s\"\n", signature_spelling(kernel),
                  claim_name(&header->taken, format("%s_NAME", kernel->name)), kernel->name);
    if (!members.text.length) return;
    const char *type = claim_name(&header->taken, format("%s_parameters", kernel->name));
    buffer_printf(&header->text, "typedef struct %s {\n%s} %s;\n#define %s(parameters_) {&(parameters_).%s}\n", type,
                  buffer_string(&members.text), type, claim_name(&header->taken, format("%s_ARGUMENTS", kernel->name)),
                  strings_join(&names, ", &(parameters_)."));
}

Text signatures_to_header(const Signatures *signatures, const char *name) {
    Header header = {0};
    char *guard = (char *)claim_name(&header.taken, format("MIRC_%s", name));
    for (char *letter = guard; *letter; letter++) *letter = (char)toupper((unsigned char)*letter);
    buffer_printf(
        &header.text,
        "/* Written by mirc: the kernels' parameters, as the device lays them out. Pointers are the device's.\n"
        " * For a kernel K, launch the entry K_NAME with `void *arguments[] = K_ARGUMENTS(a K_parameters)`. */\n"
        "#ifndef %s\n#define %s\n%s",
        guard, guard, preamble);
    vec_each (signature, signatures) write_kernel(&header, signature);
    buffer_puts(&header.text, "#endif\n");
    return buffer_text(&header.text);
}
