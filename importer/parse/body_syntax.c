/* The frame of a body: its header, locals, blocks, statements and terminators. */
#include "importer/parse/body_syntax.h"
#include "importer/model/walk.h"
#include "importer/parse/outline.h"
#include "importer/parse/printed_type.h"
#include <stdlib.h>

enum { NUMBER_LIMIT = 1 << 22 }; /* of a local or a block */

typedef struct {
    Cursor cursor;
    BodySyntax *body;
    bool has_positions;
    Map cleanup_blocks;
} Parser;

static const char *intern_file(Text name) {
    static Map files;
    uint64_t hash = text_hash(name);
    if (!map_get(&files, NULL, hash)) map_put(&files, NULL, hash, text_to_string(name));
    return map_get(&files, NULL, hash);
}

/* Reads `FILE:LINE:COLUMN: LINE:COLUMN`, which ends the line. */
static bool read_span(const char *file, Location *location) {
    const char *end = span_end(file, *line_end(file));
    if (!end) return false;
    const char *colon = end - 1;
    for (int colons = 0; colons < 4; colons += *colon == ':') colon--;
    char *column;
    location->file = intern_file(text_between(file, colon));
    location->line = (uint32_t)strtoul(colon + 1, &column, 10);
    location->column = (uint32_t)strtoul(column + 1, NULL, 10);
    return true;
}

/* Reads `scope N at SPAN` in the comment that ends the line. */
static bool read_span_comment(const char *at, Location *location) {
    Text rest = text_between(at, line_end(at));
    const char *scope = text_find(rest, "scope "), *file = scope ? text_find(rest, " at ") : NULL;
    return file && (read_span(file + strlen(" at "), location) || starts_with(file, " at no-location"));
}

/* A call's span is its whole expression, but `Location::caller` is the method's name, whose span is in the notes. */
static void move_to_callee(const char *at, Location *location) {
    for (int line = 0; line < 2 && *(at = line_end(at)); line++) at++;
    at += strspn(at, " ");
    Location callee;
    if (starts_with(at, "// + span: ") && read_span(at + strlen("// + span: "), &callee) &&
        callee.file == location->file &&
        (callee.line > location->line || (callee.line == location->line && callee.column > location->column)))
        *location = callee;
}

/* The lines of a text are found once, since bodies are parsed in no particular order. */
static Location position_in_text(const Section *section, const char *at) {
    static Map line_tables;
    typedef VEC(const char *) Lines;
    Lines *lines = map_get(&line_tables, section->text.start, 0);
    if (!lines) {
        map_put(&line_tables, section->text.start, 0, lines = NEW(Lines));
        vec_push(lines, section->text.start);
        for (const char *end; *(end = line_end(vec_last(lines)));) vec_push(lines, end + 1);
    }
    uint32_t low = 0;
    for (uint32_t high = lines->count; high - low > 1;)
        *(lines->items[(low + high) / 2] <= at ? &low : &high) = (low + high) / 2;
    return (Location){section->file, (section->first_line ? section->first_line : 1) + low,
                      (uint32_t)(at - lines->items[low]) + 1};
}

static Location end_statement(Parser *parser, const char *start) {
    Location location = {0};
    expect(&parser->cursor, ";");
    if (!parser->has_positions || read_span_comment(parser->cursor.at, &location)) return location;
    return position_in_text(parser->cursor.section, start);
}

static uint32_t expect_numbered(Cursor *cursor, const char *prefix) {
    peek(cursor);
    if (!starts_with(cursor->at, prefix)) cursor_expected(cursor, format("a name such as `%s1`", prefix));
    cursor->at += strlen(prefix);
    uint32_t number = expect_index(cursor);
    if (number >= NUMBER_LIMIT || number > cursor->section->text.length + UINT8_MAX)
        cursor_expected(cursor, "a smaller number");
    return number;
}

static LocalSyntax *local_at(BodySyntax *body, LocalId local) {
    while (body->locals.count <= local) vec_push(&body->locals, (LocalSyntax){0});
    return &body->locals.items[local];
}

