/* Scalar replacement, one level at a time. Locals that are copied to one another are judged as a group, which is split
 * if it is both built and read by parts. A struct is put together again where it is needed whole. An enum would need a
 * branch for that, so any such use keeps its group whole. */
#include "importer/model/build.h"
#include "importer/passes/simplify/fold.h"
#include "importer/passes/simplify/steps.h"
#include "support/map.h"
#include "support/scratch.h"

/* Variants do not share their parts, so an enum with many fields would take more registers than it does whole. */
enum { MOST_FIELDS = 32, MOST_ENUM_FIELDS = 6, MOST_VARIANTS = 256, LARGEST_REBUILT = 64 };

/* An enum's first part is its tag; then come the fields, variant by variant. */
typedef struct {
    VEC(const Type *) parts;
    uint32_t *first_fields; /* for each variant, and one past the last */
    bool is_enum;
} Shape;

enum { WRITTEN_BY_PARTS = 1, READ_BY_PARTS = 2, NEEDED_WHOLE = 4 };

typedef struct {
    const Shape *shape; /* NULL if it stays whole */
    LocalId group, first_part;
    uint8_t uses; /* gathered in the group's leader */
} Candidate;

typedef struct {
    Body *body;
    Candidate *candidates;
    uint32_t candidate_count;
    Location at;
} Splitter;

static const Type *tag_type(const Type *type, uint32_t variants) {
    uint128 used_bits = 0;
    for (uint32_t variant = 0; variant < variants; variant++) used_bits |= type_discriminant(type, variant);
    const Type *declared = type_discriminant_type(type);
    if (used_bits <= 1) return type_simple(TYPE_BOOL);
    return declared->bits > 32 && used_bits <= UINT32_MAX ? type_integer(32, false) : declared;
}

static bool describe(const Type *type, Shape *shape) {
    const Layout *layout = layout_of(type);
    if (!layout->is_sized || !layout->size || layout->is_uninhabited) return false;
    if (type->kind == TYPE_ADT && (type->item->kind == ITEM_UNION || item_repr(type->item).is_simd)) return false;
    uint32_t variants = type_variant_count(type);
    if (variants > MOST_VARIANTS) return false;
    shape->is_enum = type->kind == TYPE_ADT && type->item->kind == ITEM_ENUM;
    shape->first_fields = NEW_ARRAY(uint32_t, variants + 1);
    if (shape->is_enum) vec_push(&shape->parts, tag_type(type, variants));
    for (uint32_t variant = 0; variant < variants; variant++) {
        TypeList fields = type_fields(type, variant);
        shape->first_fields[variant] = shape->parts.count;
        for (uint32_t i = 0; i < fields.count; i++) vec_push(&shape->parts, fields.items[i]);
    }
    shape->first_fields[variants] = shape->parts.count;
    return shape->parts.count <= (shape->is_enum ? MOST_ENUM_FIELDS + 1 : MOST_FIELDS);
}

static const Shape *shape_of(const Type *type) {
    static Map shapes;
    if (type->kind != TYPE_ADT && type->kind != TYPE_TUPLE && type->kind != TYPE_CLOSURE) return NULL;
    Shape *shape = map_get(&shapes, type, 0);
    if (!shape) {
        shape = NEW(Shape);
        if (!describe(type, shape)) shape->parts.count = 0;
        map_put(&shapes, type, 0, shape);
    }
    return shape->parts.count ? shape : NULL;
}

static const Shape *shape_at(const Splitter *splitter, const MirPlace *place) {
    return place->local < splitter->candidate_count ? splitter->candidates[place->local].shape : NULL;
}

static const Shape *whole_shape(const Splitter *splitter, const MirPlace *place) {
    return place->projection_count ? NULL : shape_at(splitter, place);
}

/* The variant without fields that a constant operand is, or NO_VARIANT. */
static uint32_t constant_variant(const Shape *shape, const Operand *operand) {
    if (!shape->is_enum || operand->kind != OPERAND_CONSTANT) return NO_VARIANT;
    uint32_t variant = fold_variant(operand->constant->type, known_constant(operand));
    bool is_empty = variant != NO_VARIANT && shape->first_fields[variant] == shape->first_fields[variant + 1];
    return is_empty ? variant : NO_VARIANT;
}

static Candidate *leader_of(const Splitter *splitter, LocalId local) {
    Candidate *candidates = splitter->candidates;
    while (candidates[local].group != local) {
        candidates[local].group = candidates[candidates[local].group].group;
        local = candidates[local].group;
    }
    return &candidates[local];
}

static void survey_place(void *context, MirPlace *place, Access access) {
    Splitter *splitter = context;
    const Shape *shape = shape_at(splitter, place);
    if (!shape) return;
    Candidate *leader = leader_of(splitter, place->local);
    uint32_t field_step = shape->is_enum;
    if (place->projection_count > field_step && place->projections[field_step].kind == PROJECT_FIELD &&
        (!field_step || place->projections[0].kind == PROJECT_DOWNCAST))
        leader->uses |= access == ACCESS_WRITE && !mir_is_indirect(place) ? WRITTEN_BY_PARTS : READ_BY_PARTS;
    else if (shape->is_enum)
        leader->uses |= NEEDED_WHOLE;
    else
        splitter->candidates[place->local].shape = NULL;
}

