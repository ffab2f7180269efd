/* A counted loop becomes a row of stages, each of which runs as many whole groups of iterations as are left: say 8 at a
 * time, then 4, 2 and 1. The loop itself stays, for what the stages leave and for when the pretest fails. */
#include "emit/analysis/alignment.h"
#include "emit/analysis/effects.h"
#include "emit/analysis/limits.h"
#include "emit/transform/copier.h"
#include "emit/transform/pointers.h"
#include "emit/transform/transform.h"

enum { TINY_BODY = 8, SMALL_BODY = 48, LARGEST_BODY = 120 };
enum { MOST_EARLY_BYTES = 128, MOST_STAGES = 6, LONGEST_LEAD = 3, WIDEST_PREDICATED = 2 };

typedef struct {
    unsigned width;
    bool repeats; /* or else it runs once at most */
    bool is_wide; /* it runs only if the streams that can widen are aligned */
} Stage;

typedef struct {
    Flow *flow;
    const Loop *loop;
    Nest *nest;
    const CountedExits *exits;
    LLVMBasicBlockRef exit; /* if the stages can run the last iteration too: where that goes */
    Streams streams;
    Stage stages[MOST_STAGES];
    unsigned stage_count;
    unsigned lead; /* iterations before the first stage */

    Copier copier;
    Values starts, steps; /* of the streams */
    Values pointers;      /* likewise, in the present group */
    Values results;       /* what `exit` takes from the last iteration, and no phi of the header does */
    /* What one iteration hands to the next: the stepped pointers, the header's phis, and the results. */
    Values state;
    /* All or none. An inner loop is often short, and is better off finding its pointers from a count in each stage. */
    uint32_t stepped_count;
} Unrolling;

static bool is_counted(const Unrolling *unrolling, const Node *block) {
    unsigned counted = 0;
    vec_each (exit, unrolling->exits) counted += exit->block == block;
    if (!counted) return false;
    LLVMValueRef branch = terminator_of(block);
    Claims parts = {0};
    bool stays_when = loop_holds(unrolling->loop, flow_block(unrolling->flow, LLVMGetSuccessor(branch, 0)));
    split_claim((Claim){LLVMGetCondition(branch), stays_when}, &parts);
    return parts.count == counted;
}

/* Whether anything but the counted exits can keep an iteration from starting. */
static bool can_end_early(const Unrolling *unrolling) {
    vec_each (block, &unrolling->loop->blocks) {
        LLVMValueRef terminator = terminator_of(*block);
        each_instruction (instruction, (*block)->ref) {
            if (instruction != terminator && !LLVMIsAPHINode(instruction) && motion_of(instruction) == MOTION_FIXED &&
                !is_synchronization(instruction))
                return true;
        }
        if (is_counted(unrolling, *block)) continue;
        LLVMBasicBlockRef certain = certain_successor(terminator, NULL);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
            LLVMBasicBlockRef next = certain ? certain : LLVMGetSuccessor(terminator, i);
            if (!loop_holds(unrolling->loop, flow_block(unrolling->flow, next))) return true;
        }
    }
    return false;
}

static bool only_decides(LLVMValueRef condition, LLVMValueRef branch) {
    while (condition != branch && has_one_use(condition) && !LLVMIsAPHINode(condition))
        condition = LLVMGetUser(LLVMGetFirstUse(condition));
    return condition == branch;
}

/* The stages pretend that every iteration goes on. The last one must not be able to tell. */
static LLVMBasicBlockRef find_last_exit(const Unrolling *unrolling) {
    const Loop *loop = unrolling->loop;
    LLVMValueRef branch = terminator_of(loop->latch);
    vec_each (exit, unrolling->exits) {
        if (exit->block != loop->latch || !only_decides(exit->stays.value, branch)) return NULL;
    }
    if (!is_counted(unrolling, loop->latch)) return NULL;
    return LLVMGetSuccessor(branch, LLVMGetSuccessor(branch, 0) == loop->header->ref);
}