static LocalId parse_local(Cursor *cursor, BodySyntax *body) {
    take(cursor, "mut");
    Cursor before = *cursor;
    LocalId local = expect_numbered(cursor, "_");
    if (local && local_at(body, local)->type.text.length) cursor_expected(&before, "a local that is not declared yet");
    expect(cursor, ":");
    local_at(body, local)->type.text = skip_printed_type(cursor);
    return local;
}

static BodySyntax *parse_header(Cursor *cursor) {
    BodySyntax *body = NEW(BodySyntax);
    peek(cursor);
    body->start = cursor->at;
    if (parse_body_header(cursor).kind == ITEM_FUNCTION) {
        expect(cursor, "(");
        while (list_continues(cursor, ")")) {
            Cursor before = *cursor;
            if (parse_local(cursor, body) != ++body->parameter_count)
                cursor_expected(&before, format("the parameter `_%u`", body->parameter_count));
        }
        local_at(body, 0)->type.text = take(cursor, "->") ? skip_printed_type(cursor) : text_of("()");
    } else {
        expect(cursor, ":");
        local_at(body, 0)->type.text = skip_printed_type(cursor);
    }
    return body;
}

BodySyntax *parse_body_signature(Cursor cursor) { return parse_header(&cursor); }

/* Returns the block to go on to. Where to unwind is dropped, since nothing unwinds. */
static BlockId parse_successors(Cursor *cursor, Terminator *form) {
    BlockId target = NO_BLOCK;
    if (!take(cursor, "->")) return target;
    bool is_list = take(cursor, "[");
    do {
        if (take(cursor, "unwind") || take(cursor, "drop") || take(cursor, "imaginary")) {
            while (!stops_at(cursor, ",];")) skip_group(cursor);
        } else if (is_digit(peek(cursor)) || looking_at(cursor, "false") || looking_at(cursor, "true")) {
            uint128 value = is_digit(*cursor->at) ? expect_number(cursor) : *cursor->at == 't';
            take_word(cursor); /* a hand-written value may have its type */
            expect(cursor, ":");
            vec_push(&form->cases, (SwitchCase){value, expect_numbered(cursor, "bb")});
        } else {
            if (is_list) {
                expect_word(cursor);
                expect(cursor, ":");
            }
            target = expect_numbered(cursor, "bb");
        }
    } while (is_list && list_continues(cursor, "]"));
    if (form->cases.count && form->kind != TERMINATOR_SWITCH) cursor_expected(cursor, "no numbered targets");
    return target;
}

static AssertKind assert_kind_of(const Cursor *cursor, Text message) {
    static const struct {
        const char *words;
        AssertKind kind;
    } messages[] = {
        {"index out of bounds", ASSERT_BOUNDS},
        {"{} + {}", ASSERT_ADD},
        {"{} - {}", ASSERT_SUB},
        {"{} * {}", ASSERT_MUL},
        {"{} / {}", ASSERT_DIV},
        {"{} % {}", ASSERT_REM},
        {"shift left", ASSERT_SHL},
        {"shift right", ASSERT_SHR},
        {"negate", ASSERT_NEG},
        {"by zero", ASSERT_DIV_BY_ZERO},
        {"divisor of zero", ASSERT_REM_BY_ZERO},
        {"misaligned pointer", ASSERT_MISALIGNED},
        {"null pointer", ASSERT_NULL_POINTER},
        {"construct an enum", ASSERT_INVALID_ENUM},
        {" after ", ASSERT_RESUMED},
    };
    for (size_t i = 0; i < COUNT_OF(messages); i++)
        if (text_find(message, messages[i].words)) return messages[i].kind;
    cursor_expected(cursor, "one of rustc's messages for an assertion, such as \"index out of bounds\"");
}

