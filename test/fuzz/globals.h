/* test/fuzz/globals.h - Read before each of mirc's files in a fuzzing build, so that the harness can reset them. */
#pragma clang section data = "mirc_data" bss = "mirc_bss"
#define _Thread_local
