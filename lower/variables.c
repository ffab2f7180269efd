#include "lower/variables.h"
#include "importer/model/dominance.h"
#include "importer/model/walk.h"
#include "support/scratch.h"

/* Stands for the function's entry block, which comes before block 0. */
#define ENTRY NO_BLOCK

typedef struct BlockList {
    BlockId block;
    LLVMBasicBlockRef end; /* in a list of edges: the LLVM block that holds the branch */
    struct BlockList *next;
} BlockList;

typedef struct {
    LLVMBasicBlockRef start;
    uint32_t predecessor_count;
    BlockList *edges;    /* those built so far */
    BlockList *frontier; /* the joins where its dominance ends */
} BlockState;

typedef struct {
    BlockList *writers;
    bool has_placed_phis;
    LLVMValueRef latest[2]; /* the value of each part that was written last.. */
    BlockId latest_in[2];   /* ..and where */
} LocalState;

typedef struct {
    LLVMValueRef phi;
    BlockId block;
    LocalId local;
    unsigned part;
} Phi;

struct Variables {
    BlockId current;
    BlockState *blocks;
    LocalState *locals;
    const Dominance *dominance;
    Map values; /* by local, then block and part: the value at the block's end, unless `latest` has it */
    Map joins;  /* by local, then block: whether different values can meet there */
    VEC(Phi) phis;
};

static void prepend(BlockList **list, BlockId block, LLVMBasicBlockRef end) {
    BlockList *node = SCRATCH_ARRAY(BlockList, 1);
    *node = (BlockList){block, end, *list};
    *list = node;
}

static void note_writer(struct Variables *variables, LocalId local) {
    BlockList **writers = &variables->locals[local].writers;
    if (!*writers || (*writers)->block != variables->current) prepend(writers, variables->current, NULL);
}

static void survey_place(void *variables, MirPlace *place, Access access) {
    if (access == ACCESS_WRITE && !mir_is_indirect(place)) note_writer(variables, place->local);
}

static void survey_operand(void *variables, Operand *operand) {
    (void)variables;
    (void)operand;
}

static BlockId dominator_of(const struct Variables *variables, BlockId block) {
    return block ? variables->dominance[block].parent : ENTRY;
}

static void extend_frontiers(struct Variables *variables, BlockId from, BlockId join) {
    for (; from != dominator_of(variables, join); from = dominator_of(variables, from)) {
        BlockList **frontier = &variables->blocks[from].frontier;
        if (*frontier && (*frontier)->block == join) return;
        prepend(frontier, join, NULL);
    }
}

void variables_begin(Lowering *l) {
    Body *body = l->frame.body;
    struct Variables *variables = l->frame.variables = SCRATCH_ARRAY(struct Variables, 1);
    variables->blocks = SCRATCH_ARRAY(BlockState, body->blocks.count);
    variables->locals = SCRATCH_ARRAY(LocalState, body->locals.count);
    variables->dominance = dominance_of(body);
    variables->blocks[0].predecessor_count = 1;
    BlockList **predecessors = SCRATCH_ARRAY(BlockList *, body->blocks.count);
    for (BlockId id = 0; id < body->blocks.count; id++) {
        Block *block = &body->blocks.items[id];
        variables->current = id;
        visit_block(block, &(MirVisitor){survey_operand, survey_place, variables});
        for (uint32_t edge = 0; edge < successor_count(&block->terminator); edge++) {
            BlockId target = successor_at(&block->terminator, edge);
            variables->blocks[target].predecessor_count++;
            prepend(&predecessors[target], id, NULL);
        }
    }
    for (BlockId id = 0; id < body->blocks.count; id++)
        for (const BlockList *from = predecessors[id]; from; from = from->next)
            extend_frontiers(variables, from->block, id);
    variables->current = ENTRY;
    for (LocalId local = 1; local <= body->parameter_count; local++) note_writer(variables, local);
}

bool enter_block(Lowering *l, BlockId block) {
    LLVMBasicBlockRef start = l->frame.variables->blocks[block].start;
    if (!start) return false; /* a dead end that its switch left out */
    if (!LLVMGetBasicBlockParent(start)) LLVMAppendExistingBasicBlock(l->frame.function, start);
    LLVMPositionBuilderAtEnd(l->builder, start);
    l->frame.variables->current = block;
    return true;
}

