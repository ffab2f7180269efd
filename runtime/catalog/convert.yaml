# Conversions to and from the narrow float formats, named `cvt_TO_FROM`. A pair has `low` in its low half.

- name: cvt<suffix>_<format>_f32
  each:
    suffix rounding meaning: [["", rn, to nearest], [_rz, rz, toward zero]]
    format arch: [[f16, sm_75], [bf16, sm_80]]
  doc: Rounds <meaning>.
  signature: "(value: f32) -> u16"
  ptx: cvt.<rounding>.<format>.f32 {result}, {value};
  arch: <arch>
  effects: []

- name: cvt_f32_<format>
  each: {format arch: [[f16, sm_75], [bf16, sm_80]]}
  doc: Widens exactly.
  signature: "(value: u16) -> f32"
  ptx: cvt.f32.<format> {result}, {value};
  arch: <arch>
  effects: []

- name: cvt<suffix><clamp>_<format>x2_f32
  each:
    suffix rounding meaning: [["", rn, to nearest], [_rz, rz, toward zero]]
    clamp rule: [["", ""], [.relu, ", with 0 for what is negative"]]
    format: [f16, bf16]
  doc: Rounds <meaning> and packs<rule>.
  signature: "(low: f32, high: f32) -> u32"
  ptx: cvt.<rounding><clamp>.<format>x2.f32 {result}, {high}, {low};
  arch: sm_80
  effects: []

- name: cvt_f32x2_<format>x2
  each: {format arch: [[f16, sm_75], [bf16, sm_80]]}
  doc: Unpacks and widens exactly, the low half first.
  signature: "(pair: u32) -> (f32, f32)"
  ptx: >
    { .reg .b16 low, high; mov.b32 {low, high}, {pair};
    cvt.f32.<format> {result0}, low; cvt.f32.<format> {result1}, high; }
  arch: <arch>
  effects: []

- name: cvt_tf32_f32
  doc: Rounds to a 10-bit mantissa, halves away from zero, as `mma` takes it.
  signature: "(value: f32) -> u32"
  ptx: cvt.rna.tf32.f32 {result}, {value};
  arch: sm_80
  effects: []

- name: cvt_<format>x2_f32
  each: {format: [e4m3, e5m2]}
  doc: Rounds to the nearest finite 8-bit floats and packs.
  signature: "(low: f32, high: f32) -> u16"
  ptx: cvt.rn.satfinite.<format>x2.f32 {result}, {high}, {low};
  arch: sm_89
  effects: []

- name: cvt_f16x2_<format>x2
  each: {format: [e4m3, e5m2]}
  doc: Widens two 8-bit floats exactly.
  signature: "(pair: u16) -> u32"
  ptx: cvt.rn.f16x2.<format>x2 {result}, {pair};
  arch: sm_89
  effects: []
