#include "emit/analysis/algebra.h"

enum { DEEPEST_EXPRESSION = 48 };

typedef enum {
    READ_WHOLE,
    READ_WITH_PHIS, /* as atoms: the reading that finds a recurrence */
    READ_EXTENDED,  /* with zeros, to 64 bits */
} Reading;

typedef struct {
    Algebra *algebra;
    Reading reading;
    unsigned depth;
} Reader;

static Polynomial read_value(Reader reader, LLVMValueRef value);

bool atom_varies_in(const Flow *flow, const Loop *loop, LLVMValueRef atom) {
    if (LLVMValueIsBasicBlock(atom)) return loop_holds(loop, flow_block(flow, LLVMValueAsBasicBlock(atom)));
    return varies_in(flow, loop, atom);
}

bool is_invariant(const Flow *flow, const Loop *loop, const Polynomial *polynomial) {
    each_term (term, polynomial) {
        for (unsigned i = 0; i < term->degree; i++)
            if (atom_varies_in(flow, loop, term->atoms[i])) return false;
    }
    return polynomial->bits != 0;
}

bool as_affine(const Flow *flow, const Loop *loop, Polynomial polynomial, Affine *affine) {
    affine->step = polynomial_extract(&polynomial, counter_of(loop));
    affine->start = polynomial;
    return is_invariant(flow, loop, &affine->start) && is_invariant(flow, loop, &affine->step);
}

static Polynomial with_phis_read(Reader reader, const Polynomial *raw) {
    Polynomial sum = polynomial_constant(raw->bits, raw->constant);
    each_term (term, raw) {
        Polynomial part = polynomial_constant(raw->bits, 1);
        for (unsigned i = 0; i < term->degree; i++) {
            LLVMValueRef atom = term->atoms[i];
            bool is_whole = LLVMIsAPHINode(atom) && (is_pointer(atom) || integer_bits(atom) >= raw->bits);
            part = polynomial_multiply(part, is_whole ? read_value(reader, atom) : polynomial_atom(raw->bits, atom));
        }
        sum = polynomial_add(sum, term->factor, part);
    }
    return sum;
}

static Polynomial read_phi(Reader reader, LLVMValueRef phi) {
    const Flow *flow = reader.algebra->flow;
    const Node *home = flow_home(flow, phi);
    if (reader.reading != READ_WHOLE || !loop_holds(reader.algebra->scope, home)) return (Polynomial){0};
    const Loop *loop = home->loop;
    if (loop->header != home || !loop_is_simple(flow, loop) || LLVMCountIncoming(phi) != 2) return (Polynomial){0};

    Reader raw_reader = {reader.algebra, READ_WITH_PHIS, reader.depth};
    Polynomial next = read_value(raw_reader, incoming_from(phi, loop->latch->ref));
    Polynomial own = polynomial_extract(&next, phi);
    Polynomial start = read_value(reader, incoming_from(phi, loop->preheader->ref));
    Affine rest;
    if (!polynomial_is_constant(&own) || !as_affine(flow, loop, with_phis_read(reader, &next), &rest))
        return (Polynomial){0};
    Polynomial counter = polynomial_atom(start.bits, counter_of(loop));
    if (own.constant == 1 && polynomial_is_zero(&rest.step))
        return polynomial_add(start, 1, polynomial_multiply(rest.start, counter));

    /* Rotating a loop leaves phis that trail another by one iteration. */
    Polynomial mismatch = polynomial_add(polynomial_add(start, 1, rest.step), -1, rest.start);
    if (own.constant || !polynomial_is_zero(&mismatch)) return (Polynomial){0};
    return polynomial_add(start, 1, polynomial_multiply(rest.step, counter));
}

static Polynomial read_address(Reader reader, LLVMValueRef address) {
    if (operand_count(address) != 2 || integer_bits(operand(address, 1)) != 64) return (Polynomial){0};
    int64_t size = (int64_t)element_size(module_of(terminator_of(reader.algebra->flow->blocks.items[0])), address);
    return polynomial_add(read_value(reader, operand(address, 0)), size, read_value(reader, operand(address, 1)));
}

