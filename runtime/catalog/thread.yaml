# A thread's place in the launch, and barriers across its block.

- name: <register>_<axis>
  each:
    register special meaning:
      - [thread_idx, tid, The thread's position in its block]
      - [block_idx, ctaid, The block's position in the grid]
      - [block_dim, ntid, The number of threads in a block]
      - [grid_dim, nctaid, The number of blocks in the grid]
    axis: [x, y, z]
  doc: <meaning>, along <axis>.
  signature: () -> u32
  llvm: llvm.nvvm.read.ptx.sreg.<special>.<axis>
  effects: []

- name: sync_threads
  doc: Waits for every thread of the block. The threads may come to different copies of the call.
  signature: ()
  llvm: llvm.nvvm.barrier.cta.sync.all(0)

- name: sync_threads_aligned
  doc: Waits for every thread of the block. The threads of a warp must come to the same call.
  signature: ()
  llvm: llvm.nvvm.barrier.cta.sync.aligned.all(0)

- name: sync_threads_<vote>
  each:
    vote operation type meaning:
      - [and, and, bool, whether all]
      - [or, or, bool, whether any]
      - [count, popc, u32, how many]
  doc: Waits for every thread of the block, and says <meaning> of them passed `true`.
  signature: "(predicate: bool) -> <type>"
  llvm: llvm.nvvm.barrier.cta.red.<operation>.aligned.all(0, predicate)

- name: named_barrier_<step>
  each: {step meaning: [[sync, Waits until], [arrive, "Goes on at once, but counts among those awaited until"]]}
  doc: <meaning> `threads` threads have come to barrier `number`.
  signature: "(number: u32, threads: u32)"
  llvm: llvm.nvvm.barrier.cta.<step>.count
  safety: "`number` must be below 16 and `threads` a multiple of 32."

- name: <register>
  each:
    register meaning:
      - [smid, The number of the multiprocessor that runs the thread now]
      - [nsmid, A bound on `smid`]
      - [gridid, The low half of the launch's serial number]
  doc: <meaning>.
  signature: () -> u32
  llvm: llvm.nvvm.read.ptx.sreg.<register>

- name: nanosleep
  doc: Suspends the thread for up to twice this time.
  signature: "(nanoseconds: u32)"
  llvm: llvm.nvvm.nanosleep
