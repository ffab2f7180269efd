/* lower/operation_ptx.c - A row's PTX template as LLVM inline assembly. */
#include "lower/conventions.h"
#include "lower/operation_parts.h"
#include <string.h>

typedef struct {
    const Operation *operation;
    Buffer text, constraints;
    Scalars inputs;
    uint32_t output_count;
    uint32_t *first_input; /* for each parameter */
} Assembly;

static char register_class(const RowOperand *operand) {
    if (operand->address_space == SPACE_SHARED) return 'r';
    switch (operand->bits) {
    case 1: return 'b';
    case 16: return 'h';
    case 32: return operand->kind == OPERAND_FLOAT ? 'f' : 'r';
    case 64: return operand->kind == OPERAND_FLOAT ? 'd' : 'l';
    default: return 'q';
    }
}

static void add_constraint(Assembly *assembly, const char *constraint) {
    buffer_printf(&assembly->constraints, "%s%s", assembly->constraints.length ? "," : "", constraint);
}

static void add_operands(Assembly *assembly) {
    const Row *row = assembly->operation->row;
    vec_each (result, &row->results) {
        for (unsigned i = 0; i < row_scalar_count(result); i++, assembly->output_count++)
            add_constraint(assembly, format("=%c", register_class(result)));
    }
    vec_each (parameter, &row->parameters) {
        assembly->first_input[parameter - row->parameters.items] = assembly->inputs.count;
        uint32_t first = operation_scalar_index(&row->parameters, parameter);
        for (unsigned i = 0; !parameter->is_constant && i < row_scalar_count(parameter); i++) {
            const RowOperand *tied = parameter->is_updated ? row_operand_named(row, text_of(parameter->name)) : NULL;
            add_constraint(assembly, tied ? format("%u", operation_scalar_index(&row->results, tied) + i)
                                          : format("%c", register_class(parameter)));
            vec_push(&assembly->inputs, assembly->operation->operands.items[first + i]);
        }
    }
    if (row->effects & EFFECT_WRITES) add_constraint(assembly, "~{memory}");
}

static void add_literally(Assembly *assembly, Text text) {
    for (size_t i = 0; i < text.length; i++)
        buffer_add(&assembly->text, text.start[i] == '$' ? "$$" : &text.start[i], text.start[i] == '$' ? 2 : 1);
}

/* The bytes of the constant that `pointer` points to, up to a NUL. */
static Text constant_text(const Operation *operation, LLVMValueRef pointer) {
    while (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMAddrSpaceCast)
        pointer = LLVMGetOperand(pointer, 0);
    LLVMValueRef bytes = LLVMIsAGlobalVariable(pointer) ? LLVMGetInitializer(pointer) : NULL;
    if (bytes && LLVMIsNull(bytes)) return text_of("");
    if (!bytes || !LLVMIsAConstantDataArray(bytes) || !LLVMIsConstantString(bytes))
        fatal_at(operation->site.at, "a text operand of `%s` must be a whole byte-string constant",
                 operation->row->name);
    size_t length;
    const char *start = LLVMGetAsString(bytes, &length);
    return (Text){start, strnlen(start, length)};
}

static void add_constant(Assembly *assembly, const RowOperand *parameter) {
    const Operation *operation = assembly->operation;
    LLVMValueRef value = operation->operands.items[operation_scalar_index(&operation->row->parameters, parameter)];
    if (parameter->kind == OPERAND_POINTER)
        add_literally(assembly, constant_text(operation, value));
    else if (parameter->spelling[0] == 'i')
        buffer_printf(&assembly->text, "%lld", LLVMConstIntGetSExtValue(value));
    else
        buffer_printf(&assembly->text, "%llu", LLVMConstIntGetZExtValue(value));
}

/* An array is a list of registers in braces. */
static void add_registers(Assembly *assembly, const RowOperand *operand) {
    const Row *row = assembly->operation->row;
    uint32_t first = 0;
    vec_each (result, &row->results) {
        if (result == operand) first = operation_scalar_index(&row->results, operand);
    }
    vec_each (parameter, &row->parameters) {
        if (parameter == operand)
            first = assembly->output_count + assembly->first_input[parameter - row->parameters.items];
    }
    buffer_puts(&assembly->text, operand->length ? "{" : "");
    for (unsigned i = 0; i < row_scalar_count(operand); i++)
        buffer_printf(&assembly->text, "%s${%u}", i ? ", " : "", first + i);
    buffer_puts(&assembly->text, operand->length ? "}" : "");
}

static void fill_template(Assembly *assembly) {
    const Row *row = assembly->operation->row;
    for (const char *cursor = row->code; *cursor;) {
        Text name = row_placeholder_at(cursor);
        const RowOperand *operand = name.length ? row_operand_named(row, name) : NULL;
        if (!operand)
            add_literally(assembly, (Text){cursor, 1});
        else if (operand->is_constant)
            add_constant(assembly, operand);
        else
            add_registers(assembly, operand);
        cursor += operand ? name.length + 2 : 1;
    }
}

static void add_attribute(const Operation *operation, LLVMValueRef call, const char *name, uint64_t value) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                             LLVMCreateEnumAttribute(operation->context, kind, value));
}

static void describe_effects(const Operation *operation, LLVMValueRef call) {
    /* LLVM's `memory` attribute has two bits, read and write, for each kind of location. */
    enum { READS_ANYTHING = 0x555, TOUCHES_HIDDEN_STATE = 0xc };
    unsigned effects = operation->row->effects;
    add_attribute(operation, call, "nounwind", 0);
    if (effects & EFFECT_CONVERGENT) add_attribute(operation, call, "convergent", 0);
    if (!(effects & EFFECT_VOLATILE)) add_attribute(operation, call, "willreturn", 0);
    if (!(effects & EFFECT_WRITES))
        add_attribute(operation, call, "memory",
                      (effects & EFFECT_READS ? READS_ANYTHING : 0) |
                          (effects & (EFFECT_VOLATILE | EFFECT_CONVERGENT) ? TOUCHES_HIDDEN_STATE : 0));
    const char *name = operation->row->name;
    LLVMAddCallSiteAttribute(
        call, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(operation->context, ROW_ATTRIBUTE, strlen(ROW_ATTRIBUTE), name, strlen(name)));
    /* A copy of a declaration would be a second variable. */
    if (strstr(operation->row->code, ".shared .")) {
        add_attribute(operation, call, "noduplicate", 0);
        add_attribute(operation, call, "nomerge", 0);
    }
}

LLVMValueRef operation_build_ptx(const Operation *operation) {
    const Row *row = operation->row;
    Assembly assembly = {.operation = operation, .first_input = NEW_ARRAY(uint32_t, row->parameters.count)};
    add_operands(&assembly);
    fill_template(&assembly);
    LLVMTypeRef type = operation_function_type(operation, assembly.inputs);
    LLVMValueRef code = LLVMGetInlineAsm(type, buffer_string(&assembly.text), assembly.text.length,
                                         buffer_string(&assembly.constraints), assembly.constraints.length,
                                         row->effects != 0, false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef call =
        LLVMBuildCall2(operation->site.builder, type, code, assembly.inputs.items, assembly.inputs.count, "");
    describe_effects(operation, call);
    return call;
}
