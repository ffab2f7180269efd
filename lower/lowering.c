#include "lower/lowering.h"
#include <ctype.h>
#include <string.h>

Lowering lowering_in(LLVMModuleRef module) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    return (Lowering){
        .context = context,
        .module = module,
        .builder = LLVMCreateBuilderInContext(context),
        .stack_builder = LLVMCreateBuilderInContext(context),
        .i1 = LLVMInt1TypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .pointer = LLVMPointerTypeInContext(context, SPACE_GENERIC),
        .no_result = LLVMVoidTypeInContext(context),
    };
}

void lowering_dispose(Lowering *l) {
    LLVMDisposeBuilder(l->builder);
    LLVMDisposeBuilder(l->stack_builder);
}

LLVMValueRef ir_integer(LLVMTypeRef type, uint128 bits) {
    unsigned width = LLVMGetIntTypeWidth(type);
    if (width <= 64) return LLVMConstInt(type, (uint64_t)bits & UINT64_MAX >> (64 - width), false);
    uint64_t words[] = {(uint64_t)bits, (uint64_t)(bits >> 64)};
    return LLVMConstIntOfArbitraryPrecision(type, 2, words);
}

LLVMValueRef ir_coerce(Lowering *l, LLVMValueRef value, LLVMTypeRef type) {
    LLVMTypeRef from = LLVMTypeOf(value);
    if (from == type) return value;
    if (from == l->i1) return LLVMBuildZExt(l->builder, value, type, "");
    if (type == l->i1) {
        LLVMValueRef bit = LLVMBuildTrunc(l->builder, value, type, "");
        if (LLVMIsAInstruction(bit)) LLVMSetNUW(bit, true);
        return bit;
    }
    if (from == l->pointer) return ir_coerce(l, LLVMBuildPtrToInt(l->builder, value, l->i64, ""), type);
    if (type == l->pointer) return LLVMBuildIntToPtr(l->builder, ir_coerce(l, value, l->i64), type, "");
    return LLVMBuildBitCast(l->builder, value, type, "");
}

LLVMValueRef ir_advance(Lowering *l, LLVMValueRef address, uint64_t stride, LLVMValueRef count,
                        LLVMGEPNoWrapFlags flags) {
    if (stride == 0 || (LLVMIsAConstantInt(count) && LLVMIsNull(count))) return address;
    LLVMTypeRef element = stride == 1 ? l->i8 : LLVMArrayType2(l->i8, stride);
    return LLVMBuildGEPWithNoWrapFlags(l->builder, element, address, &count, 1, "", flags);
}

LLVMValueRef ir_index(Lowering *l, LLVMValueRef address, uint64_t stride, LLVMValueRef index) {
    return ir_advance(l, address, stride, index, LLVMGEPFlagInBounds | LLVMGEPFlagNUW);
}

LLVMValueRef ir_offset(Lowering *l, LLVMValueRef address, uint64_t bytes) {
    return bytes ? ir_index(l, address, 1, ir_i64(l, bytes)) : address;
}

LLVMValueRef ir_load(Lowering *l, LLVMTypeRef type, LLVMValueRef address, uint64_t align) {
    LLVMValueRef load = LLVMBuildLoad2(l->builder, type, address, "");
    LLVMSetAlignment(load, (unsigned)align);
    return load;
}

LLVMValueRef ir_store(Lowering *l, LLVMValueRef value, LLVMValueRef address, uint64_t align) {
    LLVMValueRef store = LLVMBuildStore(l->builder, value, address);
    LLVMSetAlignment(store, (unsigned)align);
    return store;
}

LLVMValueRef ir_stack_slot(Lowering *l, uint64_t size, uint64_t align) {
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(l->frame.function);
    LLVMPositionBuilder(l->stack_builder, entry, LLVMGetFirstInstruction(entry));
    LLVMSetCurrentDebugLocation2(l->stack_builder, NULL);
    LLVMValueRef slot = LLVMBuildAlloca(l->stack_builder, LLVMArrayType2(l->i8, size), "");
    LLVMSetAlignment(slot, (unsigned)align);
    return slot;
}

LLVMValueRef ir_call_named(Lowering *l, const char *name, LLVMTypeRef result, Scalars arguments) {
    LLVMTypeRef *parameters = NEW_ARRAY(LLVMTypeRef, arguments.count);
    for (uint32_t i = 0; i < arguments.count; i++) parameters[i] = LLVMTypeOf(arguments.items[i]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, arguments.count, false);
    LLVMValueRef function = LLVMGetNamedFunction(l->module, name);
    if (!function) function = LLVMAddFunction(l->module, name, type);
    if (LLVMGlobalGetValueType(function) != type)
        fatal_at(l->frame.at, "`%s` is declared with two different signatures\nhelp: make the declarations agree",
                 name);
    return ir_call(l, function, arguments);
}

static LLVMValueRef call_overload(Lowering *l, const char *name, LLVMTypeRef *types, size_t count, Scalars arguments) {
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    return ir_call(l, LLVMGetIntrinsicDeclaration(l->module, id, types, count), arguments);
}

LLVMValueRef ir_intrinsic(Lowering *l, const char *name, Scalars arguments) {
    return call_overload(l, name, (LLVMTypeRef[]){LLVMTypeOf(arguments.items[0])}, 1, arguments);
}

LLVMValueRef ir_converting_intrinsic(Lowering *l, const char *name, LLVMTypeRef result, Scalars arguments) {
    return call_overload(l, name, (LLVMTypeRef[]){result, LLVMTypeOf(arguments.items[0])}, 2, arguments);
}

void ir_add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name, uint64_t number) {
    LLVMAttributeRef attribute = LLVMCreateEnumAttribute(LLVMGetTypeContext(LLVMTypeOf(holder)),
                                                         LLVMGetEnumAttributeKindForName(name, strlen(name)), number);
    if (LLVMIsAFunction(holder))
        LLVMAddAttributeAtIndex(holder, index, attribute);
    else
        LLVMAddCallSiteAttribute(holder, index, attribute);
}

void ir_mark(LLVMValueRef instruction, const char *kind) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(context, kind, (unsigned)strlen(kind)),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
}

/* No Rust name holds a `$`, so none of these can be a kernel's. */
const char *ir_unique_name(Lowering *l, const char *wish) {
    enum { LONGEST = 80 };
    Buffer name = {0};
    for (const char *c = wish; *c && name.length < LONGEST; c++) {
        if (isalpha((unsigned char)*c) || (name.length && isdigit((unsigned char)*c)))
            buffer_add(&name, c, 1);
        else if (!name.length || name.start[name.length - 1] != '_')
            buffer_puts(&name, "_");
    }
    buffer_printf(&name, "$%u", l->global_count++);
    return buffer_string(&name);
}
