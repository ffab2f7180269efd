# Arithmetic on `f16` and `bf16`. A scalar is its bits in a `u16`; a pair is a `u32`, with the first in the low half.

- name: <operation>_<format><pair>
  each:
    operation meaning: [[add, sum], [sub, difference], [mul, product]]
    format arch: [[f16, sm_75], [bf16, sm_90]]
    pair type: [["", u16], [x2, u32]]
  doc: The <meaning>, rounded to nearest.
  signature: "(a: <type>, b: <type>) -> <type>"
  ptx: <operation>.rn.<format><pair> {result}, {a}, {b};
  arch: <arch>
  effects: []

- name: fma<clamp>_<format><pair>
  each:
    clamp format arch meaning:
      - ["", f16, sm_75, ""]
      - ["", bf16, sm_80, ""]
      - [.relu, f16, sm_80, ", or 0 if that is negative"]
      - [.relu, bf16, sm_80, ", or 0 if that is negative"]
    pair type: [["", u16], [x2, u32]]
  doc: "`a * b + c`, rounded once<meaning>."
  signature: "(a: <type>, b: <type>, c: <type>) -> <type>"
  ptx: fma.rn<clamp>.<format><pair> {result}, {a}, {b}, {c};
  arch: <arch>
  effects: []

- name: <operation><nan>_<format><pair>
  each:
    operation meaning: [[min, lesser], [max, greater]]
    nan rule: [["", A NaN is passed over], [.NaN, A NaN wins]]
    format: [f16, bf16]
    pair type: [["", u16], [x2, u32]]
  doc: The <meaning>. <rule>.
  signature: "(a: <type>, b: <type>) -> <type>"
  ptx: <operation><nan>.<format><pair> {result}, {a}, {b};
  arch: sm_80
  effects: []

- name: <operation><approximate>_<format><pair>
  each:
    operation approximate flush format arch meaning:
      - [neg, "", "", f16, sm_75, The negation]
      - [neg, "", "", bf16, sm_80, The negation]
      - [abs, "", "", f16, sm_75, The magnitude]
      - [abs, "", "", bf16, sm_80, The magnitude]
      - [ex2, .approx, "", f16, sm_75, About 2 to this power]
      - [ex2, .approx, .ftz, bf16, sm_90, About 2 to this power]
      - [tanh, .approx, "", f16, sm_75, About the hyperbolic tangent]
      - [tanh, .approx, "", bf16, sm_90, About the hyperbolic tangent]
    pair type: [["", u16], [x2, u32]]
  doc: <meaning>.
  signature: "(a: <type>) -> <type>"
  ptx: <operation><approximate><flush>.<format><pair> {result}, {a};
  arch: <arch>
  effects: []
