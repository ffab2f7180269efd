#include "importer/passes/destinations.h"
#include "importer/model/build.h"
#include "importer/resolve/layout/fields.h"

static void require_addressable(const MirPlace *place, Location at) {
    if (place->projections[place->projection_count - 1].kind == PROJECT_DOWNCAST)
        fatal_at(at,
                 "a result cannot be stored in a variant of `%s`, which has no address of its own\n"
                 "help: name one of the variant's fields, or the whole enum",
                 type_name(place->type));
    if (!type_is_sized(place->type))
        fatal_at(at,
                 "a result cannot be stored in a place of the unsized type `%s`\n"
                 "help: name an element or a field of it",
                 type_name(place->type));
}

static MirPlace snapshot(MirBuilder *builder, MirPlace place) {
    return mir_temporary(builder, place.type, mir_use(mir_copy(place)));
}

static void prepare(MirBuilder *builder, MirPlace *destination) {
    if (!destination->projection_count) return;
    require_addressable(destination, builder->at);
    MirPlace prepared = mir_local(builder->body, destination->local);
    for (uint32_t i = 0; i < destination->projection_count; i++) {
        Projection step = destination->projections[i];
        if (step.kind == PROJECT_DEREF) prepared = snapshot(builder, prepared);
        if (step.kind == PROJECT_INDEX) step.index = snapshot(builder, mir_local(builder->body, step.index)).local;
        prepared = mir_project(prepared, step);
    }
    *destination = prepared;
}

void prepare_destinations(Body *body) {
    for (BlockId block = 0; block < body->blocks.count; block++) {
        Terminator *terminator = &body->blocks.items[block].terminator;
        MirBuilder builder = {body, block, terminator->at};
        if (terminator->kind == TERMINATOR_CALL) prepare(&builder, &terminator->place);
        if (terminator->kind != TERMINATOR_ASM) continue;
        vec_each (operand, &terminator->assembly->operands)
            if (operand->has_output) prepare(&builder, &operand->output);
    }
}
