# Exchanges among the 32 threads of a warp. Every lane that `mask` names must make the same call.

- name: <name>
  each:
    name special meaning:
      - [lane_id, laneid, The thread's position in its warp]
      - [warpid, warpid, "The warp's slot on its multiprocessor, which can change"]
      - [nwarpid, nwarpid, A bound on `warpid`]
  doc: <meaning>.
  signature: () -> u32
  llvm: llvm.nvvm.read.ptx.sreg.<special>
  effects: []

- name: lanemask_<test>
  each: {test meaning: [[lt, below], [le, at or below], [eq, at], [ge, at or above], [gt, above]]}
  doc: A bit for each lane <meaning> this one.
  signature: () -> u32
  llvm: llvm.nvvm.read.ptx.sreg.lanemask.<test>
  effects: []

- name: active_mask
  doc: A bit for each lane that happens to run this call together with this one.
  signature: () -> u32
  llvm: llvm.nvvm.activemask

- name: sync_mask
  doc: Waits for the lanes, and orders memory among them.
  signature: "(mask: u32)"
  llvm: llvm.nvvm.bar.warp.sync

- name: shuffle<direction><suffix>_sync
  each:
    direction mode operand edge meaning:
      - ["", idx, lane, 31, lane `lane`]
      - [_xor, bfly, flip, 31, the lane whose number differs in the bits `flip`]
      - [_down, down, delta, 31, "the lane `delta` above, or of this one if there is none"]
      - [_up, up, delta, 0, "the lane `delta` below, or of this one if there is none"]
    suffix type overload: [["", u32, i32], [_f32, f32, f32]]
  doc: The `value` of <meaning>.
  signature: "(mask: u32, value: <type>, <operand>: u32) -> <type>"
  llvm: llvm.nvvm.shfl.sync.<mode>.<overload>(mask, value, <operand>, <edge>)

- name: <vote>_sync
  each:
    vote type meaning:
      - [all, bool, Whether every lane passed `true`]
      - [any, bool, Whether some lane passed `true`]
      - [uni, bool, Whether the lanes agree]
      - [ballot, u32, A bit for each lane that passed `true`]
  doc: <meaning>.
  signature: "(mask: u32, predicate: bool) -> <type>"
  llvm: llvm.nvvm.vote.<vote>.sync

- name: match_any<suffix>_sync
  each: {suffix bits: [["", 32], [_i64, 64]]}
  doc: A bit for each lane that passed the same value as this one.
  signature: "(mask: u32, value: u<bits>) -> u32"
  llvm: llvm.nvvm.match.any.sync.i<bits>

- name: match_all<suffix>_sync_predicate
  each: {suffix bits: [["", 32], [_i64, 64]]}
  doc: "`(mask, true)` if every lane passed the same value, else `(0, false)`."
  signature: "(mask: u32, value: u<bits>) -> (u32, bool)"
  llvm: llvm.nvvm.match.all.sync.i<bits>p

- name: redux_sync_<name>
  each:
    name operation type meaning:
      - [add, add, u32, wrapping sum]
      - [and, and, u32, bitwise and]
      - [or, or, u32, bitwise or]
      - [xor, xor, u32, bitwise exclusive or]
      - [min_u32, umin, u32, least]
      - [max_u32, umax, u32, greatest]
      - [min_i32, min, i32, least]
      - [max_i32, max, i32, greatest]
  doc: The <meaning> of the lanes' values.
  signature: "(mask: u32, value: <type>) -> <type>"
  llvm: llvm.nvvm.redux.sync.<operation>(value, mask)
  arch: sm_80

- name: elect_sync
  doc: Picks one of the lanes. Gives its number, and whether it is this one.
  signature: "(mask: u32) -> (u32, bool)"
  llvm: llvm.nvvm.elect.sync
  arch: sm_90
