/* Terminators. Branches on constants are folded, so that a dead arm is never instantiated. */
#include "importer/resolve/instances/callee.h"
#include "importer/resolve/instances/shim.h"
#include "importer/resolve/instantiate/translation.h"
#include "importer/resolve/interpret/evaluate.h"
#include "importer/resolve/layout/layout.h"
#include "importer/resolve/traits/predicate.h"
#include "importer/resolve/traits/traits.h"

static Statement *last_assignment_to(const Translation *t, LocalId local) {
    Block *block = &t->out.body->blocks.items[t->out.block];
    Statement *last = block->statements.count ? &vec_last(&block->statements) : NULL;
    return last && last->kind == STATEMENT_ASSIGN && last->place.local == local && !last->place.projection_count ? last
                                                                                                                 : NULL;
}

static const Constant *known_value(const Translation *t, const Operand *operand) {
    if (operand->kind != OPERAND_CONSTANT) {
        const Statement *last = operand->place.projection_count ? NULL : last_assignment_to(t, operand->place.local);
        if (!last || last->value.kind != RVALUE_USE) return NULL;
        operand = &last->value.operands[0];
    }
    return operand->kind == OPERAND_CONSTANT && operand->constant->kind == CONSTANT_SCALAR ? operand->constant : NULL;
}

static void become_goto(Terminator *terminator, BlockId target) {
    *terminator = (Terminator){TERMINATOR_GOTO, .at = terminator->at, .target = target};
    if (target == NO_BLOCK) terminator->kind = TERMINATOR_UNREACHABLE;
}

static void translate_switch(Translation *t, const TerminatorSyntax *syntax, Terminator *terminator) {
    const Constant *known = known_value(t, &terminator->operand);
    vec_each (arm, &syntax->form.cases) {
        if (known && known->bits == arm->value) terminator->target = arm->target;
        if (!known) vec_push(&terminator->cases, (SwitchCase){arm->value, translate_target(t, arm->target)});
    }
    if (known) become_goto(terminator, terminator->target);
}

/* A user's crate has overflow assertions of its own only if its profile asks for them. In a stock dump they mingle with
 * those of inlined library code, so one in a body that inlines nothing shows that it does. */
static bool stock_checks_overflow(const CrateText *crate) {
    for (Text rest = crate->bodies.text; rest.length;) {
        const char *end = text_find(rest, "\n}");
        Text body = end ? text_between(rest.start, end + 1) : rest;
        const char *function = text_find(body, "fn ");
        bool runs = function && (function == crate->bodies.text.start || function[-1] == '\n') &&
                    !text_find(body, "// MIR FOR CTFE");
        if (runs && !text_find(body, "(inlined ") &&
            (text_find(body, "+ {}`, which") || text_find(body, "- {}`, which") || text_find(body, "* {}`, which") ||
             text_find(body, "attempt to shift") || text_find(body, "attempt to negate")))
            return true;
        rest = text_from(rest, body.start + body.length);
    }
    return !text_find(crate->bodies.text, "(inlined ");
}

static bool checks_overflow(const Translation *t) {
    static Map known;
    const CrateText *crate = translated_crate(t)->text;
    if (t->phase == FOR_COMPILE_TIME || has_debug_assertions()) return true;
    if (!crate->is_stock) return !crate->is_sysroot;
    if (!map_get(&known, crate, 0)) map_put(&known, crate, 0, stock_checks_overflow(crate) ? "yes" : "");
    return *(const char *)map_get(&known, crate, 0);
}

/* `core` has overflow assertions that count only in a profile with overflow checks. */
static void skip_overflow_check(Translation *t, Terminator *terminator) {
    const Operand *flag = &terminator->operand;
    Statement *last = flag->kind == OPERAND_CONSTANT || translated_crate(t)->text->is_stock
                          ? NULL
                          : last_assignment_to(t, flag->place.local);
    BinaryOp op = last && last->value.kind == RVALUE_BINARY ? last->value.binary : BINARY_OP_COUNT;
    if (op == BINARY_ADD_WITH_OVERFLOW || op == BINARY_SUB_WITH_OVERFLOW || op == BINARY_MUL_WITH_OVERFLOW) {
        last->value.binary = op == BINARY_ADD_WITH_OVERFLOW   ? BINARY_ADD
                             : op == BINARY_SUB_WITH_OVERFLOW ? BINARY_SUB
                                                              : BINARY_MUL;
        last->place = mir_field(last->place, 0, operand_type(&last->value.operands[0]));
    }
    become_goto(terminator, terminator->target);
}

