#include "importer/model/print.h"

static void print_steps(Buffer *out, const MirPlace *place, uint32_t count) {
    if (!count) {
        buffer_printf(out, "_%u", place->local);
        return;
    }
    const Projection *step = &place->projections[count - 1];
    unsigned long long from = step->from;
    unsigned long long to = step->to;
    if (step->kind == PROJECT_DEREF) buffer_puts(out, "(*");
    if (step->kind == PROJECT_DOWNCAST) buffer_puts(out, "(");
    print_steps(out, place, count - 1);
    switch (step->kind) {
    case PROJECT_DEREF: buffer_puts(out, ")"); break;
    case PROJECT_FIELD: buffer_printf(out, ".%u", step->index); break;
    case PROJECT_INDEX: buffer_printf(out, "[_%u]", step->index); break;
    case PROJECT_CONSTANT_INDEX: buffer_printf(out, "[%s%llu]", step->from_end ? "-" : "", from); break;
    case PROJECT_SUBSLICE: buffer_printf(out, "[%llu:%s%llu]", from, step->from_end ? "-" : "", to); break;
    case PROJECT_DOWNCAST: buffer_printf(out, " as variant#%u)", step->index); break;
    }
}

static void print_place(Buffer *out, const MirPlace *place) { print_steps(out, place, place->projection_count); }

static void print_pointer(Buffer *out, const Allocation *target) {
    switch (target->kind) {
    case ALLOCATION_STATIC: buffer_printf(out, "&%s", item_path(target->item)); break;
    case ALLOCATION_FUNCTION: buffer_puts(out, instance_name(target->function)); break;
    case ALLOCATION_TYPE_ID: buffer_printf(out, "typeid(%s)", type_name(target->type)); break;
    case ALLOCATION_MEMORY:
        if (target->dyn_type)
            buffer_printf(out, "vtable(%s)", type_name(target->type));
        else
            buffer_printf(out, "&[%llu bytes]", (unsigned long long)target->size);
        break;
    }
}

static void print_memory(Buffer *out, const Constant *constant) {
    vec_each (relocation, &constant->memory->relocations) {
        if (relocation->offset != constant->offset) continue;
        print_pointer(out, relocation->target);
        return;
    }
    buffer_puts(out, "{..}");
}

static void print_constant(Buffer *out, const Constant *constant) {
    const Type *type = constant->type;
    buffer_puts(out, "const ");
    if (constant->kind == CONSTANT_UNDEFINED) {
        buffer_puts(out, "undefined: ");
    } else if (constant->kind == CONSTANT_MEMORY) {
        print_memory(out, constant);
        buffer_puts(out, ": ");
    } else if (constant->kind == CONSTANT_SCALAR && type->kind == TYPE_BOOL) {
        buffer_puts(out, constant->bits ? "true" : "false");
        return;
    } else if (constant->kind == CONSTANT_SCALAR && type_is_integer(type)) {
        unsigned unused = type->kind == TYPE_INT ? 128U - type->bits : 0;
        buffer_add_integer(out, (uint128)((int128)(constant->bits << unused) >> unused), type->kind == TYPE_INT);
        buffer_puts(out, "_");
    } else if (constant->kind == CONSTANT_SCALAR) {
        buffer_puts(out, "bits(");
        buffer_add_integer(out, constant->bits, false);
        buffer_puts(out, "): ");
    }
    buffer_puts(out, type_name(type));
}

static void print_operand(Buffer *out, const Operand *operand) {
    if (operand->kind == OPERAND_CONSTANT) {
        print_constant(out, operand->constant);
        return;
    }
    buffer_puts(out, operand->kind == OPERAND_MOVE ? "move " : "copy ");
    print_place(out, &operand->place);
}

static void print_applied(Buffer *out, const char *name, const Operand *operands, uint32_t count) {
    buffer_printf(out, "%s(", name);
    for (uint32_t i = 0; i < count; i++) {
        if (i) buffer_puts(out, ", ");
        print_operand(out, &operands[i]);
    }
    buffer_puts(out, ")");
}

static const char *operation_name(const Rvalue *value, const Type *type) {
    static const char *const unary_names[] = {
        [UNARY_NOT] = "Not", [UNARY_NEG] = "Neg", [UNARY_METADATA] = "PtrMetadata"};
    static const char *const cast_names[] = {[CAST_NUMERIC] = "Numeric",     [CAST_POINTER] = "PtrToPtr",
                                             [CAST_EXPOSE] = "Expose",       [CAST_FROM_EXPOSED] = "FromExposed",
                                             [CAST_TRANSMUTE] = "Transmute", [CAST_UNSIZE] = "Unsize",
                                             [CAST_REIFY] = "Reify"};
    switch (value->kind) {
    case RVALUE_CAST: return cast_names[value->cast];
    case RVALUE_BINARY: return binary_op_spellings[value->binary];
    case RVALUE_UNARY: return unary_names[value->unary];
    case RVALUE_REPEAT: return "Repeat";
    default: return type->kind == TYPE_ADT && type->item->kind == ITEM_ENUM ? format("variant#%u", value->variant) : "";
    }
}

