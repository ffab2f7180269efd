/* One sweep in block order, over locals whose address is never taken. What an assignment shows about its local holds
 *   - along a line (blocks that each have the one before as their only predecessor), until something in it is written;
 *   - wherever the assignment dominates, if that local and those it was made from are each written only once. */
#include "importer/model/build.h"
#include "importer/model/dominance.h"
#include "importer/passes/simplify/fold.h"
#include "importer/passes/simplify/steps.h"
#include "support/scratch.h"

typedef enum {
    HOLDS_UNKNOWN,
    HOLDS_CONSTANT,
    HOLDS_LENGTH,  /* a pointer to a slice whose length is `constant` */
    HOLDS_COPY,    /* of the bare local `place` */
    HOLDS_CAST,    /* likewise, but as another type of thin pointer */
    HOLDS_ADDRESS, /* of `place` */
} Content;

typedef struct {
    Content content;
    BlockId block;                     /* of the last write */
    uint32_t written_at, undefined_at; /* by the sweep's clock; 0 if not yet */
    bool is_lasting;                   /* holds wherever `block` dominates */
    bool is_source;                    /* of another local's lasting fact */
    bool may_be_read_unwritten;
    union {
        const Constant *constant;
        MirPlace place;
    };
} Fact;

typedef struct {
    Body *body;
    Usage *usage;
    Fact *facts;
    const Dominance *dominance;
    BlockId block;
    uint32_t clock, line_start;
    bool made_work, saw_undefined;
} Sweep;

static bool write_dominates(const Sweep *sweep, const Fact *fact) {
    return fact->written_at && dominates(sweep->dominance, fact->block, sweep->block);
}

/* Lists the locals whose values a fact relies on, and returns how many they are; or more than the most, if too many. */
enum { MOST_SOURCES = 3 };
static uint32_t find_sources(const Fact *fact, LocalId sources[MOST_SOURCES]) {
    uint32_t count = 0;
    if (fact->content == HOLDS_CONSTANT || fact->content == HOLDS_LENGTH) return 0;
    if (fact->content != HOLDS_ADDRESS || mir_is_indirect(&fact->place)) sources[count++] = fact->place.local;
    for (uint32_t i = 0; i < fact->place.projection_count; i++) {
        if (fact->place.projections[i].kind != PROJECT_INDEX) continue;
        if (count == MOST_SOURCES) return count + 1;
        sources[count++] = fact->place.projections[i].index;
    }
    return count;
}

static bool holds_in_line(const Sweep *sweep, const Fact *fact) {
    if (fact->written_at <= sweep->line_start) return false;
    LocalId sources[MOST_SOURCES];
    for (uint32_t i = find_sources(fact, sources); i--;) {
        const Fact *source = &sweep->facts[sources[i]];
        if (source->written_at >= fact->written_at || source->undefined_at > fact->written_at) return false;
    }
    return true;
}

/* What is known of a local that is read here, or NULL. */
static const Fact *read_local(Sweep *sweep, LocalId local) {
    Fact *fact = &sweep->facts[local];
    if (!write_dominates(sweep, fact)) {
        fact->may_be_read_unwritten = true;
        return NULL;
    }
    return fact->content != HOLDS_UNKNOWN && (fact->is_lasting || holds_in_line(sweep, fact)) ? fact : NULL;
}

static void rewrite_indices(Sweep *sweep, MirPlace *place) {
    Projection *steps = NULL;
    for (uint32_t i = 0; i < place->projection_count; i++) {
        const Projection *step = &place->projections[i];
        const Fact *fact = step->kind == PROJECT_INDEX ? read_local(sweep, step->index) : NULL;
        if (!fact || fact->content != HOLDS_COPY) continue;
        if (!steps) place->projections = steps = COPY_ARRAY(Projection, place->projections, place->projection_count);
        steps[i].index = fact->place.local;
    }
}

