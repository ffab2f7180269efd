/* `core::mem::type_info`. Its records change between releases, so each field is filled by its name. */
#include "importer/resolve/instances/vtable.h"
#include "importer/resolve/interpret/budget.h"
#include "importer/resolve/interpret/evaluate.h"
#include "importer/resolve/interpret/machine.h"
#include "importer/resolve/layout/layout.h"
#include "importer/resolve/names/generics.h"
#include "importer/resolve/traits/traits.h"

/* What a record describes: a type, or a variant, field or bound of it. */
typedef struct {
    const Type *type;
    const Item *item; /* whose attributes it has */
    const char *name; /* of a variant or field */
    uint32_t variant;
    uint64_t offset; /* of a field */
} Subject;
typedef VEC(Subject) Subjects;

static void describe(Spot to, Subject subject);

static Subject whole(const Type *type) { return (Subject){.type = type, .item = type->item}; }

static _Noreturn void refuse(const Type *record, const char *part) {
    evaluation_fail("cannot fill in `%s` of `%s`\nhelp: this part of the unstable `type_info` is not supported", part,
                    type_name(record));
}

/* Makes the enum that variant, and returns its field; `()` if it has none. */
static Spot choose_variant(Spot to, const char *name) {
    const Item *item = item_member(to.type->item, name);
    if (!item) refuse(to.type, name);
    uint32_t variant = variant_index(item);
    spot_store_tag(to, variant);
    TypeList fields = type_fields(to.type, variant);
    return fields.count ? spot_field(to, variant, 0, fields.items[0]) : (Spot){.type = type_unit()};
}

/* Points the slice at new memory, whose first element it returns. */
static Spot store_new_slice(Spot to, const Type *element, uint64_t length) {
    Object object = object_lasting(layout_of(element)->size * length, layout_of(element)->align);
    Spot first = {{COPY_ARRAY(Object, &object, 1), 0}, element, {length, 0}};
    spot_store_pointer(to, first);
    return first;
}

static void store_string(Spot to, const char *string) {
    size_t length = strlen(string);
    Address start = store_new_slice(to, type_integer(8, false), length).address;
    for (size_t i = 0; i < length; i++) memory_store(address_plus(start, i), 1, (Word){(uint8_t)string[i], 0});
}

static void store_list(Spot to, Subjects list) {
    Spot element = store_new_slice(to, type_element(type_element(to.type)), list.count);
    vec_each (subject, &list) {
        describe(element, *subject);
        element.address.offset += layout_of(element.type)->size;
    }
}

static Subjects subjects_of(TypeList types) {
    Subjects list = {0};
    for (uint32_t i = 0; i < types.count; i++) vec_push(&list, whole(types.items[i]));
    return list;
}

static Subjects fields_of(Subject owner) {
    Subjects list = subjects_of(type_fields(owner.type, owner.variant));
    for (uint32_t i = 0; i < list.count; i++) {
        bool is_named = owner.type->kind == TYPE_ADT;
        list.items[i].name = is_named ? type_field_name(owner.type, owner.variant, i) : format("%u", i);
        list.items[i].offset = type_field_offset(owner.type, owner.variant, i);
    }
    return list;
}

static Subjects variants_of(const Type *type) {
    Subjects list = {0};
    for (uint32_t variant = 0; variant < type_variant_count(type); variant++) {
        const Item *item = type_variant_item(type, variant);
        vec_push(&list, (Subject){.type = type, .item = item, .name = item->name, .variant = variant});
    }
    return list;
}

/* A lifetime has no type. */
static Subjects generics_of_type(const Type *type) {
    Subjects list = {0};
    for (uint32_t i = 0; i < declaration_of(type->item)->lifetime_count; i++) vec_push(&list, (Subject){0});
    for (uint32_t i = 0; i < type->args.count; i++) vec_push(&list, whole(type->args.items[i]));
    return list;
}

/* Each trait as a `dyn` of its own, the first with the bindings that follow it. */
static Subjects bounds_of(const Type *type) {
    Subjects list = {0};
    for (uint32_t first = 0, end = 1; first < type->args.count; first = end++) {
        while (end < type->args.count && type->args.items[end]->kind == TYPE_BINDING) end++;
        const Type *alone = type_of_item(TYPE_DYN, NULL, (TypeList){type->args.items + first, end - first});
        vec_push(&list, (Subject){.type = alone, .item = type->args.items[first]->item});
    }
    return list;
}

