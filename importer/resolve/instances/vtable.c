/* A trait's entries follow those of its supertraits. So the vtable of the first supertrait that has methods is a
 * prefix, and upcasting to it is free; each later one gets an entry that points to a vtable of its own. */
#include "importer/resolve/instances/vtable.h"
#include "importer/resolve/instances/callee.h"
#include "importer/resolve/instances/shim.h"
#include "importer/resolve/layout/layout.h"
#include "importer/resolve/traits/traits.h"
#include "support/map.h"
#include <string.h>

/* The entries of one trait. */
typedef struct {
    ItemUse trait;
    Items methods;
    uint32_t first_slot;
    uint32_t upcast_slot; /* 0 if the whole vtable serves this trait as it is */
    bool has_methods;     /* of its own or inherited */
} Segment;

typedef struct {
    VEC(Segment) segments;
    uint32_t slot_count;
} Plan;

static const Segment *find_segment(const Plan *plan, ItemUse trait) {
    vec_each (segment, &plan->segments) {
        TypeList args = segment->trait.args;
        if (segment->trait.item == trait.item && args.count == trait.args.count &&
            memcmp((const void *)args.items, (const void *)trait.args.items, args.count * sizeof(Type *)) == 0)
            return segment;
    }
    return NULL;
}

/* Returns whether the trait has methods. */
static bool plan_trait(Plan *plan, ItemUse trait) {
    const Segment *known = find_segment(plan, trait);
    if (known) return known->has_methods;
    bool is_prefix = plan->slot_count == VTABLE_FIRST_METHOD;
    Segment segment = {.trait = trait};
    ItemUses supertraits = trait_supertraits(trait.item, trait.args);
    vec_each (supertrait, &supertraits) segment.has_methods |= plan_trait(plan, *supertrait);
    Items members = trait_members(trait.item);
    vec_each (member, &members)
        if ((*member)->kind == ITEM_FUNCTION && method_is_virtual(*member)) vec_push(&segment.methods, *member);
    segment.has_methods |= segment.methods.count > 0;
    segment.first_slot = plan->slot_count;
    plan->slot_count += segment.methods.count;
    if (segment.has_methods && !is_prefix) segment.upcast_slot = plan->slot_count++;
    vec_push(&plan->segments, segment);
    return segment.has_methods;
}

/* `self` is the `dyn` or a type behind it: the slots are the same. */
static const Plan *plan_of(const Type *dyn_type, const Type *self) {
    static Map known;
    Plan *plan = map_get(&known, dyn_type, self->id);
    if (plan) return plan;
    plan = NEW(Plan);
    plan->slot_count = VTABLE_FIRST_METHOD;
    ItemUse principal = dyn_principal(dyn_type, self);
    if (principal.item) plan_trait(plan, principal);
    map_put(&known, dyn_type, self->id, plan);
    return plan;
}

/* `trait.args` start with the `dyn`. */
static const Segment *segment_of(ItemUse trait) {
    const Type *dyn_type = trait.args.items[0];
    const Plan *plan = plan_of(dyn_type, dyn_type);
    const Segment *exact = find_segment(plan, trait), *similar = NULL;
    if (exact) return exact;
    /* Subtyping can change the lifetimes that are bound inside an argument. */
    uint32_t similar_count = 0;
    vec_each (segment, &plan->segments) {
        if (segment->trait.item != trait.item) continue;
        similar = segment;
        similar_count++;
    }
    if (similar_count != 1)
        fatal("`%s` is not a supertrait of `%s`\nhelp: make the dump again", item_path(trait.item),
              type_name(dyn_type));
    return similar;
}

uint32_t vtable_slot(const Item *method, TypeList args) {
    const Segment *segment = segment_of((ItemUse){method->parent, args});
    for (uint32_t i = 0; i < segment->methods.count; i++)
        if (segment->methods.items[i] == method) return segment->first_slot + i;
    fatal("`%s` cannot be called through `%s`\nhelp: make the dump again", item_path(method), type_name(args.items[0]));
}