/* Returns the constant that the place's local holds, or NULL. */
static const Constant *rewrite_root(Sweep *sweep, MirPlace *place) {
    for (const Fact *fact; (fact = read_local(sweep, place->local));) {
        if (fact->content == HOLDS_CONSTANT) return fact->constant;
        if (fact->content == HOLDS_COPY) {
            place->local = fact->place.local;
            continue;
        }
        const Projection *first = place->projections;
        if (fact->content != HOLDS_ADDRESS || !place->projection_count) break;
        if (first->kind != PROJECT_DEREF || first->type != fact->place.type) break;
        sweep->made_work |= !mir_is_indirect(&fact->place);
        *place = mir_extend(fact->place, *place, 1);
    }
    return NULL;
}

static void rewrite_operand(void *context, Operand *operand) {
    Sweep *sweep = context;
    if (operand->kind == OPERAND_CONSTANT) return;
    const Layout *layout = layout_of(operand->place.type);
    if (layout_is_zero_sized(layout)) {
        *operand = blank_operand(operand->place.type);
        return;
    }
    LocalId original = operand->place.local;
    rewrite_indices(sweep, &operand->place);
    const Constant *constant = rewrite_root(sweep, &operand->place);
    if (constant && !operand->place.projection_count)
        *operand = mir_constant(constant);
    else if (layout->form != FORM_MEMORY || (operand->place.local != original && !mir_is_indirect(&operand->place) &&
                                             !sweep->usage[operand->place.local].addresses))
        operand->kind = OPERAND_COPY;
}

static void rewrite_place(void *context, MirPlace *place, Access access) {
    Sweep *sweep = context;
    rewrite_indices(sweep, place);
    if (access == ACCESS_READ || mir_is_indirect(place)) rewrite_root(sweep, place);
    if (access != ACCESS_WRITE || mir_is_indirect(place)) return;
    Fact *fact = &sweep->facts[place->local];
    fact->content = HOLDS_UNKNOWN;
    fact->block = sweep->block;
    fact->written_at = ++sweep->clock;
}

/* Whether to read and write `place` itself instead of going through its address. An element behind a pointer would
 * have its address computed again. A field behind a raw pointer may be aligned where the whole is not. */
static bool is_simple_pointee(const Sweep *sweep, const MirPlace *place) {
    bool is_indirect = place->projection_count && place->projections[0].kind == PROJECT_DEREF;
    for (uint32_t i = is_indirect; i < place->projection_count; i++) {
        ProjectionKind kind = place->projections[i].kind;
        if (kind == PROJECT_DEREF || kind == PROJECT_SUBSLICE || (kind == PROJECT_INDEX && is_indirect)) return false;
    }
    if (!is_indirect || place->projection_count == 1) return true;
    return sweep->body->locals.items[place->local].type->kind == TYPE_REF ||
           layout_of(place->type)->align >= layout_of(place->projections[0].type)->align;
}

static bool is_held_as_pointer(const Type *type) {
    const Layout *layout = layout_of(type);
    return layout->form == FORM_SCALAR && layout->scalars[0].kind == SCALAR_POINTER;
}

/* Whether it gives the very bits of a local that holds a pointer. */
static bool is_pointer_cast(const Rvalue *value, const Type *to) {
    if (value->kind != RVALUE_CAST || (value->cast != CAST_POINTER && value->cast != CAST_TRANSMUTE)) return false;
    return is_bare_local(value->operands) && is_held_as_pointer(to) && is_held_as_pointer(value->operands->place.type);
}

static Content find_cast_content(const Rvalue *value, const Type *to, Fact *fact) {
    const Type *from = operand_type(value->operands);
    bool joins_pointers = type_is_pointer(from) && type_is_pointer(to);
    if (value->cast == CAST_UNSIZE) {
        if (type_element(from)->kind != TYPE_ARRAY || type_element(to)->kind != TYPE_SLICE) return HOLDS_UNKNOWN;
        fact->constant = constant_scalar(type_usize(), type_length(type_element(from)));
        return HOLDS_LENGTH;
    }
    if (joins_pointers && type_element(from) == type_element(to) && is_bare_local(value->operands)) {
        fact->place = mir_deref(value->operands->place);
        return HOLDS_ADDRESS;
    }
    fact->place = value->operands->place;
    return is_pointer_cast(value, to) ? HOLDS_CAST : HOLDS_UNKNOWN;
}

