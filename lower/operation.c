/* lower/operation.c - Checking a call against its row, converting its operands, and calling LLVM's intrinsics. */
#include "importer/resolve/layout/layout.h"
#include "lower/conventions.h"
#include "lower/operation_parts.h"
#include <llvm-c/Analysis.h>
#include <stdlib.h>
#include <string.h>

/* Signedness and pointee are the declaration's business: the bits are the same. */
static bool scalar_matches(const RowOperand *operand, const Type *type) {
    switch (operand->kind) {
    case OPERAND_BOOL: return type->kind == TYPE_BOOL;
    case OPERAND_INTEGER: return type_is_integer(type) && type->bits == operand->bits;
    case OPERAND_FLOAT: return type->kind == TYPE_FLOAT && type->bits == operand->bits;
    case OPERAND_POINTER: return type_is_pointer(type) && layout_of(type)->size == sizeof(uint64_t);
    }
    return false;
}

static bool operands_match(const RowOperands *operands, TypeList types) {
    if (operands->count != types.count) return false;
    for (uint32_t i = 0; i < types.count; i++) {
        const RowOperand *operand = &operands->items[i];
        const Type *type = types.items[i];
        if (operand->length && (type->kind != TYPE_ARRAY || type_length(type) != operand->length)) return false;
        if (!scalar_matches(operand, operand->length ? type_element(type) : type)) return false;
    }
    return true;
}

void operation_check_signature(const Row *row, TypeList parameters, const Type *result, Location at) {
    bool result_matches =
        result->kind == TYPE_NEVER
            ? row->never_returns
            : operands_match(&row->results, result->kind == TYPE_TUPLE ? result->args : TYPE_LIST(result));
    if (!result_matches || !operands_match(&row->parameters, parameters))
        fatal_at(at, "`%s` is declared as `fn%s -> %s`, which is not its signature\nhelp: declare it as `fn %s%s;`",
                 row->name, type_name(type_tuple(parameters)), type_name(result), row->name, catalog_signature(row));
}

static bool runs_on(RowArchitecture oldest, RowArchitecture target) {
    return oldest.is_specific ? target.is_specific && target.number == oldest.number : target.number >= oldest.number;
}

void operation_check_architecture(const Row *row, RowArchitecture target, RowArchitecture *needed, Location at) {
    if (target.number && !runs_on(row->oldest, target))
        fatal_at(at, "`%s` needs %s%s, and this compilation is for %s\nhelp: compile with `--arch %s`", row->name,
                 row_architecture_name(row->oldest), row->oldest.is_specific ? "" : " or newer",
                 row_architecture_name(target), row_architecture_name(row->oldest));
    if (runs_on(row->oldest, *needed)) return;
    if (!runs_on(*needed, row->oldest))
        fatal_at(at,
                 "`%s` needs %s and other code here needs %s, but no GPU has both\n"
                 "help: compile the kernels apart, with `--kernel`",
                 row->name, row_architecture_name(row->oldest), row_architecture_name(*needed));
    *needed = row->oldest;
}

uint32_t operation_scalar_index(const RowOperands *list, const RowOperand *operand) {
    uint32_t index = 0;
    for (const RowOperand *before = list->items; before != operand; before++) index += row_scalar_count(before);
    return index;
}

/* PTX takes an address in shared memory as a 32-bit number. */
static bool is_shared_offset(const Operation *operation, const RowOperand *operand) {
    return operand->address_space == SPACE_SHARED && operation->row->form == ROW_PTX;
}

static LLVMTypeRef instruction_type(const Operation *operation, const RowOperand *operand) {
    LLVMContextRef context = operation->context;
    if (is_shared_offset(operation, operand)) return LLVMInt32TypeInContext(context);
    if (operand->kind == OPERAND_POINTER) return LLVMPointerTypeInContext(context, operand->address_space);
    if (operand->kind != OPERAND_FLOAT) return LLVMIntTypeInContext(context, operand->bits);
    if (operand->bits == 16) return LLVMHalfTypeInContext(context);
    return operand->bits == 32 ? LLVMFloatTypeInContext(context) : LLVMDoubleTypeInContext(context);
}

static LLVMValueRef to_instruction(const Operation *operation, const RowOperand *operand, LLVMValueRef value) {
    if (operand->is_constant &&
        !(operand->kind == OPERAND_POINTER ? LLVMIsAConstant(value) : LLVMIsAConstantInt(value)))
        fatal_at(operation->site.at,
                 "`%s` of `%s` must be a constant\nhelp: pass a literal, a `const` or a const generic parameter",
                 operand->name, operation->row->name);
    if (!operand->address_space) return value;
    LLVMBuilderRef builder = operation->site.builder;
    value = LLVMBuildAddrSpaceCast(builder, value, LLVMPointerTypeInContext(operation->context, operand->address_space),
                                   "");
    return is_shared_offset(operation, operand)
               ? LLVMBuildPtrToInt(builder, value, instruction_type(operation, operand), "")
               : value;
}

static LLVMValueRef from_instruction(const Operation *operation, const RowOperand *result, LLVMValueRef value) {
    if (!result->address_space) return value;
    LLVMBuilderRef builder = operation->site.builder;
    if (is_shared_offset(operation, result))
        value = LLVMBuildIntToPtr(builder, value, LLVMPointerTypeInContext(operation->context, SPACE_SHARED), "");
    return LLVMBuildAddrSpaceCast(builder, value, LLVMPointerTypeInContext(operation->context, SPACE_GENERIC), "");
}

