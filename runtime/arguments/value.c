#include "runtime/arguments/value.h"
#include "runtime/arguments/fill.h"
#include "runtime/arguments/npy.h"
#include "runtime/arguments/scalar.h"
#include "support/file.h"
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { EXCERPT_LENGTH = 40 };
static const char openers[] = "([{", closers[] = ")]}";
static const char *const fill_words[] = {[FILL_ZEROS] = "zeros:", [FILL_IOTA] = "iota:", [FILL_RANDOM] = "random:"};

typedef struct {
    const char *next;
    Arguments *arguments;
    uint64_t *memory_left;
} Parser;

/* How much of the text a value may take. A whole one runs to the end, so it needs no brackets. */
typedef enum { EXTENT_PART, EXTENT_WHOLE } Extent;

static void parse_value(Parser *parser, const Slot *slot, Extent extent);

static const char *slot_name(const Slot *slot) {
    if (!slot->parent) return slot->field;
    const char *parent = slot_name(slot->parent);
    return slot->field ? format("%s.%s", parent, slot->field) : format("%s[%" PRIu64 "]", parent, slot->index);
}

static Slot field_slot(const Slot *owner, const ShapeField *field) {
    return (Slot){field->shape, owner->holder, owner->offset + field->offset, owner, field->name, 0};
}

static void store(const Slot *slot, uint64_t offset, uint64_t size, uint128 bits) {
    bits_store(slot->holder->bytes + slot->offset + offset, size, bits);
}

static char peek(Parser *parser) {
    while (isspace((unsigned char)*parser->next)) parser->next++;
    return *parser->next;
}

static bool accept(Parser *parser, const char *token) {
    peek(parser);
    if (strncmp(parser->next, token, strlen(token)) != 0) return false;
    parser->next += strlen(token);
    return true;
}

static _Noreturn void refuse(Parser *parser, const Slot *slot, const char *wanted) {
    const char *found = peek(parser) ? format("`%.*s`", EXCERPT_LENGTH, parser->next) : "nothing more";
    fatal("expected %s for `%s`, found %s", wanted, slot_name(slot), found);
}

static void expect(Parser *parser, const Slot *slot, char token) {
    if (peek(parser) != token) refuse(parser, slot, token ? format("`%c`", token) : "nothing more");
    if (token) parser->next++;
}

/* Where the quoted text that starts at `quote` ends. */
static const char *skip_quoted(const char *quote) {
    const char *next = quote + 1;
    for (; *next && *next != *quote; next++)
        if (*next == '\\' && next[1]) next++;
    return *next ? next + 1 : next;
}

static Text peek_word(Parser *parser) {
    if (peek(parser) == '\'') return text_between(parser->next, skip_quoted(parser->next));
    return (Text){parser->next, strcspn(parser->next, " \t\r\n,;:()[]{}")};
}

/* Whether the bracket that comes next closes at the very end, and so belongs to the whole value. */
static bool bracket_spans_rest(const Parser *parser) {
    const char *next = parser->next;
    for (int depth = 0; *next && (depth || next == parser->next);) {
        depth += (strchr(openers, *next) != NULL) - (strchr(closers, *next) != NULL);
        next = *next == '\'' || *next == '"' ? skip_quoted(next) : next + 1;
    }
    return !text_trim(text_of(next)).length;
}

/* Takes one of `allowed` if it opens this value, and returns what closes it; otherwise NUL. */
static char open_bracket(Parser *parser, const char *allowed, Extent extent) {
    char opener = peek(parser);
    if (!opener || !strchr(allowed, opener) || (extent == EXTENT_WHOLE && !bracket_spans_rest(parser))) return '\0';
    parser->next++;
    return closers[strchr(openers, opener) - openers];
}

static void parse_scalar(Parser *parser, const Slot *slot) {
    const Shape *shape = slot->shape;
    Text word = peek_word(parser);
    uint128 bits;
    if (!scalar_parse(shape, word, &bits)) refuse(parser, slot, format("a value of type `%s`", shape->name));
    store(slot, 0, shape->size, bits);
    parser->next += word.length;
}

static void parse_opaque(Parser *parser, const Slot *slot) {
    uint64_t size = slot->shape->size < sizeof(uint128) ? slot->shape->size : sizeof(uint128);
    Text word = peek_word(parser);
    uint128 bits;
    if (!natural_parse(word, &bits) || (size < sizeof bits && bits >> (8 * size)))
        refuse(parser, slot, format("the bits of a `%s` as one number, such as 0", slot->shape->name));
    store(slot, 0, size, bits);
    parser->next += word.length;
}

