#include "importer/resolve/traits/impls.h"
#include "importer/resolve/names/generics.h"

enum { ANY_HEAD = 0, PRINT_BITS = 16, PRINT_MASK = (1 << PRINT_BITS) - 1 };

/* What a type is, but for its arguments. The same on every run. */
static uint64_t type_head(const Type *type) {
    if (type->kind >= TYPE_PARAMETER) return ANY_HEAD;
    const Item *item = type->kind == TYPE_DYN ? type->args.items[0]->item : type->item;
    uint64_t shape = type->kind | type->bits << 8 | type->is_pointer_sized << 16 | type->is_mutable << 17;
    if (type->kind == TYPE_TUPLE || type->kind == TYPE_FN_PTR) shape |= (uint64_t)type->args.count << 32;
    return hash_mix(hash_mix(shape, (uint64_t)type->value), item ? item_identity(item) : 0) | 1;
}

/* Of a type that is not generic, but for its binders. */
static uint64_t type_whole(const Type *type) {
    static Map known;
    if (!type->args.count) return type_head(type);
    const uint64_t *cached = map_get(&known, type, 0);
    if (cached) return *cached;
    uint64_t hash = type_head(type);
    for (uint32_t i = 0; i < type->args.count; i++) hash = hash_mix(hash, type_whole(type->args.items[i]));
    map_put(&known, type, 0, arena_copy(&hash, sizeof hash));
    return hash;
}

/* Looks through a reference, since so many impls differ only there. */
static uint32_t fingerprint(const Type *type) {
    uint64_t head = type_head(type);
    if (type->kind == TYPE_REF) {
        uint64_t pointee = type_head(type_element(type));
        head = pointee == ANY_HEAD ? ANY_HEAD : hash_mix(head, pointee);
    }
    return (uint32_t)(head >> (64 - PRINT_BITS));
}

/* Of the first argument of `Self` and of the trait; 0 where any type fits. */
static uint32_t fingerprints(TypeList args) {
    const Type *self = args.items[0];
    uint32_t inner = self->args.count && self->kind < TYPE_PARAMETER ? fingerprint(self->args.items[0]) : 0;
    return inner << PRINT_BITS | (args.count > 1 ? fingerprint(args.items[1]) : 0);
}

static bool may_fit(uint32_t declared, uint32_t wanted) {
    for (; declared; declared >>= PRINT_BITS, wanted >>= PRINT_BITS)
        if (declared & PRINT_MASK && wanted & PRINT_MASK && (declared ^ wanted) & PRINT_MASK) return false;
    return true;
}

static uint64_t trait_key(const Item *trait, uint64_t head) { return hash_mix(item_identity(trait), head); }
static uint64_t inherent_key(Text name, uint64_t head) { return hash_mix(text_hash(name), head); }

void index_impls(Crate *crate) {
    TableEntries entries = {0};
    for (uint32_t i = 0; i < crate->record_count; i++) {
        const ItemRecord *record = &crate->records[i];
        if (record->kind != ITEM_IMPL || record->flags & IS_RESERVED) continue;
        const ImplHeader *header = impl_header(crate_item(crate, i));
        const Type *self = header->args.items[0];
        uint32_t prints = fingerprints(header->args);
        /* An impl for just one type is filed under all of it, so that a macro's many impls are not tried in turn. */
        bool is_exact = !self->is_generic && !(header->trait && item_has(header->trait, IS_AUTO));
        uint64_t head = is_exact ? type_whole(self) : type_head(self);
        if (header->trait) vec_push(&entries, (TableEntry){trait_key(header->trait, head), i, prints});
        for (uint32_t member = record->first_child; member && !header->trait;
             member = crate->records[member].next_sibling)
            vec_push(&entries, (TableEntry){inherent_key(text_of(crate->strings + crate->records[member].name), head),
                                            member, prints});
    }
    crate->impls = table_build(entries);
}

static void add_found(Items *found, uint64_t key, uint32_t prints) {
    vec_each (crate, &loaded_crates) {
        TableRun run = table_find(&(*crate)->impls, key);
        vec_each (entry, &run)
            if (may_fit(entry->detail, prints)) vec_push(found, crate_item(*crate, entry->value));
    }
}

static bool has_exact_key(const Type *type) { return type->args.count && !type->is_generic; }

Items impl_candidates(const Item *trait, TypeList args) {
    Items found = {0};
    uint64_t head = type_head(args.items[0]);
    uint32_t prints = fingerprints(args);
    add_found(&found, trait_key(trait, ANY_HEAD), prints);
    if (head != ANY_HEAD) add_found(&found, trait_key(trait, head), prints);
    if (has_exact_key(args.items[0])) add_found(&found, trait_key(trait, type_whole(args.items[0])), prints);
    return found;
}

bool has_impl_for_kind(const Item *trait, const Type *type) {
    vec_each (crate, &loaded_crates)
        if (table_find(&(*crate)->impls, trait_key(trait, type_head(type))).count) return true;
    return false;
}

Items inherent_candidates(const Type *type, Text name) {
    Items found = {0};
    uint32_t prints = fingerprints(TYPE_LIST(type));
    add_found(&found, inherent_key(name, type_head(type)), prints);
    if (has_exact_key(type)) add_found(&found, inherent_key(name, type_whole(type)), prints);
    return found;
}
