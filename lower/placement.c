#include "lower/placement.h"
#include "importer/resolve/layout/layout.h"
#include "lower/conventions.h"

typedef struct {
    const Item *item;
    uint64_t align;
    bool has_shared, has_other_data;
} Contents;

static void add_shared(Contents *contents, const Type *type) {
    const Type *last = type->args.count ? type->args.items[type->args.count - 1] : NULL;
    uint64_t align = last && last->kind == TYPE_CONST ? (uint64_t)last->value : 0;
    if (align & (align - 1))
        fatal_at(item_location(contents->item), "the alignment of `%s` is %llu\nhelp: make it a power of two",
                 contents->item->name, (unsigned long long)align);
    contents->has_shared = true;
    if (align > contents->align) contents->align = align;
}

static void survey(Contents *contents, const Type *type) {
    bool is_record = type->kind == TYPE_TUPLE || type->kind == TYPE_ADT;
    if (type->kind == TYPE_ADT && item_attribute(type->item, "mirc::shared", NULL)) {
        add_shared(contents, type);
    } else if (type->kind == TYPE_ARRAY) {
        survey(contents, type_element(type));
    } else if (is_record) {
        contents->has_other_data |= type_variant_count(type) > 1;
        for (uint32_t variant = 0; variant < type_variant_count(type); variant++) {
            TypeList fields = type_fields(type, variant);
            for (uint32_t i = 0; i < fields.count; i++) survey(contents, fields.items[i]);
        }
    } else {
        contents->has_other_data |= layout_of(type)->size > 0;
    }
}

Placement static_placement(const Item *item, const Type *type) {
    const Layout *layout = layout_of(type);
    if (item_attribute(item, "mirc::constant", NULL)) {
        /* Reads of any other type would be folded to the initial value, and a write would fault. */
        if (item->is_mutable || type->kind != TYPE_ADT || !item_attribute(type->item, "mirc::constant", NULL))
            fatal_at(
                item_location(item),
                "`%s` cannot be in constant memory\nhelp: declare it as `static %s: ConstantMemory<T>`, without `mut`",
                item->name, item->name);
        return (Placement){SPACE_CONSTANT, layout->align, item->name};
    }
    Contents contents = {.item = item, .align = layout->align};
    survey(&contents, type);
    if (contents.has_shared && contents.has_other_data)
        fatal_at(item_location(item),
                 "`%s` mixes shared memory, which has no initial value, with other data\n"
                 "help: give the shared part a `static mut` of its own",
                 item->name);
    return (Placement){contents.has_shared ? SPACE_SHARED : SPACE_GLOBAL, contents.align, NULL};
}
