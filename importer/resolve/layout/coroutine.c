#include "importer/resolve/layout/coroutine.h"
#include "importer/resolve/instantiate/instantiate.h"
#include "importer/resolve/names/scope.h"
#include "support/map.h"

static const CoroutineSyntax *syntax_of(const Type *coroutine) {
    const Item *item = coroutine->item;
    const CoroutineSyntax *syntax = coroutine_syntax(&item_crate_text(item)->coroutines, item_body_header(item));
    if (!syntax)
        fatal_at(item_location(item),
                 "the dump does not hold the states of `%s`\n"
                 "help: compile the Rust source, or a full dump made by `mirc kernel.rs -o kernel.mir`",
                 type_name(coroutine));
    remember_closure(coroutine);
    return syntax;
}

const CoroutineStates *coroutine_states(const Type *coroutine) {
    static Map known;
    CoroutineStates *states = map_get(&known, coroutine, 0);
    if (states) return states;
    const CoroutineSyntax *syntax = syntax_of(coroutine);
    states = NEW(CoroutineStates);
    *states = (CoroutineStates){.states = {.items = syntax->states.items, .count = syntax->states.count},
                                .conflicts = syntax->conflicts};
    map_put(&known, coroutine, 0, states); /* reading the body may ask how many states there are */
    states->saved_types =
        resolve_local_types(syntax->typed_body, coroutine->item, coroutine->args, syntax->first_saved);
    return states;
}

Body *coroutine_drop_body(const Type *coroutine) {
    return instantiate_text(syntax_of(coroutine)->drop_body, coroutine->item, coroutine->args);
}
