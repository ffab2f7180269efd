/* emit/analysis/alignment.h - Alignment that an address is likely to have, and which a test can confirm. */
#ifndef MIRC_ALIGNMENT_H
#define MIRC_ALIGNMENT_H
#include "emit/analysis/polynomial.h"

enum { WIDEST_ACCESS = 16 };

/* Of an address without its constant, for all the threads of a warp at once. It is 1 where a test would tell nothing
 * new. The address must have a base. */
unsigned likely_alignment(const Polynomial *address);
LLVMValueRef build_are_aligned(LLVMBuilderRef builder, const LLVMValueRef *pointers, unsigned count,
                               unsigned alignment);
/* For an access `offset` bytes past an address with that alignment. */
void raise_alignment(LLVMValueRef access, uint64_t offset, unsigned alignment);
#endif
