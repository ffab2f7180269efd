# Tensor-core operations of a warpgroup: four warps, of which the first has a number divisible by four. A product runs
# while the threads go on. Its operands in shared memory are given by descriptors.

- name: wgmma_m64n<n>k16_f32_<input>
  each:
    n registers: [[8, 4], [16, 8], [32, 16], [64, 32], [128, 64], [256, 128]]
    input: [f16, bf16]
  doc: >
    Starts adding `a * b` to `sum`, or to zero unless `accumulate`. K is the innermost dimension of an operand unless
    it is transposed.
  signature: >
    (mut sum: [f32; <registers>], a: u64, b: u64, accumulate: bool, const transpose_a: bool, const transpose_b: bool)
    -> [f32; <registers>]
  ptx: >
    wgmma.mma_async.sync.aligned.m64n<n>k16.f32.<input>.<input>
    {sum}, {a}, {b}, {accumulate}, 1, 1, {transpose_a}, {transpose_b};
  arch: sm_90a
  safety: The whole warpgroup must call, after `wgmma_fence`. Only another product may use `sum` before `wait_for`.

- name: wgmma_m64n<n>k16_f32_<input>_registers
  each:
    n registers: [[8, 4], [16, 8], [32, 16], [64, 32], [128, 64], [256, 128]]
    input: [f16, bf16]
  doc: Starts adding `a * b` to `sum`, or to zero unless `accumulate`, with `a` in registers.
  signature: >
    (mut sum: [f32; <registers>], a: [u32; 4], b: u64, accumulate: bool, const transpose_b: bool) -> [f32; <registers>]
  ptx: >
    wgmma.mma_async.sync.aligned.m64n<n>k16.f32.<input>.<input> {sum}, {a}, {b}, {accumulate}, 1, 1, {transpose_b};
  arch: sm_90a
  safety: The whole warpgroup must call, after `wgmma_fence`. Only another product may use `sum` before `wait_for`.

- name: wgmma_m64n<n>k<k>_<format>_<input>
  each:
    n registers: [[8, 4], [16, 8], [32, 16], [64, 32], [128, 64], [256, 128]]
    k format type input signs:
      - [8, f32, f32, tf32, ", 1, 1"]
      - [32, f32, f32, e4m3, ", 1, 1"]
      - [32, s32, i32, s8, ""]
  doc: Starts adding `a * b` to `sum`, or to zero unless `accumulate`. K is the innermost dimension of both operands.
  signature: "(mut sum: [<type>; <registers>], a: u64, b: u64, accumulate: bool) -> [<type>; <registers>]"
  ptx: wgmma.mma_async.sync.aligned.m64n<n>k<k>.<format>.<input>.<input> {sum}, {a}, {b}, {accumulate}<signs>;
  arch: sm_90a
  safety: The whole warpgroup must call, after `wgmma_fence`. Only another product may use `sum` before `wait_for`.

- name: wgmma_fence
  doc: Orders earlier uses of registers before the products that follow.
  signature: ()
  ptx: wgmma.fence.sync.aligned;
  arch: sm_90a
  safety: The whole warpgroup must call.

- name: wgmma_commit_group
  doc: Makes a group of the products started since the last one.
  signature: ()
  ptx: wgmma.commit_group.sync.aligned;
  arch: sm_90a
  safety: The whole warpgroup must call.

- name: wgmma_wait_group
  doc: Waits for all groups but the latest `pending`.
  signature: "(const pending: u32)"
  ptx: wgmma.wait_group.sync.aligned {pending};
  arch: sm_90a
  safety: The whole warpgroup must call.

- name: pin_register_<type>
  each: {type: [f32, i32]}
  doc: Gives the value back. The compiler computes it before this point and uses it only after.
  signature: "(mut value: <type>) -> <type>"
  ptx: ""
  effects: [volatile]

- name: setmaxnreg_<change>
  each:
    change meaning:
      - [inc, "Raises each thread's registers to `count`, once so many are free"]
      - [dec, Lowers each thread's registers to `count`]
  doc: <meaning>.
  signature: "(const count: u32)"
  ptx: setmaxnreg.<change>.sync.aligned.u32 {count};
  arch: sm_90a
  safety: The whole warpgroup must call, in a kernel with launch bounds. `count` is a multiple of 8 from 24 to 256.
