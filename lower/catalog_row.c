/* lower/catalog_row.c - From YAML to checked rows. */
#include "lower/catalog_row.h"
#include "support/yaml_text.h"
#include <ctype.h>

enum { MOST_VARIANTS = 1024 };

// clang-format off
#define FIELDS(X) \
    X(NAME, "name") X(EACH, "each") X(DOC, "doc") X(SIGNATURE, "signature") X(LLVM, "llvm") X(PTX, "ptx") \
    X(BUILTIN, "builtin") X(ARCH, "arch") X(EFFECTS, "effects") X(SAFETY, "safety")
// clang-format on
#define AS_TAG(tag, key) FIELD_##tag,
#define AS_KEY(tag, key) key,
typedef enum { FIELDS(AS_TAG) FIELD_COUNT } Field;
static const char *const field_keys[] = {FIELDS(AS_KEY)};

const char *const row_effect_names[] = {"reads", "writes", "volatile", "convergent", NULL};

typedef struct {
    Text name;
    const char *value;
} Binding;

typedef struct {
    yaml_document_t document;
    const char *file, *only;
    Rows rows;
    /* Of the entry being expanded. */
    yaml_node_t *entry, *fields[FIELD_COUNT];
    VEC(Binding) bindings;
    unsigned variants;
} Reader;

static Location location_of(const Reader *reader, yaml_mark_t mark) {
    return reader->file ? (Location){reader->file, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1} : (Location){0};
}

static Location node_location(const Reader *reader, const yaml_node_t *node) {
    return location_of(reader, node->start_mark);
}

static yaml_node_t *node_at(Reader *reader, int index) { return yaml_document_get_node(&reader->document, index); }

static void expect_kind(const Reader *reader, const yaml_node_t *node, yaml_node_type_t kind, const char *what) {
    if (node->type != kind) fatal_at(node_location(reader, node), "expected %s", what);
}

static const char *scalar_of(const Reader *reader, const yaml_node_t *node) {
    expect_kind(reader, node, YAML_SCALAR_NODE, "text\nhelp: put it in quotes");
    return (const char *)node->data.scalar.value;
}

#define each_item(item, node)                                                                                          \
    for (yaml_node_item_t * (item) = (node)->data.sequence.items.start; (item) < (node)->data.sequence.items.top;      \
         (item)++)

static const char *bound_value(const Reader *reader, Text name) {
    vec_each (binding, &reader->bindings) {
        if (text_equal(binding->name, name)) return binding->value;
    }
    return NULL;
}

/* The node's text, with each `<variable>` replaced by its present value. */
static char *expand(const Reader *reader, const yaml_node_t *node) {
    Buffer text = {0};
    for (const char *cursor = scalar_of(reader, node); *cursor;) {
        Text name = *cursor == '<' ? row_word_at(cursor + 1) : (Text){0};
        const char *value = name.length && name.start[name.length] == '>' ? bound_value(reader, name) : NULL;
        if (value)
            buffer_puts(&text, value);
        else
            buffer_add(&text, cursor, 1);
        cursor += value ? name.length + 2 : 1;
    }
    return text_to_string(text_trim(text_of(buffer_string(&text))));
}

static const char *expand_optional(const Reader *reader, Field field) {
    return reader->fields[field] ? expand(reader, reader->fields[field]) : NULL;
}

/* A variable may hold a PTX modifier such as `.NaN`, which a name spells `_nan`. */
static const char *read_name(const Reader *reader) {
    char *name = expand(reader, reader->fields[FIELD_NAME]);
    for (char *letter = name; reader->bindings.count && *letter; letter++)
        *letter = (char)(*letter == '.' ? '_' : tolower((unsigned char)*letter));
    if (!*name || isdigit((unsigned char)*name) || name[row_word_at(name).length])
        fatal_at(node_location(reader, reader->fields[FIELD_NAME]), "`%s` is not a name that Rust can declare", name);
    return name;
}

static RowArchitecture read_architecture(const Reader *reader, const yaml_node_t *node) {
    const char *name = expand(reader, node);
    RowArchitecture architecture = {0};
    if (text_starts_with(text_of(name), "sm_")) {
        char *end;
        architecture.number = (unsigned)strtoul(name + strlen("sm_"), &end, 10);
        architecture.is_specific = *end == 'a';
    }
    if (strcmp(name, row_architecture_name(architecture)) != 0)
        fatal_at(node_location(reader, node), "`%s` is not an architecture\nhelp: write one as sm_80 or sm_90a", name);
    return architecture;
}

