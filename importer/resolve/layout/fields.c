#include "importer/resolve/layout/fields.h"
#include "importer/passes/upvars.h"
#include "importer/resolve/interpret/arithmetic.h"
#include "importer/resolve/interpret/evaluate.h"
#include "importer/resolve/layout/coroutine.h"
#include "importer/resolve/names/generics.h"
#include "importer/resolve/traits/substitute.h"
#include "importer/resolve/traits/traits.h"

enum { TAIL_DEPTH_LIMIT = 4096, LARGEST_ALIGNMENT = 1 << 29 };

static uint64_t expect_alignment(Cursor *hints) {
    Cursor before = *hints;
    uint32_t alignment = expect_index(hints);
    if (__builtin_popcount(alignment) != 1 || alignment > LARGEST_ALIGNMENT) cursor_expected(&before, "a power of two");
    expect(hints, ")");
    return alignment;
}

static void read_hint(Cursor *hints, Repr *repr) {
    Text word = expect_word(hints);
    const Type *integer = type_primitive(word);
    if (text_is(word, "packed")) {
        repr->pack = take(hints, "(") ? expect_alignment(hints) : 1;
    } else if (text_is(word, "align")) {
        expect(hints, "(");
        uint64_t align = expect_alignment(hints);
        if (align > repr->align) repr->align = align;
    } else if (integer && type_is_integer(integer)) {
        repr->integer = integer;
    }
    repr->is_c |= text_is(word, "C");
    repr->is_transparent |= text_is(word, "transparent");
    repr->is_simd |= text_is(word, "simd");
}

Repr item_repr(const Item *adt) {
    static Map known;
    Repr *repr = map_get(&known, adt, 0);
    if (repr) return *repr;
    repr = NEW(Repr);
    Cursor attributes = declaration_cursor(adt->crate, item_record(adt)->attributes);
    for (Text list; take_attribute(&attributes, "repr", &list);) {
        Cursor hints = {list.start, attributes.section, false, 0};
        while (list_continues(&hints, ")")) read_hint(&hints, repr);
    }
    map_put(&known, adt, 0, repr);
    return *repr;
}

static const Items *children(const Item *item, ItemKind kind) {
    static Map known;
    const Items *items = map_get(&known, item, kind);
    if (items) return items;
    Items found = item_children(item, kind);
    map_put(&known, item, kind, items = arena_copy(&found, sizeof found));
    return items;
}

static bool is_enum(const Type *type) { return type->kind == TYPE_ADT && type->item->kind == ITEM_ENUM; }

uint32_t type_variant_count(const Type *type) {
    if (type->kind == TYPE_COROUTINE) return coroutine_states(type)->states.count;
    return is_enum(type) ? children(type->item, ITEM_VARIANT)->count : 1;
}

const Item *type_variant_item(const Type *adt, uint32_t variant) {
    return is_enum(adt) ? children(adt->item, ITEM_VARIANT)->items[variant] : adt->item;
}

uint32_t variant_index(const Item *variant) { return variant->kind == ITEM_VARIANT ? item_record(variant)->number : 0; }

const char *type_field_name(const Type *adt, uint32_t variant, uint32_t field) {
    return children(type_variant_item(adt, variant), ITEM_FIELD)->items[field]->name;
}

static TypeList find_fields(const Type *type, uint32_t variant) {
    Types types = {0};
    if (type->kind == TYPE_COROUTINE) {
        const CoroutineStates *coroutine = coroutine_states(type);
        vec_each (saved, &coroutine->states.items[variant].saved)
            vec_push(&types, coroutine->saved_types.items[*saved]);
    } else {
        vec_each (field, children(type_variant_item(type, variant), ITEM_FIELD))
            vec_push(&types, concretize(declared_type(*field), type->args));
    }
    return type_list(types);
}

TypeList type_fields(const Type *type, uint32_t variant) {
    static Map known;
    if (type->kind == TYPE_TUPLE) return type->args;
    if (type->kind == TYPE_CLOSURE || type->kind == TYPE_ASYNC_CLOSURE ||
        (type->kind == TYPE_COROUTINE && variant == WHOLE_COROUTINE))
        return closure_upvar_types(type);
    if (type->kind != TYPE_ADT && type->kind != TYPE_COROUTINE) return (TypeList){0};
    const TypeList *fields = map_get(&known, type, variant);
    if (fields) return *fields;
    TypeList found = find_fields(type, variant);
    map_put(&known, type, variant, arena_copy(&found, sizeof found));
    return found;
}

static const Item *written_discriminant(const Item *variant) {
    const Items *constants = children(variant, ITEM_ANONYMOUS_CONST);
    return constants->count ? constants->items[0] : NULL;
}

bool enum_has_explicit_discriminants(const Item *item) {
    vec_each (variant, children(item, ITEM_VARIANT))
        if (written_discriminant(*variant)) return true;
    return false;
}

const Type *type_discriminant_type(const Type *type) {
    if (!is_enum(type)) return type_integer(type->kind == TYPE_COROUTINE ? 32 : 8, false);
    const Type *integer = item_repr(type->item).integer;
    return integer ? integer : type_isize();
}

