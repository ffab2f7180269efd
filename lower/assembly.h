/* lower/assembly.h - `asm!` as inline PTX. */
#ifndef MIRC_ASSEMBLY_H
#define MIRC_ASSEMBLY_H
#include "lower/places.h"

void lower_assembly(Lowering *l, const InlineAsm *assembly);
bool assembly_declares_shared(const InlineAsm *assembly);
#endif
