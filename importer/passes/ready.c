#include "importer/passes/ready.h"
#include "importer/model/walk.h"
#include "importer/passes/destinations.h"
#include "importer/passes/drops.h"
#include "importer/passes/simplify/simplify.h"
#include "importer/passes/validate.h"
#include "importer/resolve/instantiate/instantiate.h"

enum { RECURSION_LIMIT = 128 };

typedef struct {
    Instance *instance;
    BlockId next_block;
} Visit;

static const char *name_in_chain(const void *instance) { return instance_name(instance); }

static bool has_deep_arguments(const Instance *instance) {
    for (uint32_t i = 0; i < instance->args.count; i++)
        if (instance->args.items[i]->depth > RECURSION_LIMIT) return true;
    return false;
}

/* Instantiation can go on for ever only if types grow, so the chain is searched only when they have. */
static void refuse_endless_instantiation(const Instance *instance) {
    if (instance->kind != INSTANCE_ITEM || !has_deep_arguments(instance)) return;
    unsigned repeats = 0;
    const CallChain *first = NULL;
    for (const CallChain *step = &instance->chain; step; step = step->caller) {
        if (((const Instance *)step->subject)->item != instance->item) continue;
        first = step;
        repeats++;
    }
    if (repeats <= RECURSION_LIMIT) return;
    diagnostic_set_chain(first);
    fatal_at(instance->chain.called_at,
             "reached the recursion limit (%d) while instantiating `%s`, whose generic arguments grow at each call\n"
             "help: recurse with the same types, for example through a `&dyn` reference",
             RECURSION_LIMIT, item_path(instance->item));
}

/* The library is as rustc printed it, and the shims are our own. */
static bool is_trusted(const Instance *instance) {
    return instance->kind != INSTANCE_ITEM || item_crate_text(instance->item)->is_sysroot;
}

static Visit begin(Instance *instance, const Instance *user, Location at, PassOptions options) {
    instance->chain = (CallChain){user ? &user->chain : NULL, at, name_in_chain, instance};
    refuse_endless_instantiation(instance);
    diagnostic_set_chain(&instance->chain);
    Body *body = body_copy(instance_body(instance, FOR_RUN_TIME));
    if (!is_trusted(instance)) validate_body(body);
    prune_panics(body, options.panics);
    resolve_drops(body);
    prepare_destinations(body);
    body_order_blocks(body);
    instance->body = body;
    return (Visit){.instance = instance};
}

Instance *callee_with_body(const Terminator *terminator, PanicMode panics) {
    Instance *callee = terminator->kind == TERMINATOR_CALL ? terminator->callee : NULL;
    return callee && instance_has_body(callee) && !is_panic_report(callee, panics) ? callee : NULL;
}

static void finish(Instance *instance, PassOptions options) {
    diagnostic_set_chain(&instance->chain);
    if (!is_trusted(instance)) {
        vec_each (block, &instance->body->blocks) {
            const Instance *callee = callee_with_body(&block->terminator, options.panics);
            diagnostic_note_position(block->terminator.at);
            if (callee) validate_call(&block->terminator, callee->body);
        }
    }
    if (options.simplifies) simplify_instance(instance);
}

void ready_instance(Instance *instance, const Instance *user, Location at, PassOptions options) {
    static VEC(Visit) path;
    if (instance->body) return;
    const CallChain *outer = diagnostic_set_chain(NULL);
    path.count = 0;
    vec_push(&path, begin(instance, user, at, options));
    while (path.count) {
        Visit *visit = &vec_last(&path);
        Instance *caller = visit->instance;
        if (visit->next_block == caller->body->blocks.count) {
            finish(caller, options);
            path.count--;
            continue;
        }
        const Terminator *terminator = &caller->body->blocks.items[visit->next_block++].terminator;
        Instance *callee = callee_with_body(terminator, options.panics);
        if (callee && !callee->body) vec_push(&path, begin(callee, caller, terminator->at, options));
    }
    diagnostic_set_chain(outer);
}
