# Barriers in shared memory. A phase ends when all its arrivals and all its expected bytes have come.

- name: mbarrier_init
  doc: Sets the barrier to phase 0, with `count` arrivals in each phase.
  signature: "(barrier: *mut Barrier in shared, count: u32)"
  ptx: mbarrier.init.shared.b64 [{barrier}], {count};
  arch: sm_80
  safety: No thread may use the barrier until it has synchronised with this one.

- name: mbarrier_inval
  doc: Frees the barrier's memory for other uses.
  signature: "(barrier: *mut Barrier in shared)"
  ptx: mbarrier.inval.shared.b64 [{barrier}];
  arch: sm_80
  safety: The barrier must be initialised and idle.

- name: mbarrier_arrive
  doc: Arrives, and gives a token for the present phase.
  signature: "(barrier: *const Barrier in shared) -> u64"
  ptx: mbarrier.arrive.shared.b64 {result}, [{barrier}];
  arch: sm_80
  safety: The barrier must be initialised.

- name: mbarrier_arrive_expect_tx
  doc: Adds to the bytes that the phase waits for, then arrives.
  signature: "(barrier: *const Barrier in shared, bytes: u32) -> u64"
  ptx: mbarrier.arrive.expect_tx.shared.b64 {result}, [{barrier}], {bytes};
  arch: sm_90
  safety: The barrier must be initialised.

- name: mbarrier_expect_tx
  doc: Adds to the bytes that the phase waits for.
  signature: "(barrier: *const Barrier in shared, bytes: u32)"
  ptx: mbarrier.expect_tx.relaxed.cta.shared.b64 [{barrier}], {bytes};
  arch: sm_90
  safety: The barrier must be initialised.

- name: mbarrier_arrive_at_rank
  doc: Arrives at the same barrier in block `rank` of the cluster. It does not publish this thread's writes there.
  signature: "(barrier: *const Barrier in shared, rank: u32)"
  ptx: >
    { .reg .b32 remote; mapa.shared::cluster.u32 remote, {barrier}, {rank};
    mbarrier.arrive.shared::cluster.b64 _, [remote]; }
  arch: sm_90
  safety: That block must still run, and have initialised its barrier.

- name: mbarrier_<poll>_wait<by>
  each:
    poll arch delay: [[test, sm_80, ""], [try, sm_90, ", after waiting for that a short while"]]
    by operand type meaning:
      - ["", token, u64, the token's phase]
      - [.parity, parity, u32, "the latest phase of this parity, 0 or 1,"]
  doc: Whether <meaning> has ended<delay>.
  signature: "(barrier: *const Barrier in shared, <operand>: <type>) -> bool"
  ptx: mbarrier.<poll>_wait<by>.shared.b64 {result}, [{barrier}], {<operand>};
  arch: <arch>
  safety: The barrier must be initialised.

- name: fence_mbarrier_init
  doc: Publishes this thread's `mbarrier_init` calls to the cluster at its next barrier.
  signature: ()
  ptx: fence.mbarrier_init.release.cluster;
  arch: sm_90

- name: fence_proxy_async_shared_cta
  doc: Orders this thread's accesses to shared memory against those of TMA and `wgmma`.
  signature: ()
  ptx: fence.proxy.async.shared::cta;
  arch: sm_90