static const Constant *field_offset(const Type *type, const Terminator *call) {
    const Operand *indices = call->args.items;
    if (call->args.count != 2 || indices[0].kind != OPERAND_CONSTANT || indices[1].kind != OPERAND_CONSTANT)
        return NULL;
    uint128 variant = indices[0].constant->bits, field = indices[1].constant->bits;
    if (variant >= type_variant_count(type) || field >= type_fields(type, (uint32_t)variant).count) return NULL;
    return constant_scalar(type_usize(), type_field_offset(type, (uint32_t)variant, (uint32_t)field));
}

/* The result of an intrinsic that only asks about a type or the profile; or NULL. */
static const Constant *answer_intrinsic(const Terminator *call) {
    const char *name = call->callee->item->name;
    const Type *boolean = type_simple(TYPE_BOOL);
    if (strcmp(name, "ub_checks") == 0 || strcmp(name, "overflow_checks") == 0)
        return constant_scalar(boolean, has_debug_assertions());
    if (strcmp(name, "contract_checks") == 0) return constant_scalar(boolean, false);
    if (call->callee->args.count != 1) return NULL;
    const Type *type = call->callee->args.items[0];
    if (strcmp(name, "size_of") == 0) return constant_scalar(type_usize(), layout_of(type)->size);
    if (strcmp(name, "align_of") == 0) return constant_scalar(type_usize(), layout_of(type)->align);
    if (strcmp(name, "offset_of") == 0) return field_offset(type, call);
    if (strcmp(name, "needs_drop") == 0) return constant_scalar(boolean, type_needs_drop(type));
    if (strcmp(name, "type_name") == 0) return constant_string(text_of(type_name(type)));
    if (strcmp(name, "type_id") == 0) return constant_type_id(type);
    if (strcmp(name, "variant_count") != 0) return NULL;
    return constant_scalar(type_usize(), type->kind == TYPE_ADT ? type_variant_count(type) : 0);
}

static void select_for_phase(Translation *t, Terminator *call) {
    TypeList args = call->callee->args;
    const Type *tuple = args.items[0], *function = args.items[t->phase == FOR_COMPILE_TIME ? 1 : 2];
    if (!call->args.count || function->kind != TYPE_FN_DEF)
        translation_error(t, "`const_eval_select` needs a tuple and two functions");
    Operand packed = call->args.items[0];
    MirPlace arguments =
        packed.kind == OPERAND_CONSTANT ? mir_temporary(&t->out, tuple, mir_use(packed)) : packed.place;
    call->callee = resolve_callee(function);
    call->args.count = 0;
    for (uint32_t i = 0; i < tuple->args.count; i++)
        vec_push(&call->args, mir_move(mir_field(arguments, i, tuple->args.items[i])));
}

static void check_call(Translation *t, const Terminator *call, const Type *function) {
    if (function->kind == TYPE_FN_DEF) {
        const Item *item = function->item, *parent = item->parent;
        TypeList outer = type_list_head(function->args, generics_of(parent)->count);
        bool holds = parent->kind == ITEM_TRAIT ? trait_holds(parent, outer)
                                                : parent->kind != ITEM_IMPL || item_bounds_hold(parent, outer);
        if (!holds || (item->kind == ITEM_FUNCTION && !item_bounds_hold(item, function->args)))
            fatal("a bound is not met");
    }
    TypeList signature = type_signature(function)->args;
    for (uint32_t i = 0; i + 1 < signature.count && i < call->args.count; i++)
        expect_alike(t, operand_type(&call->args.items[i]), signature.items[i]);
    expect_alike(t, call->place.type, type_last(signature));
}

static const char *name_of_function(const void *function) { return type_name(function); }

