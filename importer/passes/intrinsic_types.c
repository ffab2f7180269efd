#include "importer/passes/intrinsic_types.h"
#include "importer/passes/typing.h"
#include "importer/resolve/layout/fields.h"
#include <fnmatch.h>

typedef enum { ANY, INTEGER, FLOAT, ATOMIC, POINTER, VECTOR, LIKE_VECTOR, LANE } Demand;
enum { MOST_ARGUMENTS = 3 };

static const char *const demand_names[] = {
    [INTEGER] = "an integer",
    [FLOAT] = "a float",
    [ATOMIC] = "an integer or a thin pointer",
    [POINTER] = "a thin pointer",
    [VECTOR] = "a `repr(simd)` vector",
    [LIKE_VECTOR] = "a vector with as many lanes as the first",
    [LANE] = "the type of the vector's lanes",
};

/* The first row that matches counts. */
// clang-format off
static const struct {
    const char *pattern;
    Demand demands[MOST_ARGUMENTS];
} rules[] = {
    {"atomic_*fence", {ANY}},
    {"atomic_@(xadd|xsub|and|nand|or|xor)", {ATOMIC, ATOMIC}},
    {"atomic_*", {ATOMIC}},
    {"f???_@(fast|algebraic)", {FLOAT}},
    {"float_to_int_unchecked", {FLOAT, INTEGER}},
    {"unchecked_sh[lr]", {INTEGER, INTEGER}},
    {"@(unchecked_*|wrapping_*|saturating_*|rotate_*|*_with_overflow|exact_div|ct[lt]z*|ctpop|bswap|bitreverse)",
     {INTEGER}},
    {"offset", {POINTER, INTEGER}},
    {"simd_select_bitmask", {ANY, VECTOR}},
    {"simd_shuffle", {VECTOR, VECTOR, VECTOR}},
    {"simd_@(gather|scatter)", {VECTOR, LIKE_VECTOR, LIKE_VECTOR}},
    {"simd_masked_*", {VECTOR, POINTER, LIKE_VECTOR}},
    {"simd_@(insert*|extract*|splat|reduce_*)", {VECTOR, LANE}},
    {"simd_bitmask", {VECTOR}},
    {"simd_*", {VECTOR, LIKE_VECTOR}},
};
// clang-format on

/* The array inside a vector, or NULL. */
static const Type *lanes_of(const Type *type) {
    if (type->kind != TYPE_ADT || !item_repr(type->item).is_simd) return NULL;
    TypeList fields = type_fields(type, 0);
    return fields.count == 1 && fields.items[0]->kind == TYPE_ARRAY ? fields.items[0] : NULL;
}

static bool meets(Demand demand, const Type *type, const Type *first) {
    switch (demand) {
    case INTEGER: return type_is_integer(type);
    case FLOAT: return type->kind == TYPE_FLOAT;
    case ATOMIC: return type_is_integer(type) || type_is_thin_pointer(type);
    case POINTER: return type_is_thin_pointer(type);
    case VECTOR: return lanes_of(type);
    case LIKE_VECTOR: return lanes_of(type) && type_length(lanes_of(type)) == type_length(lanes_of(first));
    case LANE: return type == type_element(lanes_of(first));
    default: return true;
    }
}

void check_intrinsic_types(Location at, const Instance *intrinsic) {
    size_t rule = 0;
    while (rule < COUNT_OF(rules) && fnmatch(rules[rule].pattern, intrinsic->item->name, FNM_EXTMATCH) != 0) rule++;
    for (uint32_t i = 0; rule < COUNT_OF(rules) && i < MOST_ARGUMENTS && i < intrinsic->args.count; i++) {
        const Type *type = intrinsic->args.items[i];
        Demand demand = rules[rule].demands[i];
        if (type->kind != TYPE_CONST && !meets(demand, type, intrinsic->args.items[0]))
            fatal_at(at, "`%s` cannot take the type `%s`\nhelp: its type argument %u must be %s", intrinsic->item->name,
                     type_name(type), i + 1, demand_names[demand]);
    }
}
