# Operations on the bytes of a register.

- name: dp4a_<format>
  each: {format type meaning: [[s32, i32, signed], [u32, u32, unsigned]]}
  doc: "`sum` plus the dot product of two groups of four <meaning> bytes."
  signature: "(a: u32, b: u32, sum: <type>) -> <type>"
  ptx: dp4a.<format>.<format> {result}, {a}, {b}, {sum};
  effects: []

- name: dp2a_<format>
  each: {format type meaning: [[s32, i32, signed], [u32, u32, unsigned]]}
  doc: "`sum` plus the dot product of the halves of `a` and the two low bytes of `b`, all <meaning>."
  signature: "(a: u32, b: u32, sum: <type>) -> <type>"
  ptx: dp2a.lo.<format>.<format> {result}, {a}, {b}, {sum};
  effects: []

- name: prmt
  doc: Four of the eight bytes of `low` and `high`, each picked by a hexadecimal digit of `selector`.
  signature: "(low: u32, high: u32, selector: u32) -> u32"
  ptx: prmt.b32 {result}, {low}, {high}, {selector};
  effects: []
