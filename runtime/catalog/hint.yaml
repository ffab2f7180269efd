# What the attributes tell the compiler. A launch shape counts only in a kernel's own body.

- name: max_threads_per_block
  doc: The kernel's blocks have at most this many threads.
  signature: "(const threads: u32)"
  builtin: kernel_attribute(nvvm.maxntid, 1024)

- name: min_blocks_per_multiprocessor
  doc: Registers are rationed so that this many of the kernel's blocks fit on a multiprocessor.
  signature: "(const blocks: u32)"
  builtin: kernel_attribute(nvvm.minctasm, 32)

- name: required_block_shape
  doc: The kernel's blocks have exactly this shape.
  signature: "(const x: u32, const y: u32, const z: u32)"
  builtin: kernel_attribute(nvvm.reqntid, 1024)

- name: required_cluster_shape
  doc: The kernel's blocks run in clusters of this shape.
  signature: "(const x: u32, const y: u32, const z: u32)"
  builtin: kernel_attribute(nvvm.cluster_dim, 16)
  arch: sm_90

- name: unroll_this_loop
  doc: Unrolls the loop around the call by `factor`, or fully if that is 0.
  signature: "(const factor: u32)"
  builtin: unroll_mark
