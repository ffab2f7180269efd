"""Makes a kernel of each loop program, and launches it with arguments at the edge of what its indices allow."""

import random
from dataclasses import replace
from pathlib import Path

from batch import LANES, Batch, Launch, run_natively

PART = 64  # elements of `out` for each lane
PANICS_TRIED = 2  # of each kernel
EXPLORER = Path(__file__).resolve().with_name("edges.rs")

CONSTANTS = f"const LANES: usize = {LANES};\nconst PART: usize = {PART};\n"
PARAMETERS = "x: &[{T}], y: &[{T}], out: &mut [{T}], cases: &[usize], n: usize"
BODY = """    let (m, s, b) = (cases[3 * lane], cases[3 * lane + 1], cases[3 * lane + 2]);
    let out = &mut out[lane * PART..][..PART];
{text}
}}
"""
KERNEL = """#[cuda_device::kernel]
pub fn k{index}({parameters}, lanes: u32) {{
    let lane = cuda_device::threadIdx_x() as usize;
    if lanes >> lane & 1 == 0 {{ return; }}
"""


def split_by_lanes(whole: Launch, panicking: list[int], panics_tried: int) -> list[Launch]:
    """One launch of all the lanes that do not panic, then one each for the first few that do."""
    fitting = sum(1 << lane for lane in range(LANES) if lane not in panicking)
    launches = [replace(whole, arguments=[*whole.arguments, f"lanes={fitting}"])]
    for lane in panicking[:panics_tried]:
        launches.append(Launch(whole.programs, whole.kernel, [*whole.arguments, f"lanes={1 << lane}"], None))
    return launches


def edge_batch(programs: dict[str, str], folder: Path) -> Batch:
    native, calls, inputs = f"mod edges {{\n{EXPLORER.read_text()}}}\n{CONSTANTS}", "", []
    batch = Batch(CONSTANTS, [])
    for index, (name, text) in enumerate(programs.items()):
        chooser, element = random.Random(name), text.split(";")[0].split()[-1]
        x, y = ([chooser.randint(1, 31) for _ in range(chooser.randint(90, 200))] for _ in "xy")
        n, parameters = chooser.choice([0, 1, 3, 4, 7, 8, 9, 12, 16, 21]), PARAMETERS.format(T=element)
        native += f"fn k{index}(lane: usize, {parameters}) {{\n" + BODY.format(text=text)
        batch.source += KERNEL.format(index=index, parameters=parameters) + BODY.format(text=text)
        x_text, y_text = (",".join(f"{value}{element}" for value in values) for values in (x, y))
        calls += f"edges::explore(k{index}, &[{x_text}], &[{y_text}], {n}, {chooser.getrandbits(64)});\n"
        inputs.append([f"x={','.join(map(str, x))}", f"y={','.join(map(str, y))}", f"n={n}"])

    answers = run_natively(f"{native}fn main() {{ std::panic::set_hook(Box::new(|_| ()));\n{calls}}}", folder)
    for index, (name, (cases, panicking, out)) in enumerate(zip(programs, answers, strict=True)):
        common = [f"--block={LANES}", *inputs[index], f"out=zeros:{len(out)}", f"cases={','.join(map(str, cases))}"]
        holds_f32 = programs[name].startswith("type T = f32")
        whole = Launch([name], f"k{index}", common, {"out": out}, holds_f32)
        batch.launches += split_by_lanes(whole, panicking, PANICS_TRIED)
    return batch