static void print_rvalue(Buffer *out, const Rvalue *value, const Type *type) {
    if (value->kind == RVALUE_USE) {
        print_operand(out, value->operands);
    } else if (value->kind == RVALUE_ADDRESS) {
        static const char *const prefixes[2][2] = {{"&", "&mut "}, {"&raw const ", "&raw mut "}};
        buffer_puts(out, prefixes[type->kind == TYPE_PTR][type->is_mutable]);
        print_place(out, &value->place);
    } else if (value->kind == RVALUE_DISCRIMINANT) {
        buffer_puts(out, "discriminant(");
        print_place(out, &value->place);
        buffer_puts(out, ")");
    } else {
        print_applied(out, operation_name(value, type), value->operands, value->operand_count);
    }
}

static void print_statement(Buffer *out, const Statement *statement) {
    const Rvalue *value = &statement->value;
    switch (statement->kind) {
    case STATEMENT_ASSIGN:
        print_place(out, &statement->place);
        buffer_puts(out, " = ");
        print_rvalue(out, value, statement->place.type);
        break;
    case STATEMENT_SET_DISCRIMINANT:
        buffer_puts(out, "discriminant(");
        print_place(out, &statement->place);
        buffer_printf(out, ") = %u", value->variant);
        break;
    case STATEMENT_ASSUME: print_applied(out, "assume", value->operands, value->operand_count); break;
    case STATEMENT_COPY: print_applied(out, "copy_nonoverlapping", value->operands, value->operand_count); break;
    }
}

static void print_assembly(Buffer *out, const InlineAsm *assembly) {
    buffer_puts(out, "asm!(\"");
    vec_each (piece, &assembly->pieces) {
        buffer_printf(out, "%.*s", TEXT_ARG(piece->text));
        if (piece->operand >= 0) buffer_printf(out, "{%d}", piece->operand);
    }
    buffer_puts(out, "\"");
    vec_each (operand, &assembly->operands) {
        buffer_puts(out, ", ");
        if (operand->has_input || operand->kind != ASM_REGISTER) print_operand(out, &operand->input);
        if (!operand->has_output) continue;
        buffer_puts(out, operand->has_input ? " => " : "out ");
        print_place(out, &operand->output);
    }
    buffer_puts(out, ")");
}

static void print_switch(Buffer *out, const Terminator *terminator) {
    print_applied(out, "switchInt", &terminator->operand, 1);
    buffer_puts(out, " -> [");
    vec_each (arm, &terminator->cases) {
        buffer_add_integer(out, arm->value, false);
        buffer_printf(out, ": bb%u, ", arm->target);
    }
    buffer_printf(out, "otherwise: bb%u]", terminator->target);
}

static void print_terminator(Buffer *out, const Terminator *terminator) {
    switch (terminator->kind) {
    case TERMINATOR_RETURN: buffer_puts(out, "return"); return;
    case TERMINATOR_UNREACHABLE: buffer_puts(out, "unreachable"); return;
    case TERMINATOR_SWITCH: print_switch(out, terminator); return;
    case TERMINATOR_GOTO: buffer_puts(out, "goto"); break;
    case TERMINATOR_ASM: print_assembly(out, terminator->assembly); break;
    case TERMINATOR_CALL:
        print_place(out, &terminator->place);
        buffer_puts(out, " = ");
        if (!terminator->callee) print_operand(out, &terminator->operand);
        print_applied(out, terminator->callee ? instance_name(terminator->callee) : "", terminator->args.items,
                      terminator->args.count);
        break;
    case TERMINATOR_DROP:
        buffer_puts(out, "drop(");
        print_place(out, &terminator->place);
        buffer_puts(out, ")");
        break;
    case TERMINATOR_ASSERT:
        print_applied(out, terminator->expected ? "assert" : "assert_not", &terminator->operand, 1);
        print_applied(out, format(" else %s", assert_kinds[terminator->assert_kind].lang_item), terminator->args.items,
                      terminator->args.count);
        break;
    }
    if (terminator->target != NO_BLOCK) buffer_printf(out, " -> bb%u", terminator->target);
}

static void print_declarations(Buffer *out, const char *name, const Body *body) {
    buffer_printf(out, "fn %s(", name);
    for (LocalId local = 1; local <= body->parameter_count; local++)
        buffer_printf(out, "%s_%u: %s", local > 1 ? ", " : "", local, type_name(body->locals.items[local].type));
    buffer_printf(out, ") -> %s {\n", type_name(body->locals.items[0].type));
    for (LocalId id = body->parameter_count + 1; id < body->locals.count; id++) {
        const Local *local = &body->locals.items[id];
        buffer_printf(out, "    let _%u: %s;", id, type_name(local->type));
        if (local->name) buffer_printf(out, " // %s", local->name);
        buffer_puts(out, "\n");
    }
}

void print_body(Buffer *out, const char *name, const Body *body) {
    print_declarations(out, name, body);
    for (BlockId id = 0; id < body->blocks.count; id++) {
        const Block *block = &body->blocks.items[id];
        buffer_printf(out, "\n    bb%u: {\n        ", id);
        vec_each (statement, &block->statements) {
            print_statement(out, statement);
            buffer_puts(out, ";\n        ");
        }
        print_terminator(out, &block->terminator);
        buffer_puts(out, ";\n    }\n");
    }
    buffer_puts(out, "}\n");
}

Text print_instances(Instance *const *instances, uint32_t count) {
    Buffer out = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (i) buffer_puts(&out, "\n");
        print_body(&out, instance_name(instances[i]), instances[i]->body);
    }
    return buffer_text(&out);
}
