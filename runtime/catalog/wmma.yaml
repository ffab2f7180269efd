# Tensor-core operations of one warp. All 32 lanes must make the same call, and each holds a fragment of every matrix,
# laid out as the PTX manual gives it for the instruction.

- name: ldmatrix_x<count><order>
  each: {count: [1, 2, 4], order meaning: [["", ""], [.trans, " transposed"]]}
  doc: Loads <count> 8x8 matrices of 16-bit elements<meaning>. Lane `8 * i + r` points to row `r` of matrix `i`.
  signature: "(row: *const u32 in shared) -> [u32; <count>]"
  ptx: ldmatrix.sync.aligned.m8n8.x<count><order>.shared.b16 {result}, [{row}];
  effects: [reads, convergent]
  safety: The whole warp must call, with rows aligned to 16.

- name: stmatrix_x<count><order>
  each: {count: [1, 2, 4], order meaning: [["", ""], [.trans, " transposed"]]}
  doc: Stores <count> 8x8 matrices of 16-bit elements<meaning>. Lane `8 * i + r` points to row `r` of matrix `i`.
  signature: "(row: *mut u32 in shared, fragments: [u32; <count>])"
  ptx: stmatrix.sync.aligned.m8n8.x<count><order>.shared.b16 [{row}], {fragments};
  arch: sm_90
  effects: [reads, writes, convergent]
  safety: The whole warp must call, with rows aligned to 16.

- name: movmatrix_trans_b16
  doc: Transposes an 8x8 matrix of 16-bit elements.
  signature: "(fragment: u32) -> u32"
  ptx: movmatrix.sync.aligned.m8n8.trans.b16 {result}, {fragment};
  effects: [convergent]
  safety: The whole warp must call.

- name: mma_<shape>_<sum>_<input>
  each:
    shape sum input c a b arch:
      - [m16n8k8, f32, f16, f32; 4, u32; 2, u32; 1, sm_75]
      - [m16n8k16, f32, f16, f32; 4, u32; 4, u32; 2, sm_80]
      - [m16n8k8, f16, f16, u32; 2, u32; 2, u32; 1, sm_75]
      - [m16n8k16, f16, f16, u32; 2, u32; 4, u32; 2, sm_80]
      - [m16n8k8, f32, bf16, f32; 4, u32; 2, u32; 1, sm_80]
      - [m16n8k16, f32, bf16, f32; 4, u32; 4, u32; 2, sm_80]
      - [m16n8k4, f32, tf32, f32; 4, u32; 2, u32; 1, sm_80]
      - [m16n8k8, f32, tf32, f32; 4, u32; 4, u32; 2, sm_80]
      - [m8n8k16, s32, s8, i32; 2, u32; 1, u32; 1, sm_75]
      - [m8n8k16, s32, u8, i32; 2, u32; 1, u32; 1, sm_75]
      - [m16n8k16, s32, s8, i32; 4, u32; 2, u32; 1, sm_80]
      - [m16n8k16, s32, u8, i32; 4, u32; 2, u32; 1, sm_80]
      - [m16n8k32, s32, s8, i32; 4, u32; 4, u32; 2, sm_80]
      - [m16n8k32, s32, u8, i32; 4, u32; 4, u32; 2, sm_80]
      - [m8n8k4, f64, f64, f64; 2, f64; 1, f64; 1, sm_80]
  doc: "`c + a * b`, with <input> products summed in <sum>. `a` goes by rows and `b` by columns."
  signature: "(c: [<c>], a: [<a>], b: [<b>]) -> [<c>]"
  ptx: mma.sync.aligned.<shape>.row.col.<sum>.<input>.<input>.<sum> {result}, {a}, {b}, {c};
  arch: <arch>
  effects: [convergent]
  safety: The whole warp must call.