static bool has_check(const Loop *loop) {
    vec_each (block, &loop->blocks) {
        Check check;
        if (find_check((*block)->ref, &check)) return true;
    }
    return false;
}

static unsigned choose_width(const Unrolling *unrolling, unsigned work) {
    int64_t early_bytes = 0;
    bool reads_bytes = false;
    vec_each (access, &unrolling->streams.accesses) {
        early_bytes += access->is_early ? access_size(access->instruction) : 0;
        reads_bytes |= access->is_early && unrolling->streams.streams.items[access->stream].step.constant == 1;
    }
    if (!unrolling->streams.streams.count) return 0;
    unsigned width = work <= TINY_BODY ? 8 : work <= SMALL_BODY ? 4 : work <= LARGEST_BODY && early_bytes ? 2 : 0;
    /* A gather waits for memory twice in each group, and bytes need 16 to make one wide load. */
    bool gathers = has_check(unrolling->loop) && !unrolling->loop->parent;
    if (work <= TINY_BODY && (gathers || reads_bytes)) width = WIDEST_ACCESS;
    while (width > 1 && width * early_bytes > MOST_EARLY_BYTES) width /= 2;
    return width;
}

/* The iterations that bring a loop which starts at, say, index 1 to where its wide loads are whole. */
static unsigned count_lead(const Streams *streams) {
    vec_each (access, &streams->accesses) {
        const Stream *stream = &streams->streams.items[access->stream];
        if (!stream->can_widen) continue;
        if (stream->step.constant != access_size(access->instruction)) return 0;
        uint64_t lead = (-(uint64_t)access->offset % WIDEST_ACCESS) / (uint64_t)stream->step.constant;
        return lead <= LONGEST_LEAD ? (unsigned)lead : 0;
    }
    return 0;
}

static unsigned plan_stages(Unrolling *unrolling, unsigned width, bool is_tiny) {
    unsigned copies = 0;
    Stage *stage = unrolling->stages;
    /* A short inner loop whose alignment changes from one run to the next would spend more on choosing than it saves.
     */
    bool is_worth_widening = !is_tiny || !unrolling->loop->parent ||
                             has_steady_alignment(unrolling->flow, unrolling->loop, &unrolling->streams);
    if (is_worth_widening && choose_wide_streams(&unrolling->streams, unrolling->nest, width)) {
        unrolling->lead = is_tiny && width > LONGEST_LEAD ? count_lead(&unrolling->streams) : 0;
        *stage++ = (Stage){width, true, true};
        width = width > 2 ? width / 2 : 0;
    }
    if (width) *stage++ = (Stage){width, true, false};
    /* ptxas predicates a short stage unless it is a loop, and an inner loop would pay for that in every run. */
    while (is_tiny && (width /= 2) && stage < unrolling->stages + MOST_STAGES)
        *stage++ = (Stage){width, unrolling->loop->parent && width > WIDEST_PREDICATED, false};
    unrolling->stage_count = (unsigned)(stage - unrolling->stages);
    while (stage-- > unrolling->stages) copies += stage->width;
    return copies + unrolling->lead;
}

static LLVMValueRef build_address(const Unrolling *unrolling, uint32_t stream, unsigned iteration, int64_t offset) {
    LLVMBuilderRef builder = builder_at_end(unrolling->copier.open);
    LLVMValueRef step = unrolling->steps.items[stream], pointer = unrolling->pointers.items[stream];
    LLVMValueRef moved =
        iteration ? LLVMBuildMul(builder, step, number_like(step, iteration), "") : number_like(step, 0);
    if (LLVMIsConstant(moved))
        return build_byte_offset(builder, pointer, build_sum(builder, moved, number_like(step, offset)));
    return build_byte_offset(builder, build_byte_offset(builder, pointer, moved), number_like(step, offset));
}

