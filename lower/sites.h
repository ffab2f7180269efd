/* lower/sites.h - Numbers for the places where code can panic. A site is a location's number plus a cause's. */
#ifndef MIRC_SITES_H
#define MIRC_SITES_H
#include "lower/places.h"

enum { CAUSE_BITS = 14, LOCATION_BITS = 32 - CAUSE_BITS };

/* A location's number is its index, shifted past the cause's bits. Location 0 is unknown. */
struct PanicSites {
    VEC(const char *) causes;
    VEC(Location) locations;
    Map cause_numbers, location_numbers;
    LLVMValueRef location_table; /* stands for the table that `Location::caller()` reads, until that is complete */
};

struct PanicSites *sites_new(void);
/* What `Location::caller()` means at the terminator, as an `i32`. */
LLVMValueRef location_number(Lowering *l, const Terminator *terminator);
/* The same as a `&Location`. */
LLVMValueRef location_reference(Lowering *l, const Terminator *terminator);
/* Call it once every function is lowered. */
void finish_location_table(Lowering *l);

/* Calls the panic marker. The caller ends the block. */
void build_panic(Lowering *l, const Terminator *terminator, Text cause, Scalars values);
#endif
