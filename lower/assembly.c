#include "lower/assembly.h"
#include "importer/resolve/interpret/arithmetic.h"
#include <ctype.h>
#include <string.h>

/* The values of LLVM's `memory` attribute: two bits, for reading and writing, in each kind of memory. */
enum { MEMORY_NONE = 0, MEMORY_READ = 0x555, MEMORY_HIDDEN = 0xc };

typedef struct {
    const char *name, *constraint;
    unsigned bits;
} RegisterClass;

typedef struct {
    Buffer constraints;
    VEC(LLVMTypeRef) outputs;
    VEC(LLVMTypeRef) input_types;
    Scalars inputs;
    uint32_t *numbers; /* LLVM's for each operand: outputs come first */
} Binding;

static const RegisterClass *class_of(Lowering *l, const AsmOperand *operand) {
    static const RegisterClass classes[] = {{"reg16", "h", 16}, {"reg32", "r", 32}, {"reg64", "l", 64}};
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (strcmp(classes[i].name, operand->register_class) == 0) return &classes[i];
    fatal_at(l->frame.at, "PTX has no register class `%s`\nhelp: use `reg16`, `reg32` or `reg64`",
             operand->register_class);
}

/* A value that fills its register keeps its type; a smaller one is extended. */
static LLVMTypeRef register_type(Lowering *l, const AsmOperand *operand) {
    unsigned bits = class_of(l, operand)->bits;
    const Type *type = operand->has_output  ? operand->output.type
                       : operand->has_input ? operand_type(&operand->input)
                                            : NULL;
    if (type && (layout_of(type)->form != FORM_SCALAR || 8 * layout_of(type)->size > bits))
        fatal_at(l->frame.at, "a `%s` does not fit in a `%s`\nhelp: pass a number or a thin pointer of at most %u bits",
                 type_name(type), operand->register_class, bits);
    return type && 8 * layout_of(type)->size == bits ? immediate_type(l, type) : ir_integer_type(l, bits);
}

static LLVMTypeRef bits_type(Lowering *l, const Layout *layout) {
    return ir_integer_type(l, 8 * (unsigned)layout->size);
}

static LLVMValueRef to_register(Lowering *l, const AsmOperand *operand) {
    Value value = lower_operand(l, &operand->input);
    LLVMTypeRef type = register_type(l, operand);
    if (LLVMTypeOf(value.scalars[0]) == type) return value.scalars[0];
    LLVMValueRef bits = ir_coerce(l, value.scalars[0], bits_type(l, value.layout));
    return ir_coerce(l, ir_resize(l, bits, ir_integer_type(l, class_of(l, operand)->bits), false), type);
}

static LLVMValueRef symbol_of(Lowering *l, const AsmOperand *operand) {
    LLVMValueRef address = lower_operand(l, &operand->input).scalars[0];
    return LLVMIsAConstantExpr(address) ? LLVMGetOperand(address, 0) : address;
}

static void add_constraint(Binding *binding, const char *constraint) {
    buffer_printf(&binding->constraints, "%s%s", binding->constraints.length ? "," : "", constraint);
}

static bool is_output(const AsmOperand *operand) {
    return operand->kind == ASM_REGISTER && (operand->has_output || !operand->has_input);
}

static Binding bind_operands(Lowering *l, const InlineAsm *assembly) {
    Binding binding = {.numbers = NEW_ARRAY(uint32_t, assembly->operands.count)};
    vec_each (operand, &assembly->operands) {
        if (!is_output(operand)) continue;
        binding.numbers[operand - assembly->operands.items] = binding.outputs.count;
        add_constraint(&binding, format("=%s%s", operand->is_late ? "" : "&", class_of(l, operand)->constraint));
        vec_push(&binding.outputs, register_type(l, operand));
    }
    vec_each (operand, &assembly->operands) {
        uint32_t *number = &binding.numbers[operand - assembly->operands.items];
        if (operand->kind == ASM_CONST || (operand->kind == ASM_REGISTER && !operand->has_input)) continue;
        if (is_output(operand)) {
            add_constraint(&binding, format("%u", *number));
        } else {
            add_constraint(&binding, operand->kind == ASM_SYMBOL ? "s" : class_of(l, operand)->constraint);
            *number = binding.outputs.count + binding.inputs.count;
        }
        vec_push(&binding.inputs, operand->kind == ASM_SYMBOL ? symbol_of(l, operand) : to_register(l, operand));
        vec_push(&binding.input_types, LLVMTypeOf(vec_last(&binding.inputs)));
    }
    if (!assembly->is_nomem) add_constraint(&binding, "~{memory}");
    return binding;
}