static void aim_access(const Unrolling *unrolling, Stage stage, const StreamAccess *access, unsigned iteration,
                       LLVMValueRef copy, LLVMValueRef address) {
    LLVMSetOperand(copy, (unsigned)address_index(copy), address);
    const Stream *stream = &unrolling->streams.streams.items[access->stream];
    if (stage.is_wide && stream->can_widen)
        raise_alignment(copy,
                        (uint64_t)access->offset + ((uint64_t)stream->step.constant * (unrolling->lead + iteration)),
                        WIDEST_ACCESS);
}

/* For each iteration and access: the load itself if it is early, else its address. */
static Values start_group(const Unrolling *unrolling, Stage stage) {
    Values prepared = {0};
    for (unsigned i = 0; i < stage.width; i++) {
        vec_each (access, &unrolling->streams.accesses) {
            LLVMValueRef value = build_address(unrolling, access->stream, i, access->offset);
            if (access->is_early) {
                LLVMValueRef load = LLVMInstructionClone(access->instruction);
                aim_access(unrolling, stage, access, i, load, value);
                forget_promises(load);
                place(builder_at_end(unrolling->copier.open), load);
                value = load;
            }
            vec_push(&prepared, value);
        }
    }
    return prepared;
}

static void load_state(Unrolling *unrolling) {
    const LLVMValueRef *value = unrolling->state.items + unrolling->stepped_count;
    each_phi (phi, unrolling->loop->header->ref) copier_set(&unrolling->copier, phi, *value++);
}

/* An iterator's pointer need not be kept beside the stream that moves with it. */
static void borrow_pointers(Unrolling *unrolling) {
    each_phi (phi, unrolling->loop->header->ref) {
        Affine affine;
        if (!is_pointer(phi) ||
            !as_affine(unrolling->flow, unrolling->loop, polynomial_of(&unrolling->nest->algebra, phi), &affine))
            continue;
        uint32_t stream = find_stream(&unrolling->streams, &affine);
        if (stream < unrolling->steps.count)
            copier_set(&unrolling->copier, phi, build_address(unrolling, stream, 0, affine.start.constant));
    }
}

static void advance_state(Unrolling *unrolling) {
    LLVMValueRef *value = unrolling->state.items + unrolling->stepped_count;
    LLVMBasicBlockRef latch = unrolling->loop->latch->ref;
    each_phi (phi, unrolling->loop->header->ref) *value++ = copier_get(&unrolling->copier, incoming_from(phi, latch));
    vec_each (result, &unrolling->results) *value++ = copier_get(&unrolling->copier, *result);
    copier_advance(&unrolling->copier);
}

static void find_pointers(Unrolling *unrolling, LLVMValueRef done) {
    unrolling->pointers = (Values){0};
    for (uint32_t i = 0; i < unrolling->stepped_count; i++) vec_push(&unrolling->pointers, unrolling->state.items[i]);
    LLVMBuilderRef builder = builder_at_end(unrolling->copier.open);
    for (uint32_t i = unrolling->stepped_count; i < unrolling->steps.count; i++) {
        LLVMValueRef wide = LLVMBuildSExt(builder, done, integer_type(builder, 64), "");
        LLVMValueRef moved = LLVMIsNull(wide) ? wide : LLVMBuildMul(builder, wide, unrolling->steps.items[i], "");
        vec_push(&unrolling->pointers, build_byte_offset(builder, unrolling->starts.items[i], moved));
    }
}

