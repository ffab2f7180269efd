#include "importer/resolve/interpret/budget.h"
#include "support/text.h"

Budget evaluation_budget;

void evaluation_fail(const char *pattern, ...) {
    Buffer cause = {0};
    va_list arguments;
    va_start(arguments, pattern);
    buffer_vprintf(&cause, pattern, arguments);
    va_end(arguments);
    Location at = evaluation_budget.at ? *evaluation_budget.at : (Location){0};
    evaluation_budget = (Budget){0};
    fatal_at(at, "constant evaluation %s", buffer_string(&cause));
}

void evaluation_ran_too_long(void) {
    evaluation_fail("took more than %d steps\nhelp: look for an endless loop, or compute the value in the kernel",
                    MAX_EVALUATION_STEPS);
}

void budget_take_bytes(uint64_t size) {
    if (size > MAX_EVALUATION_BYTES - evaluation_budget.live_bytes)
        evaluation_fail("needs more than %d GiB of memory\nhelp: pass data of that size to the kernel as a buffer",
                        (int)(MAX_EVALUATION_BYTES >> 30));
    evaluation_budget.live_bytes += size;
}