static void parse_assert(Cursor *cursor, TerminatorSyntax *terminator) {
    terminator->form.expected = !take(cursor, "!");
    terminator->operand = parse_operand(cursor);
    expect(cursor, ",");
    Cursor message = *cursor;
    AssertKind kind = terminator->form.assert_kind = assert_kind_of(&message, expect_quoted(cursor));
    unsigned wanted = 0;
    for (const char *hole = assert_kinds[kind].message; (hole = strstr(hole, "{}")); hole++) wanted++;
    while (list_continues(cursor, ")")) {
        ValueSyntax *operand = parse_operand(cursor);
        if (terminator->args.count < wanted) vec_push(&terminator->args, operand);
    }
    if (terminator->args.count < wanted) cursor_expected(&message, "a message with its operands");
}

static void set_call(TerminatorSyntax *terminator, ValueSyntax *callee, const ValueSyntax *call) {
    terminator->form.kind = TERMINATOR_CALL;
    terminator->operand = callee;
    vec_each (operand, &call->operands) vec_push(&terminator->args, *operand);
}

/* Any terminator but a call with a destination. */
static bool take_terminator(Cursor *cursor, TerminatorSyntax *terminator) {
    TerminatorKind *kind = &terminator->form.kind;
    if (take(cursor, "goto") || take(cursor, "falseEdge") || take(cursor, "falseUnwind")) {
        *kind = TERMINATOR_GOTO;
    } else if (take(cursor, "return") || take(cursor, "coroutine_drop")) {
        *kind = TERMINATOR_RETURN;
    } else if (take(cursor, "unreachable")) {
        *kind = TERMINATOR_UNREACHABLE;
    } else if (take(cursor, "switchInt(")) {
        *kind = TERMINATOR_SWITCH;
        terminator->operand = parse_operand(cursor);
        expect(cursor, ")");
    } else if (take(cursor, "drop(")) {
        *kind = TERMINATOR_DROP;
        terminator->place = parse_place(cursor);
        expect(cursor, ")");
    } else if (take(cursor, "assert(")) {
        *kind = TERMINATOR_ASSERT;
        parse_assert(cursor, terminator);
    } else if (take(cursor, "asm!(\"")) {
        *kind = TERMINATOR_ASM;
        parse_asm(cursor, terminator);
    } else if (take(cursor, "tailcall")) {
        ValueSyntax *callee = NULL, *call = parse_right_side(cursor, &callee);
        if (!callee) cursor_expected(cursor, "a call");
        set_call(terminator, callee, call);
        terminator->is_tail_call = true;
    } else {
        return false;
    }
    return true;
}

/* These have no effect on what the program computes. */
static bool take_marker(Cursor *cursor) {
    static const char *const markers[] = {"StorageDead(",
                                          "StorageLive(",
                                          "ConstEvalCounter",
                                          "nop",
                                          "PlaceMention(",
                                          "FakeRead(",
                                          "Retag(",
                                          "Coverage::",
                                          "Deinit(",
                                          "AscribeUserType(",
                                          "BackwardIncompatibleDropHint("};
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        if (!starts_with(cursor->at, markers[i])) continue;
        while (!take(cursor, ";")) skip_group(cursor);
        return true;
    }
    return false;
}

static ValueSyntax *parse_copy(Cursor *cursor) {
    ValueSyntax *copy = new_value(VALUE_TUPLE);
    expect(cursor, "dst =");
    ValueSyntax *destination = parse_operand(cursor);
    expect(cursor, ", src =");
    vec_push(&copy->operands, parse_operand(cursor));
    vec_push(&copy->operands, destination);
    expect(cursor, ", count =");
    return parse_operands(cursor, copy, ")");
}