static void copy_group(Unrolling *unrolling, Stage stage, LLVMValueRef done) {
    Copier *copier = &unrolling->copier;
    find_pointers(unrolling, done);
    const LLVMValueRef *prepared = start_group(unrolling, stage).items;
    uint32_t access_count = unrolling->streams.accesses.count;
    const StreamAccess *accesses = unrolling->streams.accesses.items;
    load_state(unrolling);
    borrow_pointers(unrolling);
    for (unsigned i = 0; i < stage.width; i++) {
        vec_each (exit, unrolling->exits) copier_assume(copier, exit->stays);
        for (uint32_t j = 0; j < access_count; j++)
            if (accesses[j].is_early) copier_set(copier, accesses[j].instruction, prepared[(i * access_count) + j]);
        copy_iteration(copier);
        for (uint32_t j = 0; j < access_count; j++) {
            LLVMValueRef copy = copier_get(copier, accesses[j].instruction);
            if (!accesses[j].is_early && copy != accesses[j].instruction)
                aim_access(unrolling, stage, &accesses[j], i, copy, prepared[(i * access_count) + j]);
        }
        advance_state(unrolling);
        if (copier->open) continue;
        /* The iteration always leaves, so what follows is dead. */
        copier->open = new_block_before(unrolling->loop->preheader->ref);
        vec_each (value, &unrolling->state) *value = LLVMGetPoison(LLVMTypeOf(*value));
        return;
    }
    for (uint32_t i = 0; i < unrolling->stepped_count; i++)
        unrolling->state.items[i] = build_address(unrolling, i, stage.width, 0);
}

static Values build_phis(const Values *values, LLVMBasicBlockRef from, LLVMBasicBlockRef block) {
    Values phis = {0};
    vec_each (value, values) {
        vec_push(&phis, LLVMBuildPhi(builder_at_end(block), LLVMTypeOf(*value), ""));
        add_incoming(vec_last(&phis), *value, from);
    }
    return phis;
}

static void extend_phis(const Values *phis, const Values *values, LLVMBasicBlockRef from) {
    for (uint32_t i = 0; i < phis->count; i++) add_incoming(phis->items[i], values->items[i], from);
}

static LLVMValueRef build_nonzero(LLVMBuilderRef builder, LLVMValueRef number) {
    return LLVMBuildICmp(builder, LLVMIntNE, number, number_like(number, 0), "");
}

/* Runs `share` iterations after the `first` ones. Returns how many are done then. */
static LLVMValueRef build_stage(Unrolling *unrolling, Stage stage, LLVMValueRef first, LLVMValueRef share) {
    if (LLVMIsNull(share)) return first;
    LLVMBasicBlockRef before = unrolling->copier.open, original = unrolling->loop->preheader->ref;
    LLVMBasicBlockRef body = new_block_before(original), after = new_block_before(original);
    LLVMBuilderRef builder = builder_at_end(before);
    LLVMValueRef end = build_sum(builder, first, share), count = first;
    bool counts_down = unrolling->stepped_count != 0;
    LLVMBuildCondBr(builder, build_nonzero(builder, share), body, after);
    Values results = build_phis(&unrolling->state, before, after), carried = {0};
    if (stage.repeats) {
        carried = build_phis(&unrolling->state, before, body);
        for (uint32_t i = 0; i < carried.count; i++) unrolling->state.items[i] = carried.items[i];
        count = LLVMBuildPhi(builder_at_end(body), LLVMTypeOf(share), "");
        add_incoming(count, counts_down ? share : first, before);
    }
    unrolling->copier.open = body;
    copy_group(unrolling, stage, count);

    LLVMBasicBlockRef last = unrolling->copier.open;
    builder = builder_at_end(last);
    if (stage.repeats) {
        LLVMValueRef next =
            LLVMBuildBinOp(builder, counts_down ? LLVMSub : LLVMAdd, count, number_like(count, stage.width), "");
        LLVMValueRef goes_on = LLVMBuildICmp(builder, LLVMIntNE, next, counts_down ? number_like(end, 0) : end, "");
        add_incoming(count, next, last);
        extend_phis(&carried, &unrolling->state, last);
        request_unroll(LLVMBuildCondBr(builder, goes_on, body, after),
                       unrolling->loop->parent || stage.width != unrolling->stages[0].width ? UNROLL_NEVER
                                                                                            : UNROLL_DONE);
    } else {
        LLVMBuildBr(builder, after);
    }
    extend_phis(&results, &unrolling->state, last);
    LLVMMoveBasicBlockAfter(after, last);
    unrolling->state = results;
    unrolling->copier.open = after;
    return end;
}

