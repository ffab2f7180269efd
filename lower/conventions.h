/* lower/conventions.h - What `emit` and `runtime` may rely on in a lowered module, which is the same for both devices.
 *
 * Target   The triple and data layout are NVPTX's, but every address is computed in bytes. GPU operations are
 *          `llvm.nvvm.*` intrinsics and inline PTX. The only other functions left undefined are libdevice's `__nv_*`,
 *          `vprintf`, `malloc`, `free`, `__assertfail` and the panic marker. Every call of `llvm.trap` is the user's.
 * Kernels  have the `ptx_kernel` convention and are never called; all other functions are internal. A parameter is a
 *          scalar, a struct of two scalars or a `byval` pointer. Pointers among the scalars are in the global space.
 * Memory   Values hold generic pointers, cast from a variable's own space. Dynamic shared memory aside, a shared
 *          variable is internal and undefined. Atomics have their true ordering and scope.
 * Checks   A failed check branches to a block that holds `call void (i32, ...) @mirc.panic(i32 site)`, then
 *          `unreachable`. The site is an opaque number, a constant wherever the function is inlined into the user's
 *          code, and may be passed through a `phi` or `select`. For the CPU device two `i64` operands may follow, to be
 *          shown in the message; a pass may drop both.
 */
#ifndef MIRC_CONVENTIONS_H
#define MIRC_CONVENTIONS_H
#include "lower/lower.h"

enum { SPACE_GENERIC = 0, SPACE_GLOBAL = 1, SPACE_SHARED = 3, SPACE_CONSTANT = 4, SPACE_LOCAL = 5 };

/* String attributes of the kernel parameter that holds a reference's address. The value of the first is the size of a
 * slice's element; its length is the struct's second field, or else the next parameter. The second marks a shared
 * reference to data that has no interior mutability. */
#define SLICE_NOTE "mirc-slice"
#define FROZEN_NOTE "mirc-frozen"
/* Beside SLICE_NOTE: the alignment of an element. */
#define ALIGNMENT_NOTE "mirc-align"
/* Of a kernel parameter that is a `usize`, or a pair of a pointer and what is most likely a length. */
#define SIZE_NOTE "mirc-size"

/* On the inline PTX of a catalog row, the row's name. Unlike metadata, a call's attribute survives every pass. */
#define ROW_ATTRIBUTE "mirc.row"

#define PANIC_MARKER "mirc.panic"
/* For the CPU device a marker becomes a call of `void mirc_panic(i32 site, i32 value_count, i64, i64)`. A panic that
 * was formatted by Rust code calls `__assertfail(message, file, line, function, 1)` on both devices. */
#define PANIC_CPU_REPORT "mirc_panic"

typedef struct {
    const char *cause; /* with `{}` where a value would stand */
    Location at;
} PanicSite;
PanicSite panic_site(const Lowered *lowered, uint32_t site);

/* Replaces the markers in `module`, the lowered one or a part of it, with code that reports the site and stops the
 * launch. Call it once, after optimizing. */
void expand_panics(const Lowered *lowered, LLVMModuleRef module);

/* Marks as invariant each load through a shared reference that the kernel was given, if its data has no interior
 * mutability. Call it after inlining, to reach the loads in callees. */
void mark_invariant_loads(LLVMValueRef kernel);
#endif
