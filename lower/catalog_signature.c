/* lower/catalog_signature.c - A row's signature: Rust's syntax, with `const`, `mut` and `in SPACE` added. */
#include "lower/catalog_row.h"
#include "lower/conventions.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_ARRAY = 256 };

static const RowOperand scalars[] = {
#define SCALAR(name, of_kind, width) {.spelling = (name), .kind = (of_kind), .bits = (width)}
    SCALAR("bool", OPERAND_BOOL, 1),      SCALAR("u16", OPERAND_INTEGER, 16),   SCALAR("i16", OPERAND_INTEGER, 16),
    SCALAR("u32", OPERAND_INTEGER, 32),   SCALAR("i32", OPERAND_INTEGER, 32),   SCALAR("u64", OPERAND_INTEGER, 64),
    SCALAR("i64", OPERAND_INTEGER, 64),   SCALAR("usize", OPERAND_INTEGER, 64), SCALAR("isize", OPERAND_INTEGER, 64),
    SCALAR("u128", OPERAND_INTEGER, 128), SCALAR("i128", OPERAND_INTEGER, 128), SCALAR("f16", OPERAND_FLOAT, 16),
    SCALAR("f32", OPERAND_FLOAT, 32),     SCALAR("f64", OPERAND_FLOAT, 64),
};

typedef struct {
    const char *cursor;
    const Row *row;
    Location at;
} Reader;

Text row_word_at(const char *cursor) {
    const char *end = cursor;
    while (isalnum((unsigned char)*end) || *end == '_') end++;
    return text_between(cursor, end);
}

static _Noreturn void expected(const Reader *reader, const char *what) {
    fatal_at(reader->at,
             "expected %s in the signature of `%s`, found %s\n"
             "help: a signature looks like \"(address: *const u32 in shared, const count: u32) -> [u32; 2]\"",
             what, reader->row->name, *reader->cursor ? format("`%s`", reader->cursor) : "its end");
}

static void advance(Reader *reader, size_t length) {
    reader->cursor += length;
    while (isspace((unsigned char)*reader->cursor)) reader->cursor++;
}

static bool accept(Reader *reader, const char *token) {
    bool found = isalpha((unsigned char)*token) ? text_is(row_word_at(reader->cursor), token)
                                                : strncmp(reader->cursor, token, strlen(token)) == 0;
    if (found) advance(reader, strlen(token));
    return found;
}

static void expect(Reader *reader, const char *token) {
    if (!accept(reader, token)) expected(reader, format("`%s`", token));
}

static const char *read_word(Reader *reader, const char *what) {
    Text word = row_word_at(reader->cursor);
    if (!word.length) expected(reader, what);
    advance(reader, word.length);
    return text_to_string(word);
}

static RowOperand read_pointer(Reader *reader) {
    bool is_mutable = accept(reader, "mut");
    if (!is_mutable) expect(reader, "const");
    RowOperand pointer = {.kind = OPERAND_POINTER, .bits = 64};
    pointer.spelling = format("*%s %s", is_mutable ? "mut" : "const", read_word(reader, "the name of a type"));
    if (!accept(reader, "in")) return pointer;
    if (accept(reader, "shared"))
        pointer.address_space = SPACE_SHARED;
    else if (accept(reader, "global"))
        pointer.address_space = SPACE_GLOBAL;
    else
        expected(reader, "`shared` or `global`");
    return pointer;
}

static RowOperand read_scalar(Reader *reader) {
    if (accept(reader, "*")) return read_pointer(reader);
    for (size_t i = 0; i < COUNT_OF(scalars); i++)
        if (accept(reader, scalars[i].spelling)) return scalars[i];
    expected(reader, "`bool`, a raw pointer, or an integer or float of at least 16 bits");
}

static RowOperand read_type(Reader *reader) {
    if (!accept(reader, "[")) return read_scalar(reader);
    RowOperand array = read_scalar(reader);
    expect(reader, ";");
    char *end;
    long length = strtol(reader->cursor, &end, 10);
    if (length < 1 || length > LONGEST_ARRAY) expected(reader, format("a length from 1 to %d", LONGEST_ARRAY));
    advance(reader, (size_t)(end - reader->cursor));
    expect(reader, "]");
    array.length = (unsigned)length;
    return array;
}

