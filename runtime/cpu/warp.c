#include "runtime/cpu/warp.h"
#include "runtime/cpu/threads.h"
#include "runtime/cpu/workers.h"

enum { WARPS_PER_BLOCK = BLOCK_THREAD_LIMIT / WARP_SIZE, LANE_BITS = WARP_SIZE - 1 };

typedef struct {
    uint64_t meeting; /* lanes with the same one meet: the variant, above the mask or the call's number */
    uint64_t value, selector, bounds, result;
} Lane;

typedef struct {
    uint32_t arrived;
    Lane lanes[WARP_SIZE];
} Warp;

static Warp warps[WARPS_PER_BLOCK];

#define each_lane(lane, mask)                                                                                          \
    for (uint32_t rest_ = (mask), lane = 0; rest_ && (lane = first_lane(rest_), true); rest_ &= rest_ - 1)

static uint32_t first_lane(uint32_t mask) { return (uint32_t)__builtin_ctz(mask); }
static uint32_t first_thread(const Warp *warp) { return (uint32_t)(warp - warps) * WARP_SIZE; }
static WarpVariant variant_of(uint64_t meeting) { return (WarpVariant)(meeting >> 32); }
static uint64_t with_flag(uint64_t value, bool flag) { return (uint32_t)value | (uint64_t)flag << 32; }

/* The last warp of a block may lack some. */
static uint32_t existing_lanes(const Warp *warp) {
    uint32_t count = threads_per_block() - first_thread(warp);
    return count < WARP_SIZE ? (1U << count) - 1 : UINT32_MAX;
}

static uint32_t lanes_at(const Warp *warp, uint64_t meeting) {
    uint32_t lanes = 0;
    each_lane(lane, warp->arrived) lanes |= (uint32_t)(warp->lanes[lane].meeting == meeting) << lane;
    return lanes;
}

static uint32_t lanes_holding(const Warp *warp, uint32_t members, uint64_t value) {
    uint32_t lanes = 0;
    each_lane(lane, members) lanes |= (uint32_t)(warp->lanes[lane].value == value) << lane;
    return lanes;
}

/* A source outside the lane's segment gives the lane's own value. One that takes no part is undefined: zero here. */
static uint64_t shuffle(const Warp *warp, uint32_t members, uint32_t number, WarpVariant variant) {
    const Lane *own = &warp->lanes[number];
    int lane = (int)number, selector = own->selector & LANE_BITS, segment = own->bounds >> 8 & LANE_BITS;
    int bound = (lane & segment) | (int)(own->bounds & LANE_BITS & ~segment);
    int source = variant == SHUFFLE_UP     ? lane - selector
                 : variant == SHUFFLE_DOWN ? lane + selector
                 : variant == SHUFFLE_XOR  ? lane ^ selector
                                           : (lane & segment) | (selector & ~segment);
    if (variant == SHUFFLE_UP ? source < bound : source > bound) return with_flag(own->value, false);
    return with_flag(members >> source & 1 ? warp->lanes[source].value : 0, true);
}

static uint32_t combine(WarpVariant variant, uint32_t a, uint32_t b) {
    switch (variant) {
    case REDUCE_ADD: return a + b;
    case REDUCE_AND: return a & b;
    case REDUCE_OR: return a | b;
    case REDUCE_XOR: return a ^ b;
    case REDUCE_MIN: return (int32_t)a < (int32_t)b ? a : b;
    case REDUCE_MAX: return (int32_t)a > (int32_t)b ? a : b;
    case REDUCE_UNSIGNED_MIN: return a < b ? a : b;
    default: return a > b ? a : b;
    }
}

