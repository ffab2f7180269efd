# Bulk copies by the tensor memory accelerator. Coordinates count elements, the innermost dimension first.

- name: cp_async_bulk_tensor_<rank>d_g2s
  each: {rank: [1, 2, 3, 4, 5]}
  doc: Starts loading the box at `corner`. Its bytes count toward the barrier's phase.
  signature: >
    (to: *mut u8 in shared, map: *const TmaDescriptor, corner: [i32; <rank>], barrier: *const Barrier in shared)
  ptx: >
    cp.async.bulk.tensor.<rank>d.shared::cluster.global.mbarrier::complete_tx::bytes
    [{to}], [{map}, {corner}], [{barrier}];
  arch: sm_90
  safety: "`to` must hold the box, aligned to 128, and be left alone until the phase ends."

- name: cp_async_bulk_tensor_<rank>d_g2s_multicast
  each: {rank: [1, 2, 3, 4, 5]}
  doc: Starts loading the box at `corner` into each block of the cluster that has a bit in `blocks`.
  signature: >
    (to: *mut u8 in shared, map: *const TmaDescriptor, corner: [i32; <rank>], barrier: *const Barrier in shared,
    blocks: u16)
  ptx: >
    cp.async.bulk.tensor.<rank>d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster
    [{to}], [{map}, {corner}], [{barrier}], {blocks};
  arch: sm_90a
  safety: In each block, `to` must hold the box, aligned to 128, and be left alone until the phase ends.

- name: cp_async_bulk_tensor_<rank>d_s2g
  each: {rank: [1, 2, 3, 4, 5]}
  doc: Starts storing the box at `corner`, as part of the next bulk group.
  signature: "(from: *const u8 in shared, map: *const TmaDescriptor, corner: [i32; <rank>])"
  ptx: cp.async.bulk.tensor.<rank>d.global.shared::cta.bulk_group [{map}, {corner}], [{from}];
  arch: sm_90
  safety: "`from` must hold the box, aligned to 128, and stay unchanged until a wait covers the copy."

- name: cp_async_bulk_g2s
  doc: Starts loading consecutive bytes, which count toward the barrier's phase.
  signature: "(to: *mut u8 in shared, from: *const u8 in global, bytes: u32, barrier: *const Barrier in shared)"
  ptx: cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [{to}], [{from}], {bytes}, [{barrier}];
  arch: sm_90
  safety: The addresses and the size must be multiples of 16, and the memory be left alone until the phase ends.

- name: cp_async_bulk_s2g
  doc: Starts storing consecutive bytes, as part of the next bulk group.
  signature: "(to: *mut u8 in global, from: *const u8 in shared, bytes: u32)"
  ptx: cp.async.bulk.global.shared::cta.bulk_group [{to}], [{from}], {bytes};
  arch: sm_90
  safety: The addresses and the size must be multiples of 16, and the memory be left alone until a wait covers the copy.

- name: cp_async_bulk_commit_group
  doc: Makes a group of the bulk stores that this thread has started since the last one.
  signature: ()
  ptx: cp.async.bulk.commit_group;
  arch: sm_90

- name: cp_async_bulk_wait_group<stage>
  each: {stage meaning: [["", ended], [.read, read their sources]]}
  doc: Waits until all of this thread's bulk groups but the latest `pending` have <meaning>.
  signature: "(const pending: u32)"
  ptx: cp.async.bulk.wait_group<stage> {pending};
  arch: sm_90

- name: prefetch_tensormap
  doc: Starts bringing the map into its cache.
  signature: "(map: *const TmaDescriptor)"
  ptx: prefetch.tensormap [{map}];
  arch: sm_90
  safety: "`map` must be a kernel's parameter, or lie in global or constant memory."
