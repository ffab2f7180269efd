# Atomic accesses and fences. `ordering` is 0 (relaxed), 1 (acquire), 2 (release), 3 (both) or 4 (sequentially
# consistent); `scope` is 0 (block), 1 (device) or 2 (system).

- name: atomic_load_<type>
  each: {type: [u32, i32, u64, i64, f16, f32, f64]}
  doc: Reads the value.
  signature: "(address: *const <type>, const ordering: u32, const scope: u32) -> <type>"
  builtin: atomic_load
  safety: "`address` must be valid and aligned."

- name: atomic_store_<type>
  each: {type: [u32, i32, u64, i64, f16, f32, f64]}
  doc: Writes the value.
  signature: "(address: *mut <type>, value: <type>, const ordering: u32, const scope: u32)"
  builtin: atomic_store
  safety: "`address` must be valid and aligned."

- name: atomic_<update>_<type>
  each: {update: [swap, add], type: [u32, i32, u64, i64, f16, f32, f64]}
  doc: Applies `<update>` and gives the old value.
  signature: "(address: *mut <type>, value: <type>, const ordering: u32, const scope: u32) -> <type>"
  builtin: atomic_update(<update>)
  safety: "`address` must be valid and aligned."

- name: atomic_<update>_<type>
  each: {update: [and, or, xor, min, max], type: [u32, i32, u64, i64]}
  doc: Applies `<update>` and gives the old value.
  signature: "(address: *mut <type>, value: <type>, const ordering: u32, const scope: u32) -> <type>"
  builtin: atomic_update(<update>)
  safety: "`address` must be valid and aligned."

- name: atomic_compare_exchange_<type>
  each: {type: [u32, i32, u64, i64]}
  doc: Writes `new` if the value is `current`. Gives the old value, and whether it was replaced.
  signature: >
    (address: *mut <type>, current: <type>, new: <type>, const ordering: u32, const scope: u32) -> (<type>, bool)
  builtin: atomic_compare_exchange
  safety: "`address` must be valid and aligned."

- name: atom_add_<type>x2
  each: {type arch: [[f16, sm_75], [bf16, sm_90]]}
  doc: Adds to each half of a pair, relaxed, at device scope, and gives the old pair.
  signature: "(address: *mut u32, pair: u32) -> u32"
  ptx: atom.add.noftz.<type>x2 {result}, [{address}], {pair};
  arch: <arch>
  effects: [reads, writes, volatile]
  safety: "`address` must be aligned, in global or shared memory."

- name: threadfence<suffix>
  each: {suffix level meaning: [[_block, cta, block], ["", gl, device], [_system, sys, system]]}
  doc: Makes this thread's earlier accesses visible to the <meaning> before its later ones.
  signature: ()
  llvm: llvm.nvvm.membar.<level>