static Content find_content(const Sweep *sweep, const Rvalue *value, const Type *type, Fact *fact) {
    const Operand *source = value->operands;
    if (value->kind == RVALUE_ADDRESS && is_simple_pointee(sweep, &value->place)) {
        fact->place = value->place;
        return HOLDS_ADDRESS;
    }
    if (value->kind == RVALUE_CAST) return find_cast_content(value, type, fact);
    if (value->kind != RVALUE_USE || operand_type(source) != type) return HOLDS_UNKNOWN;
    if (source->kind == OPERAND_CONSTANT) {
        fact->constant = source->constant;
        return type_is_in_memory(type) ? HOLDS_UNKNOWN : HOLDS_CONSTANT;
    }
    fact->place = source->place;
    return is_bare_local(source) ? HOLDS_COPY : HOLDS_UNKNOWN;
}

static void learn(Sweep *sweep, LocalId local, const Rvalue *value, const Type *type) {
    Fact *fact = &sweep->facts[local];
    Fact found = *fact;
    found.content = find_content(sweep, value, type, &found);
    if (found.content == HOLDS_UNKNOWN) return;
    LocalId sources[MOST_SOURCES];
    uint32_t count = find_sources(&found, sources);
    if (count > MOST_SOURCES) return;
    found.is_lasting = sweep->usage[local].writes == 1;
    for (uint32_t i = 0; i < count; i++) {
        const Usage *usage = &sweep->usage[sources[i]];
        if (usage->addresses || sources[i] == local) return;
        found.is_lasting &= usage->writes == 1 && write_dominates(sweep, &sweep->facts[sources[i]]);
    }
    /* Only a value that never changes is sure not to overlap the memory that it is copied to. */
    if (!found.is_lasting && type_is_in_memory(type)) return;
    for (uint32_t i = 0; i < count; i++) sweep->facts[sources[i]].is_source |= found.is_lasting;
    *fact = found;
}

static void become_use(Rvalue *value, Operand operand) {
    if (!value->operand_count) value->operands = NEW(Operand);
    *value = (Rvalue){.kind = RVALUE_USE, .operand_count = 1, .operands = value->operands};
    value->operands[0] = operand;
}

/* Replaces a local that holds a pointer by the first one known to have the same bits. Returns that one's fact. */
static const Fact *trace_pointer(Sweep *sweep, Operand *pointer) {
    const Fact *fact;
    while ((fact = read_local(sweep, pointer->place.local))) {
        bool is_reborrow =
            fact->content == HOLDS_ADDRESS && fact->place.projection_count == 1 && mir_is_indirect(&fact->place);
        if (!is_reborrow && fact->content != HOLDS_CAST) break;
        *pointer = mir_copy(mir_local(sweep->body, fact->place.local));
    }
    return fact;
}

static void fold_pointer(Sweep *sweep, Rvalue *value, const Type *type) {
    if (value->kind == RVALUE_UNARY && value->unary == UNARY_METADATA && is_bare_local(value->operands) &&
        !type_is_zero_sized(type)) {
        const Fact *fact = trace_pointer(sweep, value->operands);
        if (fact && fact->content == HOLDS_LENGTH) become_use(value, mir_constant(fact->constant));
    } else if (is_pointer_cast(value, type)) {
        trace_pointer(sweep, value->operands);
        value->cast = CAST_TRANSMUTE;
    }
}

static void fold(Sweep *sweep, Rvalue *value, const Type *type) {
    if (value->kind == RVALUE_USE || value->kind == RVALUE_AGGREGATE || value->kind == RVALUE_REPEAT) return;
    if (value->kind == RVALUE_ADDRESS) {
        MirPlace pointer = mir_local(sweep->body, value->place.local);
        if (value->place.projection_count == 1 && mir_is_indirect(&value->place) && pointer.type == type)
            become_use(value, mir_copy(pointer));
        return;
    }
    fold_pointer(sweep, value, type);
    if (value->kind == RVALUE_USE) return;
    Known first = value->operand_count ? known_constant(&value->operands[0]) : (Known){0};
    Known second = value->operand_count > 1 ? known_constant(&value->operands[1]) : (Known){0};
    if (value->kind == RVALUE_DISCRIMINANT && !value->place.projection_count) {
        const Fact *fact = read_local(sweep, value->place.local);
        Operand held = mir_constant(fact ? fact->constant : NULL);
        if (fact && fact->content == HOLDS_CONSTANT) first = known_constant(&held);
    }
    Known result = fold_scalar(value, type, first, second);
    if (result.is_known)
        become_use(value, mir_constant(constant_scalar(type, result.bits)));
    else if (value->kind == RVALUE_CAST && value->cast != CAST_UNSIZE && operand_type(value->operands) == type &&
             !type_is_in_memory(type))
        value->kind = RVALUE_USE;
}

