#include "importer/model/instance.h"
#include "support/map.h"

static bool instances_equal(const void *stored, const void *wanted) {
    const Instance *a = stored, *b = wanted;
    return a->kind == b->kind && a->item == b->item && a->target == b->target && a->slot == b->slot &&
           type_lists_equal(a->args, b->args);
}

Instance *instance_intern(Instance key) {
    static Map instances;
    uint64_t hash = hash_mix(key.kind, (uintptr_t)key.item);
    for (uint32_t i = 0; i < key.args.count; i++) hash = hash_mix(hash, key.args.items[i]->id);
    Instance *instance = map_find_hashed(&instances, hash, &key, instances_equal);
    if (instance) return instance;
    instance = NEW(Instance);
    *instance = (Instance){key.kind, key.item, type_tuple(key.args)->args, key.target, key.slot, .id = instances.count};
    instance->tracks_caller =
        (key.kind == INSTANCE_ITEM || key.kind == INSTANCE_VIRTUAL) && item_tracks_caller(key.item);
    map_add_hashed(&instances, hash, instance);
    return instance;
}

const char *instance_name(const Instance *instance) {
    const char *subject = NULL;
    switch (instance->kind) {
    case INSTANCE_DROP_GLUE: subject = "core::ptr::drop_in_place"; break;
    case INSTANCE_CLONE: subject = "core::clone::Clone::clone"; break;
    case INSTANCE_POINTER_ADDRESS: subject = "core::marker::FnPtr::addr"; break;
    case INSTANCE_CLOSURE_POINTER: return type_name(instance->args.items[0]);
    case INSTANCE_REIFY:
    case INSTANCE_BY_POINTER: return instance_name(instance->target);
    default: return instance->item ? item_use_name(instance->item, instance->args) : "drop";
    }
    return format("%s::<%s>", subject, type_name(instance->args.items[0]));
}
