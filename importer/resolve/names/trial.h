/* importer/resolve/names/trial.h - Tries each meaning of the names that MIR prints alike. */
#ifndef MIRC_TRIAL_H
#define MIRC_TRIAL_H
#include "importer/resolve/names/scope.h"

typedef struct {
    uint32_t taken, count;
} Choice;
typedef VEC(Choice) Choices;

typedef struct Trial {
    Choices choices; /* in the order that they are met */
    uint32_t next;
    const Syntax *name;   /* the last that needed one */
    const Item *shadowed; /* set just before a choice between a parameter and this type */
    /* Some choice was not of that kind, or the item's source can name the type in spite of the parameter. */
    bool needs_evidence;
} Trial;

/* Makes `scope` take its choices from `trial`. */
void trial_begin(Trial *trial, Scope *scope);
uint32_t trial_choose(Trial *trial, uint32_t count);
/* Moves on to the next combination of choices. Returns false after the last. */
bool trial_advance(Trial *trial);
void trial_note_shadowed(Scope *scope, const Item *type);
#endif