/* Where the state holds what the latch leaves in the value. */
static uint32_t place_in_state(const Unrolling *unrolling, LLVMValueRef value) {
    uint32_t index = unrolling->stepped_count;
    each_phi (phi, unrolling->loop->header->ref) {
        if (incoming_from(phi, unrolling->loop->latch->ref) == value) return index;
        index++;
    }
    vec_each (result, &unrolling->results) {
        if (*result == value) break;
        index++;
    }
    return index;
}

/* If it fits 32 bits, one instruction adds any multiple of it to a pointer. */
static LLVMValueRef build_short_step(Pretest *pretest, Polynomial step) {
    LLVMValueRef whole = pretest_value(pretest, step);
    if (LLVMIsConstant(whole)) return whole;
    LLVMBuilderRef builder = pretest_builder(pretest);
    LLVMValueRef low =
        LLVMBuildSExt(builder, LLVMBuildTrunc(builder, whole, integer_type(builder, 32), ""), LLVMTypeOf(whole), "");
    pretest_compare(pretest, low, LLVMIntEQ, whole);
    return low;
}

static void start_state(Unrolling *unrolling) {
    for (uint32_t i = 0; i < unrolling->streams.streams.count; i++) {
        vec_push(&unrolling->starts, build_stream_start(unrolling->flow, unrolling->loop, &unrolling->streams, i));
        vec_push(&unrolling->steps,
                 build_short_step(&unrolling->nest->pretest, unrolling->streams.streams.items[i].step));
    }
    /* So that the loop itself keeps nothing else in registers meanwhile. */
    if (unrolling->loop->parent) step_pointers_from(unrolling->loop, &unrolling->streams, unrolling->starts.items);
    unrolling->stepped_count = unrolling->loop->parent ? 0 : unrolling->starts.count;
    for (uint32_t i = 0; i < unrolling->stepped_count; i++) vec_push(&unrolling->state, unrolling->starts.items[i]);
    each_phi (phi, unrolling->loop->header->ref)
        vec_push(&unrolling->state, incoming_from(phi, unrolling->loop->preheader->ref));
    if (!unrolling->exit) return;
    each_phi (phi, unrolling->exit) {
        LLVMValueRef result = incoming_from(phi, unrolling->loop->latch->ref);
        if (place_in_state(unrolling, result) < unrolling->state.count) continue;
        vec_push(&unrolling->results, result);
        vec_push(&unrolling->state, LLVMGetPoison(LLVMTypeOf(phi)));
    }
}

static LLVMValueRef build_aligned(const Unrolling *unrolling, LLVMBuilderRef builder) {
    Values pointers = {0};
    for (uint32_t i = 0; i < unrolling->steps.count; i++)
        if (unrolling->streams.streams.items[i].can_widen) vec_push(&pointers, unrolling->starts.items[i]);
    return build_are_aligned(builder, pointers.items, pointers.count, WIDEST_ACCESS);
}

/* Fills `shares`, and returns the number of iterations that no stage runs. */
static LLVMValueRef divide_iterations(const Unrolling *unrolling, LLVMValueRef count, LLVMValueRef *shares) {
    LLVMBuilderRef builder = pretest_builder(&unrolling->nest->pretest);
    LLVMValueRef left = count;
    for (unsigned i = 0; i < unrolling->stage_count; i++) {
        Stage stage = unrolling->stages[i];
        int64_t width = stage.width;
        shares[i] =
            LLVMBuildAnd(builder, stage.repeats ? left : count, number_like(count, stage.repeats ? -width : width), "");
        left = LLVMBuildAnd(builder, count, number_like(count, width - 1), "");
        if (!stage.is_wide) continue;
        LLVMValueRef is_aligned = build_aligned(unrolling, builder);
        shares[i] = LLVMBuildSelect(builder, is_aligned, shares[i], number_like(count, 0), "");
        left = LLVMBuildSelect(builder, is_aligned, left, count, "");
    }
    return left;
}

