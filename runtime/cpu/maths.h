/* runtime/cpu/maths.h - libdevice's functions and the GPU's approximations, by the host's maths library. */
#ifndef MIRC_CPU_MATHS_H
#define MIRC_CPU_MATHS_H
#include "support/text.h"

/* The host function, of the same C type, for the function that a module calls by this name. NULL if there is none. */
const void *maths_find(Text name);
#endif