/* Sets `*callee` if this turns out to be a call. */
static StatementSyntax parse_statement(Cursor *cursor, ValueSyntax **callee) {
    StatementSyntax statement = {.kind = STATEMENT_ASSIGN, .start = cursor->at};
    if (take(cursor, "assume(")) {
        statement.kind = STATEMENT_ASSUME;
        statement.value = parse_operands(cursor, new_value(VALUE_TUPLE), ")");
    } else if (take(cursor, "copy_nonoverlapping(")) {
        statement.kind = STATEMENT_COPY;
        statement.value = parse_copy(cursor);
    } else if (take(cursor, "discriminant(")) {
        statement.kind = STATEMENT_SET_DISCRIMINANT;
        statement.place = parse_place(cursor);
        expect(cursor, ") =");
        statement.value = new_value(VALUE_SCALAR);
        statement.value->bits = expect_index(cursor);
    } else {
        if (!strchr("_(*", *cursor->at)) cursor_expected(cursor, "a statement or terminator");
        statement.place = parse_place(cursor);
        expect(cursor, "=");
        statement.value = parse_right_side(cursor, callee);
        if (statement.value->path && !looking_at(cursor, "->")) *callee = NULL;
    }
    return statement;
}

static void reveal_local(BodySyntax *body, const PlaceSyntax *place, Text type) {
    LazyType *declared = place->local < body->locals.count ? &body->locals.items[place->local].type : NULL;
    if (declared && !place->steps.count && text_find(declared->text, "Opaque(DefId(")) declared->text = type;
}

/* The temporary that rustc makes for a subtyping step can be declared with an `impl Trait` that is not revealed. The
 * step has its real type. */
static void reveal_temporary(BodySyntax *body, const ValueSyntax *value) {
    if (value->kind == VALUE_CAST && text_is(value->text, "Subtype")) {
        reveal_local(body, &value->operands.items[0]->place, value->type.text);
    } else if (value->place.subtype.length) {
        reveal_local(body, &value->place, value->place.subtype);
    }
}

static BlockSyntax *parse_block(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    BlockSyntax *block = NEW(BlockSyntax);
    TerminatorSyntax *terminator = &block->terminator;
    for (uint32_t position = 0;; position++) {
        bool assigns = peek(cursor) == '_' || *cursor->at == '(';
        terminator->start = cursor->at;
        if (!assigns && take_marker(cursor)) continue;
        if (!assigns && take_terminator(cursor, terminator)) break;
        ValueSyntax *callee = NULL;
        StatementSyntax statement = parse_statement(cursor, &callee);
        if (callee) {
            terminator->place = statement.place;
            set_call(terminator, callee, statement.value);
            break;
        }
        reveal_temporary(parser->body, statement.value);
        statement.position = position;
        statement.at = end_statement(parser, statement.start);
        vec_push(&block->statements, statement);
    }
    Terminator *form = &terminator->form;
    bool may_diverge = form->kind == TERMINATOR_CALL || form->kind == TERMINATOR_ASM;
    bool is_last = form->kind == TERMINATOR_RETURN || form->kind == TERMINATOR_UNREACHABLE;
    form->target = is_last ? NO_BLOCK : parse_successors(cursor, form);
    if (form->target == NO_BLOCK && !may_diverge && !is_last) cursor_expected(cursor, "the block to go on to");
    form->at = end_statement(parser, terminator->start);
    if (form->at.file && form->kind == TERMINATOR_CALL && terminator->operand->kind == VALUE_ZERO_SIZED)
        move_to_callee(cursor->at, &form->at);
    expect(cursor, "}");
    return block;
}

static void skip_cleanup_block(Cursor *cursor) {
    do cursor->at = line_end(cursor->at);
    while (peek(cursor) && !take(cursor, "}"));
}

static void parse_numbered_block(Parser *parser) {
    Cursor *cursor = &parser->cursor, before = *cursor;
    BodySyntax *body = parser->body;
    BlockId number = expect_numbered(cursor, "bb");
    while (body->blocks.count <= number) vec_push(&body->blocks, NULL);
    if (body->blocks.items[number]) cursor_expected(&before, "a block that is not defined yet");
    bool is_cleanup = take(cursor, "(cleanup)");
    expect(cursor, ":");
    expect(cursor, "{");
    if (is_cleanup) {
        skip_cleanup_block(cursor);
        map_put(&parser->cleanup_blocks, NULL, number, body);
    } else {
        body->blocks.items[number] = parse_block(parser);
    }
}

