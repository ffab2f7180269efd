/* importer/resolve/interpret/memory.h - The memory of constant evaluation.
 * A pointer is an offset whose bytes each remember the object they came from, so any copy of them is still a pointer.
 * Every access is checked against its object's bounds. */
#ifndef MIRC_INTERPRET_MEMORY_H
#define MIRC_INTERPRET_MEMORY_H
#include "importer/model/constant.h"

/* Names an object while it lives. 0 is none: the bytes are a plain number. */
typedef uint32_t Origin;

typedef struct {
    uint8_t *bytes;
    uint64_t size;
    Origin *origins;        /* of each byte; NULL until a pointer is stored */
    Allocation *allocation; /* set if the object can outlive its evaluation */
    Origin origin;          /* 0 until its address is taken */
    bool is_finished;       /* its allocation is complete, so it can only be read */
    bool is_written;
} Object;

/* `object` is NULL for a pointer made from a number. */
typedef struct {
    Object *object;
    uint64_t offset;
} Address;

/* A scalar's bytes, zero-extended. */
typedef struct {
    uint128 bits;
    Origin origin;
} Word;

/* An object that may become part of the result, so it is to be kept in the arena. */
Object object_lasting(uint64_t size, uint64_t align);
/* The object for an allocation made elsewhere. A static is evaluated only when it is read. */
Object *object_of_allocation(Allocation *allocation);
/* Ends the life of a local. Pointers to it dangle from then on. */
void object_release(Object *object);
/* Completes the allocation of a lasting object and of all that it points to. */
Allocation *object_finish(Object *object, bool has_mutable_pointees);

Word address_word(Address address);
Address word_address(Word word);
static inline Address address_plus(Address address, uint64_t offset) {
    return (Address){address.object, address.offset + offset};
}

Word memory_load(Address from, uint64_t size);
void memory_store(Address to, uint64_t size, Word word);
/* The two ranges may overlap. */
void memory_copy(Address to, Address from, uint64_t size);
void memory_fill(Address to, uint8_t byte, uint64_t size);
/* Copies the element at `start` into the `count - 1` places behind it. */
void memory_repeat(Address start, uint64_t element_size, uint64_t count);
/* For reading as plain numbers. */
const uint8_t *memory_bytes(Address from, uint64_t size);
/* The number in a word. A pointer has none until the kernel is loaded, which is an error. */
uint128 word_number(Word word);
#endif