const char *row_architecture_name(RowArchitecture architecture) {
    return format("sm_%u%s", architecture.number, architecture.is_specific ? "a" : "");
}

static unsigned read_effects(Reader *reader, const yaml_node_t *list) {
    if (!list) return EFFECT_READS | EFFECT_WRITES | EFFECT_VOLATILE | EFFECT_CONVERGENT;
    expect_kind(reader, list, YAML_SEQUENCE_NODE, "a list of effects, such as [reads, writes], or [] for none");
    unsigned effects = 0;
    each_item(item, list) {
        const char *name = scalar_of(reader, node_at(reader, *item));
        unsigned bit = 0;
        while (row_effect_names[bit] && strcmp(name, row_effect_names[bit]) != 0) bit++;
        if (!row_effect_names[bit])
            fatal_at(node_location(reader, node_at(reader, *item)),
                     "unknown effect `%s`\nhelp: the effects are reads, writes, volatile and convergent", name);
        effects |= 1U << bit;
    }
    return effects;
}

Text row_placeholder_at(const char *cursor) {
    Text name = *cursor == '{' ? row_word_at(cursor + 1) : (Text){0};
    return name.length && name.start[name.length] == '}' ? name : (Text){0};
}

static void check_template(const Row *row, Location at) {
    for (const char *cursor = row->code; *cursor; cursor++) {
        Text name = row_placeholder_at(cursor);
        if (name.length && !row_operand_named(row, name))
            fatal_at(at,
                     "`%s` has no operand `%.*s`\n"
                     "help: name a parameter or `result`; a tuple's parts are `result0`, `result1` and so on",
                     row->name, TEXT_ARG(name));
    }
}

/* Splits `callee(a, b, 31)`. With no list, the arguments are the parameters. */
static void read_call(Row *row, char *call, Location at) {
    char *list = strchr(call, '(');
    row->code = call;
    vec_each (parameter, &row->parameters) {
        if (parameter->is_updated) fatal_at(at, "only a `ptx` row can have a `mut` parameter");
        if (!list) vec_push(&row->arguments, parameter->name);
    }
    if (!list) return;
    *list++ = '\0';
    char *rest;
    for (char *word = strtok_r(list, ", )", &rest); word; word = strtok_r(NULL, ", )", &rest))
        vec_push(&row->arguments, word);
}

static void read_code(const Reader *reader, Row *row) {
    static const Field field_of_form[] = {
        [ROW_LLVM] = FIELD_LLVM, [ROW_PTX] = FIELD_PTX, [ROW_BUILTIN] = FIELD_BUILTIN};
    unsigned given = 0;
    for (RowForm form = 0; form < COUNT_OF(field_of_form); form++)
        if (reader->fields[field_of_form[form]]) {
            row->form = form;
            given++;
        }
    if (given != 1) fatal_at(row->at, "`%s` needs either `ptx` or `llvm`", row->name);
    const yaml_node_t *node = reader->fields[field_of_form[row->form]];
    if (row->form != ROW_PTX) {
        read_call(row, expand(reader, node), node_location(reader, node));
        return;
    }
    row->code = expand(reader, node);
    check_template(row, node_location(reader, node));
}

static void read_variant(Reader *reader) {
    if (++reader->variants > MOST_VARIANTS)
        fatal_at(node_location(reader, reader->entry), "`each` makes more than %d rows of this one", MOST_VARIANTS);
    const char *name = read_name(reader);
    if (reader->only && strcmp(name, reader->only) != 0) return;
    Row *row = NEW(Row);
    row->name = name;
    row->at = node_location(reader, reader->entry);
    row->doc = expand_optional(reader, FIELD_DOC);
    row->safety = expand_optional(reader, FIELD_SAFETY);
    const yaml_node_t *signature = reader->fields[FIELD_SIGNATURE];
    row_read_signature(row, expand(reader, signature), node_location(reader, signature));
    read_code(reader, row);
    if (reader->fields[FIELD_ARCH]) row->oldest = read_architecture(reader, reader->fields[FIELD_ARCH]);
    row->effects = read_effects(reader, reader->fields[FIELD_EFFECTS]);
    vec_push(&reader->rows, row);
}

