//! The prices of a call and a put, a thread to an option.
use cuda_device::{DisjointSlice, kernel, thread};

fn normal_below(x: f32) -> f32 {
    let k = 1.0 / 0.2316419f32.mul_add(x.abs(), 1.0);
    let series = [-1.821256, 1.7814779, -0.35656378, 0.31938153].iter().fold(1.3302744f32, |sum, &c| sum.mul_add(k, c));
    let tail = 0.3989423 * (-0.5 * x * x).exp() * (k * series);
    if x > 0.0 { 1.0 - tail } else { tail }
}

#[kernel]
fn black_scholes(
    spot: &[f32],
    strike: &[f32],
    years: &[f32],
    mut prices: DisjointSlice<[f32; 2]>,
    rate: f32,
    volatility: f32,
    _n: usize,
) {
    let Some((price, index)) = prices.get_mut_indexed() else { return };
    let (s, k, t) = (spot[index.get()], strike[index.get()], years[index.get()]);
    let spread = volatility * t.sqrt();
    let d = (0.5 * volatility).mul_add(volatility, rate).mul_add(t, (s / k).ln()) / spread;
    let (first, second) = (normal_below(d), normal_below(d - spread));
    let discounted = k * (-rate * t).exp();
    *price = [s.mul_add(first, -discounted * second), discounted.mul_add(1.0 - second, -s * (1.0 - first))];
}
