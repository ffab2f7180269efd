/* emit/remarks.h - What still costs time in the optimized code, by source line. */
#ifndef MIRC_REMARKS_H
#define MIRC_REMARKS_H
#include "lower/lower.h"

typedef struct {
    const char *function;
    Location at;
    const char *message;
} Remark;
typedef VEC(Remark) Remarks;

/* Adds the checks left inside loops and the values left in local memory. The module still has its panic markers. */
void remarks_collect(Remarks *remarks, const Lowered *lowered);
/* Adds each kernel's registers and spills, from `Assembled.report`. */
void remarks_add_resources(Remarks *remarks, Text ptxas_report);
/* One line for each, in the form `file:line:column: remark: ...`. */
Text remarks_text(const Remarks *remarks);
#endif
