"""Random stencils and tiles whose sizes are parameters: the kind that gets a copy for small sizes, and guesses."""

import random
from pathlib import Path

from batch import LANES, Batch, Launch, run_natively
from edges import KERNEL, split_by_lanes

LAUNCHES = 4  # of each kernel, each with other sizes
EXTREMES = [0, 1, 2**29, 2**30 - 1, 2**30, 2**31, 2**32 - 1, 2**32 + 3, 2**63, 2**64 - 1]
SIZES = ["w", "h", "w", "h", "r", "(w - r)", "(h - 1)", "(w - r + 1)", "(w * h)", "(w + 2 * r)", "((h - r) / 2 + 1)"]
FIXED_TILES = [(1, 1), (2, 2), (3, 3), (1, 5), (8, 1), (24, 1)]
TILES = [*((f"{rows}usize", f"{columns}usize") for rows, columns in FIXED_TILES), ("r.min(9)", "r.min(5)")]
PARAMETERS = "x: &[u32], y: &[u32], out: &mut [u32], w: usize, h: usize, r: usize, f: f32"
TRIAL = """
fn attempt(kernel: fn(usize, &[u32], &[u32], &mut [u32], usize, usize, usize, f32), lengths: [u32; 2],
           w: usize, h: usize, r: usize, f: f32) {
    let ([x, y], mut out) = (lengths.map(|length| Vec::from_iter(0..length)), [0; LANES]);
    let fails = |&lane: &usize| {
        let before = out;
        let run = std::panic::AssertUnwindSafe(|| kernel(lane, &x, &y, &mut out, w, h, r, f));
        std::panic::catch_unwind(run).map_err(|_| out = before).is_err()
    };
    let panicking: Vec<_> = (0..LANES).filter(fails).collect();
    println!("[{panicking:?}, {out:?}]");
}
"""


def random_stencil(seed: int) -> str:
    """The lines of a function body that names the parameters and `lane`."""
    pick = random.Random(seed).choice

    def size() -> str:
        return pick(SIZES)

    def near(centre: str, step: str) -> str:
        moved = f"{centre} + {step}"
        clamped = f"({centre} as i32 + {step} as i32 - 1).clamp(0, {size()} as i32 - 1) as usize"
        wrapped = f"if {moved} == 0 {{ {size()} - 1 }} else {{ {moved} - 1 }}"
        others = [f"{moved} - 1", f"({moved}).min({size()} - 1)", f"({moved}) % {size()}", f"{centre} * r + {step}"]
        return f"({pick([moved, moved, moved, clamped, wrapped, f'y[{moved}] as usize', *others])})"

    def tile() -> str:
        rows, columns = pick(TILES)
        at = f"{near('row', 'dy')} * {size()} + {near('col', 'dx')}"
        term = pick([f"x[{at}]", f"x[{at}] ^ y[{at}]", f"x.get({at}).map_or(7, |value| *value)"])
        return f"for dy in 0..{rows} {{ for dx in 0..{columns} {{ sum = sum * 31 + ({term}); }} }}"

    place = pick(["lane", "lane", "(lane as f32 * f) as usize", f"lane % {size()}", f"lane / {size()}"])
    lines = [pick(["", "", "out[lane] += 3;"]), f"let (place, width) = ({place}, {size()});"]
    lines += ["let (row, col, mut sum) = (place / width, place % width, 1u32);"]
    lines += [pick(["", f"if row >= {size()} {{ return; }}", f"if col + r > {size()} {{ return; }}"])]
    lines += [tile() for _ in range(pick([1, 1, 2]))]
    return "\n".join([*lines, f"out[lane] += sum + (lane / {size()} + col % {size()}) as u32;"])


def size_batch(programs: dict[str, str], folder: Path) -> Batch:
    native, calls, trials = f"const LANES: usize = {LANES};\n{TRIAL}", "", []
    batch = Batch("", [])
    for index, (name, text) in enumerate(programs.items()):
        native += f"fn k{index}(lane: usize, {PARAMETERS}) {{\n{text}\n}}\n"
        batch.source += KERNEL.format(index=index, parameters=PARAMETERS) + f"{text}\n}}\n"
        chooser = random.Random(name)
        for _ in range(LAUNCHES):
            w, h, r = (
                chooser.choice(EXTREMES) if chooser.random() < 0.12 else chooser.randint(1, n) for n in (9, 9, 3)
            )
            x, y = (chooser.choice([60, 250, 3000]) + chooser.randrange(20) for _ in "xy")
            f = chooser.choice([0.5, 1.75, -1.0, 4e7, 1.5e8, 1e18])
            calls += f"attempt(k{index}, [{x}, {y}], {w}, {h}, {r}, {f});\n"
            values = f"x=iota:{x} y=iota:{y} out=zeros:{LANES} w={w} h={h} r={r} f={f}"
            trials.append((name, f"k{index}", [f"--block={LANES}", *values.split()]))

    answers = run_natively(f"{native}fn main() {{ std::panic::set_hook(Box::new(|_| ()));\n{calls}}}", folder)
    for (name, kernel, arguments), (panicking, out) in zip(trials, answers, strict=True):
        batch.launches += split_by_lanes(Launch([name], kernel, arguments, {"out": out}), panicking, panics_tried=1)
    return batch
