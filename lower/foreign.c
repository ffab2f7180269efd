#include "lower/foreign.h"
#include "importer/passes/panics.h"
#include "lower/functions.h"
#include <string.h>

/* C's names for `double`; each also comes with an `f` for `float`. */
static const char *const maths_functions[] = {
    "acos", "acosh",     "asin", "asinh", "atan",  "atan2",  "atanh", "cbrt",  "ceil",  "copysign", "cos",
    "cosh", "erf",       "erfc", "exp",   "exp10", "exp2",   "expm1", "fabs",  "fdim",  "floor",    "fma",
    "fmax", "fmin",      "fmod", "hypot", "ldexp", "lgamma", "log",   "log10", "log1p", "log2",     "nextafter",
    "pow",  "remainder", "rint", "round", "sin",   "sinh",   "sqrt",  "tan",   "tanh",  "tgamma",   "trunc"};
static const char *const system_calls[] = {"vprintf", "malloc", "free", "__assertfail"};

static bool is_maths_function(const char *symbol) {
    for (size_t i = 0; i < COUNT_OF(maths_functions); i++) {
        size_t length = strlen(maths_functions[i]);
        if (strncmp(symbol, maths_functions[i], length) == 0 && (!symbol[length] || strcmp(symbol + length, "f") == 0))
            return true;
    }
    return false;
}

static bool is_system_call(const char *symbol) {
    for (size_t i = 0; i < COUNT_OF(system_calls); i++)
        if (strcmp(symbol, system_calls[i]) == 0) return true;
    return false;
}

static const Row *row_of(const Item *item) {
    const char *symbol = item_symbol(item);
    /* `core::arch::nvptx` names the barrier as LLVM no longer does. */
    if (strcmp(symbol, "llvm.nvvm.barrier0") == 0) return catalog_find("sync_threads");
    return text_starts_with(text_of(symbol), "llvm.") ? NULL : catalog_find(symbol);
}

bool foreign_is_convergent(const Item *item) {
    const Row *row = row_of(item);
    if (row) return row->effects & EFFECT_CONVERGENT;
    Text symbol = text_of(item_symbol(item));
    return text_starts_with(symbol, "llvm.nvvm.") && !text_starts_with(symbol, "llvm.nvvm.read.ptx.sreg.");
}

static uint32_t part_count(const Type *type) {
    if (type->kind == TYPE_ARRAY) return (uint32_t)type_length(type);
    return type->kind == TYPE_TUPLE ? type->args.count : 0;
}

static Place part_of(Lowering *l, Place whole, uint32_t index) {
    if (whole.type->kind == TYPE_ARRAY) return place_element(l, whole, ir_i64(l, index));
    return place_field(l, whole, index, whole.type->args.items[index]);
}

/* Returns the scalars that are left over. */
static const LLVMValueRef *write_flattened(Lowering *l, Place to, const LLVMValueRef *scalars) {
    if (!part_count(to.type) && to.layout->size) place_write_scalar(l, to, 0, *scalars++);
    for (uint32_t i = 0; i < part_count(to.type); i++) scalars = write_flattened(l, part_of(l, to, i), scalars);
    return scalars;
}

static void call_row(Lowering *l, const Call *call, const Row *row) {
    const Type **types = NEW_ARRAY(const Type *, call->count);
    for (uint32_t i = 0; i < call->count; i++) types[i] = call->args[i].type;
    operation_check_signature(row, (TypeList){types, call->count}, call->result.type, l->frame.at);
    operation_check_architecture(row, l->lowered->options.architecture, &l->lowered->oldest, l->frame.at);

    Scalars operands = {0};
    for (const Value *value = call->args; value < call->args + call->count; value++) {
        if (!value->address) vec_push(&operands, value->scalars[0]);
        for (uint32_t i = 0; i < part_count(value->type); i++)
            vec_push(&operands, place_read(l, part_of(l, value_spill(l, *value), i)).scalars[0]);
    }
    OperationSite site = {
        .builder = l->builder, .kernel = l->frame.is_kernel ? l->frame.function : NULL, .at = l->frame.at};
    write_flattened(l, call->result, operation_build(row, operands, site).items);
}