static void survey_operand(void *context, Operand *operand) {
    Splitter *splitter = context;
    if (operand->kind == OPERAND_CONSTANT) return;
    const Shape *shape = whole_shape(splitter, &operand->place);
    if (!shape || shape->is_enum || layout_of(operand->place.type)->size > LARGEST_REBUILT)
        survey_place(splitter, &operand->place, ACCESS_READ);
}

static void join(Splitter *splitter, LocalId a, LocalId b) {
    Candidate *leader = leader_of(splitter, a);
    Candidate *joining = leader_of(splitter, b);
    leader->uses |= joining->uses;
    joining->group = leader->group;
}

static void survey_statement(Splitter *splitter, Statement *statement) {
    Rvalue *value = &statement->value;
    MirPlace *place = &statement->place;
    Operand *source = value->operands;
    if (assigns_undefined(statement)) return;
    bool is_assignment = statement->kind == STATEMENT_ASSIGN;
    bool writes = is_assignment || statement->kind == STATEMENT_SET_DISCRIMINANT;
    const Shape *written = writes ? whole_shape(splitter, place) : NULL;
    const Shape *copied = is_use(statement) && is_bare_local(source) ? shape_at(splitter, &source->place) : NULL;
    if (written && written == copied) {
        join(splitter, place->local, source->place.local);
        return;
    }

    const Shape *asked =
        is_assignment && value->kind == RVALUE_DISCRIMINANT ? whole_shape(splitter, &value->place) : NULL;
    if (asked && asked->is_enum)
        leader_of(splitter, value->place.local)->uses |= READ_BY_PARTS;
    else if (is_assignment && (value->kind == RVALUE_DISCRIMINANT || value->kind == RVALUE_ADDRESS))
        survey_place(splitter, &value->place, ACCESS_READ);
    else if (!copied || copied->is_enum)
        for (uint32_t i = 0; i < value->operand_count; i++) survey_operand(splitter, &source[i]);

    if (written && (is_assignment ? value->kind == RVALUE_AGGREGATE : written->is_enum))
        leader_of(splitter, place->local)->uses |= WRITTEN_BY_PARTS;
    else if (written && is_use(statement) && constant_variant(written, source) != NO_VARIANT)
        leader_of(splitter, place->local)->uses |= WRITTEN_BY_PARTS;
    else if (writes && !(written && !written->is_enum && is_use(statement)))
        survey_place(splitter, place, ACCESS_WRITE);
}

/* Returns whether any local is split. */
static bool choose(Splitter *splitter, const Usage *usage) {
    Body *body = splitter->body;
    bool has_any = false;
    for (LocalId local = body->parameter_count + 1; local < splitter->candidate_count; local++) {
        if (usage[local].addresses || !usage[local].reads) continue;
        splitter->candidates[local] = (Candidate){.shape = shape_of(body->locals.items[local].type), .group = local};
        has_any |= splitter->candidates[local].shape != NULL;
    }
    if (!has_any) return false;
    vec_each (block, &body->blocks) {
        vec_each (statement, &block->statements) survey_statement(splitter, statement);
        visit_terminator(&block->terminator, &(MirVisitor){survey_operand, survey_place, splitter});
    }
    for (LocalId local = body->parameter_count + 1; local < splitter->candidate_count; local++) {
        Candidate *candidate = &splitter->candidates[local];
        if (!candidate->shape) continue;
        candidate->first_part = body->locals.count;
        if (leader_of(splitter, local)->uses != (WRITTEN_BY_PARTS | READ_BY_PARTS))
            candidate->shape = NULL;
        else
            vec_each (part, &candidate->shape->parts)
                vec_push(&body->locals, (Local){*part, body->locals.items[local].name});
    }
    return body->locals.count > splitter->candidate_count;
}

/* The statements of the block being rewritten. */
static VEC(Statement) rewritten;

static MirPlace part_of(const Splitter *splitter, LocalId whole, uint32_t part) {
    return mir_local(splitter->body, splitter->candidates[whole].first_part + part);
}

static void rewrite_statement(Splitter *splitter, Statement statement);

static void assign(Splitter *splitter, MirPlace place, Rvalue value) {
    rewrite_statement(splitter, (Statement){STATEMENT_ASSIGN, splitter->at, place, value});
}

static void assign_part(Splitter *splitter, LocalId whole, uint32_t part, Operand value) {
    MirPlace place = part_of(splitter, whole, part);
    if (!type_is_zero_sized(place.type)) assign(splitter, place, mir_use(value));
}

static Operand temporary(Splitter *splitter, const Type *type, Rvalue value) {
    MirPlace place = mir_add_local(splitter->body, type);
    assign(splitter, place, value);
    return mir_move(place);
}

