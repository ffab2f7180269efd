/* Inlines small callees. Each call grows by at most a fixed size, so the program grows at most in proportion. */
#include "importer/model/build.h"
#include "importer/passes/simplify/steps.h"
#include "support/map.h"
#include "support/scratch.h"
#include <string.h>

/* In statements and blocks. Code that takes a closure seldom has a second caller, and gains the most. */
enum { SMALL = 48, HINTED = 120, TAKES_CLOSURE = 400, INSISTED = 1000 };

typedef struct {
    bool *is_only_read; /* for each local up to the last parameter */
} Offer;

static Map offers;

static bool mentions_closure(TypeList types, unsigned depth) {
    for (uint32_t i = 0; depth && i < types.count; i++)
        if (types.items[i]->kind == TYPE_CLOSURE || mentions_closure(types.items[i]->args, depth - 1)) return true;
    return false;
}

static bool is_worth_inlining(const Instance *instance, uint32_t size) {
    Text hint = {0};
    bool is_function = instance->kind == INSTANCE_ITEM && instance->item->kind == ITEM_FUNCTION;
    bool is_hinted = !is_function || item_attribute(instance->item, "inline", &hint);
    if (text_is(hint, "never")) return false;
    if (text_is(hint, "always")) return size <= INSISTED;
    if (size <= (is_hinted ? HINTED : SMALL)) return true;
    return size <= TAKES_CLOSURE && (!is_function || mentions_closure(instance->args, 3));
}

/* Whether a statement of the PTX is a directive, as one that declares `.shared` storage is, or has a label. */
static bool declares_something(const InlineAsm *assembly) {
    char previous = ';';
    vec_each (piece, &assembly->pieces) {
        for (size_t i = 0; i < piece->text.length; i++) {
            char letter = piece->text.start[i];
            bool is_doubled = previous == ':' || (i + 1 < piece->text.length && piece->text.start[i + 1] == ':');
            if ((letter == ':' && !is_doubled) || (letter == '.' && strchr(";{} \t\n/", previous))) return true;
            previous = letter;
        }
        if (piece->operand >= 0) previous = '0';
    }
    return false;
}

void offer_for_inlining(const Instance *instance) {
    Body *body = instance->body;
    uint32_t size = 0;
    vec_each (block, &body->blocks) {
        const Terminator *terminator = &block->terminator;
        if (terminator->kind == TERMINATOR_CALL && terminator->callee == instance) return;
        if (terminator->kind == TERMINATOR_ASM && declares_something(terminator->assembly)) return;
        size += block->statements.count + 1 + (terminator->cases.count / 2);
    }
    for (LocalId local = 1; local <= body->parameter_count; local++)
        if (!layout_of(body->locals.items[local].type)->is_sized) return;
    if (!is_worth_inlining(instance, size)) return;

    const Usage *usage = count_usage(body);
    Offer offer = {NEW_ARRAY(bool, body->parameter_count + 1)};
    for (LocalId local = 1; local <= body->parameter_count; local++)
        offer.is_only_read[local] = usage[local].writes == 1 && !usage[local].addresses;
    map_put(&offers, instance, 0, arena_copy(&offer, sizeof offer));
}

static const Offer *offer_for(const Terminator *call) {
    const Offer *offer = call->kind == TERMINATOR_CALL && call->callee ? map_get(&offers, call->callee, 0) : NULL;
    return offer && call->args.count == call->callee->body->parameter_count ? offer : NULL;
}

typedef struct {
    Body *body;
    const Usage *usage; /* before any inlining */
    uint32_t *mentions; /* of each local, as the root of the call's operands and destination */
    Terminator call;
    const Body *callee;
    LocalId *locals; /* the caller's local for each of the callee's */
} Inliner;

static void count_mentions(Inliner *inliner, int step) {
    inliner->mentions[inliner->call.place.local] += step;
    vec_each (argument, &inliner->call.args)
        if (argument->kind != OPERAND_CONSTANT) inliner->mentions[argument->place.local] += step;
}

/* Whether the callee's `local` can simply be the caller's `place`, with no copy between them. */
static bool can_share(const Inliner *inliner, LocalId local, const MirPlace *place) {
    return !place->projection_count && place->type == inliner->callee->locals.items[local].type &&
           inliner->mentions[place->local] == 1;
}

static bool shares_result(const Inliner *inliner) {
    const MirPlace *place = &inliner->call.place;
    return can_share(inliner, 0, place) &&
           (!inliner->usage[place->local].addresses || layout_of(place->type)->size > LARGE_RESULT);
}

static bool shares_parameter(const Inliner *inliner, const Offer *offer, LocalId local) {
    const Operand *argument = &inliner->call.args.items[local - 1];
    if (argument->kind == OPERAND_CONSTANT || !can_share(inliner, local, &argument->place)) return false;
    if (argument->kind == OPERAND_MOVE && type_is_in_memory(argument->place.type)) return true;
    return offer->is_only_read[local] && !inliner->usage[argument->place.local].addresses;
}

