#include "emit/analysis/limits.h"
#include "lower/conventions.h"
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_BOUND = 8, DEEPEST_CHOICE = 3 };

static unsigned parameter_index(LLVMValueRef parameter) {
    unsigned index = 0;
    while ((parameter = LLVMGetPreviousParam(parameter))) index++;
    return index;
}

#define BOUND_NOTE "mirc.greatest"

LLVMValueRef build_vouched(LLVMBuilderRef builder, LLVMValueRef value, uint32_t greatest) {
    LLVMValueRef low = LLVMBuildTrunc(builder, value, integer_type(builder, 32), "");
    LLVMMetadataRef bound = LLVMValueAsMetadata(number_like(low, greatest));
    LLVMContextRef context = LLVMGetValueContext(low);
    set_metadata(low, BOUND_NOTE, LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &bound, 1)));
    return LLVMBuildZExt(builder, low, LLVMTypeOf(value), "");
}

static uint64_t greatest_vouched(LLVMValueRef truncation) {
    LLVMValueRef note = find_metadata(truncation, BOUND_NOTE), bound = NULL;
    if (note) LLVMGetMDNodeOperands(note, &bound);
    return bound ? LLVMConstIntGetZExtValue(bound) : UINT64_MAX;
}

static LLVMAttributeRef find_note(LLVMValueRef parameter, const char *note) {
    if (!LLVMIsAArgument(parameter)) return NULL;
    return LLVMGetStringAttributeAtIndex(LLVMGetParamParent(parameter), parameter_index(parameter) + 1, note,
                                         (unsigned)strlen(note));
}

bool is_size(LLVMValueRef parameter) { return find_note(parameter, SIZE_NOTE) != NULL; }

static int64_t noted_number(LLVMValueRef parameter, const char *note) {
    LLVMAttributeRef attribute = find_note(parameter, note);
    unsigned length = 0;
    return attribute ? strtoll(LLVMGetStringAttributeValue(attribute, &length), NULL, 10) : 0;
}

static LLVMValueRef pair_with_field(LLVMValueRef value, unsigned field) {
    return LLVMIsAExtractValueInst(value) && LLVMGetIndices(value)[0] == field ? operand(value, 0) : NULL;
}

bool find_given_slice(LLVMValueRef pointer, GivenSlice *slice) {
    while (opcode_of(pointer) == LLVMAddrSpaceCast) pointer = operand(pointer, 0);
    LLVMValueRef pair = pair_with_field(pointer, 0);
    slice->element_size = noted_number(pair ? pair : pointer, SLICE_NOTE);
    slice->alignment = noted_number(pair ? pair : pointer, ALIGNMENT_NOTE);
    if (slice->element_size) slice->parameter = pair ? pair : LLVMGetNextParam(pointer);
    return slice->element_size != 0;
}

bool is_length_of(LLVMValueRef value, const GivenSlice *slice) {
    LLVMValueRef low = LLVMIsAZExtInst(value) ? LLVMIsATruncInst(operand(value, 0)) : NULL;
    if (low) value = operand(low, 0); /* which is no greater */
    return value == slice->parameter || pair_with_field(value, 1) == slice->parameter;
}

LLVMValueRef build_length(LLVMBuilderRef builder, const GivenSlice *slice) {
    return integer_bits(slice->parameter) ? slice->parameter : LLVMBuildExtractValue(builder, slice->parameter, 1, "");
}

static uint64_t greatest_length(LLVMValueRef value) {
    LLVMValueRef holder = LLVMIsAArgument(value) ? LLVMGetPreviousParam(value) : pair_with_field(value, 1);
    bool follows_pointer = holder && is_pointer(holder) == (LLVMIsAArgument(value) != NULL);
    int64_t size = follows_pointer ? noted_number(holder, SLICE_NOTE) : 0;
    return size ? (uint64_t)(INT64_MAX / size) : UINT64_MAX;
}

static uint64_t greatest_register(LLVMValueRef call) {
    static const struct {
        const char *prefix;
        uint64_t greatest;
    } registers[] = {{SPECIAL_REGISTER "tid.", 1023},
                     {SPECIAL_REGISTER "ntid.", 1024},
                     {SPECIAL_REGISTER "ctaid.", INT32_MAX},
                     {SPECIAL_REGISTER "nctaid.", INT32_MAX},
                     {SPECIAL_REGISTER "laneid", 31}};
    for (size_t i = 0; i < COUNT_OF(registers); i++)
        if (calls(call, registers[i].prefix)) return registers[i].greatest;
    return UINT64_MAX;
}

static uint64_t greatest_within(LLVMValueRef value, int depth);

static uint128 greatest_result(LLVMValueRef value, LLVMOpcode opcode, int depth) {
    uint128 left = greatest_within(operand(value, 0), depth), right = greatest_within(operand(value, 1), depth);
    bool shifts_by_number = LLVMIsAConstantInt(operand(value, 1)) && right < 64;
    switch (opcode) {
    case LLVMAdd:
    case LLVMOr:
    case LLVMXor: return left + right;
    case LLVMMul: return left * right;
    case LLVMShl: return shifts_by_number ? left << right : UINT64_MAX;
    case LLVMLShr: return shifts_by_number ? left >> right : left;
    case LLVMUDiv: return left;
    case LLVMCall:
        if (calls(value, "llvm.usub.sat.")) return left;
        return left < right ? left : right;
    case LLVMURem:
    case LLVMAnd: return left < right ? left : right;
    default: return UINT64_MAX;
    }
}

static uint64_t greatest_within(LLVMValueRef value, int depth) {
    unsigned bits = integer_bits(value);
    if (!bits || bits > 64) return UINT64_MAX;
    if (LLVMIsAConstantInt(value)) return LLVMConstIntGetZExtValue(value);
    uint64_t whole = UINT64_MAX >> (64 - bits);
    uint128 greatest = whole;
    LLVMOpcode opcode = ++depth > DEEPEST_BOUND ? 0 : LLVMGetInstructionOpcode(value);
    if (opcode == LLVMZExt)
        greatest = greatest_within(operand(value, 0), depth);
    else if (opcode == LLVMTrunc)
        greatest = greatest_vouched(value);
    else if (opcode && (LLVMIsABinaryOperator(value) || calls(value, "llvm.umin.") || calls(value, "llvm.usub.sat.")))
        greatest = greatest_result(value, opcode, depth);
    else
        greatest = opcode == LLVMCall ? greatest_register(value) : greatest_length(value);
    return greatest < whole ? (uint64_t)greatest : whole;
}

uint64_t greatest_value(LLVMValueRef value) { return greatest_within(value, 0); }

LLVMValueRef object_of(LLVMValueRef pointer) {
    while (opcode_of(pointer) == LLVMGetElementPtr || opcode_of(pointer) == LLVMAddrSpaceCast)
        pointer = operand(pointer, 0);
    return pointer;
}

static bool is_local_within(LLVMValueRef pointer, int depth) {
    LLVMValueRef object = object_of(pointer);
    bool chooses = depth < DEEPEST_CHOICE && (LLVMIsAPHINode(object) || LLVMIsASelectInst(object));
    for (unsigned i = 0; chooses && i < operand_count(object) && i < 3; i++)
        if (is_local_within(operand(object, i), depth + 1)) return true;
    return LLVMIsAAllocaInst(object) != NULL;
}

bool is_local(LLVMValueRef pointer) { return is_local_within(pointer, 0); }

int64_t access_size(LLVMValueRef access) {
    LLVMTypeRef type = LLVMTypeOf(LLVMIsAStoreInst(access) ? operand(access, 0) : access);
    return (int64_t)LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module_of(access)), type);
}