static Rvalue rebuild(const Splitter *splitter, LocalId whole) {
    uint32_t count = splitter->candidates[whole].shape->parts.count;
    Rvalue value = {.kind = RVALUE_AGGREGATE, .operand_count = count, .operands = NEW_ARRAY(Operand, count)};
    for (uint32_t i = 0; i < count; i++) value.operands[i] = mir_copy(part_of(splitter, whole, i));
    return value;
}

static void rewrite_place(void *context, MirPlace *place, Access access) {
    (void)access;
    const Shape *shape = shape_at(context, place);
    if (!shape) return;
    const Projection *steps = place->projections;
    uint32_t part = shape->is_enum ? shape->first_fields[steps[0].index] + steps[1].index : steps[0].index;
    *place = mir_extend(part_of(context, place->local, part), *place, shape->is_enum ? 2 : 1);
}

static void rewrite_operand(void *splitter, Operand *operand) {
    if (operand->kind == OPERAND_CONSTANT) return;
    if (whole_shape(splitter, &operand->place))
        *operand = temporary(splitter, operand->place.type, rebuild(splitter, operand->place.local));
    else
        rewrite_place(splitter, &operand->place, ACCESS_READ);
}

static void set_tag(Splitter *splitter, MirPlace whole, uint32_t variant) {
    const Type *tag = part_of(splitter, whole.local, 0).type;
    assign_part(splitter, whole.local, 0, mir_constant(constant_scalar(tag, type_discriminant(whole.type, variant))));
}

static void build_by_parts(Splitter *splitter, MirPlace whole, uint32_t variant, Operand *fields) {
    const Shape *shape = shape_at(splitter, &whole);
    uint32_t first = shape->first_fields[variant];
    uint32_t end = shape->first_fields[variant + 1];
    for (Operand *field = fields; field != fields + (end - first); field++)
        if (field->kind != OPERAND_CONSTANT && field->place.local == whole.local)
            *field = temporary(splitter, field->place.type, mir_use(*field));
    for (uint32_t part = shape->is_enum; part < shape->parts.count; part++) {
        bool is_given = part >= first && part < end;
        assign_part(splitter, whole.local, part,
                    is_given ? fields[part - first] : blank_operand(shape->parts.items[part]));
    }
    if (shape->is_enum) set_tag(splitter, whole, variant);
}

static void copy_by_parts(Splitter *splitter, MirPlace whole, Operand source) {
    const Shape *shape = shape_at(splitter, &whole);
    bool is_undefined = source.kind == OPERAND_CONSTANT && source.constant->kind == CONSTANT_UNDEFINED;
    if (!is_undefined && shape->is_enum && source.kind == OPERAND_CONSTANT) {
        build_by_parts(splitter, whole, constant_variant(shape, &source), &source);
        return;
    }
    if (!is_undefined && !shape->is_enum && (source.kind == OPERAND_CONSTANT || source.place.local == whole.local))
        source = temporary(splitter, whole.type, mir_use(source));
    for (uint32_t part = 0; part < shape->parts.count; part++) {
        const Type *type = shape->parts.items[part];
        Operand value = is_undefined     ? blank_operand(type)
                        : shape->is_enum ? mir_copy(part_of(splitter, source.place.local, part))
                                         : mir_copy(mir_field(source.place, part, type));
        assign_part(splitter, whole.local, part, value);
    }
}

static void rewrite_statement(Splitter *splitter, Statement statement) {
    Rvalue *value = &statement.value;
    bool is_assignment = statement.kind == STATEMENT_ASSIGN;
    if ((is_assignment || statement.kind == STATEMENT_SET_DISCRIMINANT) && whole_shape(splitter, &statement.place)) {
        if (!is_assignment)
            set_tag(splitter, statement.place, value->variant);
        else if (value->kind == RVALUE_AGGREGATE)
            build_by_parts(splitter, statement.place, value->variant, value->operands);
        else
            copy_by_parts(splitter, statement.place, value->operands[0]);
        return;
    }
    if (is_assignment && value->kind == RVALUE_DISCRIMINANT && whole_shape(splitter, &value->place))
        *value = mir_cast(CAST_NUMERIC, mir_copy(part_of(splitter, value->place.local, 0)));
    else if (is_use(&statement) && is_bare_local(value->operands) && shape_at(splitter, &value->operands->place))
        *value = rebuild(splitter, value->operands->place.local);
    visit_statement(&statement, &(MirVisitor){rewrite_operand, rewrite_place, splitter});
    vec_push(&rewritten, statement);
}

bool split_aggregates(Body *body, const Usage *usage) {
    Splitter splitter = {body, SCRATCH_ARRAY(Candidate, body->locals.count), .candidate_count = body->locals.count};
    if (!choose(&splitter, usage)) return false;
    vec_each (block, &body->blocks) {
        rewritten.count = 0;
        vec_each (statement, &block->statements) {
            splitter.at = statement->at;
            rewrite_statement(&splitter, *statement);
        }
        splitter.at = block->terminator.at;
        visit_terminator(&block->terminator, &(MirVisitor){rewrite_operand, rewrite_place, &splitter});
        block->statements.count = 0;
        vec_reserve(&block->statements, rewritten.count);
        vec_each (statement, &rewritten) vec_push(&block->statements, *statement);
    }
    return true;
}
