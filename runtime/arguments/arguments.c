/* Matches NAME=VALUE words to parameters. A struct comes whole, or field by field as `point.x=1`. */
#include "runtime/arguments/arguments.h"
#include "runtime/arguments/value.h"
#include <string.h>

typedef struct {
    const Signature *kernel;
    const Strings *words;
    bool *is_used;
    uint64_t memory_left;
    Arguments arguments;
    Buffer missing;
} Binder;

/* The position of the first word from `start` on that begins with `prefix`, or the number of words. */
static uint32_t find_word(const Binder *binder, const char *prefix, uint32_t start) {
    while (start < binder->words->count && !text_starts_with(text_of(binder->words->items[start]), prefix)) start++;
    return start;
}

static void bind(Binder *binder, Slot slot) {
    const char *prefix = format("%s=", slot.field);
    uint32_t position = find_word(binder, prefix, 0), none = binder->words->count;
    if (position != none) {
        if (find_word(binder, prefix, position + 1) != none) fatal("`%s` is given twice", slot.field);
        binder->is_used[position] = true;
        argument_parse(binder->words->items[position] + strlen(prefix), &slot, &binder->arguments,
                       &binder->memory_left);
    } else if (slot.shape->kind == SHAPE_STRUCT && find_word(binder, format("%s.", slot.field), 0) != none) {
        vec_each (field, &slot.shape->variants.items[0].fields)
            bind(binder, (Slot){.shape = field->shape,
                                .holder = slot.holder,
                                .offset = slot.offset + field->offset,
                                .field = format("%s.%s", slot.field, field->name)});
    } else if (slot.shape->size) {
        buffer_printf(&binder->missing, "%s`%s`", binder->missing.length ? ", " : "", slot.field);
    }
}

static HostBuffer *bind_whole(Binder *binder, const SignatureParameter *parameter) {
    HostBuffer *value = NEW(HostBuffer);
    *value = (HostBuffer){.name = parameter->name, .element = parameter->shape, .count = 1};
    host_buffer_reserve(value, &binder->memory_left);
    bind(binder, (Slot){.shape = parameter->shape, .holder = value, .field = parameter->name});
    return value;
}

/* Whether a word that no parameter took sets `name`, or a field of it. */
static bool is_mentioned(const Binder *binder, const char *name) {
    uint32_t whole = find_word(binder, format("%s=", name), 0), field = find_word(binder, format("%s.", name), 0);
    uint32_t first = whole < field ? whole : field;
    return first < binder->words->count && !binder->is_used[first];
}

static void bind_all(void *context) {
    Binder *binder = context;
    vec_each (parameter, &binder->kernel->parameters)
        vec_push(&binder->arguments.parameters, bind_whole(binder, parameter));
    vec_each (constant, &binder->kernel->constants)
        if (is_mentioned(binder, constant->name)) vec_push(&binder->arguments.constants, bind_whole(binder, constant));
    for (uint32_t i = 0; i < binder->words->count; i++) {
        const char *word = binder->words->items[i];
        if (binder->is_used[i]) continue;
        if (!strchr(word, '=')) fatal("expected NAME=VALUE, found `%s`", word);
        fatal("the kernel has no parameter `%.*s`", (int)strcspn(word, "="), word);
    }
    if (binder->missing.length)
        fatal("no value was given for %s\n"
              "help: a scalar is n=5; a slice or pointer is x=1,2,3, x=zeros:N, x=iota:N, x=random:N or x=@file.npy",
              buffer_string(&binder->missing));
}

Arguments arguments_bind(const Signature *kernel, const Strings *words, uint64_t memory_limit) {
    Binder binder = {
        .kernel = kernel, .words = words, .is_used = NEW_ARRAY(bool, words->count), .memory_left = memory_limit};
    const char *message = diagnostic_attempt(bind_all, &binder);
    if (message) fatal("%s\nnote: the kernel is %s", message, signature_spelling(kernel));
    return binder.arguments;
}