/* Hand-written declarations have no body for a discriminant, so a literal is read where it stands. */
static uint128 evaluate_discriminant(const Item *constant) {
    const ItemRecord *record = item_record(constant);
    Cursor cursor = declaration_cursor(constant->crate, record->start);
    bool is_negative = take(&cursor, "-");
    if (is_digit(peek(&cursor))) {
        uint128 value = expect_number(&cursor);
        if (stops_at(&cursor, ",}")) return is_negative ? -value : value;
    }
    if (!record->number)
        fatal_at(item_location(constant->parent),
                 "the dump has no body for the discriminant of `%s`\nhelp: write it as a plain number",
                 item_path(constant->parent));
    return evaluate_constant(
               instance_intern((Instance){INSTANCE_ITEM, crate_item(constant->crate, record->number), .slot = 0}))
        ->bits;
}

uint128 type_discriminant(const Type *type, uint32_t variant) {
    static Map known;
    if (!is_enum(type)) return variant;
    uint32_t base = variant;
    const uint128 *value = NULL;
    while (!(value = map_get(&known, type->item, base)) && base && !written_discriminant(type_variant_item(type, base)))
        base--;
    const Item *written = value ? NULL : written_discriminant(type_variant_item(type, base));
    uint128 first = value ? *value : written ? evaluate_discriminant(written) : 0;
    unsigned width = type_discriminant_type(type)->bits;
    for (uint32_t i = base + (value != NULL); i <= variant; i++)
        map_put(&known, type->item, i, arena_copy(&(uint128){bits_truncate(first + (i - base), width)}, sizeof first));
    return bits_truncate(first + (variant - base), width);
}

static const Item *last_field(const Item *structure) {
    const Items *fields = structure->kind == ITEM_STRUCT ? children(structure, ITEM_FIELD) : NULL;
    return fields && fields->count ? vec_last(fields) : NULL;
}

static _Noreturn void refuse_endless(const Item *structure) {
    fatal_at(item_location(structure),
             "`%s` holds itself, and so has no size, or its fields nest more than %d deep\nhelp: put the inner one "
             "behind a pointer",
             item_path(structure), TAIL_DEPTH_LIMIT);
}

/* Stops at a parameter or associated type. Reads no field but the last, whose constants stay unevaluated. */
static const Type *declared_tail(const Type *type) {
    for (unsigned depth = 0;; depth++) {
        const Item *field = type->kind == TYPE_ADT ? last_field(type->item) : NULL;
        if (field && depth > TAIL_DEPTH_LIMIT) refuse_endless(type->item);
        if (field)
            type = substitute(declared_type(field), type->args);
        else if (type->kind == TYPE_TUPLE && type->args.count)
            type = type_last(type->args);
        else
            return type;
    }
}

static bool is_unsized_kind(TypeKind kind) {
    return kind == TYPE_STR || kind == TYPE_SLICE || kind == TYPE_DYN || kind == TYPE_FOREIGN;
}

const Type *type_tail(const Type *type) {
    static Map known;
    if (type->kind != TYPE_ADT && type->kind != TYPE_TUPLE) return type;
    const Type *tail = map_get(&known, type, 0);
    if (tail) return tail;
    tail = declared_tail(type);
    if (tail->kind == TYPE_PROJECTION || is_unsized_kind(tail->kind)) tail = type_tail(concretize(tail, (TypeList){0}));
    if (tail->is_generic) tail = type_unit();
    map_put(&known, type, 0, tail);
    return tail;
}

bool type_is_sized(const Type *type) { return !is_unsized_kind(type_tail(type)->kind); }

static bool bounds_relax_size(const SyntaxList *bounds) {
    vec_each (bound, bounds)
        if ((*bound)->is_optional) return true;
    return false;
}

bool item_tail_may_be_unsized(const Item *structure) {
    if (!last_field(structure)) return false;
    const Type *tail = declared_tail(declared_type(last_field(structure)));
    if (tail->kind != TYPE_PARAMETER && tail->kind != TYPE_PROJECTION) return is_unsized_kind(tail->kind);
    if (tail->kind == TYPE_PROJECTION && !bounds_relax_size(&declaration_of(tail->item)->bounds)) return false;
    vec_each (predicate, predicates_of(structure)) {
        ItemUses implied = predicate->value || predicate->subject.args.items[0] != tail
                               ? (ItemUses){0}
                               : trait_ancestry(predicate->subject.item, predicate->subject.args);
        vec_each (trait, &implied)
            if (trait->item == lang_item("sized")) return false;
    }
    return true;
}

const Type *type_metadata(const Type *pointee) {
    const Type *tail = type_tail(pointee);
    if (tail->kind == TYPE_DYN) return type_of_item(TYPE_ADT, lang_item("dyn_metadata"), TYPE_LIST(tail));
    return tail->kind == TYPE_STR || tail->kind == TYPE_SLICE ? type_usize() : type_unit();
}
