/* Locals, places and operands. A field's type comes from its declaration, not from the text. */
#include "importer/resolve/instantiate/ambiguity.h"
#include "importer/resolve/layout/fields.h"
#include "importer/resolve/traits/substitute.h"

void expect_alike(const Translation *t, const Type *a, const Type *b) {
    if (is_trial(t) && !types_alike(a, b)) fatal("the types differ");
}

MirPlace translate_local(Translation *t, LocalId printed) {
    LocalSyntax *local = printed < t->syntax->locals.count ? &t->syntax->locals.items[printed] : NULL;
    if (!local || !local->type.text.length)
        translation_error(t, "`_%u` is not declared\nhelp: add `let _%u: TYPE;` at the top of the body", printed,
                          printed);
    if (is_trial(t)) return (MirPlace){.type = solver_local_type(t, printed)};
    if (!t->locals[printed]) {
        const Type *type = t->solver ? solver_local_type(t, printed) : translate_type(t, &local->type);
        t->locals[printed] = mir_add_local(t->out.body, type).local + 1;
        if (local->name.length) vec_last(&t->out.body->locals).name = text_to_string(local->name);
    }
    return mir_local(t->out.body, t->locals[printed] - 1);
}

static _Noreturn void refuse_step(const Translation *t, const Type *type, const char *lack) {
    translation_error(t, "`%s` has no %s\nhelp: check the type of the local, and each step of the place",
                      type_name(type), lack);
}

static uint32_t variant_of(const Translation *t, const Type *type, const StepSyntax *step) {
    bool is_enum = type->kind == TYPE_ADT && type->item->kind == ITEM_ENUM;
    const Item *named = step->variant.length && is_enum ? member_named(type->item, step->variant, false) : NULL;
    if (named) return variant_index(named);
    if (step->variant.length || step->step.index >= type_variant_count(type)) refuse_step(t, type, "such variant");
    return step->step.index;
}

static const Type *field_type(Translation *t, const Type *type, uint32_t variant, StepSyntax *step) {
    bool needs_variant = type->kind == TYPE_ADT && type->item->kind == ITEM_ENUM;
    if (variant == WHOLE_COROUTINE && needs_variant && type_variant_count(type) != 1)
        refuse_step(t, type, "fields outside its variants");
    TypeList fields = type_fields(type, variant == WHOLE_COROUTINE && type->kind != TYPE_COROUTINE ? 0 : variant);
    if (step->step.index >= fields.count) refuse_step(t, type, format("field %u", step->step.index));
    const Type *field = fields.items[step->step.index];
    if (translated_crate(t)->text->is_stock && !types_alike(field, translate_type(t, &step->type)))
        translation_error(t, "field %u of `%s` is a `%s`, not a `%.*s`", step->step.index, type_name(type),
                          type_name(field), TEXT_ARG(step->type.text));
    return field;
}

static const Type *sequence_step(Translation *t, const Type *type, Projection *step) {
    if (type->kind != TYPE_ARRAY && type->kind != TYPE_SLICE) refuse_step(t, type, "elements");
    if (step->kind == PROJECT_INDEX) step->index = translate_local(t, step->index).local;
    if (step->kind != PROJECT_SUBSLICE) return type_element(type);
    if (type->kind == TYPE_SLICE) return type;
    uint64_t end = step->from_end ? type_length(type) - step->to : step->to;
    if (step->from > end || end > type_length(type)) refuse_step(t, type, "such range");
    return type_array(type_element(type), end - step->from);
}

MirPlace translate_place(Translation *t, PlaceSyntax *syntax) {
    MirPlace place = translate_local(t, syntax->local);
    if (!syntax->steps.count) return place;
    Projection *steps = NEW_ARRAY(Projection, syntax->steps.count);
    place.projections = steps;
    uint32_t variant = WHOLE_COROUTINE;
    vec_each (written, &syntax->steps) {
        Projection step = written->step;
        const Type *type = place.type;
        if (step.kind == PROJECT_DEREF) {
            if (!type_is_pointer(type)) refuse_step(t, type, "pointee");
            step.type = type_element(type);
        } else if (step.kind == PROJECT_DOWNCAST) {
            step.index = variant_of(t, type, written);
            step.type = type;
        } else {
            step.type =
                step.kind == PROJECT_FIELD ? field_type(t, type, variant, written) : sequence_step(t, type, &step);
        }
        variant = step.kind == PROJECT_DOWNCAST ? step.index : WHOLE_COROUTINE;
        steps[place.projection_count++] = step;
        place.type = step.type;
    }
    return place;
}

Operand translate_operand(Translation *t, ValueSyntax *value) {
    if (value->kind == VALUE_COPY) return mir_copy(translate_place(t, &value->place));
    return value->kind == VALUE_MOVE ? mir_move(translate_place(t, &value->place)) : translate_constant(t, value, NULL);
}
