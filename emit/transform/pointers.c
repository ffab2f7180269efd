#include "emit/transform/pointers.h"
#include "emit/analysis/alignment.h"
#include "emit/analysis/effects.h"

/* Where the stream starts in each iteration of the loop around. */
static bool find_outer_motion(const Flow *flow, const Loop *loop, const StreamAccess *access, Affine *motion) {
    const Loop *outer = loop->parent;
    if (!outer || !loop_is_simple(flow, outer)) return false;
    Polynomial address = polynomial_of(&(Algebra){.flow = flow, .scope = outer}, address_of(access->instruction));
    polynomial_extract(&address, counter_of(loop));
    address = polynomial_add(address, -1, polynomial_constant(64, access->offset));
    return as_affine(flow, outer, address, motion) && polynomial_base(&motion->start);
}

bool has_steady_alignment(const Flow *flow, const Loop *loop, const Streams *streams) {
    vec_each (access, &streams->accesses) {
        Affine motion;
        if (find_outer_motion(flow, loop, access, &motion) && !polynomial_divide(&motion.step, WIDEST_ACCESS))
            return false;
    }
    return true;
}

static LLVMValueRef build_moving_pointer(const Loop *loop, LLVMValueRef first, Polynomial step) {
    LLVMValueRef stride = polynomial_build(builder_before(terminator_of(loop->preheader)), step);
    LLVMBasicBlockRef header = LLVMGetSuccessor(terminator_of(loop->preheader), 0); /* which may have been split */
    LLVMValueRef pointer = LLVMBuildPhi(builder_before(first_non_phi(header)), LLVMTypeOf(first), "");
    add_incoming(pointer, first, loop->preheader->ref);
    add_incoming(pointer, build_byte_offset(builder_before(terminator_of(loop->latch)), pointer, stride),
                 loop->latch->ref);
    return pointer;
}

static LLVMValueRef build_before(const Loop *loop, Polynomial address) {
    return polynomial_build_pointer(builder_before(terminator_of(loop->preheader)), address);
}

void step_pointers_from(const Loop *loop, const Streams *streams, const LLVMValueRef *starts) {
    Values pointers = {0};
    vec_each (stream, &streams->streams) vec_push(&pointers, build_moving_pointer(loop, *starts++, stream->step));
    vec_each (access, &streams->accesses) {
        LLVMBuilderRef builder = builder_before(access->instruction);
        LLVMValueRef offset = LLVMConstInt(integer_type(builder, 64), (uint64_t)access->offset, false);
        LLVMSetOperand(access->instruction, (unsigned)address_index(access->instruction),
                       build_byte_offset(builder, pointers.items[access->stream], offset));
    }
}

LLVMValueRef build_stream_start(const Flow *flow, const Loop *loop, const Streams *streams, uint32_t stream) {
    const Loop *outer = loop->parent;
    const StreamAccess *access = streams->accesses.items;
    while (access->stream != stream) access++;
    Affine motion;
    if (find_outer_motion(flow, loop, access, &motion) && motion.step.count)
        return build_moving_pointer(outer, build_before(outer, motion.start), motion.step);
    return build_before(loop, streams->streams.items[stream].start);
}

bool step_pointers(const Flow *flow, const Loop *loop) {
    if (!loop_is_simple(flow, loop) || unroll_request(loop) == UNROLL_FALLBACK) return false;
    Streams streams = find_streams(nest_of(flow, loop));
    Values starts = {0};
    vec_each (stream, &streams.streams) vec_push(&starts, build_before(loop, stream->start));
    step_pointers_from(loop, &streams, starts.items);
    return starts.count != 0;
}