static RowOperand read_parameter(Reader *reader) {
    bool is_constant = accept(reader, "const"), is_updated = !is_constant && accept(reader, "mut");
    const char *name = read_word(reader, "the name of a parameter");
    expect(reader, ":");
    RowOperand parameter = read_type(reader);
    if (is_constant && (parameter.length || parameter.kind == OPERAND_FLOAT || parameter.bits > 64))
        fatal_at(reader->at, "`const %s` of `%s` must be a `bool`, a pointer or an integer of up to 64 bits", name,
                 reader->row->name);
    parameter.name = name;
    parameter.is_constant = is_constant;
    parameter.is_updated = is_updated;
    return parameter;
}

/* Reads what follows an opening parenthesis. */
static RowOperands read_list(Reader *reader, RowOperand (*read_one)(Reader *)) {
    RowOperands list = {0};
    while (!accept(reader, ")")) {
        vec_push(&list, read_one(reader));
        if (*reader->cursor != ')') expect(reader, ",");
    }
    return list;
}

static void read_results(Reader *reader, Row *row) {
    if (accept(reader, "!"))
        row->never_returns = true;
    else if (accept(reader, "("))
        row->results = read_list(reader, read_type);
    else
        vec_push(&row->results, read_type(reader));
    for (uint32_t i = 0; i < row->results.count; i++)
        row->results.items[i].name = row->results.count == 1 ? "result" : format("result%u", i);
}

/* The last results are the `mut` parameters, in order, and take their names. */
static void pair_updated(Row *row, Location at) {
    uint32_t unpaired = row->results.count;
    for (uint32_t i = row->parameters.count; i--;) {
        const RowOperand *parameter = &row->parameters.items[i];
        if (!parameter->is_updated) continue;
        RowOperand *result = unpaired ? &row->results.items[--unpaired] : NULL;
        if (!result || strcmp(result->spelling, parameter->spelling) != 0 || result->length != parameter->length)
            fatal_at(at, "`%s` must return its `mut` parameter `%s`\nhelp: end the result with that parameter's type",
                     row->name, parameter->name);
        *result = *parameter;
    }
}

void row_read_signature(Row *row, const char *signature, Location at) {
    Reader reader = {signature, row, at};
    advance(&reader, 0);
    accept(&reader, "fn");
    expect(&reader, "(");
    row->parameters = read_list(&reader, read_parameter);
    if (accept(&reader, "->")) read_results(&reader, row);
    if (*reader.cursor) expected(&reader, "nothing more");
    pair_updated(row, at);
    vec_each (parameter, &row->parameters) {
        const RowOperand *named = row_operand_named(row, text_of(parameter->name));
        if (named != parameter && !(named->is_updated && parameter->is_updated))
            fatal_at(at, "`%s` has two operands named `%s`", row->name, parameter->name);
    }
}

const RowOperand *row_operand_named(const Row *row, Text name) {
    vec_each (result, &row->results) {
        if (text_is(name, result->name)) return result;
    }
    vec_each (parameter, &row->parameters) {
        if (text_is(name, parameter->name)) return parameter;
    }
    return NULL;
}

static const char *spelled_type(const RowOperand *operand) {
    return operand->length ? format("[%s; %u]", operand->spelling, operand->length) : operand->spelling;
}

const char *catalog_signature(const Row *row) {
    Buffer text = {0};
    buffer_puts(&text, "(");
    vec_each (parameter, &row->parameters) {
        buffer_printf(&text, "%s%s: %s", parameter == row->parameters.items ? "" : ", ", parameter->name,
                      spelled_type(parameter));
    }
    buffer_puts(&text, row->never_returns ? ") -> !" : ")");
    bool is_tuple = row->results.count > 1;
    vec_each (result, &row->results) {
        buffer_puts(&text, result != row->results.items ? ", " : is_tuple ? " -> (" : " -> ");
        buffer_puts(&text, spelled_type(result));
    }
    buffer_puts(&text, is_tuple ? ")" : "");
    return buffer_string(&text);
}
