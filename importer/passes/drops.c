#include "importer/passes/drops.h"
#include "importer/model/build.h"
#include "importer/model/walk.h"
#include "importer/resolve/instances/shim.h"
#include "importer/resolve/instantiate/instantiate.h"
#include "support/map.h"
#include "support/scratch.h"

/* A proof that would go deeper fails, which only keeps a call. */
enum { DEEPEST_PROOF = 64 };

typedef enum { UNSEEN, IN_PROGRESS, PROVEN, FAILED } ProofState;

static bool instance_is_inert(Instance *instance, unsigned depth);

static Instance *glue_of(const Type *type) {
    return instance_intern((Instance){.kind = INSTANCE_DROP_GLUE, .args = TYPE_LIST(type)});
}

static bool drop_is_inert(const Type *type, unsigned depth) {
    return !type_needs_drop(type) || instance_is_inert(glue_of(type), depth);
}

static bool statement_is_inert(const Statement *statement) {
    return statement->kind == STATEMENT_ASSUME ||
           (statement->kind != STATEMENT_COPY && !mir_is_indirect(&statement->place));
}

static bool terminator_is_inert(const Terminator *terminator, unsigned depth) {
    switch (terminator->kind) {
    case TERMINATOR_DROP: return drop_is_inert(terminator->place.type, depth);
    case TERMINATOR_CALL:
        return terminator->callee && terminator->target != NO_BLOCK && !mir_is_indirect(&terminator->place) &&
               instance_is_inert(terminator->callee, depth);
    case TERMINATOR_ASSERT:
    case TERMINATOR_ASM: return false;
    default: return true;
    }
}

static bool block_is_inert(const Block *block, unsigned depth) {
    vec_each (statement, &block->statements)
        if (!statement_is_inert(statement)) return false;
    return terminator_is_inert(&block->terminator, depth);
}

/* An edge to a block in progress closes a loop. An edge to a proven one is only a join. */
static bool blocks_are_inert(const Body *body, unsigned depth) {
    ProofState *states = SCRATCH_ARRAY(ProofState, body->blocks.count);
    uint32_t *edges_taken = SCRATCH_ARRAY(uint32_t, body->blocks.count);
    BlockId *path = SCRATCH_ARRAY(BlockId, body->blocks.count);
    for (uint32_t length = 1; length;) {
        BlockId id = path[length - 1];
        const Block *block = &body->blocks.items[id];
        if (states[id] == UNSEEN && !block_is_inert(block, depth)) return false;
        states[id] = IN_PROGRESS;
        if (edges_taken[id] == successor_count(&block->terminator)) {
            states[id] = PROVEN;
            length--;
            continue;
        }
        BlockId next = successor_at(&block->terminator, edges_taken[id]++);
        if (states[next] == IN_PROGRESS) return false;
        if (states[next] == UNSEEN) path[length++] = next;
    }
    return true;
}

/* Whatever meets an instance in progress is itself part of a recursion, so its failure is final too. */
static bool instance_is_inert(Instance *instance, unsigned depth) {
    static Map states;
    if (!instance_has_body(instance) || depth == DEEPEST_PROOF) return false;
    ProofState *state = map_get(&states, instance, 0);
    if (state) return *state == PROVEN;
    state = NEW(ProofState);
    *state = IN_PROGRESS;
    map_put(&states, instance, 0, state);

    ScratchMark mark = scratch_mark();
    *state = blocks_are_inert(instance_body(instance, FOR_RUN_TIME), depth + 1) ? PROVEN : FAILED;
    scratch_release(mark);
    return *state == PROVEN;
}

/* The type that the terminator drops, or NULL. */
static const Type *dropped_type(const Terminator *terminator) {
    if (terminator->kind == TERMINATOR_DROP) return terminator->place.type;
    bool calls_glue = terminator->kind == TERMINATOR_CALL && terminator->callee &&
                      terminator->callee->kind == INSTANCE_DROP_GLUE && terminator->target != NO_BLOCK;
    return calls_glue ? terminator->callee->args.items[0] : NULL;
}

static void call_glue(MirBuilder *builder, MirPlace value, BlockId target) {
    Terminator call = {.kind = TERMINATOR_CALL, .callee = glue_of(value.type), .target = target};
    call.place = mir_add_local(builder->body, type_unit());
    vec_push(&call.args, mir_move(mir_temporary(builder, type_ptr(value.type, true), mir_address(value))));
    mir_terminate(builder, call);
}

void resolve_drops(Body *body) {
    for (BlockId block = 0; block < body->blocks.count; block++) {
        const Terminator *terminator = &body->blocks.items[block].terminator;
        const Type *type = dropped_type(terminator);
        if (!type) continue;
        MirBuilder builder = {body, block, terminator->at};
        if (drop_is_inert(type, 0))
            mir_goto(&builder, terminator->target);
        else if (terminator->kind == TERMINATOR_DROP)
            call_glue(&builder, terminator->place, terminator->target);
    }
}
