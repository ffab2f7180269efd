#include "importer/dump/captures.h"
#include "importer/dump/listing.h"
#include "support/map.h"
#include <string.h>

/* What "{closure@", "{coroutine@" and "{coroutine-closure@" have in common after an equals sign. */
static const char aggregate_mark[] = " = {c";

typedef struct {
    Text destination;
    Texts operands;
    uint32_t block;
} Aggregate;
typedef VEC(Aggregate) Aggregates;

static const char *after_braces(Text text) {
    size_t depth = 0;
    for (const char *at = text.start; at < text.start + text.length; at++) {
        if (*at == '{') depth++;
        if (*at == '}' && !--depth) return at + 1;
    }
    return text.start + text.length;
}

/* MIR has `{closure@..} { a: copy _1 }` where stable MIR has `{closure@..}(_1)`. False if it has no operands. */
static bool read_aggregate(const ListedStatement *statement, Aggregate *aggregate) {
    const char *mark = text_find(statement->code, aggregate_mark);
    if (!mark) return false;
    Text value = text_from(statement->code, mark + strlen(" = "));
    if (!text_starts_with(value, "{closure@") && !text_starts_with(value, "{coroutine")) return false;
    Text list = text_trim(text_from(value, after_braces(value)));
    bool is_named = text_starts_with(list, "{");
    if (!is_named && !text_starts_with(list, "(")) return false;
    *aggregate = (Aggregate){text_between(statement->code.start, mark), listing_split(list), statement->block};
    vec_each (operand, &aggregate->operands) {
        const char *colon = is_named ? text_find(*operand, ": ") : NULL;
        if (colon) *operand = text_from(*operand, colon + strlen(": "));
        if (!is_named && !text_starts_with(*operand, "move "))
            *operand = text_of(format("copy %.*s", TEXT_ARG(*operand)));
    }
    return aggregate->operands.count;
}

/* Returns UINT32_MAX if the destination does not show its type. */
static uint32_t count_upvars(Text destination, const Texts *locals) {
    uint32_t local = listing_local_number(destination);
    Text type = local < locals->count ? locals->items[local] : destination;
    uint32_t count = UINT32_MAX;
    size_t depth = 0;
    /* A field's own type is the last one in its place. */
    for (Text rest = type; rest.length && (depth || *rest.start != ';'); rest = text_from(rest, rest.start + 1)) {
        if (strchr("{[", *rest.start)) depth++;
        if (strchr("}]", *rest.start)) depth--;
        if (depth == 1 && text_skip(&rest, " upvar_tys=")) count = listing_split(rest).count;
    }
    return count;
}

/* Each capture by reference is borrowed into a temporary, in order, just before the closure is made. So if the last
 * printed operand is such a temporary, the borrows that follow it are the missing operands, unless some are by value.
 */
static bool add_borrowed_operands(Aggregate *aggregate, uint32_t wanted, const ListedStatement *statement, Text body) {
    Text last = vec_last(&aggregate->operands);
    if (!text_skip(&last, "move ") || listing_local_number(last) == UINT32_MAX) return false;
    Texts borrows = {0};
    for (uint32_t back = 1; back <= statement->index; back++) {
        Text code = statement[-(ptrdiff_t)back].code;
        if (text_starts_with(code, "StorageLive(")) continue;
        const char *equals = text_find(code, " = ");
        if (!equals || listing_local_number(code) == UINT32_MAX) return false;
        Text value = text_from(code, equals + strlen(" = ")), local = text_between(code.start, equals);
        /* The pointer on the way to a place behind two of them is read first. */
        if (text_starts_with(value, "deref_copy ") || text_starts_with(value, "copy ")) continue;
        if (!text_starts_with(value, "&")) return false;
        if (!text_equal(local, last)) {
            vec_push(&borrows, text_of(format("move %.*s", TEXT_ARG(local))));
            continue;
        }
        bool is_variable = text_find(body, format(" => %.*s;", TEXT_ARG(last)));
        if (is_variable || aggregate->operands.count + borrows.count != wanted) return false;
        while (borrows.count) vec_push(&aggregate->operands, borrows.items[--borrows.count]);
        return true;
    }
    return false;
}

