# Arithmetic with a chosen rounding. It is never fused, even under `--fmad`.

- name: <operation>_<rounding>_<type>
  each:
    operation meaning: [[add, sum], [sub, difference], [mul, product], [div, quotient]]
    rounding direction: [[rn, to nearest], [rz, toward zero], [rm, down], [rp, up]]
    type: [f32, f64]
  doc: The <meaning>, rounded <direction>.
  signature: "(a: <type>, b: <type>) -> <type>"
  ptx: <operation>.<rounding>.<type> {result}, {a}, {b};
  effects: []

- name: sqrt_<rounding>_<type>
  each:
    rounding direction: [[rn, to nearest], [rz, toward zero], [rm, down], [rp, up]]
    type: [f32, f64]
  doc: The square root, rounded <direction>.
  signature: "(a: <type>) -> <type>"
  ptx: sqrt.<rounding>.<type> {result}, {a};
  effects: []

- name: fma_<rounding>_<type>
  each:
    rounding direction: [[rn, to nearest], [rz, toward zero], [rm, down], [rp, up]]
    type: [f32, f64]
  doc: "`a * b + c`, rounded <direction> once."
  signature: "(a: <type>, b: <type>, c: <type>) -> <type>"
  ptx: fma.<rounding>.<type> {result}, {a}, {b}, {c};
  effects: []
