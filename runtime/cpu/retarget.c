#include "runtime/cpu/retarget.h"
#include "importer/resolve/layout/layout.h"
#include "lower/conventions.h"
#include "runtime/cpu/editor.h"
#include "runtime/cpu/memory.h"
#include <inttypes.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>
#include <string.h>

/* A GPU leaves anything in shared memory, so a kernel that counts on zeros should go wrong here too. */
enum { UNINITIALIZED_BYTE = 0xa5 };

static bool read_bound(LLVMValueRef kernel, const char *key, Dimensions *bound) {
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(kernel, LLVMAttributeFunctionIndex, key, strlen(key));
    if (!attribute) return false;
    unsigned length;
    const char *value = LLVMGetStringAttributeValue(attribute, &length);
    char *next = text_to_string((Text){value, length});
    for (unsigned axis = 0; axis < AXIS_COUNT; axis++)
        bound->along[axis] = *next ? (uint32_t)strtoul(next + (axis > 0), &next, 10) : 1;
    return true;
}

static void check_bounds(LLVMValueRef kernel, const Launch *launch) {
    Dimensions bound;
    if (read_bound(kernel, "nvvm.reqntid", &bound) && memcmp(&bound, &launch->block, sizeof bound) != 0)
        fatal("`%s` requires another size of block\nhelp: give --block %u,%u,%u", launch->kernel->name, bound.along[0],
              bound.along[1], bound.along[2]);
    if (read_bound(kernel, "nvvm.maxntid", &bound) && dimensions_volume(launch->block) > dimensions_volume(bound))
        fatal("the launch bounds of `%s` forbid this block\nhelp: give a --block of at most %" PRIu64 " threads",
              launch->kernel->name, dimensions_volume(bound));
}

static LLVMValueRef begin_entry(Editor *editor, const char *name, unsigned parameter_count) {
    LLVMTypeRef type =
        LLVMFunctionType(LLVMVoidTypeInContext(editor->context), &editor->pointer, parameter_count, false);
    LLVMValueRef entry = LLVMAddFunction(editor->module, name, type);
    LLVMPositionBuilderAtEnd(editor->builder, LLVMAppendBasicBlockInContext(editor->context, entry, ""));
    return entry;
}

static LLVMAttributeRef parameter_attribute(LLVMValueRef function, unsigned index, const char *name) {
    return LLVMGetEnumAttributeAtIndex(function, index + 1, LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

static LLVMValueRef build_argument(Editor *editor, LLVMValueRef kernel, unsigned index, LLVMValueRef addresses) {
    LLVMBuilderRef builder = editor->builder;
    LLVMValueRef position = LLVMConstInt(editor->i64, index, false);
    LLVMValueRef slot = LLVMBuildGEP2(builder, editor->pointer, addresses, &position, 1, "");
    LLVMValueRef address = LLVMBuildLoad2(builder, editor->pointer, slot, "");
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, index));
    if (parameter_attribute(kernel, index, "byval")) return LLVMBuildPointerCast(builder, address, type, "");
    return LLVMBuildLoad2(builder, type, address, "");
}

static void build_thread_entry(Editor *editor, LLVMValueRef kernel) {
    LLVMValueRef entry = begin_entry(editor, THREAD_ENTRY, 1);
    unsigned count = LLVMCountParams(kernel);
    LLVMValueRef *arguments = NEW_ARRAY(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) arguments[i] = build_argument(editor, kernel, i, LLVMGetParam(entry, 0));
    LLVMBuildCall2(editor->builder, LLVMGlobalGetValueType(kernel), kernel, arguments, count, "");
    LLVMBuildRetVoid(editor->builder);
}

static bool is_gpu_convention(unsigned convention) {
    return convention == LLVMPTXKernelCallConv || convention == LLVMPTXDeviceCallConv;
}

/* The host has one scope for atomics. */
static void retarget_instruction(Editor *editor, LLVMValueRef instruction, void *context __attribute__((unused))) {
    if (LLVMIsAtomic(instruction)) LLVMSetAtomicSyncScopeID(instruction, LLVMGetSyncScopeID(editor->context, "", 0));
    if (LLVMIsACallInst(instruction) && is_gpu_convention(LLVMGetInstructionCallConv(instruction)))
        LLVMSetInstructionCallConv(instruction, LLVMCCallConv);
}