static void parse_debug_name(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    const char *end = line_end(cursor->at);
    Text name = take_word(cursor);
    if (parser->has_positions && take(cursor, "=>")) {
        LocalSyntax *local = peek(cursor) == '_' ? local_at(parser->body, expect_numbered(cursor, "_")) : NULL;
        if (local && *cursor->at == ';' && !local->name.length) local->name = name;
        if (local && take(cursor, ";")) return;
    }
    cursor->at = end;
}

static void parse_contents(Parser *parser) {
    Cursor *cursor = &parser->cursor;
    for (size_t depth = 1; depth;) {
        peek(cursor);
        if (take(cursor, "let")) {
            LocalId local = parse_local(cursor, parser->body);
            expect(cursor, ";");
            if (!local && parser->has_positions) read_span_comment(cursor->at, &parser->body->at);
        } else if (take(cursor, "debug")) {
            parse_debug_name(parser);
        } else if (take(cursor, "scope")) {
            expect_index(cursor);
            if (!take(cursor, "{")) cursor->at = line_end(cursor->at);
            depth++;
        } else if (take(cursor, "coverage")) {
            cursor->at = line_end(cursor->at);
        } else if (take(cursor, "}")) {
            depth--;
        } else {
            parse_numbered_block(parser);
        }
    }
}

/* In `f() -> bb3`, the block is where to unwind to if it is a cleanup block, and the call then never returns. */
static void drop_unwind_targets(const Parser *parser) {
    vec_each (block, &parser->body->blocks) {
        Terminator *form = *block ? &(*block)->terminator.form : NULL;
        if (form && (form->kind == TERMINATOR_CALL || form->kind == TERMINATOR_ASM) &&
            map_get(&parser->cleanup_blocks, NULL, form->target))
            form->target = NO_BLOCK;
    }
}

/* `const N: usize = const 3_usize;` */
static void parse_trivial_constant(Parser *parser) {
    BlockSyntax *block = NEW(BlockSyntax);
    const char *start = parser->body->start;
    block->terminator = (TerminatorSyntax){.form = {.kind = TERMINATOR_RETURN, .target = NO_BLOCK}, .start = start};
    vec_push(&block->statements, (StatementSyntax){.start = start, .value = parse_operand(&parser->cursor)});
    vec_push(&parser->body->blocks, block);
}

static void keep_user_position(Location *at, Location *latest) {
    if (at->file && starts_with(at->file, "/rustc/")) *at = *latest;
    if (at->file) *latest = *at;
}

/* What a library's macro writes has a span in that macro. The user's last position before it, which is mostly that of
 * the macro's arguments, says more. */
static void move_macro_positions(BodySyntax *body) {
    Location *inherited = NEW_ARRAY(Location, body->blocks.count), latest = {0};
    keep_user_position(&body->at, &latest);
    for (BlockId id = 0; id < body->blocks.count; id++) {
        BlockSyntax *block = body->blocks.items[id];
        if (!block) continue;
        if (inherited[id].file) latest = inherited[id];
        vec_each (statement, &block->statements) keep_user_position(&statement->at, &latest);
        Terminator *terminator = &block->terminator.form;
        keep_user_position(&terminator->at, &latest);
        for (uint32_t edge = 0; edge < successor_count(terminator); edge++) {
            BlockId next = successor_at(terminator, edge);
            if (next < body->blocks.count) inherited[next] = latest;
        }
    }
}

BodySyntax *parse_body(Cursor cursor, bool has_positions) {
    Parser parser = {cursor, .has_positions = has_positions};
    parser.body = parse_header(&parser.cursor);
    bool is_constant = take(&parser.cursor, "=");
    if (take(&parser.cursor, "yields")) skip_printed_type(&parser.cursor);
    if (is_constant && peek(&parser.cursor) != '{') {
        parse_trivial_constant(&parser);
    } else {
        expect(&parser.cursor, "{");
        parse_contents(&parser);
        drop_unwind_targets(&parser);
    }
    if (has_positions) move_macro_positions(parser.body);
    if (has_positions && !parser.body->at.file) parser.body->at = position_in_text(cursor.section, parser.body->start);
    return parser.body;
}