static void translate_call(Translation *t, TerminatorSyntax *syntax, Terminator *call) {
    const Type *function = operand_type(&call->operand);
    if (function->kind != TYPE_FN_DEF && function->kind != TYPE_FN_PTR)
        translation_error(t, "`%s` cannot be called\nhelp: call a function or a function pointer", type_name(function));
    call->place = syntax->is_tail_call ? translate_local(t, 0) : translate_place(t, &syntax->place);
    /* A stock dump prints a compound constant without its type. */
    bool needs_types = false;
    vec_each (argument, &syntax->args)
        needs_types |= (*argument)->kind == VALUE_BYTES || (*argument)->kind == VALUE_UNINITIALIZED ||
                       (*argument)->kind > VALUE_PROPERTY;
    TypeList signature = needs_types && (function->kind == TYPE_FN_PTR || !function->item->is_foreign)
                             ? type_signature(function)->args
                             : (TypeList){0};
    vec_each (argument, &syntax->args) {
        bool is_typed = (*argument)->is_constant && call->args.count + 1 < signature.count;
        vec_push(&call->args, is_typed ? translate_constant(t, *argument, signature.items[call->args.count])
                                       : translate_operand(t, *argument));
    }
    if (is_trial(t)) check_call(t, call, function);
    if (is_trial(t) || function->kind == TYPE_FN_PTR) return;
    CallChain step = {diagnostic_set_chain(NULL), call->at, name_of_function, function};
    diagnostic_set_chain(&step);
    call->callee = resolve_callee(function);
    diagnostic_set_chain(step.caller);
    if (call->callee->kind != INSTANCE_INTRINSIC) return;
    const Constant *answer = answer_intrinsic(call);
    if (answer) {
        mir_assign(&t->out, call->place, mir_use(mir_constant(answer)));
        become_goto(call, call->target);
    } else if (strcmp(call->callee->item->name, "const_eval_select") == 0) {
        select_for_phase(t, call);
    }
}

static Operand symbol_address(Translation *t, AsmOperandSyntax *symbol) {
    const Type *address = type_ptr(type_unit(), false);
    if (symbol->input->kind == VALUE_STATIC) return translate_constant(t, symbol->input, address);
    Operand function = translate_operand(t, symbol->input);
    if (operand_type(&function)->kind != TYPE_FN_DEF) translation_error(t, "`sym` needs a function or a static");
    return mir_constant(constant_pointer(address, allocation_of_function(resolve_pointee(operand_type(&function))), 0));
}

static InlineAsm *translate_asm(Translation *t, TerminatorSyntax *syntax) {
    InlineAsm *assembly = arena_copy(syntax->form.assembly, sizeof *assembly);
    vec_each (written, &syntax->asm_operands) {
        AsmOperand operand = written->operand;
        if (operand.has_input)
            operand.input =
                operand.kind == ASM_SYMBOL ? symbol_address(t, written) : translate_operand(t, written->input);
        if (operand.has_output) operand.output = translate_place(t, &written->output);
        vec_push(&assembly->operands, operand);
    }
    return assembly;
}

static BlockId returning_block(Translation *t) {
    MirBuilder builder = {t->out.body, mir_add_block(t->out.body), t->out.at};
    mir_return(&builder);
    return builder.block;
}

void translate_terminator(Translation *t, TerminatorSyntax *syntax) {
    const Terminator *form = &syntax->form;
    Terminator terminator = {form->kind, form->assert_kind, form->expected, .at = form->at, .target = form->target};
    t->scope.at = t->out.at = form->at;
    if (syntax->operand) terminator.operand = translate_operand(t, syntax->operand);
    switch (form->kind) {
    case TERMINATOR_SWITCH: translate_switch(t, syntax, &terminator); break;
    case TERMINATOR_CALL: translate_call(t, syntax, &terminator); break;
    case TERMINATOR_DROP: terminator.place = translate_place(t, &syntax->place); break;
    case TERMINATOR_ASM: terminator.assembly = translate_asm(t, syntax); break;
    case TERMINATOR_ASSERT:
        vec_each (argument, &syntax->args) vec_push(&terminator.args, translate_operand(t, *argument));
        if (form->assert_kind >= ASSERT_ADD && form->assert_kind <= ASSERT_NEG && !checks_overflow(t))
            skip_overflow_check(t, &terminator);
        break;
    default: break;
    }
    terminator.target = syntax->is_tail_call ? returning_block(t) : translate_target(t, terminator.target);
    t->out.body->blocks.items[t->out.block].terminator = terminator;
}