static Polynomial read_arithmetic(Reader reader, LLVMValueRef value, LLVMOpcode opcode) {
    const Algebra *algebra = reader.algebra;
    const Node *home = flow_home(algebra->flow, value);
    int64_t number = 0;
    bool has_number = is_number(operand(value, 1), &number) || LLVMIsAConstantInt(operand(value, 0));
    bool is_inside = opcode == LLVMMul ? loop_holds(algebra->scope, home) : home && home->loop;
    if (!home || !(has_number || is_inside || algebra->expands_all)) return (Polynomial){0};
    bool is_exact = opcode == LLVMOr ? LLVMGetIsDisjoint(value) : reader.reading != READ_EXTENDED || LLVMGetNUW(value);
    if (!is_exact) return (Polynomial){0};

    Polynomial left = read_value(reader, operand(value, 0)), right = read_value(reader, operand(value, 1));
    if (opcode == LLVMMul) return polynomial_multiply(left, right);
    if (opcode != LLVMShl) return polynomial_add(left, opcode == LLVMSub ? -1 : 1, right);
    if (!LLVMIsAConstantInt(operand(value, 1)) || (uint64_t)number >= integer_bits(value)) return (Polynomial){0};
    return polynomial_scale(left, (int64_t)(1ULL << number));
}

static Polynomial read_parts(Reader reader, LLVMValueRef value, unsigned bits) {
    LLVMOpcode opcode = opcode_of(value);
    Polynomial zero = polynomial_constant(bits, 0);
    int64_t number = 0;
    switch (opcode) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMOr: return read_arithmetic(reader, value, opcode);
    case LLVMZExt: {
        /* Inside the scope it is left to `widen`, which needs no promise and knows counters. */
        if (varies_in(reader.algebra->flow, reader.algebra->scope, value)) break;
        Reader extended = {reader.algebra, READ_EXTENDED, reader.depth};
        return polynomial_add(zero, 1, read_value(extended, operand(value, 0)));
    }
    default: break;
    }
    if (reader.reading == READ_EXTENDED) return (Polynomial){0};
    switch (opcode) {
    case LLVMXor:
        if (!is_number(operand(value, 1), &number) || number != -1) return (Polynomial){0};
        return polynomial_add(polynomial_constant(bits, -1), -1, read_value(reader, operand(value, 0)));
    case LLVMTrunc:
    case LLVMPtrToInt: return polynomial_add(zero, 1, read_value(reader, operand(value, 0)));
    case LLVMGetElementPtr: return read_address(reader, value);
    case LLVMPHI: return read_phi(reader, value);
    default: return (Polynomial){0};
    }
}

static Polynomial read_value(Reader reader, LLVMValueRef value) {
    unsigned bits = is_pointer(value) ? 64 : integer_bits(value);
    if (!bits || bits > 64) return (Polynomial){0};
    if (reader.reading == READ_EXTENDED) bits = 64;
    if (LLVMIsAConstantInt(value)) return polynomial_constant(bits, (int64_t)LLVMConstIntGetZExtValue(value));
    if (!opcode_of(value) || ++reader.depth > DEEPEST_EXPRESSION) return polynomial_atom(bits, value);

    Polynomial *known = map_get(&reader.algebra->known, value, reader.reading);
    if (known) return *known;
    known = NEW(Polynomial);
    *known = polynomial_atom(bits, value); /* true meanwhile, should a cycle lead back here */
    map_put(&reader.algebra->known, value, reader.reading, known);
    Polynomial parts = read_parts(reader, value, bits);
    if (parts.bits) *known = parts;
    return *known;
}

Polynomial polynomial_of(Algebra *algebra, LLVMValueRef value) {
    return integer_bits(value) == 1 ? (Polynomial){0} : read_value((Reader){algebra, READ_WHOLE, 0}, value);
}
