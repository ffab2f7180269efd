# Fast forms of `f32` maths, with a few bits of error.

- name: <name>_approx
  each:
    name function meaning:
      - [sin, sinf, "The sine, within 2^-21 for angles up to pi"]
      - [cos, cosf, "The cosine, within 2^-21 for angles up to pi"]
      - [tan, tanf, The tangent]
      - [exp, expf, e to this power]
      - [exp10, exp10f, 10 to this power]
      - [ln, logf, The natural logarithm]
      - [log2, log2f, The logarithm to base 2]
      - [log10, log10f, The logarithm to base 10]
  doc: <meaning>.
  signature: "(x: f32) -> f32"
  llvm: __nv_fast_<function>
  effects: []

- name: <name>_approx
  each:
    name function meaning:
      - [powf, powf, "`x` to the power `y`, for positive `x`"]
      - [div, fdividef, "`x / y`, which is 0 if `y` exceeds 2^126"]
  doc: <meaning>.
  signature: "(x: f32, y: f32) -> f32"
  llvm: __nv_fast_<function>
  effects: []

- name: <name>_approx
  each:
    name intrinsic meaning:
      - [sqrt, sqrt.approx.ftz.f, The square root]
      - [rsqrt, rsqrt.approx.ftz.f, The reciprocal of the square root]
      - [recip, rcp.approx.ftz.f, The reciprocal]
      - [exp2, ex2.approx.ftz.f32, 2 to this power]
  doc: <meaning>. Subnormal numbers count as 0.
  signature: "(x: f32) -> f32"
  llvm: llvm.nvvm.<intrinsic>
  effects: []

- name: tanh_approx
  doc: The hyperbolic tangent, within 2^-11.
  signature: "(x: f32) -> f32"
  ptx: tanh.approx.f32 {result}, {x};
  effects: []