static uint64_t parse_count(Parser *parser, const Slot *slot) {
    peek(parser);
    Text word = {parser->next, strspn(parser->next, "0123456789_")};
    uint128 count;
    if (!natural_parse(word, &count) || count > UINT64_MAX) refuse(parser, slot, "a number of elements");
    parser->next += word.length;
    return (uint64_t)count;
}

static void take_memory(const HostBuffer *buffer, uint64_t *memory_left) {
    uint128 size = (uint128)buffer->count * (buffer->element->size ? buffer->element->size : 1);
    if (size > *memory_left)
        fatal("`%s` is too large: %" PRIu64 " elements of `%s` do not fit in this machine's memory", buffer->name,
              buffer->count, buffer->element->name);
    *memory_left -= (uint64_t)size;
}

void host_buffer_reserve(HostBuffer *buffer, uint64_t *memory_left) {
    take_memory(buffer, memory_left);
    buffer->bytes = arena_alloc(host_buffer_size(buffer));
}

/* `1024`, or `32x32`. */
static void parse_dimensions(Parser *parser, const Slot *slot, HostBuffer *list) {
    list->count = 1;
    do {
        uint64_t dimension = parse_count(parser, slot);
        if (list->dimension_count == DIMENSION_LIMIT) fatal("`%s` has over %d dimensions", list->name, DIMENSION_LIMIT);
        list->dimensions[list->dimension_count++] = dimension;
        if (__builtin_mul_overflow(list->count, dimension, &list->count)) list->count = UINT64_MAX;
    } while (accept(parser, "x"));
}

/* Elements that are not spelled out: `zeros:N`, `iota:N`, `random:N` or `@file.npy`. */
static bool parse_source(Parser *parser, const Slot *slot, Extent extent, HostBuffer *list) {
    const char *start = parser->next;
    FillKind kind = FILL_ZEROS;
    while (kind < COUNT_OF(fill_words) && !accept(parser, fill_words[kind])) kind++;
    if (kind < COUNT_OF(fill_words)) {
        parse_dimensions(parser, slot, list);
        host_buffer_reserve(list, parser->memory_left);
        host_buffer_fill(list, kind);
    } else if (accept(parser, "@")) {
        Text word = {parser->next, strcspn(parser->next, extent == EXTENT_WHOLE ? "" : ",)]}")};
        const char *path = text_to_string(text_trim(word));
        parser->next += word.length;
        npy_decode(file_read(path), path, list);
        take_memory(list, parser->memory_left);
    } else {
        return false;
    }
    if (!host_buffer_is_valid(list))
        fatal("`%.*s` gives `%s` an element that is no valid `%s`",
              TEXT_ARG(text_trim(text_between(start, parser->next))), list->name, list->element->name);
    return true;
}

/* Makes the list `count` elements long, keeping those it has. */
static void resize(Parser *parser, HostBuffer *list, uint64_t count) {
    const HostBuffer old = *list;
    list->count = count;
    host_buffer_reserve(list, parser->memory_left);
    if (old.count && count) memcpy(list->bytes, old.bytes, host_buffer_size(old.count < count ? &old : list));
}

/* The `; N` of `[value; N]`. */
static void repeat_first(Parser *parser, const Slot *slot, HostBuffer *list, uint32_t earlier_patches) {
    if (parser->arguments->patches.count != earlier_patches)
        fatal("`%s` repeats an element that holds a buffer\nhelp: spell out each element", list->name);
    list->count = 1;
    resize(parser, list, parse_count(parser, slot));
    uint64_t size = list->element->size;
    for (uint64_t i = 1; i < list->count; i++) memcpy(list->bytes + i * size, list->bytes, size);
}

static void parse_elements(Parser *parser, const Slot *slot, HostBuffer *list, char closer) {
    uint32_t earlier_patches = parser->arguments->patches.count;
    uint64_t count = 0;
    for (bool goes_on = true; goes_on && peek(parser) != closer; goes_on = accept(parser, ",")) {
        if (count == list->count) resize(parser, list, 2 * count + 1);
        Slot element = {list->element, list, count * list->element->size, slot, NULL, count};
        parse_value(parser, &element, EXTENT_PART);
        if (++count == 1 && accept(parser, ";")) {
            repeat_first(parser, slot, list, earlier_patches);
            count = list->count;
            break;
        }
    }
    list->count = count;
    expect(parser, slot, closer);
}

