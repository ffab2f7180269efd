#include "emit/transform/streams.h"
#include "emit/analysis/alignment.h"
#include "emit/analysis/effects.h"
#include "emit/analysis/limits.h"
#include "lower/conventions.h"

/* Each takes two registers. */
enum { MOST_STREAMS = 12 };

uint32_t find_stream(const Streams *streams, const Affine *address) {
    uint32_t index = 0;
    for (; index < streams->streams.count; index++) {
        const Stream *stream = &streams->streams.items[index];
        if (polynomial_same_terms(&stream->start, &address->start) &&
            polynomial_same_terms(&stream->step, &address->step) && stream->step.constant == address->step.constant)
            break;
    }
    return index;
}

static void add_access(Streams *found, Nest *nest, LLVMValueRef access) {
    LLVMValueRef address = address_of(access);
    Affine affine;
    if (!as_affine(nest->algebra.flow, nest->algebra.scope, nest_polynomial(nest, address), &affine)) return;
    LLVMValueRef base = polynomial_base(&affine.start);
    if (!base || LLVMTypeOf(base) != LLVMTypeOf(address) || polynomial_is_zero(&affine.step)) return;
    if (is_local(base)) return;
    StreamAccess added = {
        .instruction = access, .stream = find_stream(found, &affine), .offset = affine.start.constant};
    affine.start.constant = 0;
    if (added.stream == MOST_STREAMS) return;
    if (added.stream == found->streams.count) vec_push(&found->streams, (Stream){affine.start, affine.step, false});
    vec_push(&found->accesses, added);
}

Streams find_streams(Nest *nest) {
    Streams found = {0};
    vec_each (block, &nest->algebra.scope->blocks) {
        each_instruction (instruction, (*block)->ref) {
            if (address_index(instruction) >= 0) add_access(&found, nest, instruction);
        }
    }
    return found;
}

static bool prove_inside_slice(Nest *nest, const Stream *stream, const StreamAccess *access) {
    const Loop *loop = nest->algebra.scope;
    LLVMValueRef base = polynomial_base(&stream->start);
    GivenSlice slice;
    if (!find_given_slice(base, &slice)) return false;
    int64_t within = access->offset % slice.element_size;
    if (within < 0) within += slice.element_size;
    Polynomial moved = polynomial_multiply(stream->step, polynomial_atom(64, counter_of(loop)));
    Polynomial index = polynomial_offset(polynomial_add(stream->start, 1, moved), access->offset - within);
    polynomial_extract(&index, base);
    int64_t beyond = (within + access_size(access->instruction) - 1) / slice.element_size;
    if (beyond || !polynomial_divide(&index, slice.element_size)) return false;
    Polynomial length = polynomial_atom(64, build_length(pretest_builder(&nest->pretest), &slice));
    return nest_prove_below(nest, loop->latch, index, length);
}

void choose_early_loads(Streams *streams, Nest *nest, const LoopBody *body, bool ends_early) {
    const Flow *flow = nest->algebra.flow;
    vec_each (access, &streams->accesses) {
        LLVMValueRef load = access->instruction;
        if (!is_plain_load(load) || (body->writes && motion_of(load) != MOTION_GUARDED)) continue;
        if (!node_dominates(flow_home(flow, load), nest->algebra.scope->latch)) continue;
        access->is_early = !ends_early || prove_inside_slice(nest, &streams->streams.items[access->stream], access);
    }
}

static bool has_neighbour(const Streams *streams, const Algebra *algebra, const StreamAccess *access) {
    int64_t step = streams->streams.items[access->stream].step.constant, size = access_size(access->instruction);
    if (size >= WIDEST_ACCESS) return false;
    vec_each (other, &streams->accesses) {
        if (other->stream != access->stream || opcode_of(other->instruction) != opcode_of(access->instruction))
            continue;
        uint64_t gap = (uint64_t)other->offset - (uint64_t)access->offset - (uint64_t)size;
        if (gap && gap != (uint64_t)step && gap != -(uint64_t)step) continue;
        if ((access->is_early && other->is_early) || loop_is_straight(algebra->scope)) return true;
        if (!gap && flow_home(algebra->flow, other->instruction) == flow_home(algebra->flow, access->instruction))
            return true;
    }
    return false;
}

static bool is_known_aligned(const Streams *streams, uint32_t stream) {
    vec_each (access, &streams->accesses) {
        if (access->stream == stream && LLVMGetAlignment(access->instruction) >= WIDEST_ACCESS) return true;
    }
    return false;
}

bool choose_wide_streams(Streams *streams, const Nest *nest, unsigned width) {
    bool any = false;
    vec_each (access, &streams->accesses) {
        Stream *stream = &streams->streams.items[access->stream];
        if (stream->can_widen || motion_of(access->instruction) == MOTION_FIXED) continue;
        if (!node_dominates(flow_home(nest->algebra.flow, access->instruction), nest->algebra.scope->latch)) continue;
        if (!polynomial_is_constant(&stream->step) || (uint64_t)stream->step.constant * width % WIDEST_ACCESS) continue;
        stream->can_widen = has_neighbour(streams, &nest->algebra, access) &&
                            likely_alignment(&stream->start) == WIDEST_ACCESS &&
                            !is_known_aligned(streams, access->stream);
        any |= stream->can_widen;
    }
    return any;
}