LLVMTypeRef operation_function_type(const Operation *operation, Scalars arguments) {
    VEC(LLVMTypeRef) parameters = {0}, results = {0};
    vec_each (argument, &arguments) {
        vec_push(&parameters, LLVMTypeOf(*argument));
    }
    vec_each (result, &operation->row->results) {
        for (unsigned i = 0; i < row_scalar_count(result); i++) vec_push(&results, instruction_type(operation, result));
    }
    LLVMTypeRef result = results.count == 1 ? results.items[0] : LLVMVoidTypeInContext(operation->context);
    if (results.count > 1) result = LLVMStructTypeInContext(operation->context, results.items, results.count, false);
    return LLVMFunctionType(result, parameters.items, parameters.count, false);
}

LLVMValueRef operation_call_intrinsic(const Operation *operation, const char *name, Scalars arguments) {
    LLVMTypeRef type = operation_function_type(operation, arguments);
    LLVMValueRef callee = LLVMGetNamedFunction(operation->module, name);
    if (!callee) callee = LLVMAddFunction(operation->module, name, type);
    return LLVMBuildCall2(operation->site.builder, type, callee, arguments.items, arguments.count, "");
}

void operation_annotate(const Operation *operation, LLVMValueRef instruction, const char *kind, LLVMMetadataRef value) {
    LLVMContextRef context = operation->context;
    LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(context, kind, strlen(kind)),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &value, 1)));
}

static void add_argument(const Operation *operation, const char *word, Scalars *arguments) {
    const RowOperands *parameters = &operation->row->parameters;
    vec_each (parameter, parameters) {
        if (strcmp(parameter->name, word) != 0) continue;
        for (unsigned i = 0; i < row_scalar_count(parameter); i++)
            vec_push(arguments, operation->operands.items[operation_scalar_index(parameters, parameter) + i]);
        return;
    }
    char *end;
    long long literal = strtoll(word, &end, 0);
    if (*end)
        fatal_at(operation->row->at, "`%s` is neither a parameter of `%s` nor an integer", word, operation->row->name);
    vec_push(arguments, LLVMConstInt(LLVMInt32TypeInContext(operation->context), (uint32_t)literal, false));
}

/* LLVM would crash later on a call that its verifier refuses, so a user's row is first tried in a module of its own. */
static void try_intrinsic(const Operation *operation, Scalars arguments) {
    const Row *row = operation->row;
    if (!LLVMLookupIntrinsicID(row->code, strlen(row->code)))
        fatal_at(row->at, "LLVM has no intrinsic `%s`\nhelp: give `%s` as `ptx` instead", row->code, row->name);
    Operation trial = *operation;
    trial.module = LLVMModuleCreateWithNameInContext("trial", trial.context);
    trial.site.builder = LLVMCreateBuilderInContext(trial.context);
    LLVMValueRef caller = LLVMAddFunction(trial.module, "caller", operation_function_type(operation, arguments));
    LLVMPositionBuilderAtEnd(trial.site.builder, LLVMAppendBasicBlockInContext(trial.context, caller, ""));
    Scalars stand_ins = {0};
    for (uint32_t i = 0; i < arguments.count; i++)
        vec_push(&stand_ins, LLVMIsAConstantInt(arguments.items[i]) ? arguments.items[i] : LLVMGetParam(caller, i));
    operation_call_intrinsic(&trial, row->code, stand_ins);
    LLVMBuildUnreachable(trial.site.builder);
    char *message;
    if (LLVMVerifyModule(trial.module, LLVMReturnStatusAction, &message))
        fatal_at(row->at, "the signature of `%s` does not fit `%s`\nnote: LLVM says: %.*s", row->name, row->code,
                 (int)strcspn(message, "\n"), message);
    LLVMDisposeMessage(message);
    LLVMDisposeBuilder(trial.site.builder);
    LLVMDisposeModule(trial.module);
}

static LLVMValueRef build_intrinsic(const Operation *operation) {
    Scalars arguments = {0};
    vec_each (word, &operation->row->arguments) {
        add_argument(operation, *word, &arguments);
    }
    if (!operation->row->is_shipped) try_intrinsic(operation, arguments);
    return operation_call_intrinsic(operation, operation->row->code, arguments);
}

Scalars operation_build(const Row *row, Scalars operands, OperationSite site) {
    static LLVMValueRef (*const builders[])(const Operation *) = {
        [ROW_LLVM] = build_intrinsic, [ROW_PTX] = operation_build_ptx, [ROW_BUILTIN] = operation_build_builtin};
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(site.builder)));
    Operation operation = {.row = row, .site = site, .module = module, .context = LLVMGetModuleContext(module)};
    vec_each (parameter, &row->parameters) {
        for (unsigned i = 0; i < row_scalar_count(parameter); i++)
            vec_push(&operation.operands,
                     to_instruction(&operation, parameter, operands.items[operation.operands.count]));
    }
    LLVMValueRef built = builders[row->form](&operation);
    Scalars results = {0};
    vec_each (result, &row->results) {
        bool is_struct = LLVMGetTypeKind(LLVMTypeOf(built)) == LLVMStructTypeKind;
        for (unsigned i = 0; i < row_scalar_count(result); i++) {
            LLVMValueRef value = is_struct ? LLVMBuildExtractValue(site.builder, built, results.count, "") : built;
            vec_push(&results, from_instruction(&operation, result, value));
        }
    }
    return results;
}