static void parse_text(Parser *parser, const Slot *slot, Extent extent, HostBuffer *list) {
    Buffer text = {0};
    if (extent == EXTENT_WHOLE && *parser->next != '"') {
        buffer_puts(&text, parser->next);
        parser->next += text.length;
    } else {
        expect(parser, slot, '"');
        for (; *parser->next && *parser->next != '"'; parser->next++) {
            if (parser->next[0] == '\\' && (parser->next[1] == '"' || parser->next[1] == '\\')) parser->next++;
            buffer_add(&text, parser->next, 1);
        }
        expect(parser, slot, '"');
    }
    list->count = text.length;
    list->bytes = (uint8_t *)text_to_string(buffer_text(&text));
}

static HostBuffer *new_list(const Slot *slot, const Shape *element) {
    HostBuffer *list = NEW(HostBuffer);
    *list = (HostBuffer){.name = slot_name(slot), .element = element, .bytes = arena_alloc(0)};
    return list;
}

/* Reads the elements that `pointer` is to point to. They go by the name of `slot`, which is or holds the pointer. */
static const HostBuffer *parse_buffer(Parser *parser, const Slot *slot, const Slot *pointer, Extent extent) {
    HostBuffer *buffer = new_list(slot, pointer->shape->element);
    buffer->is_writable = pointer->shape->is_writable;
    buffer->is_text = pointer->shape->kind == SHAPE_STR;
    vec_push(&parser->arguments->buffers, buffer);
    vec_push(&parser->arguments->patches, (PointerPatch){pointer->holder, pointer->offset, buffer});
    if (buffer->is_text || (buffer->element->kind == SHAPE_UINT && buffer->element->size == 1 && peek(parser) == '"')) {
        parse_text(parser, slot, extent, buffer);
    } else if (!parse_source(parser, slot, extent, buffer)) {
        char closer = open_bracket(parser, "[", extent);
        if (!closer && extent == EXTENT_PART) refuse(parser, slot, "`[..]`, zeros:N, iota:N, random:N or @file.npy");
        parse_elements(parser, slot, buffer, closer);
    }
    return buffer;
}

static void parse_pointer(Parser *parser, const Slot *slot, Extent extent) {
    if (slot->shape->kind == SHAPE_POINTER && !slot->shape->is_nonzero && accept(parser, "null")) return;
    const HostBuffer *buffer = parse_buffer(parser, slot, slot, extent);
    if (slot->shape->kind != SHAPE_POINTER)
        store(slot, sizeof(uint64_t), sizeof(uint64_t), buffer->count);
    else if (!buffer->count && *slot->shape->name == '&')
        fatal("`%s` is a reference, so it needs one element", buffer->name);
}

static void parse_slice_struct(Parser *parser, const Slot *slot, const SliceFields *fields, Extent extent) {
    Slot pointer = field_slot(slot, fields->pointer);
    const HostBuffer *buffer = parse_buffer(parser, slot, &pointer, extent);
    store(slot, fields->length->offset, sizeof(uint64_t), buffer->count);
    if (!fields->row_width) return;
    if (buffer->dimension_count < 2 || buffer->dimensions[buffer->dimension_count - 1] > UINT32_MAX)
        fatal("`%s` needs a row width\nhelp: give rows and columns, as in zeros:4x8, or a two-dimensional @file.npy",
              buffer->name);
    store(slot, fields->row_width->offset, sizeof(uint32_t), buffer->dimensions[buffer->dimension_count - 1]);
}

static void parse_array(Parser *parser, const Slot *slot, Extent extent) {
    const Shape *shape = slot->shape;
    uint32_t first_patch = parser->arguments->patches.count;
    HostBuffer *list = new_list(slot, shape->element);
    if (!parse_source(parser, slot, extent, list)) {
        char closer = open_bracket(parser, "[", extent);
        if (!closer && extent == EXTENT_PART) {
            for (uint64_t i = 0; i < shape->length; i++) {
                if (i) expect(parser, slot, ',');
                Slot element = {shape->element, slot->holder, slot->offset + i * shape->element->size, slot, NULL, i};
                parse_value(parser, &element, EXTENT_PART);
            }
            return;
        }
        parse_elements(parser, slot, list, closer);
    }
    if (list->count != shape->length)
        fatal("`%s` is a `%s`, but was given %" PRIu64 " elements", list->name, shape->name, list->count);
    memcpy(slot->holder->bytes + slot->offset, list->bytes, shape->size);
    for (uint32_t i = first_patch; i < parser->arguments->patches.count; i++) {
        PointerPatch *moved = &parser->arguments->patches.items[i];
        if (moved->holder == list) *moved = (PointerPatch){slot->holder, slot->offset + moved->offset, moved->target};
    }
}

