# Clusters: blocks that run at the same time and reach each other's shared memory.

- name: <register>_<axis>
  each:
    register special meaning:
      - [cluster_block_idx, cluster.ctaid, The block's position in its cluster]
      - [cluster_dim, cluster.nctaid, The number of blocks in a cluster]
      - [cluster_idx, clusterid, The cluster's position in the grid]
      - [cluster_grid_dim, nclusterid, The number of clusters in the grid]
    axis: [x, y, z]
  doc: <meaning>, along <axis>.
  signature: () -> u32
  llvm: llvm.nvvm.read.ptx.sreg.<special>.<axis>
  arch: sm_90
  effects: []

- name: block_rank
  doc: The block's number in its cluster.
  signature: () -> u32
  llvm: llvm.nvvm.read.ptx.sreg.cluster.ctarank
  arch: sm_90
  effects: []

- name: cluster_size
  doc: The number of blocks in a cluster.
  signature: () -> u32
  llvm: llvm.nvvm.read.ptx.sreg.cluster.nctarank
  arch: sm_90
  effects: []

- name: cluster_sync
  doc: Waits for every thread of the cluster, and orders memory among them.
  signature: ()
  ptx: barrier.cluster.arrive; barrier.cluster.wait;
  arch: sm_90

- name: cluster_<step>
  each: {step half: [[arrive, first], [wait, second]]}
  doc: The <half> half of `cluster_sync`.
  signature: ()
  ptx: barrier.cluster.<step>;
  arch: sm_90
  safety: Each thread must call the halves in turn.

- name: mapa
  doc: The same place in the shared memory of block `rank` of the cluster.
  signature: "(pointer: *const u8, rank: u32) -> *mut u8"
  ptx: mapa.u64 {result}, {pointer}, {rank};
  arch: sm_90
  effects: [volatile]
  safety: "`pointer` must point into shared memory, and `rank` be below `cluster_size()`."
