# Shared memory.

- name: dynamic_shared_base
  doc: The start of the shared memory whose size the launch gives.
  signature: "(const alignment: usize) -> *mut u8 in shared"
  builtin: dynamic_shared
  effects: []

- name: cvta_generic_to_shared_offset
  doc: Where the pointer lies in the block's shared memory, as PTX's `.shared` instructions take it.
  signature: "(pointer: *const u8 in shared) -> u64"
  builtin: shared_offset
  effects: []
  safety: "`pointer` must point into shared memory."

- name: <part>_smem_size
  each: {part meaning: [[dynamic, that the launch asked for], [total, "that the block has, static and dynamic"]]}
  doc: The bytes of shared memory <meaning>.
  signature: () -> u32
  llvm: llvm.nvvm.read.ptx.sreg.<part>_smem_size
  effects: []
