#include "support/diagnostic.h"
#include "support/text.h"
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static _Thread_local const CallChain *current_chain;
static _Thread_local jmp_buf *current_attempt;
static _Thread_local const char *attempt_message;

const CallChain *diagnostic_set_chain(const CallChain *chain) {
    const CallChain *previous = current_chain;
    current_chain = chain;
    return previous;
}

const char *diagnostic_attempt(void (*work)(void *context), void *context) {
    jmp_buf here, *outer = current_attempt;
    const CallChain *chain = current_chain;
    current_attempt = &here;
    if (!setjmp(here)) {
        work(context);
        attempt_message = NULL;
    }
    current_attempt = outer;
    current_chain = chain;
    return attempt_message;
}

static _Noreturn void report(Location at, const char *message) {
    if (current_attempt) {
        attempt_message = message;
        longjmp(*current_attempt, 1);
    }
    for (const CallChain *step = current_chain; step && !at.file; step = step->caller) at = step->called_at;
    if (at.file) fprintf(stderr, "%s:%u:%u: ", at.file, at.line, at.column);
    fprintf(stderr, "error: %s\n", message);
    for (const CallChain *step = current_chain; step; step = step->caller)
        fprintf(stderr, "note: in `%s`\n", step->name(step->subject));
    exit(EXIT_INPUT_ERROR);
}

void fatal_at(Location at, const char *pattern, ...) {
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, pattern);
    buffer_vprintf(&message, pattern, arguments);
    va_end(arguments);
    report(at, buffer_string(&message));
}

void fatal(const char *pattern, ...) {
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, pattern);
    buffer_vprintf(&message, pattern, arguments);
    va_end(arguments);
    report((Location){0}, buffer_string(&message));
}
