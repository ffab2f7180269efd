/* A slice's type says how its elements are aligned, which an access to a field does not show by itself. */
#include "emit/analysis/algebra.h"
#include "emit/analysis/alignment.h"
#include "emit/analysis/effects.h"
#include "emit/analysis/limits.h"
#include "emit/transform/transform.h"

enum { MOST_REMEMBERED = 16 };

typedef struct {
    LLVMValueRef load;
    Polynomial address;
} Reading;

static unsigned known_alignment(const Polynomial *address) {
    GivenSlice slice;
    LLVMValueRef base = polynomial_base(address);
    if (!base || !find_given_slice(base, &slice)) return 1;
    uint64_t all = (uint64_t)slice.alignment | WIDEST_ACCESS;
    each_term (term, address) all |= term->atoms[0] == base ? 0 : (uint64_t)term->factor;
    return (unsigned)(all & -all);
}

/* An aligned piece of a slice can be read whole if any of it can, and in the time that any of it takes. */
static bool join_reading(const Flow *flow, const Reading *earlier, const Reading *later, unsigned alignment) {
    uint64_t first = (uint64_t)earlier->address.constant, own = (uint64_t)later->address.constant;
    uint64_t last = own + (uint64_t)access_size(later->load) - 1;
    if (((first ^ own) | (first ^ last)) >= alignment || !polynomial_same_terms(&earlier->address, &later->address))
        return false;
    const Node *from = flow_home(flow, later->load), *to = flow_home(flow, earlier->load);
    if (from->loop != to->loop || !node_dominates(to, from)) return false;
    if (from == to) return true;
    LLVMBuilderRef builder = builder_before(earlier->load);
    LLVMValueRef offset = LLVMConstInt(integer_type(builder, 64), own - first, false);
    LLVMSetOperand(later->load, 0, build_byte_offset(builder, address_of(earlier->load), offset));
    forget_promises(later->load);
    place(builder, later->load);
    return true;
}

void read_whole_elements(LLVMValueRef kernel) {
    Flow *flow = flow_of(kernel);
    Algebra algebra = {.flow = flow, .expands_all = true};
    VEC(Reading) readings = {0};
    vec_each (block, &flow->blocks) {
        each_instruction (load, (*block)->ref) {
            if (!LLVMIsALoadInst(load) || motion_of(load) != MOTION_GUARDED) continue;
            Reading reading = {load, polynomial_of(&algebra, address_of(load))};
            unsigned alignment = known_alignment(&reading.address);
            if (alignment <= access_size(load)) continue;
            raise_alignment(load, (uint64_t)reading.address.constant, alignment);
            bool is_joined = false;
            for (uint32_t i = readings.count; !is_joined && i-- > 0 && readings.count - i <= MOST_REMEMBERED;)
                is_joined = join_reading(flow, &readings.items[i], &reading, alignment);
            if (!is_joined) vec_push(&readings, reading);
        }
    }
}
