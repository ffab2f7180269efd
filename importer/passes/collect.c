/* Only finished bodies are searched, so what the passes removed or inlined is not collected. */
#include "importer/passes/collect.h"
#include "importer/model/walk.h"
#include "importer/passes/ready.h"
#include "importer/resolve/instances/vtable.h"
#include "importer/resolve/interpret/evaluate.h"
#include "support/map.h"

typedef struct {
    const Instance *user;
    Location at;
} Origin;

typedef struct {
    Allocation *allocation;
    Origin origin;
} Mention;

typedef struct {
    Instance *instance;
    BlockId next_block;
} Visit;

static struct {
    Program *program;
    PassOptions options;
    Map seen; /* instances and allocations */
    VEC(Visit) path;
    VEC(Mention) mentions; /* not yet searched */
} collection;

static bool is_new(const void *subject) {
    if (map_get(&collection.seen, subject, 0)) return false;
    map_put(&collection.seen, subject, 0, subject);
    return true;
}

static void mention(Allocation *allocation, Origin origin) {
    if (is_new(allocation)) vec_push(&collection.mentions, (Mention){allocation, origin});
}

static void mention_operand(void *origin, Operand *operand) {
    if (operand->kind == OPERAND_CONSTANT && operand->constant->kind == CONSTANT_MEMORY)
        mention(operand->constant->memory, *(const Origin *)origin);
}

static void mention_vtable(const Statement *statement, Origin origin) {
    const Rvalue *value = &statement->value;
    if (statement->kind != STATEMENT_ASSIGN || value->kind != RVALUE_CAST || value->cast != CAST_UNSIZE) return;
    const CallChain *outer = diagnostic_set_chain(&origin.user->chain);
    Unsizing unsizing =
        unsize_metadata(type_element(operand_type(value->operands)), type_element(statement->place.type));
    diagnostic_set_chain(outer);
    if (unsizing.kind == UNSIZE_VTABLE) mention(unsizing.vtable, origin);
}

static void mention_constants(const Instance *user, Block *block) {
    Origin origin = {.user = user};
    MirVisitor visitor = {mention_operand, visit_no_place, &origin};
    vec_each (statement, &block->statements) {
        origin.at = statement->at;
        visit_statement(statement, &visitor);
        mention_vtable(statement, origin);
    }
    origin.at = block->terminator.at;
    visit_terminator(&block->terminator, &visitor);
}

static void add_with_callees(Instance *root, Origin origin) {
    if (!is_new(root)) return;
    ready_instance(root, origin.user, origin.at, collection.options);
    vec_push(&collection.path, (Visit){.instance = root});
    while (collection.path.count) {
        Visit *visit = &vec_last(&collection.path);
        if (visit->next_block == visit->instance->body->blocks.count) {
            vec_push(&collection.program->instances, visit->instance);
            collection.path.count--;
            continue;
        }
        Block *block = &visit->instance->body->blocks.items[visit->next_block++];
        mention_constants(visit->instance, block);
        Instance *callee = callee_with_body(&block->terminator, collection.options.panics);
        if (callee && is_new(callee)) vec_push(&collection.path, (Visit){.instance = callee});
    }
}

static void search_allocation(Mention found) {
    Allocation *allocation = found.allocation;
    if (allocation->kind == ALLOCATION_FUNCTION && instance_has_body(allocation->function))
        add_with_callees(allocation->function, found.origin);
    if (allocation->kind == ALLOCATION_STATIC) {
        const CallChain *outer = diagnostic_set_chain(&found.origin.user->chain);
        static_evaluate(allocation);
        diagnostic_set_chain(outer);
        vec_push(&collection.program->statics, allocation);
    }
    vec_each (relocation, &allocation->relocations) mention(relocation->target, found.origin);
}

void collect_helper(Instance *helper) {
    add_with_callees(helper, (Origin){0});
    while (collection.mentions.count) search_allocation(collection.mentions.items[--collection.mentions.count]);
}

void collect_instances(const ImportOptions *options, Program *program) {
    collection.program = program;
    collection.options = (PassOptions){panic_mode(!options->prunes_panics), options->optimization > 0};
    collection.seen = (Map){0};
    vec_each (kernel, &program->kernels) collect_helper(kernel->instance);
}
