#include "importer/resolve/instantiate/ambiguity.h"
#include "importer/resolve/instances/callee.h"
#include "importer/resolve/names/trial.h"
#include "importer/resolve/traits/substitute.h"

enum { TRIAL_LIMIT = 1 << 16 };

typedef struct {
    LocalId local;
    const Type *type;
} Guess;
typedef VEC(Guess) Guesses;

typedef struct {
    StatementSyntax *statement;
    TerminatorSyntax *terminator;
    BlockId block;
} Step;

typedef struct Solver {
    Trial trial;
    Types *candidates; /* for each printed local */
    VEC(Step) open;    /* those that have more than one solution */
    Guesses guesses;   /* of the trial under way */
    Step step;
    LocalId local;
    const Type *found;
} Solver;

typedef struct {
    uint32_t count;
    bool had_choices;
    Choices first;
    Guesses supported;
} Solutions;

static _Noreturn void refuse(const Translation *t) {
    const Syntax *name = t->solver->trial.name;
    translation_error(
        t,
        "MIR prints several types as `%.*s` in `%s`, and nothing shows which is meant here\nhelp: give each "
        "`impl Trait` a named type parameter, and no parameter or module the name of a type or crate",
        TEXT_ARG(name ? name->text : text_of("_")), item_path(t->scope.item));
}

/* Calls `work` once, on a scratch body. Returns whether it met no error. */
static bool try_once(Translation *t, void (*work)(void *translation)) {
    MirBuilder out = t->out;
    t->out = mir_begin(type_unit(), (TypeList){0});
    t->scope.is_tentative = true;
    t->solver->guesses.count = 0;
    bool succeeded = !diagnostic_attempt(work, t);
    t->scope.is_tentative = false;
    t->out = out;
    return succeeded;
}

static void start_trials(Solver *solver) { solver->trial.next = solver->trial.choices.count = 0; }

static void read_local(void *translation) {
    Translation *t = translation;
    t->solver->found = translate_type(t, &t->syntax->locals.items[t->solver->local].type);
}

/* What the declaration, or a closure's own type, says of a parameter or the result. */
static const Type *declared_local_type(const Translation *t, LocalId local) {
    const Item *item = t->scope.item;
    TypeList args = t->scope.args;
    if (item->kind == ITEM_CLOSURE && local != 1 && args.count == generics_of(item)->count + 3) {
        TypeList signature = args.items[args.count - 2]->args;
        if (signature.count != 2 || local >= signature.items[0]->args.count + 2) return NULL;
        return local ? signature.items[0]->args.items[local - 2] : signature.items[1];
    }
    if (item->kind != ITEM_FUNCTION && item->kind != ITEM_CONST) return NULL;
    const Declaration *declaration = declaration_of(item);
    if (local > declaration->inputs.count ||
        (!local && (declaration->opaques.count || item_has(item, IS_ASYNC) || !declaration->type)))
        return NULL;
    return concretize(source_type(item, local ? declaration->inputs.items[local - 1] : declaration->type), args);
}

static void find_candidates(Translation *t, LocalId local) {
    Solver *solver = t->solver;
    Types *candidates = &solver->candidates[local];
    solver->local = local;
    start_trials(solver);
    for (uint32_t trials = 0; !trials++ || trial_advance(&solver->trial);) {
        if (trials > TRIAL_LIMIT) refuse(t);
        bool is_new = try_once(t, read_local);
        vec_each (old, candidates) is_new &= *old != solver->found;
        if (is_new) vec_push(candidates, solver->found);
    }
    const Type *declared =
        candidates->count > 1 && local <= t->syntax->parameter_count ? declared_local_type(t, local) : NULL;
    for (uint32_t i = 0; declared && i < candidates->count; i++)
        if (types_alike(candidates->items[i], declared)) *candidates = (Types){&candidates->items[i], 1, 1};
}

static void run_step(void *translation) {
    Translation *t = translation;
    Step step = t->solver->step;
    if (step.statement)
        translate_statement(t, step.statement);
    else
        translate_terminator(t, step.terminator);
}