static Instance *method_entry(const Item *method, TypeList args) {
    const Type *function = type_of_item(TYPE_FN_DEF, method, args);
    Instance *callee = resolve_callee(function);
    if (method_takes_self_by_value(method))
        return instance_intern((Instance){.kind = INSTANCE_BY_POINTER, .target = callee, .args = TYPE_LIST(function)});
    /* A virtual call passes its location only if the trait asks for it. */
    return callee->tracks_caller && item_attribute(method, "track_caller", NULL) ? callee : resolve_pointee(function);
}

static void put_entry(Allocation *vtable, uint32_t slot, Allocation *target) {
    allocation_put_pointer(vtable, (uint64_t)slot * POINTER_SIZE, target, 0);
}

static void fill_segment(Allocation *vtable, const Segment *segment) {
    TypeList args = segment->trait.args;
    for (uint32_t i = 0; i < segment->methods.count; i++)
        if (item_bounds_hold(segment->methods.items[i], args))
            put_entry(vtable, segment->first_slot + i,
                      allocation_of_function(method_entry(segment->methods.items[i], args)));
    if (!segment->upcast_slot) return;
    const Type *bound = type_of_item(TYPE_BOUND, segment->trait.item, (TypeList){args.items + 1, args.count - 1});
    put_entry(vtable, segment->upcast_slot, vtable_of(vtable->type, type_of_item(TYPE_DYN, NULL, TYPE_LIST(bound))));
}

Allocation *vtable_of(const Type *concrete, const Type *dyn_type) {
    static Map known;
    /* Auto traits add no entries, and the concrete type decides the associated types. */
    const Type *principal = dyn_principal(dyn_type, concrete).item ? dyn_type->args.items[0] : NULL;
    Allocation *vtable = map_get(&known, principal, concrete->id);
    if (vtable) return vtable;
    const Plan *plan = plan_of(dyn_type, concrete);
    vtable = allocation_new((uint64_t)plan->slot_count * POINTER_SIZE, POINTER_SIZE);
    vtable->type = concrete;
    vtable->dyn_type = dyn_type;
    map_put(&known, principal, concrete->id, vtable);

    if (type_needs_drop(concrete)) {
        Instance *glue = instance_intern((Instance){.kind = INSTANCE_DROP_GLUE, .args = TYPE_LIST(concrete)});
        put_entry(vtable, VTABLE_DROP, allocation_of_function(glue));
    }
    const Layout *layout = layout_of(concrete);
    memcpy(vtable->bytes + (size_t)VTABLE_SIZE * POINTER_SIZE, &layout->size, POINTER_SIZE);
    memcpy(vtable->bytes + (size_t)VTABLE_ALIGN * POINTER_SIZE, &layout->align, POINTER_SIZE);
    vec_each (segment, &plan->segments) fill_segment(vtable, segment);
    return vtable;
}

static Unsizing upcast(const Type *from, const Type *to) {
    ItemUse target = dyn_principal(to, from);
    if (!target.item || target.item == dyn_principal(from, from).item) return (Unsizing){.kind = UNSIZE_KEEP};
    uint32_t slot = segment_of(target)->upcast_slot;
    return (Unsizing){.kind = slot ? UNSIZE_UPCAST : UNSIZE_KEEP, .slot = slot};
}

Unsizing unsize_metadata(const Type *from, const Type *to) {
    if (to->kind == TYPE_DYN && from->kind == TYPE_DYN) return upcast(from, to);
    if (to->kind == TYPE_DYN && type_is_sized(from))
        return (Unsizing){.kind = UNSIZE_VTABLE, .vtable = vtable_of(from, to)};
    if (to->kind == TYPE_SLICE && from->kind == TYPE_ARRAY)
        return (Unsizing){.kind = UNSIZE_LENGTH, .length = type_length(from)};
    bool is_same_record = from->kind == to->kind && from->item == to->item &&
                          (to->kind == TYPE_TUPLE || (to->kind == TYPE_ADT && to->item->kind == ITEM_STRUCT));
    TypeList before = is_same_record ? type_fields(from, 0) : (TypeList){0};
    TypeList after = is_same_record ? type_fields(to, 0) : (TypeList){0};
    if (!before.count || !after.count)
        fatal("`%s` cannot be unsized to `%s`\nhelp: unsize an array to a slice, or a sized type to a `dyn`",
              type_name(from), type_name(to));
    return unsize_metadata(before.items[before.count - 1], after.items[after.count - 1]);
}