static bool copies_undefined(const Sweep *sweep, const Statement *statement) {
    if (!is_use(statement) || statement->place.projection_count || !is_bare_local(statement->value.operands))
        return false;
    const Fact *source = &sweep->facts[statement->value.operands->place.local];
    return source->undefined_at > sweep->line_start && source->undefined_at > source->written_at;
}

static void sweep_statement(Sweep *sweep, Statement *statement) {
    const MirPlace *place = &statement->place;
    if (copies_undefined(sweep, statement)) {
        become_use(&statement->value, blank_operand(place->type));
        sweep->usage[place->local].writes--;
    }
    if (assigns_undefined(statement)) {
        if (!sweep->usage[place->local].addresses) sweep->facts[place->local].undefined_at = ++sweep->clock;
        sweep->saw_undefined = true;
        return;
    }
    visit_statement(statement, &(MirVisitor){rewrite_operand, rewrite_place, sweep});
    if (statement->kind != STATEMENT_ASSIGN) return;
    fold(sweep, &statement->value, place->type);
    if (!place->projection_count && !sweep->usage[place->local].addresses)
        learn(sweep, place->local, &statement->value, place->type);
}

static void sweep_terminator(Sweep *sweep, Terminator *terminator) {
    /* One output of an `asm!` may be what the place of another was made from. */
    if (terminator->kind == TERMINATOR_ASM) sweep->line_start = sweep->clock;
    visit_terminator(terminator, &(MirVisitor){rewrite_operand, rewrite_place, sweep});
    if (terminator->kind != TERMINATOR_SWITCH && terminator->kind != TERMINATOR_ASSERT) return;
    Known condition = known_constant(&terminator->operand);
    if (!condition.is_known || (terminator->kind == TERMINATOR_ASSERT && condition.bits != terminator->expected))
        return;
    sweep->made_work |= terminator->kind == TERMINATOR_SWITCH;
    *terminator = (Terminator){.at = terminator->at, .target = switch_target(terminator, condition.bits)};
}

/* Making a local undefined is needless if its one write reaches every read, and wrong once others stand on it. */
static void keep_defined(const Sweep *sweep) {
    vec_each (block, &sweep->body->blocks) {
        uint32_t kept = 0;
        vec_each (statement, &block->statements) {
            if (assigns_undefined(statement)) {
                LocalId local = statement->place.local;
                const Fact *fact = &sweep->facts[local];
                if (fact->is_source || (local && sweep->usage[local].writes == 1 && !fact->may_be_read_unwritten))
                    continue;
            }
            block->statements.items[kept++] = *statement;
        }
        block->statements.count = kept;
    }
}

bool propagate_values(Body *body, Usage *usage) {
    Sweep sweep = {body, usage, SCRATCH_ARRAY(Fact, body->locals.count), dominance_of(body), .clock = 1};
    const uint32_t *entries = count_entries(body);
    bool *is_reached = SCRATCH_ARRAY(bool, body->blocks.count);
    is_reached[0] = true;
    for (LocalId local = 1; local <= body->parameter_count; local++) sweep.facts[local].written_at = 1;
    for (; sweep.block < body->blocks.count; sweep.block++) {
        if (!is_reached[sweep.block]) continue;
        Block *block = &body->blocks.items[sweep.block];
        if (!continues_line(body, entries, sweep.block)) sweep.line_start = sweep.clock;
        vec_each (statement, &block->statements) sweep_statement(&sweep, statement);
        sweep_terminator(&sweep, &block->terminator);
        for (uint32_t edge = successor_count(&block->terminator); edge--;)
            is_reached[successor_at(&block->terminator, edge)] = true;
    }
    if (sweep.saw_undefined) keep_defined(&sweep);
    return sweep.made_work;
}