static Solutions solve(Translation *t, Step step) {
    Solver *solver = t->solver;
    Solutions solutions = {0};
    solver->step = step;
    t->printed_block = step.block;
    start_trials(solver);
    for (uint32_t trials = 0; !trials++ || trial_advance(&solver->trial);) {
        if (trials > TRIAL_LIMIT) refuse(t);
        bool holds = try_once(t, run_step);
        solutions.had_choices |= solver->trial.next != 0;
        if (!holds) continue;
        vec_each (guess, &solver->guesses) vec_push(&solutions.supported, *guess);
        if (solutions.count++) continue;
        vec_each (choice, &solver->trial.choices) vec_push(&solutions.first, *choice);
    }
    return solutions;
}

/* Keeps, for each local that is guessed at, only the types guessed. Returns whether any was dropped. */
static bool narrow(Solver *solver, const Guesses *supported) {
    bool changed = false;
    vec_each (guess, supported) {
        Types *candidates = &solver->candidates[guess->local], kept = {0};
        vec_each (type, candidates) {
            bool is_supported = false;
            vec_each (other, supported) is_supported |= other->local == guess->local && other->type == *type;
            if (is_supported) vec_push(&kept, *type);
        }
        changed |= kept.count < candidates->count;
        *candidates = kept;
    }
    return changed;
}

static void propagate(Translation *t) {
    Solver *solver = t->solver;
    for (bool changed = true; changed;) {
        changed = false;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < solver->open.count; i++) {
            Step step = solver->open.items[i];
            Solutions solutions = solve(t, step);
            changed |= narrow(solver, &solutions.supported);
            if (solutions.count > 1) solver->open.items[kept++] = step;
        }
        solver->open.count = kept;
    }
}

void solver_begin(Translation *t) {
    Solver *solver = t->solver = NEW(Solver);
    trial_begin(&solver->trial, &t->scope);
    solver->candidates = NEW_ARRAY(Types, t->syntax->locals.count);
    for (LocalId local = 0; local < t->syntax->locals.count; local++)
        if (t->syntax->locals.items[local].type.text.length) find_candidates(t, local);
    for (BlockId number = 0; number < t->syntax->blocks.count; number++) {
        BlockSyntax *block = t->syntax->blocks.items[number];
        if (!block) continue;
        vec_each (statement, &block->statements) vec_push(&solver->open, (Step){statement, NULL, number});
        vec_push(&solver->open, (Step){NULL, &block->terminator, number});
    }
    propagate(t);
    /* Where the source cannot have named the shadowed type, and no value brings it, the parameter is meant. */
    for (LocalId local = 0; local < t->syntax->locals.count && !solver->trial.needs_evidence; local++) {
        if (solver->candidates[local].count < 2) continue;
        solver->candidates[local].count = 1;
        propagate(t);
    }
}

const Type *solver_local_type(Translation *t, LocalId printed) {
    Solver *solver = t->solver;
    const Types *candidates = &solver->candidates[printed];
    if (candidates->count == 1) return candidates->items[0];
    if (!candidates->count) return translate_type(t, &t->syntax->locals.items[printed].type);
    if (!is_trial(t)) refuse(t);
    vec_each (guess, &solver->guesses)
        if (guess->local == printed) return guess->type;
    vec_push(&solver->guesses, (Guess){printed, candidates->items[trial_choose(&solver->trial, candidates->count)]});
    return vec_last(&solver->guesses).type;
}

void solver_settle(Translation *t, StatementSyntax *statement, TerminatorSyntax *terminator) {
    Solver *solver = t->solver;
    Solutions solutions = solve(t, (Step){statement, terminator, t->printed_block});
    if (solutions.count > 1 ? solver->trial.needs_evidence : !solutions.count && solutions.had_choices) refuse(t);
    solver->trial.choices = solutions.first;
    solver->trial.next = 0;
}
