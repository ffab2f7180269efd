#include "importer/resolve/instances/drop_glue.h"
#include "importer/model/build.h"
#include "importer/resolve/instances/callee.h"
#include "importer/resolve/instances/shim.h"
#include "importer/resolve/instances/vtable.h"
#include "importer/resolve/layout/coroutine.h"
#include "importer/resolve/layout/layout.h"
#include "importer/resolve/traits/select.h"
#include "support/map.h"

static bool has_destructor(const Type *type) { return type->kind == TYPE_ADT && type_implements(type, "drop"); }

static bool drops_its_fields(const Type *type) {
    return type->kind != TYPE_ADT || (type->item->kind != ITEM_UNION && !type_is_lang(type, "manually_drop"));
}

static bool variant_needs_drop(const Type *type, uint32_t variant) {
    TypeList fields = type_fields(type, variant);
    for (uint32_t i = 0; i < fields.count; i++)
        if (type_needs_drop(fields.items[i])) return true;
    return false;
}

static bool fields_need_drop(const Type *type) {
    if (!drops_its_fields(type)) return false;
    for (uint32_t variant = 0; variant < type_variant_count(type); variant++)
        if (variant_needs_drop(type, variant)) return true;
    return false;
}

static bool compound_needs_drop(const Type *type) {
    static Map answers;
    static const bool truth[] = {false, true};
    const bool *answer = map_get(&answers, type, 0);
    if (answer) return *answer;
    /* A type that holds itself ends the search here, and is refused when it is laid out. */
    map_put(&answers, type, 0, &truth[false]);
    bool needs_drop = has_destructor(type) || fields_need_drop(type);
    map_put(&answers, type, 0, &truth[needs_drop]);
    return needs_drop;
}

bool type_needs_drop(const Type *type) {
    switch (type->kind) {
    case TYPE_DYN:
    case TYPE_COROUTINE: return true;
    case TYPE_ARRAY: return type_length(type) && type_needs_drop(type_element(type));
    case TYPE_SLICE: return type_needs_drop(type_element(type));
    case TYPE_ADT:
    case TYPE_TUPLE:
    case TYPE_CLOSURE:
    case TYPE_ASYNC_CLOSURE: return compound_needs_drop(type);
    default: return false;
    }
}

static void call_for_effect(MirBuilder *builder, Instance *callee, MirPlace argument) {
    mir_call(builder, mir_add_local(builder->body, type_unit()), callee, OPERANDS(mir_move(argument)));
}

static void drop_fields(MirBuilder *builder, MirPlace value, uint32_t variant) {
    TypeList fields = type_fields(value.type, variant);
    uint64_t pack = value.type->kind == TYPE_ADT ? item_repr(value.type->item).pack : 0;
    for (uint32_t i = 0; i < fields.count; i++) {
        const Type *type = fields.items[i];
        if (!type_needs_drop(type)) continue;
        MirPlace field = mir_field(value, i, type);
        bool may_be_misaligned = pack && type_is_sized(type) && layout_of(type)->align > pack;
        mir_drop(builder, may_be_misaligned ? mir_temporary(builder, type, mir_use(mir_move(field))) : field);
    }
}

static void drop_variants(MirBuilder *builder, MirPlace value) {
    MirPlace discriminant = mir_temporary(builder, type_discriminant_type(value.type), mir_discriminant(value));
    Terminator choice = {
        .kind = TERMINATOR_SWITCH, .operand = mir_copy(discriminant), .target = mir_add_block(builder->body)};
    for (uint32_t variant = 0; variant < type_variant_count(value.type); variant++) {
        if (!variant_needs_drop(value.type, variant)) continue;
        MirBuilder arm = {builder->body, mir_add_block(builder->body), builder->at};
        vec_push(&choice.cases, (SwitchCase){type_discriminant(value.type, variant), arm.block});
        drop_fields(&arm, mir_downcast(value, variant), variant);
        mir_goto(&arm, choice.target);
    }
    mir_terminate(builder, choice);
    builder->block = choice.target;
}

static Operand usize_operand(uint64_t value) { return mir_constant(constant_scalar(type_usize(), value)); }

static void drop_elements(MirBuilder *builder, MirPlace pointer) {
    MirPlace elements = mir_deref(pointer);
    MirPlace length =
        mir_temporary(builder, type_usize(),
                      elements.type->kind == TYPE_ARRAY ? mir_use(usize_operand(type_length(elements.type)))
                                                        : mir_unary(UNARY_METADATA, mir_copy(pointer)));
    MirPlace index = mir_temporary(builder, type_usize(), mir_use(usize_operand(0)));
    BlockId test = mir_add_block(builder->body);
    BlockId step = mir_add_block(builder->body);
    BlockId done = mir_add_block(builder->body);
    mir_goto(builder, test);

    builder->block = test;
    Rvalue remains = mir_binary(BINARY_LT, mir_copy(index), mir_copy(length));
    mir_branch(builder, mir_move(mir_temporary(builder, type_simple(TYPE_BOOL), remains)), step, done);

    builder->block = step;
    Projection element = {.kind = PROJECT_INDEX, .index = index.local, .type = type_element(elements.type)};
    mir_drop(builder, mir_project(elements, element));
    mir_assign(builder, index, mir_binary(BINARY_ADD_UNCHECKED, mir_copy(index), usize_operand(1)));
    mir_goto(builder, test);
    builder->block = done;
}

/* The destructor of a `Box` only frees its memory. */
static void drop_box_contents(MirBuilder *builder, MirPlace box) {
    const Type *contents = box.type->args.items[0];
    if (!type_needs_drop(contents)) return;
    MirPlace unique = mir_field(box, 0, type_fields(box.type, 0).items[0]);
    Rvalue pointer = mir_cast(CAST_TRANSMUTE, mir_copy(unique));
    mir_drop(builder, mir_deref(mir_temporary(builder, type_ptr(contents, true), pointer)));
}

static void drop_compound(MirBuilder *builder, MirPlace value) {
    const Type *type = value.type;
    if (type_is_lang(type, "owned_box")) drop_box_contents(builder, value);
    if (has_destructor(type)) {
        const Type *destructor = type_of_item(TYPE_FN_DEF, item_member(lang_item("drop"), "drop"), TYPE_LIST(type));
        MirPlace reference = mir_temporary(builder, type_ref(type, true), mir_address(value));
        call_for_effect(builder, resolve_callee(destructor), reference);
    }
    if (!fields_need_drop(type)) return;
    if (type->kind == TYPE_ADT && type->item->kind == ITEM_ENUM)
        drop_variants(builder, value);
    else
        drop_fields(builder, value, 0);
}

static void drop_pointee(MirBuilder *builder, MirPlace pointer) {
    const Type *type = type_element(pointer.type);
    if (type->kind == TYPE_DYN) {
        Instance entry = {
            .kind = INSTANCE_VIRTUAL, .item = lang_item("drop_in_place"), .args = TYPE_LIST(type), .slot = VTABLE_DROP};
        call_for_effect(builder, instance_intern(entry), pointer);
    } else if (type->kind == TYPE_ARRAY || type->kind == TYPE_SLICE) {
        drop_elements(builder, pointer);
    } else {
        drop_compound(builder, mir_deref(pointer));
    }
}

Body *drop_glue_body(const Type *type) {
    if (type->kind == TYPE_COROUTINE) return coroutine_drop_body(type);
    MirBuilder builder = mir_begin(type_unit(), TYPE_LIST(type_ptr(type, true)));
    if (type_needs_drop(type)) drop_pointee(&builder, mir_local(builder.body, 1));
    mir_return(&builder);
    return builder.body;
}
