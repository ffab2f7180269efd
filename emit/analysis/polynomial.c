#include "emit/analysis/polynomial.h"

static int64_t wrap(uint64_t number, unsigned bits) {
    return bits ? (int64_t)(number << (64 - bits)) >> (64 - bits) : 0;
}

static int64_t product(int64_t a, int64_t b) { return (int64_t)((uint64_t)a * (uint64_t)b); }

static unsigned occurrences(const Term *term, LLVMValueRef atom) {
    unsigned count = 0;
    for (unsigned i = 0; i < term->degree; i++) count += term->atoms[i] == atom;
    return count;
}

static bool same_atoms(const Term *a, const Term *b) {
    for (unsigned i = 0; i < a->degree; i++)
        if (occurrences(a, a->atoms[i]) != occurrences(b, a->atoms[i])) return false;
    return a->degree == b->degree;
}

/* Terms stay in the order of their arrival, so no output depends on an address. */
static void add_term(Polynomial *sum, Term term) {
    if (!term.degree) {
        sum->constant = wrap((uint64_t)sum->constant + (uint64_t)term.factor, sum->bits);
        return;
    }
    unsigned at = 0;
    while (at < sum->count && !same_atoms(&sum->terms[at], &term)) at++;
    term.factor = wrap((uint64_t)term.factor + (uint64_t)(at < sum->count ? sum->terms[at].factor : 0), sum->bits);
    if (at < sum->count && term.factor) {
        sum->terms[at].factor = term.factor;
    } else if (at < sum->count) {
        for (sum->count--; at < sum->count; at++) sum->terms[at] = sum->terms[at + 1];
    } else if (term.factor && sum->count < MOST_TERMS) {
        sum->terms[sum->count++] = term;
    } else if (term.factor) {
        *sum = (Polynomial){0};
    }
}

static void add_multiple(Polynomial *sum, Term by, const Polynomial *a) {
    each_term (term, a) {
        Term both = by;
        both.factor = product(by.factor, term->factor);
        if (by.factor && by.degree + term->degree > MOST_ATOMS) *sum = (Polynomial){0};
        for (unsigned i = 0; i < term->degree && both.degree < MOST_ATOMS; i++)
            both.atoms[both.degree++] = term->atoms[i];
        add_term(sum, both);
    }
    by.factor = product(by.factor, a->constant);
    add_term(sum, by);
    if (!a->bits) *sum = (Polynomial){0};
}

Polynomial polynomial_constant(unsigned bits, int64_t constant) {
    return (Polynomial){.bits = bits, .constant = wrap((uint64_t)constant, bits)};
}

Polynomial polynomial_atom(unsigned bits, LLVMValueRef atom) {
    return (Polynomial){.bits = bits, .count = 1, .terms = {{1, 1, {atom}}}};
}

Polynomial polynomial_add(Polynomial a, int64_t factor, Polynomial b) {
    add_multiple(&a, (Term){.factor = factor}, &b);
    return a;
}

Polynomial polynomial_scale(Polynomial a, int64_t factor) {
    return polynomial_add(polynomial_constant(a.bits, 0), factor, a);
}

Polynomial polynomial_offset(Polynomial a, int64_t constant) {
    add_term(&a, (Term){.factor = constant});
    return a;
}

Polynomial polynomial_multiply(Polynomial a, Polynomial b) {
    Polynomial sum = polynomial_constant(a.bits, 0);
    each_term (term, &a) add_multiple(&sum, *term, &b);
    return polynomial_add(sum, a.constant, b);
}

bool polynomial_divide(Polynomial *a, int64_t divisor) {
    if (divisor <= 0 || a->constant % divisor) return false;
    each_term (term, a) {
        if (term->factor % divisor) return false;
    }
    a->constant /= divisor;
    for (unsigned i = 0; i < a->count; i++) a->terms[i].factor /= divisor;
    return true;
}

bool polynomial_same_terms(const Polynomial *a, const Polynomial *b) {
    if (!a->bits || a->bits != b->bits || a->count != b->count) return false;
    each_term (term, a) {
        bool found = false;
        each_term (other, b) found |= term->factor == other->factor && same_atoms(term, other);
        if (!found) return false;
    }
    return true;
}

Polynomial polynomial_extract(Polynomial *a, LLVMValueRef atom) {
    Polynomial quotient = polynomial_constant(a->bits, 0), rest = polynomial_constant(a->bits, a->constant);
    each_term (term, a) {
        Term reduced = *term;
        unsigned at = 0;
        while (at < term->degree && term->atoms[at] != atom) at++;
        if (at < term->degree) reduced.atoms[at] = reduced.atoms[--reduced.degree];
        add_term(at < term->degree ? &quotient : &rest, reduced);
    }
    *a = rest;
    return quotient;
}

LLVMValueRef polynomial_base(const Polynomial *a) {
    LLVMValueRef base = NULL;
    each_term (term, a) {
        for (unsigned i = 0; i < term->degree; i++) {
            if (!is_pointer(term->atoms[i])) continue;
            if (base || term->degree != 1 || term->factor != 1) return NULL;
            base = term->atoms[i];
        }
    }
    return base;
}

static LLVMValueRef build_product(LLVMBuilderRef builder, const Term *term, LLVMTypeRef type) {
    LLVMValueRef result = NULL;
    for (unsigned i = 0; i < term->degree; i++) {
        LLVMValueRef atom = is_pointer(term->atoms[i]) ? LLVMBuildPtrToInt(builder, term->atoms[i], type, "")
                                                       : LLVMBuildIntCast2(builder, term->atoms[i], type, false, "");
        result = result ? LLVMBuildMul(builder, result, atom, "") : atom;
    }
    return result;
}

/* Terms with the same factor share a multiplication. */
static LLVMValueRef build_terms(LLVMBuilderRef builder, Polynomial a, LLVMTypeRef type) {
    LLVMValueRef sum = LLVMConstNull(type);
    for (unsigned i = 0; i < a.count; i++) {
        int64_t factor = a.terms[i].factor;
        if (!factor) continue;
        LLVMValueRef group = build_product(builder, &a.terms[i], type);
        for (unsigned j = i + 1; j < a.count; j++) {
            if (a.terms[j].factor != factor) continue;
            group = LLVMBuildAdd(builder, group, build_product(builder, &a.terms[j], type), "");
            a.terms[j].factor = 0;
        }
        if (factor != 1 && factor != -1) group = LLVMBuildMul(builder, group, number_like(group, factor), "");
        sum = factor == -1 ? LLVMBuildSub(builder, sum, group, "") : build_sum(builder, sum, group);
    }
    return sum;
}

LLVMValueRef polynomial_build(LLVMBuilderRef builder, Polynomial a) {
    LLVMValueRef sum = build_terms(builder, a, integer_type(builder, a.bits));
    return build_sum(builder, sum, number_like(sum, a.constant));
}

LLVMValueRef polynomial_build_pointer(LLVMBuilderRef builder, Polynomial a) {
    LLVMValueRef base = polynomial_base(&a);
    polynomial_extract(&a, base);
    return build_byte_offset(builder, base, polynomial_build(builder, a));
}
