/* A slice of `f32` is aligned to 4 bytes by its type, and nearly always to 16 in fact. A run of neighbouring accesses
 * is made twice, once with that alignment, which the code generator then merges, and a test of the address picks one.
 */
#include "emit/analysis/alignment.h"
#include "emit/analysis/checks.h"
#include "emit/analysis/effects.h"
#include "emit/analysis/limits.h"
#include "emit/analysis/loops.h"
#include "emit/transform/transform.h"

enum { LEAST_SAVED_ACCESSES = 3, LONGEST_SPAN = 256, MOST_OPEN_GROUPS = 8 };

typedef struct {
    LLVMValueRef instruction;
    int64_t offset;
} Member;

/* Loads that may all move up to the first, or stores that may all move down to the last. */
typedef struct {
    Polynomial address;
    VEC(Member) members;
    bool is_open;
} Group;
typedef VEC(Group) Groups;

static bool stores(const Group *group) { return LLVMIsAStoreInst(group->members.items[0].instruction) != NULL; }

static Member anchor_of(const Group *group) {
    return stores(group) ? vec_last(&group->members) : group->members.items[0];
}

static bool must_close(const Group *group, LLVMValueRef crossed) {
    Motion motion = motion_of(crossed);
    if (stores(group)) return motion > MOTION_GUARDED;
    return motion == MOTION_FIXED ||
           (motion == MOTION_WRITES && motion_of(group->members.items[0].instruction) != MOTION_GUARDED);
}

static bool can_join(const Group *group, LLVMValueRef access, const Polynomial *address) {
    if (!group->is_open || motion_of(access) != motion_of(group->members.items[0].instruction)) return false;
    uint64_t distance = (uint64_t)address->constant - (uint64_t)group->address.constant;
    return distance + LONGEST_SPAN <= 2UL * LONGEST_SPAN && polynomial_same_terms(&group->address, address);
}

static Groups find_groups(Algebra *algebra, const Node *block) {
    Groups groups = {0};
    each_instruction (instruction, block->ref) {
        Motion motion = motion_of(instruction);
        if (motion == MOTION_FREE) continue;
        bool is_access =
            motion != MOTION_FIXED && address_index(instruction) >= 0 && !is_local(address_of(instruction));
        Polynomial address = is_access ? polynomial_of(algebra, address_of(instruction)) : (Polynomial){0};
        Group *own = NULL;
        for (uint32_t i = groups.count > MOST_OPEN_GROUPS ? groups.count - MOST_OPEN_GROUPS : 0; i < groups.count;
             i++) {
            Group *group = &groups.items[i];
            if (is_access && !own && can_join(group, instruction, &address))
                own = group;
            else if (group->is_open && must_close(group, instruction))
                group->is_open = false;
        }
        if (is_access && !own) {
            vec_push(&groups, (Group){.address = address, .is_open = true});
            own = &vec_last(&groups);
        }
        if (own) vec_push(&own->members, (Member){instruction, address.constant});
    }
    return groups;
}

/* One for each that ends where another starts, within an aligned piece. */
static unsigned saved_accesses(const Group *group, unsigned width) {
    unsigned saved = 0;
    vec_each (member, &group->members) {
        if (LLVMGetAlignment(member->instruction) >= width) return 0;
        uint64_t end = (uint64_t)member->offset + (uint64_t)access_size(member->instruction);
        bool has_neighbour = false;
        vec_each (other, &group->members) has_neighbour |= (uint64_t)other->offset == end;
        saved += has_neighbour && end % width;
    }
    return saved;
}

static Values copy_members(const Group *group, LLVMBasicBlockRef block, LLVMValueRef origin, unsigned width) {
    Values copies = {0};
    vec_each (member, &group->members) {
        LLVMBuilderRef builder = builder_at_end(block);
        LLVMValueRef copy = LLVMInstructionClone(member->instruction);
        LLVMValueRef offset = LLVMConstInt(integer_type(builder, 64), (uint64_t)member->offset, false);
        LLVMSetOperand(copy, (unsigned)address_index(copy), build_byte_offset(builder, origin, offset));
        raise_alignment(copy, (uint64_t)member->offset, width);
        place(builder, copy);
        vec_push(&copies, copy);
    }
    return copies;
}

static void widen_group(LLVMBasicBlockRef block, const Group *group, unsigned width) {
    Member anchor = anchor_of(group);
    LLVMBasicBlockRef head = split_before(anchor.instruction);
    LLVMBasicBlockRef wide = new_block_before(block), plain = new_block_before(block);
    LLVMBuilderRef builder = builder_at_end(head);
    LLVMValueRef origin = build_byte_offset(builder, address_of(anchor.instruction),
                                            LLVMConstInt(integer_type(builder, 64), -(uint64_t)anchor.offset, false));
    LLVMBuildCondBr(builder, build_are_aligned(builder, &origin, 1, width), wide, plain);
    Values wide_copies = copy_members(group, wide, origin, width), plain_copies = copy_members(group, plain, origin, 1);
    LLVMBuildBr(builder_at_end(wide), block);
    LLVMBuildBr(builder_at_end(plain), block);
    for (uint32_t i = 0; i < group->members.count && !stores(group); i++) {
        LLVMValueRef phi = LLVMBuildPhi(builder_before(anchor.instruction), LLVMTypeOf(wide_copies.items[i]), "");
        add_incoming(phi, wide_copies.items[i], wide);
        add_incoming(phi, plain_copies.items[i], plain);
        LLVMReplaceAllUsesWith(group->members.items[i].instruction, phi);
    }
    vec_each (member, &group->members) LLVMInstructionEraseFromParent(member->instruction);
}

typedef struct {
    Node *block;
    Group group;
    unsigned width;
} Widening;
typedef VEC(Widening) Widenings;

/* In the order of their places in the block, since each splits off what comes before it. */
static void plan_block(Algebra *algebra, Node *block, Widenings *widenings) {
    Groups groups = find_groups(algebra, block);
    Map by_anchor = {0};
    vec_each (group, &groups) {
        if (group->members.count <= LEAST_SAVED_ACCESSES || !polynomial_base(&group->address)) continue;
        unsigned width = likely_alignment(&group->address);
        if (saved_accesses(group, width) >= LEAST_SAVED_ACCESSES)
            map_put(&by_anchor, anchor_of(group).instruction, 0,
                    COPY_ARRAY(Widening, (&(Widening){block, *group, width}), 1));
    }
    each_instruction (instruction, block->ref) {
        const Widening *widening = by_anchor.count ? map_get(&by_anchor, instruction, 0) : NULL;
        if (widening) vec_push(widenings, *widening);
    }
}

bool widen_accesses(LLVMValueRef function) {
    Flow *flow = flow_of(function);
    Algebra algebra = {.flow = flow, .expands_all = true};
    Widenings widenings = {0};
    vec_each (block, &flow->blocks) {
        const Loop *loop = (*block)->loop;
        if (!is_in_rare_copy(flow, *block) &&
            (!loop || (!loop->children.count && unroll_request(loop) == UNROLL_UNASKED)))
            plan_block(&algebra, *block, &widenings);
    }
    vec_each (widening, &widenings) widen_group(widening->block->ref, &widening->group, widening->width);
    return widenings.count != 0;
}
