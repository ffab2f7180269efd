/* runtime/cpu/operands.h - How compiled code calls the C function that stands in for a GPU operation. */
#ifndef MIRC_CPU_OPERANDS_H
#define MIRC_CPU_OPERANDS_H
#include <stdint.h>

enum { OPERAND_LIMIT = 5 };

typedef struct {
    uint64_t variant;             /* which of the operations that share the function */
    uint64_t call;                /* a number that no other call in the module has */
    uint64_t bits[OPERAND_LIMIT]; /* zero-extended */
} Operands;

/* Returns the result's bits. A second result stands in the upper half. */
typedef uint64_t Operation(const Operands *operands);
#endif
