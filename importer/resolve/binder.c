/* Digests where the bound lifetimes of a function pointer or trait bound stand, which is all that tells
 * `for<'a> fn(&'a u8)` from `fn(&'static u8)`. Source and MIR spell them differently but give the same digest. */
#include "importer/resolve/scope.h"

typedef struct {
    Text declared; /* inside `for<..>` */
    bool binds_elided, is_in_result;
    VEC(Text) seen; /* an elided lifetime is an empty text */
    uint32_t position, bound;
    uint64_t digest;
} Walk;

static bool is_declared(Text declared, Text lifetime) {
    for (size_t i = 0; i + lifetime.length <= declared.length; i++)
        if (text_equal((Text){declared.start + i, lifetime.length}, lifetime) &&
            !is_word_part(declared.start[i + lifetime.length]))
            return true;
    return false;
}

static void note_lifetime(Walk *walk, Text lifetime) {
    bool is_elided = !lifetime.length || text_is(lifetime, "'_");
    walk->position++;
    if (is_elided ? !walk->binds_elided || (walk->is_in_result && !walk->seen.count)
                  : !text_starts_with(lifetime, "'^") && !is_declared(walk->declared, lifetime))
        return;
    uint32_t number = is_elided && !walk->is_in_result ? walk->seen.count : 0;
    while (!is_elided && number < walk->seen.count && !text_equal(walk->seen.items[number], lifetime)) number++;
    if (number == walk->seen.count) vec_push(&walk->seen, is_elided ? (Text){0} : lifetime);
    if (walk->position <= 32) walk->bound |= 1U << (walk->position - 1);
    walk->digest = hash_mix(walk->digest, (uint64_t)walk->position << 32 | number);
}

static void walk_type(Walk *walk, const Syntax *syntax) {
    if (!syntax || syntax->kind == SYNTAX_FN_PTR || syntax->kind == SYNTAX_DYN || syntax->kind == SYNTAX_FN_DEF) return;
    if (syntax->kind == SYNTAX_REF) note_lifetime(walk, syntax->lifetime);
    if (syntax->kind == SYNTAX_LIFETIME) note_lifetime(walk, syntax->text);
    vec_each (part, &syntax->parts) walk_type(walk, *part);
    if (syntax->kind != SYNTAX_PATH) return;
    const SyntaxList *args = &vec_last(&syntax->segments).args;
    bool hides_lifetimes = walk->binds_elided && syntax->meaning && syntax->meaning->kind == TYPE_ADT &&
                           !(args->count && args->items[0]->kind == SYNTAX_LIFETIME);
    for (uint32_t i = 0; hides_lifetimes && i < declaration_of(syntax->meaning->item)->lifetime_count; i++)
        note_lifetime(walk, (Text){0});
    vec_each (argument, args) walk_type(walk, *argument);
}

uint64_t binder_digest(const Scope *scope, const Syntax *binder) {
    bool is_function = binder->kind == SYNTAX_FN_PTR;
    const SyntaxList *parts = is_function ? &binder->parts : &vec_last(&binder->segments).args;
    Walk walk = {binder->lifetime, .binds_elided = scope->kind == IN_SOURCE &&
                                                   (is_function || vec_last(&binder->segments).is_call_sugar)};
    vec_each (part, parts) {
        walk.is_in_result = is_function ? part == &vec_last(parts) : (*part)->kind == SYNTAX_BINDING;
        walk_type(&walk, *part);
    }
    return walk.digest << 32 | walk.bound;
}
