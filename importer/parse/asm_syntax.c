/* The `asm!` terminator. */
#include "importer/parse/body_syntax.h"
#include "importer/parse/outline.h"

static void parse_template(Cursor *cursor, InlineAsm *assembly) {
    const char *end = asm_template_end(cursor);
    Buffer text = {0};
    while (cursor->at < end) {
        char next = *cursor->at++;
        if (next == '{' && *cursor->at != '{') {
            vec_push(&assembly->pieces, (AsmPiece){buffer_text(&text), (int32_t)expect_index(cursor)});
            if (take(cursor, ":")) expect_word(cursor);
            expect(cursor, "}");
            text = (Buffer){0};
            continue;
        }
        cursor->at += (next == '{' || next == '}') && *cursor->at == next;
        buffer_add(&text, &next, 1);
    }
    vec_push(&assembly->pieces, (AsmPiece){buffer_text(&text), -1});
    cursor->at = end + 1;
}

static AsmOperandSyntax parse_input(Cursor *cursor, AsmOperand operand) {
    operand.has_input = true;
    return (AsmOperandSyntax){.operand = operand, .input = parse_operand(cursor)};
}

static AsmOperandSyntax parse_asm_operand(Cursor *cursor) {
    if (take(cursor, "const")) return parse_input(cursor, (AsmOperand){.kind = ASM_CONST});
    if (take(cursor, "sym_fn")) return parse_input(cursor, (AsmOperand){.kind = ASM_SYMBOL});
    if (take(cursor, "sym_static DefId(")) {
        AsmOperandSyntax symbol = {{.kind = ASM_SYMBOL, .has_input = true}, .input = new_value(VALUE_STATIC)};
        symbol.input->path = parse_definition_id(cursor);
        return symbol;
    }
    Text direction = expect_word(cursor);
    AsmOperandSyntax syntax = {.operand = {.kind = ASM_REGISTER, .is_late = text_find(direction, "late") != NULL}};
    expect(cursor, "(");
    syntax.operand.register_class = text_to_string(expect_word(cursor));
    expect(cursor, ")");
    if (text_starts_with(direction, "in")) {
        syntax = parse_input(cursor, syntax.operand);
        if (!take(cursor, "=>")) return syntax;
    }
    syntax.operand.has_output = !take(cursor, "_");
    if (syntax.operand.has_output) syntax.output = parse_place(cursor);
    return syntax;
}

void parse_asm(Cursor *cursor, TerminatorSyntax *terminator) {
    InlineAsm *assembly = terminator->form.assembly = NEW(InlineAsm);
    parse_template(cursor, assembly);
    for (expect(cursor, ","); !take(cursor, "options("); expect(cursor, ","))
        vec_push(&terminator->asm_operands, parse_asm_operand(cursor));
    while (!take(cursor, "))")) {
        assembly->is_pure |= looking_at(cursor, "PURE");
        assembly->is_nomem |= looking_at(cursor, "NOMEM");
        assembly->is_readonly |= looking_at(cursor, "READONLY");
        skip_token(cursor);
    }
    vec_each (piece, &assembly->pieces) {
        if (piece->operand >= (int32_t)terminator->asm_operands.count)
            cursor_expected(cursor, "an operand for each `{N}` of the template");
    }
}
