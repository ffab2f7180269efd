/* importer/resolve/interpret/budget.h - The limits of one evaluation, and how it fails. */
#ifndef MIRC_INTERPRET_BUDGET_H
#define MIRC_INTERPRET_BUDGET_H
#include "support/diagnostic.h"

/* docs/limits.md states these. A build for fuzzing takes fewer steps. */
#ifndef MAX_EVALUATION_STEPS
#define MAX_EVALUATION_STEPS (100 * 1000 * 1000)
#endif
enum {
    BYTES_PER_STEP = 128,
    MAX_EVALUATION_CALL_DEPTH = 2048,
    MAX_EVALUATION_NESTING = 512,
};
#define MAX_EVALUATION_BYTES ((uint64_t)2 << 30)

typedef struct {
    const Location *at; /* the statement being run */
    uint64_t steps, live_bytes;
    uint32_t call_depth, nesting;
} Budget;

/* Of the innermost evaluation: one can need the value of another constant. */
extern Budget evaluation_budget;

/* Reports the cause at the statement being run. */
_Noreturn void evaluation_fail(const char *pattern, ...) __attribute__((format(printf, 1, 2)));
#define UNDEFINED_BEHAVIOUR "\nhelp: that is undefined behaviour: check the `unsafe` code"
_Noreturn void evaluation_ran_too_long(void);
void budget_take_bytes(uint64_t size);

static inline void budget_take_steps(uint64_t steps) {
    evaluation_budget.steps += steps;
    if (evaluation_budget.steps > MAX_EVALUATION_STEPS) evaluation_ran_too_long();
}
#endif
