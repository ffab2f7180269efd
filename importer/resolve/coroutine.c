#include "importer/resolve/coroutine.h"
#include "importer/resolve/instantiate.h"
#include "support/map.h"

bool coroutine_consumes_closure(const Type *coroutine) {
    enum { KIND_FROM_END = 5, FN_ONCE_BITS = 32 };
    return coroutine->args.items[coroutine->args.count - KIND_FROM_END] == type_integer(FN_ONCE_BITS, true);
}

static const CoroutineSyntax *syntax_of(const Type *coroutine) {
    const Item *item = coroutine->item;
    const CoroutineSyntax *syntax = coroutine_syntax(&item_crate_text(item)->coroutines, item_body_header(item),
                                                     coroutine_consumes_closure(coroutine));
    if (!syntax)
        fatal_at(item_location(item),
                 "the dump does not hold the states of `%s`\n"
                 "help: compile the Rust source, or a full dump made by `mirc kernel.rs -o kernel.mir`",
                 type_name(coroutine));
    return syntax;
}

const CoroutineStates *coroutine_states(const Type *coroutine) {
    static Map known;
    CoroutineStates *states = map_get(&known, coroutine, 0);
    if (states) return states;
    const CoroutineSyntax *syntax = syntax_of(coroutine);
    const Type **types = NEW_ARRAY(const Type *, syntax->saved_types.count);
    for (uint32_t i = 0; i < syntax->saved_types.count; i++) {
        Text text = syntax->saved_types.items[i];
        types[i] = text.length ? resolve_type_text(text, coroutine->item, coroutine->args) : type_unit();
    }
    states = NEW(CoroutineStates);
    *states = (CoroutineStates){.saved_types = {types, syntax->saved_types.count},
                                .states = {.items = syntax->states.items, .count = syntax->states.count},
                                .conflicts = syntax->conflicts};
    map_put(&known, coroutine, 0, states);
    return states;
}

Body *coroutine_drop_body(const Type *coroutine) {
    return instantiate_text(syntax_of(coroutine)->drop_body, coroutine->item, coroutine->args);
}
