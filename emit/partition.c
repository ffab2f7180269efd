#include "emit/partition.h"
#include "emit/llvm_passes.h"
#include "lower/conventions.h"

/* A part costs a millisecond or two to start, which is what about 50 instructions take to compile. */
enum { LEAST_PART_SIZE = 800, MOST_PARTS = 16 };

/* A copy of any other, in another part, makes no difference. */
static bool has_identity(LLVMValueRef value) {
    if (!LLVMIsAGlobalVariable(value) || LLVMIsDeclaration(value)) return false;
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == SPACE_SHARED) return false;
    return !LLVMIsGlobalConstant(value) || LLVMGetUnnamedAddress(value) == LLVMNoUnnamedAddr ||
           LLVMGetLinkage(value) == LLVMExternalLinkage;
}

typedef struct {
    Partition partition;
    Map reached; /* by value and part */
    Values pending;
    uint64_t work; /* instructions, counted in each part that has them */
} Plan;

static void reach_operands(Plan *plan, LLVMValueRef user, unsigned part) {
    for (unsigned i = 0; i < operand_count(user); i++) {
        LLVMValueRef used = operand(user, i);
        if (!LLVMIsConstant(used) || !(LLVMIsAGlobalValue(used) || operand_count(used))) continue;
        if (map_get(&plan->reached, used, part)) continue;
        map_put(&plan->reached, used, part, used);
        vec_push(&plan->pending, used);
    }
}

/* Returns false if it needs something that another part owns. */
static bool claim(Plan *plan, LLVMValueRef root, unsigned part) {
    const unsigned *number = COPY_ARRAY(unsigned, &part, 1);
    vec_push(&plan->pending, root);
    while (plan->pending.count) {
        LLVMValueRef value = plan->pending.items[--plan->pending.count];
        if (value == root || has_identity(value)) {
            const unsigned *owner = map_get(&plan->partition.owners, value, 0);
            if (owner && *owner != part) return false;
            map_put(&plan->partition.owners, value, 0, number);
        }
        if (!LLVMIsAFunction(value)) {
            reach_operands(plan, value, part);
        } else if (!LLVMIsDeclaration(value)) {
            plan->work += instruction_count(value);
            each_instruction_in (instruction, value) reach_operands(plan, instruction, part);
        }
    }
    return true;
}

static bool plan_parts(Plan *plan, LLVMModuleRef module, const Values *kernels) {
    for (uint64_t i = 0; i < kernels->count; i++)
        if (!claim(plan, kernels->items[i], (unsigned)(i * plan->partition.count / kernels->count))) return false;
    each_variable (variable, module) {
        if (has_identity(variable) && !map_get(&plan->partition.owners, variable, 0) && !claim(plan, variable, 0))
            return false;
    }
    return true;
}

Partition partition_module(LLVMModuleRef module) {
    Values kernels = {0};
    each_function (function, module) {
        if (is_kernel(function)) vec_push(&kernels, function);
    }
    size_t assembly_length = 0;
    LLVMGetModuleInlineAsm(module, &assembly_length);
    if (kernels.count < 2 || assembly_length) return (Partition){.count = 1};
    uint64_t size = 0;
    each_function (function, module) size += instruction_count(function);
    uint64_t count = size / LEAST_PART_SIZE < kernels.count ? size / LEAST_PART_SIZE : kernels.count;
    /* Functions that several parts call are compiled in each, which must not outweigh the gain. */
    for (count = count < MOST_PARTS ? count : MOST_PARTS; count > 1; count /= 2) {
        Plan plan = {.partition.count = (unsigned)count};
        if (plan_parts(&plan, module, &kernels) && plan.work <= size + (size / 4)) return plan.partition;
    }
    return (Partition){.count = 1};
}

static void disown(const Partition *partition, LLVMValueRef global, unsigned part) {
    const unsigned *owner = map_get(&partition->owners, global, 0);
    if (owner && *owner != part) LLVMSetLinkage(global, LLVMInternalLinkage);
}

void partition_keep(const Partition *partition, LLVMModuleRef module, unsigned part) {
    each_function (function, module) disown(partition, function, part);
    each_variable (variable, module) disown(partition, variable, part);
    run_module_passes(module, "globaldce", NULL);
}

static void rename_if_local(LLVMValueRef global, unsigned part) {
    LLVMLinkage linkage = LLVMGetLinkage(global);
    if (linkage != LLVMInternalLinkage && linkage != LLVMPrivateLinkage) return;
    Text name = text_of(format("%.*s$part%u", TEXT_ARG(name_of(global)), part));
    LLVMSetValueName2(global, name.start, name.length);
}

void partition_rename(LLVMModuleRef module, unsigned part) {
    each_function (function, module) rename_if_local(function, part);
    each_variable (variable, module) rename_if_local(variable, part);
}