void retarget_kernel(LLVMModuleRef module, const Launch *launch) {
    LLVMValueRef kernel = LLVMGetNamedFunction(module, launch->kernel->name);
    check_bounds(kernel, launch);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function)) {
        if (is_gpu_convention(LLVMGetFunctionCallConv(function))) LLVMSetFunctionCallConv(function, LLVMCCallConv);
        if (LLVMIsDeclaration(function)) continue;
        /* A private symbol cannot be taken for the C library's function of the same name. */
        LLVMSetLinkage(function, LLVMPrivateLinkage);
    }
    Editor editor = editor_open(module);
    build_thread_entry(&editor, kernel);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMCantFail(LLVMRunPasses(module, "globaldce", NULL, options));
    LLVMDisposePassBuilderOptions(options);
    editor_walk(&editor, retarget_instruction, NULL);
    editor_close(&editor);
}

static bool is_shared(LLVMValueRef variable) {
    return LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == SPACE_SHARED;
}

static uint64_t size_of(LLVMValueRef variable) {
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable)), LLVMGlobalGetValueType(variable));
}

static unsigned alignment_of(LLVMValueRef variable) {
    return LLVMPreferredAlignmentOfGlobal(LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable)), variable);
}

uint64_t shared_variables_size(LLVMModuleRef module) {
    uint64_t size = 0;
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable; variable = LLVMGetNextGlobal(variable))
        if (is_shared(variable)) size = align_up(size, alignment_of(variable)) + size_of(variable);
    return size;
}

static void move_variable(const Editor *editor, LLVMValueRef variable, const void *address) {
    LLVMValueRef number = LLVMConstInt(editor->i64, (uintptr_t)address, false);
    LLVMReplaceAllUsesWith(variable, LLVMConstIntToPtr(number, LLVMTypeOf(variable)));
}

static void move_shared_variable(const Editor *editor, LLVMValueRef variable, const Launch *launch) {
    bool is_dynamic = LLVMIsDeclaration(variable);
    uint64_t size = is_dynamic ? launch->shared_memory : size_of(variable);
    const char *name = is_dynamic ? "dynamic shared memory (--shared-memory)" : "a shared variable";
    move_variable(editor, variable, memset(memory_map(name, size, 1, SEEN_BY_BLOCK), UNINITIALIZED_BYTE, size));
    LLVMDeleteGlobal(variable);
}

/* What is left of the variable is its first value. */
static void move_static(const Editor *editor, LLVMValueRef variable, const void *address) {
    move_variable(editor, variable, address);
    LLVMValueRef place = editor_address(editor, address), size = LLVMConstInt(editor->i64, size_of(variable), false);
    if (LLVMIsNull(LLVMGetInitializer(variable))) {
        LLVMBuildMemSet(editor->builder, place, LLVMConstNull(editor->i8), size, 1);
        LLVMDeleteGlobal(variable);
    } else {
        LLVMBuildMemCpy(editor->builder, place, 1, variable, 1, size);
    }
}

static void move_given_constant(const Editor *editor, HostBuffer *constant) {
    LLVMValueRef variable = LLVMGetNamedGlobal(editor->module, constant->name);
    if (!variable) return;
    void *memory = memory_map(format("`%s`", constant->name), size_of(variable), 1, SEEN_BY_GRID);
    constant->address = (uintptr_t)memory;
    move_variable(editor, variable, memory);
    LLVMDeleteGlobal(variable);
}

void retarget_variables(LLVMModuleRef module, const Launch *launch) {
    Editor editor = editor_open(module);
    vec_each (constant, &launch->arguments.constants) move_given_constant(&editor, *constant);
    VEC(LLVMValueRef) statics = {0};
    VEC(uint64_t) offsets = {0};
    uint64_t size = 0;
    for (LLVMValueRef variable = LLVMGetFirstGlobal(module), next; variable; variable = next) {
        next = LLVMGetNextGlobal(variable);
        if (is_shared(variable)) {
            move_shared_variable(&editor, variable, launch);
        } else if (LLVMIsDeclaration(variable)) {
            fatal("the CPU device has no definition of the static `%.*s`\nhelp: define it in Rust",
                  TEXT_ARG(llvm_name(variable)));
        } else if (text_starts_with(llvm_name(variable), "llvm.")) {
            LLVMDeleteGlobal(variable);
        } else {
            LLVMSetLinkage(variable, LLVMPrivateLinkage);
            if (LLVMIsGlobalConstant(variable)) continue;
            vec_push(&statics, variable);
            vec_push(&offsets, align_up(size, alignment_of(variable)));
            size = vec_last(&offsets) + size_of(variable);
        }
    }
    const char *memory = memory_map("the statics", size, 1, SEEN_BY_GRID);
    begin_entry(&editor, INITIALIZER_ENTRY, 0);
    for (uint32_t i = 0; i < statics.count; i++) move_static(&editor, statics.items[i], memory + offsets.items[i]);
    LLVMBuildRetVoid(editor.builder);
    editor_close(&editor);
}
