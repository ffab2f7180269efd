# Copies from global to shared memory that run while the thread goes on.

- name: cp_async_<cache>_<bytes>
  each:
    cache bytes meaning:
      - [ca, 4, through every cache]
      - [ca, 8, through every cache]
      - [ca, 16, through every cache]
      - [cg, 16, past the L1 cache]
  doc: Starts copying <bytes> bytes, <meaning>.
  signature: "(to: *mut u32 in shared, from: *const u32 in global)"
  ptx: cp.async.<cache>.shared.global [{to}], [{from}], <bytes>;
  arch: sm_80
  safety: Both must be aligned to <bytes>, and be left alone until a wait covers the copy.

- name: cp_async_<cache>_zfill_<bytes>
  each: {cache bytes: [[ca, 4], [ca, 8], [ca, 16], [cg, 16]]}
  doc: Starts copying `count` bytes, with zeros after them up to <bytes>.
  signature: "(to: *mut u32 in shared, from: *const u32 in global, count: u32)"
  ptx: cp.async.<cache>.shared.global [{to}], [{from}], <bytes>, {count};
  arch: sm_80
  safety: Both must be aligned to <bytes>, and be left alone until a wait covers the copy.

- name: cp_async_commit_group
  doc: Makes a group of the copies that this thread has started since the last one.
  signature: ()
  ptx: cp.async.commit_group;
  arch: sm_80

- name: cp_async_wait_group
  doc: Waits for all of this thread's groups but the latest `pending`.
  signature: "(const pending: u32)"
  ptx: cp.async.wait_group {pending};
  arch: sm_80

- name: cp_async_wait_all
  doc: Waits for all of this thread's copies.
  signature: ()
  ptx: cp.async.wait_all;
  arch: sm_80

- name: cp_async_mbarrier_arrive_noinc
  doc: Arrives at the barrier once this thread's copies so far have ended.
  signature: "(barrier: *const Barrier in shared)"
  ptx: cp.async.mbarrier.arrive.noinc.shared.b64 [{barrier}];
  arch: sm_80
  safety: The barrier must be initialised, with this arrival in its count.
