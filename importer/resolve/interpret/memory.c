#include "importer/resolve/interpret/memory.h"
#include "importer/resolve/interpret/budget.h"
#include "importer/resolve/interpret/evaluate.h"
#include "importer/resolve/layout/layout.h"
#include "support/map.h"
#include <stdlib.h>
#include <string.h>

/* An origin is a slot in this table, and above it a count of how often the slot was reused. */
enum { SLOT_BITS = 24, SLOT_MASK = (1 << SLOT_BITS) - 1 };
static VEC(Object *) slots;
static VEC(Origin) free_origins;
static Map objects_by_allocation;

/* What a pointer to a dead local points to: nothing can be read or written there. */
static Object dead_object = {.origin = SLOT_MASK};

static Origin origin_of(Object *object) {
    if (object->origin) return object->origin;
    if (free_origins.count) {
        object->origin = free_origins.items[--free_origins.count];
    } else {
        if (!slots.count) vec_push(&slots, &dead_object);
        if (slots.count == SLOT_MASK)
            evaluation_fail("made more than %d objects\nhelp: keep the data in arrays", SLOT_MASK);
        object->origin = slots.count;
        vec_push(&slots, NULL);
    }
    slots.items[object->origin & SLOT_MASK] = object;
    return object->origin;
}

static Object *object_at(Origin origin) {
    Object *object = (origin & SLOT_MASK) < slots.count ? slots.items[origin & SLOT_MASK] : &dead_object;
    return object->origin == origin ? object : &dead_object;
}

void object_release(Object *object) {
    free(object->origins);
    object->origins = NULL;
    if (!object->origin) return;
    slots.items[object->origin & SLOT_MASK] = &dead_object;
    vec_push(&free_origins, object->origin + SLOT_MASK + 1);
}

Word address_word(Address address) { return (Word){address.offset, address.object ? origin_of(address.object) : 0}; }

Address word_address(Word word) { return (Address){word.origin ? object_at(word.origin) : NULL, (uint64_t)word.bits}; }

uint128 word_number(Word word) {
    if (word.origin)
        evaluation_fail("used a pointer as a number\nhelp: addresses are known only once the kernel is loaded");
    return word.bits;
}

Object object_lasting(uint64_t size, uint64_t align) {
    budget_take_bytes(size);
    Allocation *allocation = allocation_new(size, align);
    return (Object){.bytes = allocation->bytes, .size = size, .allocation = allocation};
}

Object *object_of_allocation(Allocation *allocation) {
    Object *object = map_get(&objects_by_allocation, allocation, 0);
    if (!object) {
        object = NEW(Object);
        *object = (Object){.allocation = allocation, .is_finished = true};
        map_put(&objects_by_allocation, allocation, 0, object);
    }
    return object;
}

static Origin *origins_of(Object *object) {
    if (!object->origins) object->origins = calloc(object->size, sizeof(Origin));
    if (!object->origins) fatal("out of memory");
    return object->origins;
}

static void mark_bytes(Object *object, uint64_t offset, uint64_t size, Origin origin) {
    if (!origin && !object->origins) return;
    Origin *origins = origins_of(object) + offset;
    for (uint64_t i = 0; i < size; i++) origins[i] = origin;
}

static void load_contents(Object *object) {
    Allocation *allocation = object->allocation;
    if (allocation->kind == ALLOCATION_STATIC) {
        if (allocation->item->is_foreign)
            evaluation_fail("read the extern static `%s`\nhelp: read it in the kernel", allocation->item->name);
        static_evaluate(allocation);
    }
    object->bytes = allocation->bytes;
    object->size = allocation->size;
    vec_each (relocation, &allocation->relocations)
        mark_bytes(object, relocation->offset, POINTER_SIZE, origin_of(object_of_allocation(relocation->target)));
}

static bool is_in_bounds(Address address, uint64_t size) {
    return address.object && size <= address.object->size && address.offset <= address.object->size - size;
}

static void load_or_refuse(Address address, uint64_t size) {
    Object *object = address.object;
    if (!object || object == &dead_object)
        evaluation_fail("followed a %s pointer" UNDEFINED_BEHAVIOUR, object || address.offset ? "dangling" : "null");
    if (object->is_finished && !object->bytes) load_contents(object);
    if (!is_in_bounds(address, size))
        evaluation_fail("reached %llu bytes at offset %lld of an object of %llu bytes" UNDEFINED_BEHAVIOUR,
                        (unsigned long long)size, (long long)address.offset, (unsigned long long)object->size);
}

/* `size` is not 0. */
static uint8_t *readable(Address address, uint64_t size) {
    if (!is_in_bounds(address, size)) load_or_refuse(address, size);
    return address.object->bytes + address.offset;
}