/* `names` is one variable, or several that take the items of a list together. */
static void bind(Reader *reader, const char *names, const yaml_node_t *value) {
    bool is_list = value->type == YAML_SEQUENCE_NODE;
    size_t count = is_list ? (size_t)(value->data.sequence.items.top - value->data.sequence.items.start) : 1, bound = 0;
    const char *cursor = names;
    for (Text name; bound < count && (name = row_word_at(cursor)).length; bound++) {
        const yaml_node_t *part = is_list ? node_at(reader, value->data.sequence.items.start[bound]) : value;
        vec_push(&reader->bindings, (Binding){name, scalar_of(reader, part)});
        cursor += name.length + strspn(cursor + name.length, " ");
    }
    if (*cursor || bound != count) fatal_at(node_location(reader, value), "expected one value for each of `%s`", names);
}

/* Reads a row for every combination of the values of the variables from `variable` up to `end`. */
static void read_variants(Reader *reader, const yaml_node_pair_t *variable, const yaml_node_pair_t *end) {
    if (variable == end) {
        read_variant(reader);
        return;
    }
    const yaml_node_t *values = node_at(reader, variable->value);
    if (values->type != YAML_SEQUENCE_NODE || values->data.sequence.items.start == values->data.sequence.items.top)
        fatal_at(node_location(reader, values), "expected a list of the variable's values");
    uint32_t outer = reader->bindings.count;
    each_item(item, values) {
        bind(reader, scalar_of(reader, node_at(reader, variable->key)), node_at(reader, *item));
        read_variants(reader, variable + 1, end);
        reader->bindings.count = outer;
    }
}

static void read_fields(Reader *reader, const yaml_node_t *entry) {
    expect_kind(reader, entry, YAML_MAPPING_NODE, "a row, which starts with `- name:`");
    memset((void *)reader->fields, 0, sizeof reader->fields);
    for (yaml_node_pair_t *pair = entry->data.mapping.pairs.start; pair < entry->data.mapping.pairs.top; pair++) {
        const char *key = scalar_of(reader, node_at(reader, pair->key));
        Field field = 0;
        while (field < FIELD_COUNT && strcmp(key, field_keys[field]) != 0) field++;
        if (field == FIELD_COUNT || reader->fields[field])
            fatal_at(node_location(reader, node_at(reader, pair->key)),
                     "%s field `%s`\nhelp: a row has name, signature, ptx or llvm, and optionally arch, effects, each, "
                     "doc and safety",
                     field == FIELD_COUNT ? "unknown" : "repeated", key);
        reader->fields[field] = node_at(reader, pair->value);
    }
    if (!reader->fields[FIELD_NAME] || !reader->fields[FIELD_SIGNATURE])
        fatal_at(node_location(reader, entry), "this row has no `%s`",
                 reader->fields[FIELD_NAME] ? "signature" : "name");
}

static void read_entry(Reader *reader, yaml_node_t *entry) {
    enum { MOST_VARIABLES = 16 };
    read_fields(reader, entry);
    reader->entry = entry;
    reader->variants = 0;
    const yaml_node_t *each = reader->fields[FIELD_EACH];
    if (!each) {
        read_variant(reader);
        return;
    }
    expect_kind(reader, each, YAML_MAPPING_NODE, "variables and their values, such as {axis: [x, y, z]}");
    if (each->data.mapping.pairs.top - each->data.mapping.pairs.start > MOST_VARIABLES)
        fatal_at(node_location(reader, each), "`each` takes at most %d lists", MOST_VARIABLES);
    read_variants(reader, each->data.mapping.pairs.start, each->data.mapping.pairs.top);
}

/* Returns false after the last document. */
static bool read_document(Reader *reader, yaml_parser_t *parser) {
    if (!yaml_parser_load(parser, &reader->document))
        fatal_at(location_of(reader, parser->problem_mark),
                 "this is not YAML: %s\nhelp: put a signature or PTX in quotes if it holds `: ` or starts with `{`",
                 parser->problem);
    const yaml_node_t *list = yaml_document_get_root_node(&reader->document);
    if (list) {
        expect_kind(reader, list, YAML_SEQUENCE_NODE, "a list of rows, each of which starts with `- name:`");
        each_item(item, list) { read_entry(reader, node_at(reader, *item)); }
    }
    yaml_document_delete(&reader->document);
    return list != NULL;
}

Rows rows_read(Text yaml, const char *file, const char *only) {
    Reader reader = {.file = file, .only = only};
    if (!only) yaml_text_limit_nesting(yaml, (Location){file, 1, 1});
    yaml_parser_t parser;
    yaml_text_open(&parser, yaml);
    while (read_document(&reader, &parser)) continue;
    yaml_parser_delete(&parser);
    return reader.rows;
}
