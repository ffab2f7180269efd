#include "runtime/cpu/watch.h"
#include "runtime/cpu/editor.h"
#include "runtime/cpu/memory.h"
#include "runtime/cpu/threads.h"
#include "support/map.h"
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

/* A site's low byte is its access, so code without lines can change that alone. The rest counts `locations` from 1. */
typedef enum { ACCESS_READ, ACCESS_WRITE } Access;
enum { ACCESS_BITS = 8 };

static VEC(Location) locations;

Location watch_location(uint32_t site) {
    uint32_t number = site >> ACCESS_BITS;
    return number && number <= locations.count ? locations.items[number - 1] : (Location){0};
}

const char *watch_access(uint32_t site) { return (uint8_t)site == ACCESS_WRITE ? "wrote" : "read"; }

/* Of the innermost position that has a line, or zero. */
static uint32_t location_number(LLVMValueRef instruction) {
    static Map numbers;
    LLVMMetadataRef position = LLVMInstructionGetDebugLoc(instruction);
    while (position && !LLVMDILocationGetLine(position)) position = LLVMDILocationGetInlinedAt(position);
    LLVMMetadataRef file = position ? LLVMDIScopeGetFile(LLVMDILocationGetScope(position)) : NULL;
    if (!file) return 0;
    Location at = {.line = LLVMDILocationGetLine(position), .column = LLVMDILocationGetColumn(position)};
    uint64_t key = (uint64_t)at.line << 32 | at.column;
    const uint32_t *known = map_get(&numbers, file, key);
    if (known) return *known;
    unsigned length;
    const char *name = LLVMDIFileGetFilename(file, &length);
    at.file = text_to_string((Text){name, length});
    vec_push(&locations, at);
    map_put(&numbers, file, key, COPY_ARRAY(uint32_t, &locations.count, 1));
    return locations.count;
}

static void note_site(Editor *editor, uint32_t location, Access access) {
    LLVMValueRef site = LLVMConstInt(location ? editor->i32 : editor->i8, location << ACCESS_BITS | access, false);
    LLVMSetVolatile(LLVMBuildStore(editor->builder, site, editor_address(editor, &registers.thread.site)), true);
}

/* Whether the pointer leads into the stack or a constant, neither of which has a watched end. */
static bool is_unwatched(LLVMValueRef pointer) {
    for (;; pointer = LLVMGetOperand(pointer, 0)) {
        LLVMOpcode opcode = LLVMIsAInstruction(pointer)    ? LLVMGetInstructionOpcode(pointer)
                            : LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer)
                                                           : 0;
        if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast) continue;
        return opcode == LLVMAlloca || (LLVMIsAGlobalVariable(pointer) && LLVMIsGlobalConstant(pointer));
    }
}

/* As memory.h describes. */
static void build_probe(Editor *editor, LLVMValueRef pointer, uint64_t size) {
    LLVMBuilderRef builder = editor->builder;
    LLVMTypeRef i16 = LLVMInt16TypeInContext(editor->context);
    LLVMValueRef address = LLVMBuildPtrToInt(builder, pointer, editor->i64, "");
    if (size > 1) address = LLVMBuildAdd(builder, address, LLVMConstInt(editor->i64, size - 1, false), "");
    LLVMValueRef granule = LLVMBuildLShr(builder, address, LLVMConstInt(editor->i64, GRANULE_BITS, false), "");
    granule = LLVMBuildAnd(builder, granule, LLVMConstInt(editor->i64, GRANULE_COUNT - 1, false), "");
    LLVMValueRef entry = LLVMBuildGEP2(builder, i16, editor_address(editor, memory_slack), &granule, 1, "");
    LLVMValueRef slack = LLVMBuildZExt(builder, LLVMBuildLoad2(builder, i16, entry, ""), editor->i64, "");
    LLVMValueRef probed = LLVMBuildIntToPtr(builder, LLVMBuildAdd(builder, address, slack, ""), editor->pointer, "");
    LLVMSetVolatile(LLVMBuildLoad2(builder, editor->i8, probed, ""), true);
}

static uint64_t probe_range(const Operands *operands) {
    uintptr_t last = operands->bits[0] + operands->bits[1] - 1;
    if (!operands->bits[1]) return 0;
    return *(const volatile uint8_t *)(last + memory_slack[(last >> GRANULE_BITS) % GRANULE_COUNT]);
}

static void watch_range(Editor *editor, LLVMValueRef instruction, LLVMValueRef pointer, LLVMValueRef size,
                        Access access) {
    if (is_unwatched(pointer)) return;
    note_site(editor, location_number(instruction), access);
    if (LLVMIsAConstantInt(size) && !LLVMIsNull(size))
        build_probe(editor, pointer, LLVMConstIntGetZExtValue(size));
    else
        editor_call(editor, probe_range, 0, (LLVMValueRef[]){pointer, size}, 2);
}

static void watch_scalar(Editor *editor, LLVMValueRef instruction, unsigned pointer, LLVMValueRef value,
                         Access access) {
    uint64_t size = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(editor->module), LLVMTypeOf(value));
    watch_range(editor, instruction, LLVMGetOperand(instruction, pointer), LLVMConstInt(editor->i64, size, false),
                access);
}

static void watch_call(Editor *editor, LLVMValueRef call) {
    if (LLVMIsAMemIntrinsic(call)) {
        LLVMValueRef size = LLVMGetOperand(call, 2);
        if (!LLVMIsAMemSetInst(call)) watch_range(editor, call, LLVMGetOperand(call, 1), size, ACCESS_READ);
        watch_range(editor, call, LLVMGetOperand(call, 0), size, ACCESS_WRITE);
        return;
    }
    Text name = llvm_name(LLVMGetCalledValue(call));
    bool may_fail = !LLVMIsAIntrinsicInst(call) || text_find(name, "trap") ||
                    (text_starts_with(name, "llvm.nvvm.") && !text_find(name, "id.x"));
    uint32_t location = may_fail ? location_number(call) : 0;
    if (location) note_site(editor, location, ACCESS_READ);
}

/* A thread that spins keeps looking at what such an access gives it. */
static void poll_if_used(Editor *editor, LLVMValueRef access) {
    if (LLVMGetFirstUse(access)) editor_call(editor, thread_poll, 0, NULL, 0);
}

static void watch_instruction(Editor *editor, LLVMValueRef instruction, void *context __attribute__((unused))) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
        if (LLVMGetVolatile(instruction) || LLVMIsAtomic(instruction)) poll_if_used(editor, instruction);
        watch_scalar(editor, instruction, 0, instruction, ACCESS_READ);
        break;
    case LLVMStore: watch_scalar(editor, instruction, 1, LLVMGetOperand(instruction, 0), ACCESS_WRITE); break;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        poll_if_used(editor, instruction);
        watch_scalar(editor, instruction, 0, LLVMGetOperand(instruction, 1), ACCESS_WRITE);
        break;
    case LLVMCall: watch_call(editor, instruction); break;
    default: break;
    }
}

void watch_module(LLVMModuleRef module) {
    Editor editor = editor_open(module);
    editor_walk(&editor, watch_instruction, NULL);
    editor_close(&editor);
    LLVMStripModuleDebugInfo(module);
}
