#include "lower/globals.h"
#include "lower/functions.h"
#include "lower/placement.h"
#include <string.h>

typedef struct {
    LLVMValueRef variable;
    bool is_being_filled, is_in_cycle;
} Global;

typedef struct {
    Allocation *allocation;
    uint64_t offset;
} Pointee;

static LLVMValueRef address_in(Lowering *l, Allocation *allocation, uint64_t offset);

static uint64_t read_offset(const Allocation *allocation, uint64_t at) {
    uint64_t offset;
    memcpy(&offset, allocation->bytes + at, sizeof offset);
    return offset;
}

/* PTX has no empty variable, and writes one that holds addresses as words. */
static uint64_t padded_size(const Allocation *allocation) {
    return allocation->relocations.count ? align_up(allocation->size, POINTER_SIZE)
                                         : allocation->size + !allocation->size;
}

/* Runs of bytes, with the pointers between them. */
static LLVMTypeRef contents_type(Lowering *l, const Allocation *allocation) {
    VEC(LLVMTypeRef) parts = {0};
    uint64_t done = 0, size = padded_size(allocation);
    vec_each (relocation, &allocation->relocations) {
        if (relocation->offset > done) vec_push(&parts, LLVMArrayType2(l->i8, relocation->offset - done));
        vec_push(&parts, l->pointer);
        done = relocation->offset + POINTER_SIZE;
    }
    if (size > done) vec_push(&parts, LLVMArrayType2(l->i8, size - done));
    return done ? LLVMStructTypeInContext(l->context, parts.items, parts.count, true) : parts.items[0];
}

static LLVMValueRef byte_run(Lowering *l, const Allocation *allocation, uint64_t from, uint64_t to) {
    const char *bytes = (const char *)allocation->bytes + from;
    if (to > allocation->size) {
        char *padded = arena_alloc(to - from);
        if (allocation->size > from) memcpy(padded, bytes, allocation->size - from);
        bytes = padded;
    }
    return LLVMConstStringInContext2(l->context, bytes, to - from, true);
}

static void refuse_shared_target(Lowering *l, const Allocation *target) {
    if (target->kind == ALLOCATION_STATIC && static_placement(target->item, target->type).space == SPACE_SHARED)
        fatal_at(l->frame.at,
                 "a static or constant holds the address of `%s`, which is in shared memory and so has none until a "
                 "block runs\nhelp: take the address in the kernel",
                 item_path(target->item));
}

static LLVMValueRef contents(Lowering *l, const Allocation *allocation) {
    Scalars parts = {0};
    uint64_t done = 0, size = padded_size(allocation);
    vec_each (relocation, &allocation->relocations) {
        if (relocation->offset > done) vec_push(&parts, byte_run(l, allocation, done, relocation->offset));
        refuse_shared_target(l, relocation->target);
        vec_push(&parts, address_in(l, relocation->target, read_offset(allocation, relocation->offset)));
        done = relocation->offset + POINTER_SIZE;
    }
    if (size > done) vec_push(&parts, byte_run(l, allocation, done, size));
    return done ? LLVMConstStructInContext(l->context, parts.items, parts.count, true) : parts.items[0];
}

/* NVPTX refuses variables whose initializers form a cycle, while PTX only wants a declaration first. So `used` becomes
 * a declaration that LLVM does not print, and a second variable, which prints under the same name, the definition. */
static LLVMValueRef split_declaration(Lowering *l, const Allocation *allocation, LLVMValueRef used) {
    size_t length;
    const char *name = format("%s", LLVMGetValueName2(used, &length));
    LLVMSetValueName2(used, format("\1%s", name), length + 1);
    LLVMSetSection(used, "llvm.metadata");
    LLVMSetLinkage(used, LLVMExternalLinkage);
    LLVMSetUnnamedAddress(used, LLVMNoUnnamedAddr);

    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(used)), unit = POINTER_SIZE;
    vec_each (relocation, &allocation->relocations)
        if (relocation->offset % POINTER_SIZE) unit = 1;
    const char *line =
        format(".extern .%s .align %u .u%u %s[%llu];", space == SPACE_CONSTANT ? "const" : "global",
               LLVMGetAlignment(used), 8 * unit, name, (unsigned long long)padded_size(allocation) / unit);
    LLVMAppendModuleInlineAsm(l->module, line, strlen(line));
    LLVMValueRef definition = LLVMAddGlobalInAddressSpace(l->module, LLVMGlobalGetValueType(used), name, space);
    LLVMSetAlignment(definition, LLVMGetAlignment(used));
    return definition;
}

static Placement placement_of(Lowering *l, const Allocation *allocation) {
    enum { CONSTANT_SPACE_SIZE = 1 << 16 };
    if (allocation->kind != ALLOCATION_STATIC) return (Placement){.space = SPACE_GLOBAL, .align = allocation->align};
    const Item *item = allocation->item;
    if (item->is_foreign)
        fatal_at(l->frame.at,
                 "the static `%s` is declared but defined in no crate\nhelp: define it with `#[no_mangle]`",
                 item->name);
    Placement placement = static_placement(item, allocation->type);
    if (placement.space == SPACE_CONSTANT && allocation->size > CONSTANT_SPACE_SIZE)
        fatal_at(item_location(item),
                 "`%s` takes %llu bytes, and constant memory has %d\nhelp: make it an ordinary static", item->name,
                 (unsigned long long)allocation->size, CONSTANT_SPACE_SIZE);
    if (!placement.exported && placement.space != SPACE_SHARED) placement.exported = item_symbol(item);
    if (placement.align < allocation->align) placement.align = allocation->align;
    return placement;
}