/* A `repr(simd)` type is a vector, and a tuple or pair a struct. */
static LLVMTypeRef external_type(Lowering *l, const Call *call, const Type *type) {
    if (!layout_is_in_memory(layout_of(type))) return result_type(l, type);
    if (type->kind != TYPE_ADT || !item_repr(type->item).is_simd)
        fatal_at(l->frame.at, "`%s` cannot take or return a `%s`\nhelp: pass scalars or pointers",
                 item_symbol(call->callee->item), type_name(type));
    const Type *lanes = type_fields(type, 0).items[0];
    return LLVMVectorType(immediate_type(l, type_element(lanes)), (unsigned)type_length(lanes));
}

static void check_llvm_intrinsic(Lowering *l, const char *symbol, LLVMValueRef function) {
    unsigned id = LLVMGetIntrinsicID(function);
    if (!id) fatal_at(l->frame.at, "LLVM has no intrinsic `%s`\nhelp: check its spelling, or use `asm!`", symbol);
    if (LLVMIntrinsicIsOverloaded(id)) return;
    LLVMTypeRef wanted = LLVMIntrinsicGetType(l->context, id, NULL, 0);
    if (wanted != LLVMGlobalGetValueType(function))
        fatal_at(l->frame.at, "`%s` is declared with the wrong signature\nhelp: in LLVM's words it is `%s`", symbol,
                 LLVMPrintTypeToString(wanted));
}

static void call_external(Lowering *l, const Call *call, const char *symbol) {
    Scalars arguments = {0};
    for (const Value *value = call->args; value < call->args + call->count; value++) {
        for (unsigned i = 0; i < layout_scalar_count(value->layout); i++) vec_push(&arguments, value->scalars[i]);
        if (value->address)
            vec_push(&arguments, ir_load(l, external_type(l, call, value->type), value->address, value->align));
    }
    Place result = call->result;
    LLVMValueRef returned = ir_call_named(l, symbol, external_type(l, call, result.type), arguments);
    if (text_starts_with(text_of(symbol), "llvm.")) check_llvm_intrinsic(l, symbol, LLVMGetCalledValue(returned));
    ir_add_flag(returned, "nounwind");
    if (result.layout->form == FORM_PAIR) {
        LLVMValueRef first = LLVMBuildExtractValue(l->builder, returned, 0, "");
        place_write(l, result, value_of(result.type, first, LLVMBuildExtractValue(l->builder, returned, 1, "")));
    } else if (result.layout->size) {
        call_return(l, call, returned);
    }
}

static const Item *definition_of(Lowering *l, const char *symbol) {
    bool is_handled =
        strcmp(symbol, "panic_impl") == 0 && panic_mode(l->lowered->options.formats_panics) == PANICS_HANDLED;
    return is_handled ? item_with_role("panic_handler") : builtin_item(format("library::%s", symbol));
}

void lower_foreign_call(Lowering *l, const Call *call) {
    const char *symbol = item_symbol(call->callee->item);
    const Row *row = row_of(call->callee->item);
    if (row) {
        call_row(l, call, row);
        return;
    }
    if (is_system_call(symbol) || text_starts_with(text_of(symbol), "llvm.") ||
        text_starts_with(text_of(symbol), "__nv_")) {
        call_external(l, call, symbol);
        return;
    }
    const Item *definition = definition_of(l, symbol);
    if (definition)
        call_helper(l, call, instance_intern((Instance){.kind = INSTANCE_ITEM, .item = definition}));
    else if (is_maths_function(symbol))
        call_external(l, call, format("__nv_%s", symbol));
    else
        fatal_at(l->frame.at,
                 "`%s` is declared in an `extern` block, but no crate defines it and the GPU has no such operation\n"
                 "help: define it in Rust with `#[unsafe(no_mangle)]`, or describe it in a file for `--intrinsics`; "
                 "`mirc catalog` lists the operations",
                 symbol);
}