LLVMBasicBlockRef edge_to(Lowering *l, BlockId target) {
    BlockState *state = &l->frame.variables->blocks[target];
    if (!state->start) state->start = LLVMCreateBasicBlockInContext(l->context, "");
    prepend(&state->edges, l->frame.variables->current, LLVMGetInsertBlock(l->builder));
    return state->start;
}

void continue_in(Lowering *l, BlockId target) {
    struct Variables *variables = l->frame.variables;
    BlockState *state = &variables->blocks[target];
    if (state->predecessor_count == 1 && dominator_of(variables, target) == variables->current)
        state->start = LLVMGetInsertBlock(l->builder);
    else
        LLVMBuildBr(l->builder, edge_to(l, target));
}

static uint64_t value_key(BlockId block, unsigned part) { return (uint64_t)block * 2 + part; }

void variable_write(Lowering *l, LocalId local, unsigned part, LLVMValueRef value) {
    struct Variables *variables = l->frame.variables;
    LocalState *state = &variables->locals[local];
    if (state->latest[part] && state->latest_in[part] != variables->current)
        map_put(&variables->values, state, value_key(state->latest_in[part], part), state->latest[part]);
    state->latest[part] = value;
    state->latest_in[part] = variables->current;
}

/* The iterated dominance frontier of the writers. */
static void place_phis(struct Variables *variables, LocalState *state) {
    state->has_placed_phis = true;
    for (BlockList *pending = state->writers; pending;) {
        BlockId block = pending->block;
        pending = pending->next;
        if (block == ENTRY) continue;
        for (const BlockList *join = variables->blocks[block].frontier; join; join = join->next) {
            if (map_get(&variables->joins, state, join->block)) continue;
            map_put(&variables->joins, state, join->block, state);
            prepend(&pending, join->block, NULL);
        }
    }
}

static LLVMValueRef add_phi(Lowering *l, Phi phi, LLVMTypeRef type) {
    struct Variables *variables = l->frame.variables;
    LLVMBasicBlockRef start = variables->blocks[phi.block].start;
    LLVMPositionBuilder(l->stack_builder, start, LLVMGetFirstInstruction(start));
    phi.phi = LLVMBuildPhi(l->stack_builder, type, "");
    vec_push(&variables->phis, phi);
    map_put(&variables->values, &variables->locals[phi.local], value_key(phi.block, phi.part), phi.phi);
    return phi.phi;
}

static LLVMValueRef value_in(Lowering *l, BlockId block, LocalId local, unsigned part, LLVMTypeRef type) {
    struct Variables *variables = l->frame.variables;
    LocalState *state = &variables->locals[local];
    LLVMValueRef latest = state->latest[part];
    BlockId writer = state->latest_in[part];
    if (latest && writer == block) return latest;
    if (latest && !state->writers->next &&
        (writer == ENTRY || (block != ENTRY && dominates(variables->dominance, writer, block))))
        return latest;

    if (!state->has_placed_phis) place_phis(variables, state);
    LLVMValueRef value = NULL;
    for (BlockId above = block; !value; above = dominator_of(variables, above)) {
        value = latest && above == writer ? latest : map_get(&variables->values, state, value_key(above, part));
        if (above == ENTRY) break;
        if (!value && map_get(&variables->joins, state, above))
            value = add_phi(l, (Phi){NULL, above, local, part}, type);
    }
    if (!value) value = LLVMGetUndef(type);
    map_put(&variables->values, state, value_key(block, part), value);
    return value;
}

LLVMValueRef variable_read(Lowering *l, LocalId local, unsigned part, LLVMTypeRef type) {
    return value_in(l, l->frame.variables->current, local, part, type);
}

void variables_finish(Lowering *l) {
    struct Variables *variables = l->frame.variables;
    for (uint32_t next = 0; next < variables->phis.count; next++) {
        Phi phi = variables->phis.items[next];
        for (BlockList *edge = variables->blocks[phi.block].edges; edge; edge = edge->next) {
            LLVMValueRef value = value_in(l, edge->block, phi.local, phi.part, LLVMTypeOf(phi.phi));
            LLVMAddIncoming(phi.phi, &value, &edge->end, 1);
        }
    }
}