static LLVMValueRef variable_of(Lowering *l, Allocation *allocation) {
    Global *global = map_get(&l->globals, allocation, 0);
    if (global) {
        global->is_in_cycle |= global->is_being_filled;
        return global->variable;
    }
    bool is_static = allocation->kind == ALLOCATION_STATIC;
    Placement placement = placement_of(l, allocation);
    const char *name =
        placement.exported ? placement.exported : ir_unique_name(l, is_static ? allocation->item->name : "data");
    LLVMTypeRef type = contents_type(l, allocation);
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(l->module, type, name, placement.space);
    global = NEW(Global);
    *global = (Global){.variable = variable, .is_being_filled = true};
    map_put(&l->globals, allocation, 0, global);

    LLVMSetAlignment(variable, (unsigned)placement.align);
    if (!placement.exported) LLVMSetLinkage(variable, LLVMInternalLinkage);
    if (!is_static && !allocation->is_mutable) LLVMSetUnnamedAddress(variable, LLVMGlobalUnnamedAddr);
    if (placement.space == SPACE_CONSTANT) LLVMSetExternallyInitialized(variable, true);
    LLVMSetGlobalConstant(variable, !allocation->is_mutable && placement.space == SPACE_GLOBAL);
    LLVMValueRef initializer = placement.space == SPACE_SHARED ? LLVMGetUndef(type) : contents(l, allocation);
    global->is_being_filled = false;
    LLVMSetInitializer(global->is_in_cycle && is_for_gpu(l) ? split_declaration(l, allocation, variable) : variable,
                       initializer);
    return variable;
}

static LLVMValueRef address_in(Lowering *l, Allocation *allocation, uint64_t offset) {
    if (allocation->kind == ALLOCATION_TYPE_ID) return LLVMConstIntToPtr(ir_i64(l, offset), l->pointer);
    LLVMValueRef address = allocation->kind == ALLOCATION_FUNCTION
                               ? function_address(l, allocation->function)
                               : LLVMConstAddrSpaceCast(variable_of(l, allocation), l->pointer);
    if (offset) address = LLVMConstGEP2(l->i8, address, (LLVMValueRef[]){ir_i64(l, offset)}, 1);
    if (allocation->kind == ALLOCATION_MEMORY && !map_get(&l->pointees, address, 0))
        map_put(&l->pointees, address, 0, arena_copy(&(Pointee){allocation, offset}, sizeof(Pointee)));
    return address;
}

static Allocation *target_at(const Allocation *memory, uint64_t offset) {
    uint32_t low = 0, high = memory->relocations.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        const Relocation *relocation = &memory->relocations.items[middle];
        if (relocation->offset == offset) return relocation->target;
        if (relocation->offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static LLVMValueRef scalar_from_bits(Lowering *l, const Scalar *scalar, uint128 bits) {
    LLVMTypeRef type = scalar_type(l, scalar);
    if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind) return ir_integer(type, bits);
    return ir_coerce(l, ir_integer(ir_integer_type(l, 8U * scalar->size), bits), type);
}

static LLVMValueRef scalar_in_memory(Lowering *l, const Scalar *scalar, const Allocation *memory, uint64_t offset) {
    uint128 bits = 0;
    memcpy(&bits, memory->bytes + offset, scalar->size);
    Allocation *target = scalar->size == POINTER_SIZE ? target_at(memory, offset) : NULL;
    if (!target) return scalar_from_bits(l, scalar, bits);
    return ir_coerce(l, address_in(l, target, (uint64_t)bits), scalar_type(l, scalar));
}

Value lower_constant(Lowering *l, const Constant *constant) {
    Value value = value_of(constant->type, NULL, NULL);
    const Layout *layout = value.layout;
    if (constant->kind == CONSTANT_UNDEFINED || layout_is_zero_sized(layout)) return value_undefined(l, constant->type);
    if (constant->kind == CONSTANT_SCALAR && layout->form == FORM_SCALAR) {
        value.scalars[0] = scalar_from_bits(l, &layout->scalars[0], constant->bits);
        return value;
    }
    Allocation *memory = constant->memory;
    if (constant->kind == CONSTANT_SCALAR) {
        memory = allocation_new(layout->size, layout->align);
        memcpy(memory->bytes, &constant->bits, layout->size);
    }
    for (unsigned i = 0; i < layout_scalar_count(layout); i++)
        value.scalars[i] =
            scalar_in_memory(l, &layout->scalars[i], memory, constant->offset + (i ? layout->second_offset : 0));
    if (layout->form == FORM_MEMORY) {
        uint64_t alignments = memory->align | constant->offset;
        value.address = address_in(l, memory, constant->offset);
        value.align = alignments & -alignments;
    }
    return value;
}

static Text text_in(const Allocation *memory, uint64_t offset, uint64_t length) {
    if (!length) return text_of("");
    if (!memory || offset > memory->size || length > memory->size - offset) return (Text){0};
    return (Text){(const char *)memory->bytes + offset, length};
}

Text constant_text(const Constant *constant) {
    if (constant->kind != CONSTANT_MEMORY) return (Text){0};
    return text_in(target_at(constant->memory, constant->offset), read_offset(constant->memory, constant->offset),
                   read_offset(constant->memory, constant->offset + POINTER_SIZE));
}

Text value_text(Lowering *l, Value string) {
    const Pointee *pointee = map_get(&l->pointees, string.scalars[0], 0);
    if (!pointee || !LLVMIsAConstantInt(string.scalars[1])) return (Text){0};
    return text_in(pointee->allocation, pointee->offset, LLVMConstIntGetZExtValue(string.scalars[1]));
}