static const char *kind_name(const Type *type) {
    static const char *const names[] = {[TYPE_BOOL] = "Bool",     [TYPE_CHAR] = "Char",   [TYPE_INT] = "Int",
                                        [TYPE_UINT] = "Int",      [TYPE_FLOAT] = "Float", [TYPE_STR] = "Str",
                                        [TYPE_TUPLE] = "Tuple",   [TYPE_ARRAY] = "Array", [TYPE_SLICE] = "Slice",
                                        [TYPE_REF] = "Reference", [TYPE_PTR] = "Pointer", [TYPE_FN_PTR] = "FnPtr",
                                        [TYPE_DYN] = "DynTrait"};
    if (type->kind == TYPE_ADT)
        return type->item->kind == ITEM_STRUCT ? "Struct" : type->item->kind == ITEM_ENUM ? "Enum" : "Union";
    return type->kind < COUNT_OF(names) && names[type->kind] ? names[type->kind] : "Other";
}

static void store_size(Spot to, const Layout *layout) {
    store_number(choose_variant(to, layout->is_sized ? "Some" : "None"), layout->size);
}

static void store_kind(Spot to, Subject subject) {
    const char *name = kind_name(subject.type);
    describe(choose_variant(to, item_member(to.type->item, name) ? name : "Other"), subject);
}

static void store_abi(Spot to, const char *abi) {
    if (!abi || strcmp(abi, "C") == 0)
        choose_variant(to, abi ? "ExternC" : "ExternRust");
    else
        store_string(choose_variant(to, "Named"), abi);
}

/* Returns false for a field that it does not know. */
static bool fill_field(Spot to, Text name, Subject subject) {
    const Type *type = subject.type;
    TypeList args = type->args;
    // clang-format off
    if (text_is(name, "kind")) store_kind(to, subject);
    else if (text_is(name, "size")) store_size(to, layout_of(type));
    else if (text_is(name, "name")) store_string(to, subject.name);
    else if (text_is(name, "offset")) store_number(to, subject.offset);
    else if (text_is(name, "ty") || text_is(name, "trait_ty")) describe(to, subject);
    else if (text_is(name, "element_ty") || text_is(name, "pointee")) describe(to, whole(type_element(type)));
    else if (text_is(name, "output")) describe(to, whole(args.items[args.count - 1]));
    else if (text_is(name, "inputs")) store_list(to, subjects_of((TypeList){args.items, args.count - 1}));
    else if (text_is(name, "fields")) store_list(to, fields_of(subject));
    else if (text_is(name, "variants")) store_list(to, variants_of(type));
    else if (text_is(name, "generics")) store_list(to, generics_of_type(type));
    else if (text_is(name, "predicates")) store_list(to, bounds_of(type));
    else if (text_is(name, "len")) store_number(to, type_length(type));
    else if (text_is(name, "bits")) store_number(to, type->bits);
    else if (text_is(name, "signed")) store_number(to, type->kind == TYPE_INT);
    else if (text_is(name, "mutable")) store_number(to, type->is_mutable);
    else if (text_is(name, "unsafety")) store_number(to, type->is_unsafe);
    else if (text_is(name, "variadic")) store_number(to, type->is_variadic);
    else if (text_is(name, "abi")) store_abi(to, type->abi);
    else if (text_is(name, "is_auto")) store_number(to, trait_is_auto(subject.item));
    else if (text_is(name, "non_exhaustive")) store_number(to, item_attribute(subject.item, "non_exhaustive", NULL));
    else return false;
    // clang-format on
    return true;
}

static void store_generic(Spot to, Subject argument) {
    if (argument.type && argument.type->kind == TYPE_CONST)
        describe(choose_variant(to, "Const"), whole(argument.type->args.items[0]));
    else
        describe(choose_variant(to, argument.type ? "Type" : "Lifetime"), argument);
}

static void describe(Spot to, Subject subject) {
    if (to.type->kind != TYPE_ADT) return;
    if (to.type->item == item_at("core::any::TypeId")) {
        spot_store_constant(to, constant_type_id(subject.type));
    } else if (to.type->item->kind == ITEM_ENUM) {
        store_generic(to, subject);
    } else {
        TypeList fields = type_fields(to.type, 0);
        for (uint32_t i = 0; i < fields.count; i++) {
            const char *name = type_field_name(to.type, 0, i);
            if (!fill_field(spot_field(to, 0, i, fields.items[i]), text_of(name), subject)) refuse(to.type, name);
        }
    }
}

void reflect_type(Spot to, const Type *type) { describe(to, whole(type)); }

void reflect_vtable(Spot to, const Type *concrete, const Type *dyn_type) {
    bool holds = dyn_type->kind == TYPE_DYN && type_is_sized(concrete) &&
                 trait_holds(lang_item("unsize"), TYPE_LIST(concrete, dyn_type));
    Spot payload = choose_variant(to, holds ? "Some" : "None");
    if (holds) spot_store(payload, address_word((Address){object_of_allocation(vtable_of(concrete, dyn_type)), 0}));
}