/* Counters are computed afresh, so that the stages need not keep them. NULL for any other value. */
static LLVMValueRef build_counter(const Unrolling *unrolling, LLVMValueRef value, LLVMValueRef iteration,
                                  LLVMBasicBlockRef into) {
    Affine affine;
    if (!as_affine(unrolling->flow, unrolling->loop, polynomial_of(&unrolling->nest->algebra, value), &affine))
        return NULL;
    if (is_pointer(value) &&
        (!polynomial_base(&affine.start) || LLVMTypeOf(polynomial_base(&affine.start)) != LLVMTypeOf(value)))
        return NULL;
    LLVMBuilderRef builder = builder_at_end(into);
    LLVMValueRef step = polynomial_build(builder, affine.step);
    LLVMValueRef moved =
        LLVMBuildMul(builder, step, LLVMBuildIntCast2(builder, iteration, LLVMTypeOf(step), false, ""), "");
    return is_pointer(value) ? build_byte_offset(builder, polynomial_build_pointer(builder, affine.start), moved)
                             : build_sum(builder, polynomial_build(builder, affine.start), moved);
}

static void resume_loop(Unrolling *unrolling, LLVMBasicBlockRef from, LLVMValueRef done) {
    load_state(unrolling);
    each_phi (phi, unrolling->loop->header->ref) {
        LLVMValueRef counter = build_counter(unrolling, phi, done, from);
        if (counter) copier_set(&unrolling->copier, phi, counter);
    }
    copier_resume(&unrolling->copier, from);
}

static void finish_stages(Unrolling *unrolling, LLVMValueRef count, LLVMValueRef left) {
    LLVMBasicBlockRef last = unrolling->copier.open;
    if (unrolling->exit) {
        LLVMValueRef last_iteration = LLVMBuildSub(builder_at_end(last), count, number_like(count, 1), "");
        each_phi (phi, unrolling->exit) {
            LLVMValueRef result = incoming_from(phi, unrolling->loop->latch->ref);
            LLVMValueRef counter = build_counter(unrolling, result, last_iteration, last);
            add_incoming(phi, counter ? counter : unrolling->state.items[place_in_state(unrolling, result)], last);
        }
        LLVMBasicBlockRef rest = new_block_before(unrolling->loop->preheader->ref);
        LLVMBuilderRef builder = builder_at_end(last);
        LLVMBuildCondBr(builder, build_nonzero(builder, left), rest, unrolling->exit);
        last = rest;
    }
    resume_loop(unrolling, last, LLVMBuildSub(builder_at_end(last), count, left, ""));
}

static void build_stages(Unrolling *unrolling) {
    Pretest *pretest = &unrolling->nest->pretest;
    start_state(unrolling);
    LLVMValueRef passes = pretest_finish(pretest), count = build_repeats(unrolling->exits, pretest);
    LLVMBuilderRef builder = pretest_builder(pretest);
    /* As a polynomial, so that the last iteration cancels the `- 1` of the repeats. */
    Polynomial repeats = polynomial_of(&unrolling->nest->algebra, build_low_half(builder, count));
    count = polynomial_build(builder, polynomial_offset(repeats, unrolling->exit != NULL));
    LLVMValueRef lead = number_like(count, unrolling->lead), rest = count;
    if (unrolling->lead) {
        lead = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntUGE, count, lead, ""), lead,
                               number_like(count, 0), "");
        rest = LLVMBuildSub(builder, count, lead, "");
    }
    LLVMValueRef shares[MOST_STAGES], left = divide_iterations(unrolling, rest, shares);
    if (unrolling->stages[unrolling->stage_count - 1].width == 1 &&
        !unrolling->stages[unrolling->stage_count - 1].is_wide)
        left = number_like(count, 0);

    request_unroll(terminator_of(unrolling->loop->latch), LLVMIsNull(left) ? UNROLL_FALLBACK : UNROLL_NEVER);
    unrolling->copier = copier_start(unrolling->flow, unrolling->loop);
    copier_bypass(&unrolling->copier, passes, true);
    LLVMValueRef done = build_stage(unrolling, (Stage){unrolling->lead, false, false}, number_like(count, 0), lead);
    for (unsigned i = 0; i < unrolling->stage_count; i++)
        done = build_stage(unrolling, unrolling->stages[i], done, shares[i]);
    finish_stages(unrolling, count, left);
}