/* Stable MIR numbers the variant that MIR names. A closure reaches only into an enum that has just one. */
static bool same_operand(Text printed, Text stable) {
    for (const char *number; (number = text_find(stable, "variant#0)"));) {
        const char *close =
            text_skip(&printed, text_to_string(text_between(stable.start, number))) ? text_find(printed, ")") : NULL;
        if (!close) return false;
        printed = text_from(printed, close);
        stable = text_from(stable, number + strlen("variant#0"));
    }
    return text_equal(printed, stable);
}

static bool agrees(const Aggregate *printed, const Aggregate *whole) {
    if (!text_equal(printed->destination, whole->destination) || printed->operands.count > whole->operands.count)
        return false;
    for (uint32_t i = 0; i < printed->operands.count; i++)
        if (!same_operand(printed->operands.items[i], whole->operands.items[i])) return false;
    return true;
}

static Aggregates read_stable_aggregates(Text stable_mir) {
    Aggregates aggregates = {0};
    ListedBodies bodies = listing_bodies_with(stable_mir, aggregate_mark);
    vec_each (body, &bodies) {
        ListedStatements statements = listing_statements(body->text);
        Aggregate aggregate;
        vec_each (statement, &statements) {
            if (read_aggregate(statement, &aggregate)) vec_push(&aggregates, aggregate);
        }
    }
    return aggregates;
}

/* Both texts list the same aggregates in the same order, but for the second bodies of `const fn`. */
typedef struct {
    Aggregates stable;
    uint32_t next, first_of_body;
    Buffer lines;
    bool is_complete;
} Join;

/* The two bodies of a `const fn` number their locals alike, and each closure has a destination of its own. */
static const Aggregate *stable_twin(Join *join, const Aggregate *printed, bool is_for_constants) {
    uint32_t first = is_for_constants ? join->first_of_body : join->next++;
    for (uint32_t i = first; i < join->next && i < join->stable.count; i++) {
        const Aggregate *twin = &join->stable.items[i];
        if (agrees(printed, twin) && (is_for_constants || twin->block == printed->block)) return twin;
    }
    return NULL;
}

static void join_body(Join *join, const ListedBody *body) {
    if (!body->is_for_constants) join->first_of_body = join->next;
    ListedStatements statements = listing_statements(body->text);
    Texts locals = listing_locals(body->text);
    vec_each (statement, &statements) {
        Aggregate aggregate;
        if (!read_aggregate(statement, &aggregate)) continue;
        const Aggregate *twin = stable_twin(join, &aggregate, body->is_for_constants);
        uint32_t wanted = count_upvars(aggregate.destination, &locals);
        if (wanted == UINT32_MAX && twin) wanted = twin->operands.count;
        if (aggregate.operands.count >= wanted) continue;
        if (twin && twin->operands.count == wanted) {
            aggregate = *twin;
        } else if (!add_borrowed_operands(&aggregate, wanted, statement, body->text)) {
            join->is_complete = false;
            continue;
        }
        buffer_printf(&join->lines, "%u bb%u %u: (", body->ordinal, statement->block, statement->index);
        for (uint32_t i = 0; i < wanted; i++)
            buffer_printf(&join->lines, "%s%.*s", i ? ", " : "", TEXT_ARG(aggregate.operands.items[i]));
        buffer_puts(&join->lines, ")\n");
    }
}

bool captures_find(Text mir, Text stable_mir, Text *captures) {
    Join join = {.stable = read_stable_aggregates(stable_mir), .is_complete = true};
    ListedBodies bodies = listing_bodies_with(mir, aggregate_mark);
    vec_each (body, &bodies) join_body(&join, body);
    *captures = buffer_text(&join.lines);
    return join.is_complete;
}