static uint8_t *writable(Address address, uint64_t size) {
    uint8_t *bytes = readable(address, size);
    if (address.object->is_finished)
        evaluation_fail("wrote to another constant or static\nhelp: copy the value into a local first");
    address.object->is_written = true;
    return bytes;
}

/* The origin that all of the bytes share. */
static Origin common_origin(Address address, uint64_t size) {
    if (!address.object->origins) return 0;
    const Origin *origins = address.object->origins + address.offset;
    for (uint64_t i = 1; i < size; i++)
        if (origins[i] != origins[0])
            evaluation_fail("used part of a pointer\nhelp: addresses are known only once the kernel is loaded");
    return origins[0];
}

/* Constant sizes let the compiler use one move instead of a call. */
static inline void move_bytes(void *to, const void *from, uint64_t size) {
    switch (size) {
    case 1: memmove(to, from, 1); break;
    case 4: memmove(to, from, 4); break;
    case 8: memmove(to, from, 8); break;
    default: memmove(to, from, size);
    }
}

/* Such an object is all zeros, and a large one costs no pages as long as it stays so. */
static bool is_untouched(const Object *object) { return !object->is_written && !object->is_finished; }

Word memory_load(Address from, uint64_t size) {
    Word word = {0};
    if (!size) return word;
    move_bytes(&word.bits, readable(from, size), size);
    word.origin = common_origin(from, size);
    return word;
}

void memory_store(Address to, uint64_t size, Word word) {
    if (!size) return;
    readable(to, size);
    if (!word.bits && !word.origin && is_untouched(to.object)) return;
    move_bytes(writable(to, size), &word.bits, size);
    mark_bytes(to.object, to.offset, size, word.origin);
}

void memory_copy(Address to, Address from, uint64_t size) {
    if (!size) return;
    const uint8_t *source = readable(from, size);
    if (is_untouched(from.object)) {
        memory_fill(to, 0, size);
        return;
    }
    budget_take_steps(size / BYTES_PER_STEP);
    move_bytes(writable(to, size), source, size);
    if (from.object->origins)
        memmove(origins_of(to.object) + to.offset, from.object->origins + from.offset, size * sizeof(Origin));
    else
        mark_bytes(to.object, to.offset, size, 0);
}

void memory_fill(Address to, uint8_t byte, uint64_t size) {
    if (!size) return;
    readable(to, size);
    if (!byte && is_untouched(to.object)) return;
    budget_take_steps(size / BYTES_PER_STEP);
    memset(writable(to, size), byte, size);
    mark_bytes(to.object, to.offset, size, 0);
}

void memory_repeat(Address start, uint64_t element_size, uint64_t count) {
    uint64_t total = element_size * count;
    for (uint64_t done = element_size; done < total; done *= 2)
        memory_copy(address_plus(start, done), start, done < total - done ? done : total - done);
}

const uint8_t *memory_bytes(Address from, uint64_t size) {
    if (!size) return (const uint8_t *)"";
    const uint8_t *bytes = readable(from, size);
    budget_take_steps(size / BYTES_PER_STEP);
    word_number((Word){.origin = common_origin(from, size)});
    return bytes;
}

typedef VEC(Object *) Objects;

static void mark_finished(Object *object, Objects *pending) {
    if (object->is_finished) return;
    if (!object->allocation)
        evaluation_fail("left a dangling pointer in its result\nhelp: point to a constant or a static instead");
    object->is_finished = true;
    map_put(&objects_by_allocation, object->allocation, 0, object);
    vec_push(pending, object);
}

/* Padding can hold the remains of an overwritten pointer, so only whole pointers count. */
static bool starts_pointer(const Object *object, uint64_t offset) {
    for (uint64_t i = 0; i < POINTER_SIZE; i++)
        if (!object->origins[offset + i] || object->origins[offset + i] != object->origins[offset]) return false;
    return true;
}

Allocation *object_finish(Object *object, bool has_mutable_pointees) {
    Objects pending = {0};
    mark_finished(object, &pending);
    for (uint32_t next = 0; next < pending.count; next++) {
        Object *holder = pending.items[next];
        holder->allocation->is_mutable = next > 0 && has_mutable_pointees;
        for (uint64_t offset = 0; holder->origins && offset + POINTER_SIZE <= holder->size; offset++) {
            if (!starts_pointer(holder, offset)) continue;
            Object *target = object_at(holder->origins[offset]);
            mark_finished(target, &pending);
            vec_push(&holder->allocation->relocations, (Relocation){offset, target->allocation});
            offset += POINTER_SIZE - 1;
        }
    }
    return object->allocation;
}
