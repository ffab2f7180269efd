#include "importer/model/constant.h"
#include "support/map.h"
#include <string.h>

Allocation *allocation_new(uint64_t size, uint64_t align) {
    Allocation *allocation = NEW(Allocation);
    *allocation = (Allocation){.kind = ALLOCATION_MEMORY, .size = size, .align = align, .bytes = arena_alloc(size)};
    return allocation;
}

/* The one allocation that stands for `subject`. */
static Allocation *allocation_for(const void *subject, Allocation fresh) {
    static Map known;
    Allocation *allocation = map_get(&known, subject, fresh.kind);
    if (!allocation) {
        allocation = arena_copy(&fresh, sizeof fresh);
        map_put(&known, subject, fresh.kind, allocation);
    }
    return allocation;
}

Allocation *allocation_of_static(const Item *item) {
    return allocation_for(item, (Allocation){.kind = ALLOCATION_STATIC, .item = item});
}

Allocation *allocation_of_function(struct Instance *function) {
    return allocation_for(function, (Allocation){.kind = ALLOCATION_FUNCTION, .align = 1, .function = function});
}

Allocation *allocation_of_type_id(const Type *type) {
    return allocation_for(type, (Allocation){.kind = ALLOCATION_TYPE_ID, .align = 1, .type = type});
}

void allocation_put_pointer(Allocation *into, uint64_t offset, Allocation *target, uint64_t target_offset) {
    memcpy(into->bytes + offset, &target_offset, sizeof target_offset);
    vec_push(&into->relocations, (Relocation){offset, target});
}

static const Constant *constant_new(Constant constant) { return arena_copy(&constant, sizeof constant); }

const Constant *constant_zero_sized(const Type *type) {
    return constant_new((Constant){.kind = CONSTANT_ZERO_SIZED, .type = type});
}

const Constant *constant_scalar(const Type *type, uint128 bits) {
    return constant_new((Constant){.kind = CONSTANT_SCALAR, .type = type, .bits = bits});
}

const Constant *constant_pointer(const Type *type, Allocation *target, uint64_t offset) {
    Allocation *memory = allocation_new(sizeof offset, sizeof offset);
    allocation_put_pointer(memory, 0, target, offset);
    return constant_new((Constant){.kind = CONSTANT_MEMORY, .type = type, .memory = memory});
}

const Constant *constant_slice(const Type *type, Allocation *target, uint64_t length) {
    Allocation *memory = allocation_new(2 * sizeof length, sizeof length);
    allocation_put_pointer(memory, 0, target, 0);
    memcpy(memory->bytes + sizeof length, &length, sizeof length);
    return constant_new((Constant){.kind = CONSTANT_MEMORY, .type = type, .memory = memory});
}