static void bind_locals(Inliner *inliner, const Offer *offer, BlockId calling) {
    const Body *callee = inliner->callee;
    MirBuilder builder = {inliner->body, calling, inliner->call.at};
    count_mentions(inliner, 1);
    for (LocalId local = 0; local < callee->locals.count; local++) {
        bool is_parameter = local && local <= callee->parameter_count;
        if (!local && shares_result(inliner)) {
            inliner->locals[local] = inliner->call.place.local;
        } else if (is_parameter && shares_parameter(inliner, offer, local)) {
            inliner->locals[local] = inliner->call.args.items[local - 1].place.local;
        } else {
            inliner->locals[local] = inliner->body->locals.count;
            vec_push(&inliner->body->locals, callee->locals.items[local]);
            if (is_parameter)
                mir_assign(&builder, mir_local(inliner->body, inliner->locals[local]),
                           (Rvalue){.operand_count = 1, .operands = &inliner->call.args.items[local - 1]});
        }
    }
    count_mentions(inliner, -1);
}

/* Library code has no positions and takes the call's. So does what a callee that tracks its caller would pass on. */
static void relocate(Block *block, const Terminator *call) {
    vec_each (statement, &block->statements)
        if (!statement->at.file) statement->at = call->at;
    Terminator *terminator = &block->terminator;
    if (call->callee->tracks_caller && !terminator->is_own_location) {
        terminator->at = call->at;
        terminator->is_own_location = call->is_own_location;
    } else {
        if (!terminator->at.file) terminator->at = call->at;
        terminator->is_own_location = terminator->at.file != NULL;
    }
}

/* The block that the callee's returns go to. */
static BlockId add_landing(const Inliner *inliner) {
    const Terminator *call = &inliner->call;
    if (call->target == NO_BLOCK) return mir_add_block(inliner->body);
    if (inliner->locals[0] == call->place.local) return call->target;
    MirBuilder builder = {inliner->body, mir_add_block(inliner->body), call->at};
    mir_assign(&builder, call->place, mir_use(mir_move(mir_local(inliner->body, inliner->locals[0]))));
    mir_goto(&builder, call->target);
    return builder.block;
}

static void inline_call(Inliner *inliner, const Offer *offer, BlockId calling) {
    Body *body = inliner->body;
    ScratchMark mark = scratch_mark();
    inliner->call = body->blocks.items[calling].terminator;
    inliner->callee = inliner->call.callee->body;
    inliner->locals = SCRATCH_ARRAY(LocalId, inliner->callee->locals.count);
    bind_locals(inliner, offer, calling);
    BlockId landing = add_landing(inliner);
    BlockId first = body->blocks.count;
    vec_each (original, &inliner->callee->blocks) {
        Block block = block_copy(original);
        block_renumber_locals(&block, inliner->locals);
        relocate(&block, &inliner->call);
        for (uint32_t edge = successor_count(&block.terminator); edge--;)
            *successor_slot(&block.terminator, edge) += first;
        if (block.terminator.kind == TERMINATOR_RETURN) {
            block.terminator.kind = TERMINATOR_GOTO;
            block.terminator.target = landing;
        }
        vec_push(&body->blocks, block);
    }
    mir_goto(&(MirBuilder){body, calling, inliner->call.at}, first);
    scratch_release(mark);
}

/* `MaybeUninit` asks this of every value that it gives out. */
static bool is_passing_check(const Terminator *call) {
    const Instance *callee = call->kind == TERMINATOR_CALL ? call->callee : NULL;
    return callee && callee->kind == INSTANCE_INTRINSIC && call->target != NO_BLOCK &&
           strcmp(callee->item->name, "assert_inhabited") == 0 && !layout_of(callee->args.items[0])->is_uninhabited;
}

void inline_calls(Body *body) {
    uint32_t own_blocks = body->blocks.count;
    const Offer **found = SCRATCH_ARRAY(const Offer *, own_blocks);
    uint32_t blocks = own_blocks, locals = body->locals.count;
    for (BlockId id = 0; id < own_blocks; id++) {
        const Terminator *call = &body->blocks.items[id].terminator;
        if (is_passing_check(call)) mir_goto(&(MirBuilder){body, id, call->at}, call->target);
        if (!(found[id] = offer_for(call))) continue;
        blocks += call->callee->body->blocks.count + 1;
        locals += call->callee->body->locals.count;
    }
    if (blocks == own_blocks) return;
    Inliner inliner = {body, count_usage(body), .mentions = SCRATCH_ARRAY(uint32_t, body->locals.count)};
    vec_reserve(&body->blocks, blocks);
    vec_reserve(&body->locals, locals);
    for (BlockId id = 0; id < own_blocks; id++)
        if (found[id]) inline_call(&inliner, found[id], id);
}