/* The field that `name:` picks, if that comes next. */
static const ShapeField *accept_label(Parser *parser, const ShapeVariant *variant) {
    Text word = peek_word(parser);
    Parser after = {.next = parser->next + word.length};
    if (!accept(&after, ":")) return NULL;
    vec_each (field, &variant->fields) {
        if (!text_is(word, field->name)) continue;
        parser->next = after.next;
        return field;
    }
    return NULL;
}

/* Fields come by label or in order; those that hold no data are skipped. `closer` is NUL if no bracket was opened. */
static void parse_fields(Parser *parser, const Slot *slot, const ShapeVariant *variant, char closer, Extent extent) {
    bool *is_given = NEW_ARRAY(bool, variant->fields.count);
    uint32_t missing = 0;
    vec_each (field, &variant->fields) missing += field->shape->size > 0;
    Extent inner = !closer && missing == 1 ? extent : EXTENT_PART;
    for (uint32_t first_missing = 0; missing; missing--) {
        while (is_given[first_missing] || !variant->fields.items[first_missing].shape->size) first_missing++;
        const ShapeField *field = accept_label(parser, variant);
        if (!field) field = &variant->fields.items[first_missing];
        Slot part = field_slot(slot, field);
        if (!field->shape->size) fatal("`%s` holds no data\nhelp: leave it out", slot_name(&part));
        if (is_given[field - variant->fields.items]) fatal("`%s` is given twice", slot_name(&part));
        is_given[field - variant->fields.items] = true;
        parse_value(parser, &part, inner);
        if (missing > 1 && !accept(parser, ",")) refuse(parser, slot, format("more fields of `%s`", slot->shape->name));
    }
    if (!closer) return;
    accept(parser, ",");
    expect(parser, slot, closer);
}

static void parse_struct(Parser *parser, const Slot *slot, Extent extent) {
    const ShapeVariant *variant = slot->shape->variants.items;
    bool is_named = *variant->name && text_is(peek_word(parser), variant->name);
    if (is_named) parser->next += strlen(variant->name);
    SliceFields fields;
    if (shape_is_slice_struct(slot->shape, &fields) && !is_named) {
        Parser inside = *parser;
        if (!accept(&inside, "{") || !accept_label(&inside, variant)) {
            parse_slice_struct(parser, slot, &fields, extent);
            return;
        }
    }
    parse_fields(parser, slot, variant, open_bracket(parser, "({", is_named ? EXTENT_PART : extent), extent);
}

static _Noreturn void refuse_variant(Parser *parser, const Slot *slot) {
    Buffer names = {0};
    vec_each (variant, &slot->shape->variants) buffer_printf(&names, "%s%s", names.length ? ", " : "", variant->name);
    refuse(parser, slot, format("a variant of `%s` (%s)", slot->shape->name, buffer_string(&names)));
}

static void parse_enum(Parser *parser, const Slot *slot) {
    Text word = peek_word(parser);
    while (strncmp(word.start + word.length, "::", 2) == 0) {
        parser->next += word.length + 2;
        word = peek_word(parser);
    }
    vec_each (variant, &slot->shape->variants) {
        if (!text_is(word, variant->name)) continue;
        parser->next += word.length;
        if (variant->fields.count) {
            char closer = open_bracket(parser, "({", EXTENT_PART);
            if (!closer) refuse(parser, slot, format("the fields of `%s` in brackets", variant->name));
            parse_fields(parser, slot, variant, closer, EXTENT_PART);
        }
        if (variant->has_tag) store(slot, slot->shape->tag_offset, slot->shape->tag_size, variant->tag);
        return;
    }
    refuse_variant(parser, slot);
}

static void parse_value(Parser *parser, const Slot *slot, Extent extent) {
    switch (slot->shape->kind) {
    case SHAPE_POINTER:
    case SHAPE_SLICE:
    case SHAPE_STR: parse_pointer(parser, slot, extent); break;
    case SHAPE_ARRAY: parse_array(parser, slot, extent); break;
    case SHAPE_STRUCT: parse_struct(parser, slot, extent); break;
    case SHAPE_ENUM: parse_enum(parser, slot); break;
    case SHAPE_OPAQUE: parse_opaque(parser, slot); break;
    default: parse_scalar(parser, slot); break;
    }
}

void argument_parse(const char *text, const Slot *slot, Arguments *arguments, uint64_t *memory_left) {
    Parser parser = {.next = text, .arguments = arguments};
    parser.memory_left = memory_left;
    parse_value(&parser, slot, EXTENT_WHOLE);
    expect(&parser, slot, '\0');
}