static bool unroll_in_stages(Flow *flow, const Loop *loop, const LoopBody *body, int request, Growth *growth) {
    Unrolling unrolling = {.flow = flow, .loop = loop, .nest = nest_of(flow, loop)};
    unrolling.exits = nest_exits(unrolling.nest, loop);
    if (!unrolling.exits->count) return false;
    unrolling.exit = find_last_exit(&unrolling);
    unrolling.streams = find_streams(unrolling.nest);
    choose_early_loads(&unrolling.streams, unrolling.nest, body, can_end_early(&unrolling));
    unsigned work = loop_work(&unrolling.nest->algebra),
             width = request > 0 ? (unsigned)request : choose_width(&unrolling, work);
    if (!width) return false;
    unsigned copies =
        plan_stages(&unrolling, width, work <= TINY_BODY && unrolling.streams.streams.count && width <= 16);
    if (request < 0 && !growth_take(growth, (long)copies * (work + 2))) return false;
    /* In a lone loop of one block, ptxas orders the loads better itself. */
    if (loop_is_straight(loop) && !loop->parent)
        vec_each (access, &unrolling.streams.accesses) access->is_early = false;
    build_stages(&unrolling);
    return true;
}

/* Each copy keeps its exits, so this is right for any loop, with barriers too. */
static void unroll_plainly(Flow *flow, const Loop *loop, unsigned factor) {
    Copier copier = copier_start(flow, loop);
    LLVMValueRef repeat = copy_as_loop(&copier, factor);
    if (repeat) request_unroll(repeat, UNROLL_NEVER);
}

static bool unroll_loop(Flow *flow, const Loop *loop, Growth *growth) {
    int request = unroll_request(loop);
    if (!loop_is_simple(flow, loop) || request == UNROLL_FALLBACK || request == UNROLL_NEVER) return false;
    if (request == UNROLL_FULLY) request = UNROLL_UNASKED; /* its length is not constant */
    if (loop->children.count && request < 0) return false;
    LoopBody body = loop_body(loop);
    if (request < 0 && (!body.has_distant_access || body.cost > 2 * LARGEST_BODY)) return false;
    bool fits_stages = !loop->children.count && !body.is_convergent && (request < 0 || !(request & (request - 1)));
    if (fits_stages && unroll_in_stages(flow, loop, &body, request, growth)) return true;
    if (request < 0 || body.is_unique) return false;
    unroll_plainly(flow, loop, (unsigned)request);
    return true;
}

/* Changing a loop outdates what is known of those inside and around it. */
static bool unroll_outside_in(Flow *flow, const Loop *loop, Growth *growth) {
    if (unroll_loop(flow, loop, growth)) return true;
    bool changed = step_pointers(flow, loop);
    vec_each (child, &loop->children) changed |= unroll_outside_in(flow, *child, growth);
    return changed;
}

bool unroll_counted_loops(LLVMValueRef function, Growth *growth) {
    Flow *flow = flow_of(function);
    bool changed = false;
    vec_each (loop, &flow->loops) {
        if (!(*loop)->parent) changed |= unroll_outside_in(flow, *loop, growth);
    }
    return changed;
}