/* The part of the result that is the same for all members. */
static uint64_t common_result(const Warp *warp, uint32_t members, WarpVariant variant) {
    uint64_t first = warp->lanes[first_lane(members)].value;
    switch (variant) {
    case VOTE_ALL: return lanes_holding(warp, members, true) == members;
    case VOTE_ANY: return lanes_holding(warp, members, true) != 0;
    case VOTE_UNIFORM: return lanes_holding(warp, members, first) == members;
    case VOTE_BALLOT: return lanes_holding(warp, members, true);
    case MATCH_ALL: return lanes_holding(warp, members, first) == members ? with_flag(members, true) : 0;
    case WARP_ELECT: return first_lane(members);
    case WARP_ACTIVE_MASK: return members;
    default:
        if (variant < REDUCE_ADD) return 0;
        each_lane(lane, members & (members - 1)) first =
            combine(variant, (uint32_t)first, (uint32_t)warp->lanes[lane].value);
        return first;
    }
}

/* `running` is the member that need not be woken, or no lane's bit. */
static void conclude(Warp *warp, uint32_t members, uint32_t running) {
    WarpVariant variant = variant_of(warp->lanes[first_lane(members)].meeting);
    uint64_t common = common_result(warp, members, variant);
    each_lane(lane, members) {
        Lane *own = &warp->lanes[lane];
        own->result = variant <= SHUFFLE_XOR  ? shuffle(warp, members, lane, variant)
                      : variant == MATCH_ANY  ? lanes_holding(warp, members, own->value)
                      : variant == WARP_ELECT ? with_flag(common, lane == common)
                                              : common;
        if (!(running >> lane & 1)) thread_wake(first_thread(warp) + lane);
    }
    warp->arrived &= ~members;
}

static uint64_t arrive(Lane arrival, uint32_t mask) {
    Warp *warp = &warps[registers.thread.number / WARP_SIZE];
    uint32_t lane = registers.thread.number % WARP_SIZE, members = mask & existing_lanes(warp);
    if (!(mask >> lane & 1))
        worker_fail("gave a warp operation the mask %#010x, which lacks its own lane, %u", mask, lane);
    warp->lanes[lane] = arrival;
    warp->arrived |= 1U << lane;
    if ((warp->arrived & members) == members && lanes_at(warp, arrival.meeting) == members)
        conclude(warp, members, 1U << lane);
    else
        thread_wait();
    return warp->lanes[lane].result;
}

uint64_t warp_meet(const Operands *operands) {
    const uint64_t *bits = operands->bits;
    bool value_is_first = operands->variant >= REDUCE_ADD;
    uint32_t mask = (uint32_t)bits[value_is_first];
    return arrive((Lane){operands->variant << 32 | mask, bits[!value_is_first], bits[2], bits[3], 0}, mask);
}

uint64_t warp_active_mask(const Operands *operands) {
    return arrive((Lane){.meeting = (uint64_t)WARP_ACTIVE_MASK << 32 | operands->call}, UINT32_MAX);
}

bool warps_converge(void) {
    bool has_woken = false;
    for (Warp *warp = warps; warp < warps + WARPS_PER_BLOCK; warp++) {
        uint64_t earliest = UINT64_MAX;
        each_lane(lane, warp->arrived) {
            uint64_t meeting = warp->lanes[lane].meeting;
            if (variant_of(meeting) == WARP_ACTIVE_MASK && meeting < earliest) earliest = meeting;
        }
        if (earliest == UINT64_MAX) continue;
        conclude(warp, lanes_at(warp, earliest), 0);
        has_woken = true;
    }
    return has_woken;
}

void warps_fail(void) {
    for (const Warp *warp = warps; warp < warps + WARPS_PER_BLOCK; warp++) {
        if (!warp->arrived) continue;
        uint32_t waiter = first_lane(warp->arrived);
        uint64_t meeting = warp->lanes[waiter].meeting;
        uint32_t mask = (uint32_t)meeting, present = lanes_at(warp, meeting);
        threads_fail_to_meet(
            first_thread(warp) + waiter, first_thread(warp) + first_lane(mask & ~present),
            variant_of(meeting) <= SHUFFLE_XOR ? "a warp shuffle" : "a warp operation",
            format("every lane in its mask, %#010x, must reach it with that mask, and only %#010x did", mask, present));
    }
}
