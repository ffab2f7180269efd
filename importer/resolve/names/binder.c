/* Digests where the bound lifetimes of a function pointer or trait bound stand, which is all that tells
 * `for<'a> fn(&'a u8)` from `fn(&'static u8)`. Source and MIR spell them differently but give the same digest. */
#include "importer/resolve/names/scope.h"

typedef struct {
    Text declared; /* inside `for<..>` */
    bool is_source, binds_elided, is_in_result;
    VEC(Text) seen;        /* an elided lifetime is an empty text */
    uint32_t depth;        /* in inner binders */
    uint32_t position;     /* counts every lifetime */
    uint32_t own_position; /* counts those outside inner binders */
    uint32_t bound;
    uint64_t digest;
} Walk;

static bool is_declared(Text declared, Text lifetime) {
    for (size_t i = 0; i + lifetime.length <= declared.length; i++)
        if (text_equal((Text){declared.start + i, lifetime.length}, lifetime) &&
            !is_word_part(declared.start[i + lifetime.length]))
            return true;
    return false;
}

/* MIR prints `'^0` for a lifetime of the innermost binder, and `'^2_0` for one of the second around that. Returns the
 * name without that depth if the lifetime is this walk's, and otherwise nothing. */
static Text bound_name(const Walk *walk, Text lifetime) {
    Text name = lifetime;
    if (!text_skip(&name, "'^")) return is_declared(walk->declared, lifetime) ? lifetime : (Text){0};
    bool is_own = walk->depth ? text_skip(&name, format("%u_", walk->depth))
                              : name.start[strspn(name.start, "0123456789")] != '_';
    return is_own ? name : (Text){0};
}

static void note_lifetime(Walk *walk, Text lifetime) {
    bool is_elided = !lifetime.length || text_is(lifetime, "'_");
    Text name = is_elided ? (Text){0} : bound_name(walk, lifetime);
    walk->position++;
    walk->own_position += !walk->depth;
    if (is_elided ? walk->depth || !walk->binds_elided || (walk->is_in_result && !walk->seen.count) : !name.length)
        return;
    uint32_t number = is_elided && !walk->is_in_result ? walk->seen.count : 0;
    while (!is_elided && number < walk->seen.count && !text_equal(walk->seen.items[number], name)) number++;
    if (number == walk->seen.count) vec_push(&walk->seen, name);
    if (!walk->depth && walk->own_position <= 32) walk->bound |= 1U << (walk->own_position - 1);
    walk->digest = hash_mix(walk->digest, (uint64_t)walk->position << 32 | number);
}

static void walk_type(Walk *walk, const Syntax *syntax) {
    if (!syntax || syntax->kind == SYNTAX_FN_DEF) return;
    if (syntax->kind == SYNTAX_REF) note_lifetime(walk, syntax->lifetime);
    if (syntax->kind == SYNTAX_LIFETIME) note_lifetime(walk, syntax->text);
    bool is_binder = syntax->kind == SYNTAX_FN_PTR || syntax->kind == SYNTAX_DYN;
    walk->depth += is_binder;
    vec_each (part, &syntax->parts)
        if (syntax->kind != SYNTAX_DYN || (*part)->kind != SYNTAX_LIFETIME) walk_type(walk, *part);
    walk->depth -= is_binder;
    if (syntax->kind != SYNTAX_PATH) return;
    const SyntaxList *args = &vec_last(&syntax->segments).args;
    bool hides_lifetimes = walk->is_source && syntax->meaning && syntax->meaning->kind == TYPE_ADT &&
                           !(args->count && args->items[0]->kind == SYNTAX_LIFETIME);
    for (uint32_t i = 0; hides_lifetimes && i < declaration_of(syntax->meaning->item)->lifetime_count; i++)
        note_lifetime(walk, (Text){0});
    vec_each (argument, args) walk_type(walk, *argument);
}

uint64_t binder_digest(const Scope *scope, const Syntax *binder) {
    bool is_function = binder->kind == SYNTAX_FN_PTR;
    const SyntaxList *parts = is_function ? &binder->parts : &vec_last(&binder->segments).args;
    Walk walk = {binder->lifetime, scope->kind == IN_SOURCE,
                 .binds_elided =
                     scope->kind == IN_SOURCE && (is_function || vec_last(&binder->segments).is_call_sugar)};
    vec_each (part, parts) {
        walk.is_in_result = is_function ? part == &vec_last(parts) : (*part)->kind == SYNTAX_BINDING;
        walk_type(&walk, *part);
    }
    return walk.digest << 32 | walk.bound;
}