static Text template_of(const InlineAsm *assembly, const Binding *binding) {
    Buffer text = {0};
    buffer_puts(&text, "");
    vec_each (piece, &assembly->pieces) {
        for (size_t i = 0; i < piece->text.length; i++) {
            if (piece->text.start[i] == '$') buffer_puts(&text, "$");
            buffer_add(&text, &piece->text.start[i], 1);
        }
        if (piece->operand < 0) continue;
        const AsmOperand *operand = &assembly->operands.items[piece->operand];
        if (operand->kind != ASM_CONST) {
            buffer_printf(&text, "${%u}", binding->numbers[piece->operand]);
            continue;
        }
        const Constant *constant = operand->input.constant;
        bool is_signed = constant->type->kind == TYPE_INT;
        buffer_add_integer(&text,
                           is_signed ? (uint128)bits_sign_extend(constant->bits, constant->type->bits) : constant->bits,
                           is_signed);
    }
    return buffer_text(&text);
}

/* In an instruction such as `ld.shared`, no space comes before the dot. */
bool assembly_declares_shared(const InlineAsm *assembly) {
    vec_each (piece, &assembly->pieces) {
        Text rest = piece->text;
        for (const char *found; (found = text_find(rest, ".shared"));
             rest = text_between(found + 1, rest.start + rest.length))
            if (found == piece->text.start || !isalnum((unsigned char)found[-1])) return true;
    }
    return false;
}

static void describe_effects(const InlineAsm *assembly, LLVMValueRef call) {
    ir_add_flag(call, "nounwind");
    if (assembly_declares_shared(assembly)) {
        ir_add_flag(call, "noduplicate");
        ir_add_flag(call, "nomerge");
    } else if (assembly->is_pure || assembly->is_nomem || assembly->is_readonly) {
        uint64_t memory = (assembly->is_nomem ? MEMORY_NONE : MEMORY_READ) | (assembly->is_pure ? 0 : MEMORY_HIDDEN);
        ir_add_attribute(call, LLVMAttributeFunctionIndex, "memory", memory);
    }
    if (assembly->is_pure) ir_add_flag(call, "willreturn");
    if (!assembly->is_pure) ir_add_flag(call, "convergent");
}

void lower_assembly(Lowering *l, const InlineAsm *assembly) {
    Place *destinations = NEW_ARRAY(Place, assembly->operands.count);
    for (uint32_t i = 0; i < assembly->operands.count; i++)
        if (assembly->operands.items[i].has_output)
            destinations[i] = lower_place(l, &assembly->operands.items[i].output);
    Binding binding = bind_operands(l, assembly);
    LLVMTypeRef result = binding.outputs.count == 1 ? binding.outputs.items[0] : l->no_result;
    if (binding.outputs.count > 1)
        result = LLVMStructTypeInContext(l->context, binding.outputs.items, binding.outputs.count, false);
    LLVMTypeRef type = LLVMFunctionType(result, binding.input_types.items, binding.input_types.count, false);
    Text text = template_of(assembly, &binding);
    LLVMValueRef code = LLVMGetInlineAsm(
        type, text.start, text.length, buffer_string(&binding.constraints), binding.constraints.length,
        !assembly->is_pure || assembly_declares_shared(assembly), false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef call = LLVMBuildCall2(l->builder, type, code, binding.inputs.items, binding.inputs.count, "");
    describe_effects(assembly, call);

    for (uint32_t i = 0; i < assembly->operands.count; i++) {
        const AsmOperand *operand = &assembly->operands.items[i];
        if (!operand->has_output) continue;
        LLVMValueRef value =
            binding.outputs.count == 1 ? call : LLVMBuildExtractValue(l->builder, call, binding.numbers[i], "");
        const Layout *layout = destinations[i].layout;
        if (8 * layout->size < class_of(l, operand)->bits) value = ir_resize(l, value, bits_type(l, layout), false);
        place_write_scalar(l, destinations[i], 0, value);
    }
}
