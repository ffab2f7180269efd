#include "importer/resolve/interpret/evaluate.h"
#include "importer/resolve/instantiate/instantiate.h"
#include "importer/resolve/interpret/budget.h"
#include "importer/resolve/interpret/machine.h"
#include "importer/resolve/layout/layout.h"
#include "importer/resolve/traits/select.h"
#include "support/map.h"
#include <string.h>

typedef struct {
    const Type *type; /* NULL while it is being evaluated */
    Allocation *memory;
    bool is_mutable;
} Evaluated;

static const char *name_constant(const void *instance) { return instance_name(instance); }

static void run_within_budget(Instance *constant, Evaluated *result) {
    Budget outer = evaluation_budget;
    if (outer.nesting == MAX_EVALUATION_NESTING)
        evaluation_fail("needs a chain of more than %d constants, each defined by the next\n"
                        "help: look for endless recursion, or compute the value with a loop in a `const fn`",
                        MAX_EVALUATION_NESTING);
    evaluation_budget = (Budget){.call_depth = outer.call_depth, .nesting = outer.nesting + 1};
    const Type *type;
    Object *value = machine_run(constant, &type);
    const Item *item = constant->item;
    result->is_mutable = item->kind == ITEM_STATIC && (item->is_mutable || !type_implements(type, "freeze"));
    result->memory = object_finish(value, result->is_mutable);
    result->type = type;
    evaluation_budget = outer;
}

static const Evaluated *evaluate_once(Instance *constant) {
    static Map known;
    Evaluated *result = map_get(&known, constant, 0);
    if (result && !result->type)
        evaluation_fail("of `%s` needs its own value\nhelp: break the cycle among the constants below",
                        instance_name(constant));
    if (result) return result;
    result = NEW(Evaluated);
    map_put(&known, constant, 0, result);
    CallChain chain = {.called_at = item_location(constant->item), .name = name_constant, .subject = constant};
    chain.caller = diagnostic_set_chain(&chain);
    if (chain.caller && chain.caller->subject == constant) diagnostic_set_chain(chain.caller); /* it says where */
    run_within_budget(constant, result);
    diagnostic_set_chain(chain.caller);
    return result;
}

/* Evaluation keeps no record of which bytes were written, so this knows only `const { MaybeUninit::uninit() }`. */
static bool is_uninitialized(Instance *constant, const Type *type) {
    if (!type_is_lang(type, "maybe_uninit")) return false;
    const Body *body = instance_body(constant, FOR_COMPILE_TIME);
    const Terminator *call = &body->blocks.items[0].terminator;
    if (body->blocks.count != 2 || body->blocks.items[1].statements.count || call->kind != TERMINATOR_CALL)
        return false;
    const Item *callee = call->callee ? call->callee->item : NULL;
    return callee && callee->crate == type->item->crate && strcmp(callee->name, "uninit") == 0 &&
           call->place.local == 0 && !call->place.projection_count &&
           body->blocks.items[1].terminator.kind == TERMINATOR_RETURN;
}

const Constant *evaluate_constant(Instance *constant) {
    const Evaluated *result = evaluate_once(constant);
    Constant value = *constant_read(result->type, result->memory, 0);
    value.is_uninitialized = is_uninitialized(constant, result->type);
    return arena_copy(&value, sizeof value);
}

void static_evaluate(Allocation *allocation) {
    if (allocation->type) return;
    const Item *item = allocation->item;
    const Evaluated *result = evaluate_once(instance_intern((Instance){.kind = INSTANCE_ITEM, .item = item}));
    *allocation = *result->memory;
    allocation->kind = ALLOCATION_STATIC;
    allocation->item = item;
    allocation->type = result->type;
    allocation->is_mutable = result->is_mutable;
}

static bool overlaps_pointer(const Allocation *memory, uint64_t offset, uint64_t size) {
    uint32_t low = 0, high = memory->relocations.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (memory->relocations.items[middle].offset + POINTER_SIZE <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < memory->relocations.count && memory->relocations.items[low].offset < offset + size;
}

const Constant *constant_read(const Type *type, Allocation *memory, uint64_t offset) {
    const Layout *layout = layout_of(type);
    if (layout_is_zero_sized(layout)) return constant_zero_sized(type);
    if (memory->kind == ALLOCATION_STATIC) static_evaluate(memory);
    if (layout->size > memory->size || offset > memory->size - layout->size)
        fatal("a constant of type `%s` lies outside its allocation\nhelp: make the dump again", type_name(type));
    if (layout->form == FORM_SCALAR && !overlaps_pointer(memory, offset, layout->size)) {
        uint128 bits = 0;
        memcpy(&bits, memory->bytes + offset, layout->size);
        return constant_scalar(type, bits);
    }
    Constant *constant = NEW(Constant);
    *constant = (Constant){.kind = CONSTANT_MEMORY, .type = type, .memory = memory, .offset = offset};
    return constant;
}

/* With a NUL behind it, which `Location::file_as_c_str` relies on. */
static Allocation *file_name_allocation(const char *file) {
    static Map known;
    Allocation *name = map_get(&known, file, 0);
    if (!name) {
        name = allocation_new(strlen(file) + 1, 1);
        memcpy(name->bytes, file, name->size);
        map_put(&known, file, 0, name);
    }
    return name;
}

static const Constant *new_location(Location at) {
    enum { FILE_FIELD, LINE_FIELD, COLUMN_FIELD };
    const Type *type = type_of_item(TYPE_ADT, lang_item("panic_location"), (TypeList){0});
    Allocation *location = allocation_new(layout_of(type)->size, layout_of(type)->align);
    Allocation *file = file_name_allocation(at.file ? at.file : "<standard library>");
    uint64_t file_offset = type_field_offset(type, 0, FILE_FIELD), length = file->size - 1;
    allocation_put_pointer(location, file_offset, file, 0);
    memcpy(location->bytes + file_offset + POINTER_SIZE, &length, sizeof length);
    memcpy(location->bytes + type_field_offset(type, 0, LINE_FIELD), &at.line, sizeof at.line);
    memcpy(location->bytes + type_field_offset(type, 0, COLUMN_FIELD), &at.column, sizeof at.column);
    return constant_pointer(type_ref(type, false), location, 0);
}

const Constant *constant_location(Location at) {
    static Map known;
    uint64_t position = (uint64_t)at.line << 32 | at.column;
    if (!map_get(&known, at.file, position)) map_put(&known, at.file, position, new_location(at));
    return map_get(&known, at.file, position);
}

/* The hash is of the name, so that separate compilations agree. Types that share a name are told apart by order. */
static const Constant *new_type_id(const Type *type) {
    static Map taken;
    uint64_t name_hash = text_hash(text_of(type_name(type))), hash = name_hash;
    while (map_get(&taken, NULL, hash)) hash++;
    map_put(&taken, NULL, hash, type);
    Allocation *id = allocation_new(sizeof(uint128), POINTER_SIZE);
    allocation_put_pointer(id, 0, allocation_of_type_id(type), hash);
    allocation_put_pointer(id, POINTER_SIZE, allocation_of_type_id(type), hash_mix(name_hash, hash + 1));
    return constant_read(type_of_item(TYPE_ADT, item_at("core::any::TypeId"), (TypeList){0}), id, 0);
}

const Constant *constant_type_id(const Type *type) {
    static Map known;
    if (!map_get(&known, type, 0)) map_put(&known, type, 0, new_type_id(type));
    return map_get(&known, type, 0);
}
