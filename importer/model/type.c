#include "importer/model/type.h"
#include "support/map.h"
#include <string.h>

enum { TYPE_DEPTH_LIMIT = 4096 };

static uint64_t type_hash(const Type *type) {
    uint64_t hash = hash_mix(type->kind | type->bits << 8 | type->is_mutable << 16 | type->binder << 17,
                             (uintptr_t)type->item ^ (uint64_t)type->value);
    for (uint32_t i = 0; i < type->args.count; i++) hash = hash_mix(hash, type->args.items[i]->id);
    return hash;
}

static bool types_equal(const void *stored, const void *wanted) {
    const Type *a = stored, *b = wanted;
    return a->kind == b->kind && a->bits == b->bits && a->is_pointer_sized == b->is_pointer_sized &&
           a->is_mutable == b->is_mutable && a->is_unsafe == b->is_unsafe && a->is_variadic == b->is_variadic &&
           a->binder == b->binder && a->item == b->item && a->abi == b->abi && a->value == b->value &&
           type_lists_equal(a->args, b->args);
}

bool type_lists_equal(TypeList a, TypeList b) {
    if (a.count != b.count) return false;
    for (uint32_t i = 0; i < a.count; i++)
        if (a.items[i] != b.items[i]) return false;
    return true;
}

const Type *type_intern(Type key) {
    static Map types;
    uint64_t hash = type_hash(&key);
    const Type *known = map_find_hashed(&types, hash, &key, types_equal);
    if (known) return known;
    key.id = types.count;
    key.is_generic = key.kind >= TYPE_PARAMETER;
    key.has_binder = key.binder != 0;
    key.depth = 0;
    for (uint32_t i = 0; i < key.args.count; i++) {
        key.is_generic |= key.args.items[i]->is_generic;
        key.has_binder |= key.args.items[i]->has_binder && key.kind != TYPE_CLOSURE;
        if (key.args.items[i]->depth >= key.depth) key.depth = key.args.items[i]->depth + 1;
    }
    if (key.depth > TYPE_DEPTH_LIMIT)
        fatal("a type is nested more than %d deep\nhelp: look for generic code that calls itself with a larger type",
              TYPE_DEPTH_LIMIT);
    key.args.items = key.args.count ? COPY_ARRAY(const Type *, (const void *)key.args.items, key.args.count) : NULL;
    const Type *fresh = arena_copy(&key, sizeof key);
    map_add_hashed(&types, hash, fresh);
    return fresh;
}

const Type *type_simple(TypeKind kind) { return type_intern((Type){.kind = kind}); }
const Type *type_unit(void) { return type_simple(TYPE_TUPLE); }

const Type *type_integer(unsigned bits, bool is_signed) {
    return type_intern((Type){.kind = is_signed ? TYPE_INT : TYPE_UINT, .bits = (uint8_t)bits});
}

const Type *type_usize(void) { return type_intern((Type){.kind = TYPE_UINT, .bits = 64, .is_pointer_sized = true}); }
const Type *type_isize(void) { return type_intern((Type){.kind = TYPE_INT, .bits = 64, .is_pointer_sized = true}); }
const Type *type_float(unsigned bits) { return type_intern((Type){.kind = TYPE_FLOAT, .bits = (uint8_t)bits}); }
const Type *type_tuple(TypeList fields) { return type_intern((Type){.kind = TYPE_TUPLE, .args = fields}); }

const Type *type_array(const Type *element, uint64_t length) {
    return type_intern((Type){.kind = TYPE_ARRAY, .args = TYPE_LIST(element, type_const(type_usize(), length))});
}

const Type *type_slice(const Type *element) {
    return type_intern((Type){.kind = TYPE_SLICE, .args = TYPE_LIST(element)});
}

const Type *type_ref(const Type *pointee, bool is_mutable) {
    return type_intern((Type){.kind = TYPE_REF, .is_mutable = is_mutable, .args = TYPE_LIST(pointee)});
}

const Type *type_ptr(const Type *pointee, bool is_mutable) {
    return type_intern((Type){.kind = TYPE_PTR, .is_mutable = is_mutable, .args = TYPE_LIST(pointee)});
}

const Type *type_of_item(TypeKind kind, const Item *item, TypeList args) {
    return type_intern((Type){.kind = kind, .item = item, .args = args});
}

const Type *type_const(const Type *type, uint128 bits) {
    return type_intern((Type){.kind = TYPE_CONST, .value = bits, .args = TYPE_LIST(type)});
}

const Type *type_primitive(Text name) {
    static const char *const widths[] = {"8", "16", "32", "64", "128"};
    if (name.length < 2 || name.length > strlen("usize")) return NULL;
    char first = *name.start;
    Text rest = {name.start + 1, name.length - 1};
    if (first == 'i' || first == 'u' || first == 'f') {
        for (unsigned i = first == 'f'; i < COUNT_OF(widths); i++)
            if (text_is(rest, widths[i]))
                return first == 'f' ? type_float(8U << i) : type_integer(8U << i, first == 'i');
        if (first == 'f' || !text_is(rest, "size")) return NULL;
        return first == 'i' ? type_isize() : type_usize();
    }
    if (text_is(name, "bool")) return type_simple(TYPE_BOOL);
    if (text_is(name, "char")) return type_simple(TYPE_CHAR);
    return text_is(name, "str") ? type_simple(TYPE_STR) : NULL;
}

bool type_is_lang(const Type *type, const char *name) {
    return type->kind == TYPE_ADT && type->item == lang_item(name);
}
