"""Puts many programs into one launch: a block for each, in whose lanes it computes a digest of all that it observes."""

from pathlib import Path

from batch import LANES, Batch, Launch, run_natively

PANICS_TRIED = 2  # of each batch: a panic ends its launch, so each costs a launch of its own
PRELUDE = Path(__file__).resolve().with_name("prelude.rs")

CRATE = """mod prelude {{
{prelude}
}}
{modules}
fn digest(run: impl Fn(u32, &prelude::Log), lane: u32) -> u64 {{
    let log = prelude::Log(0.into());
    run(lane, &log);
    log.0.get()
}}
fn digest_of(program: u32, lane: u32) -> u64 {{
    digest(|lane, log| match program {{ {arms} _ => () }}, lane)
}}
"""
MODULE = "mod p{index} {{ use crate::prelude::*; use core::intrinsics::mir::{{mir, *}};\n{text}\n}}"
NATIVE = """fn main() {{
    std::panic::set_hook(Box::new(|_| ()));
    for index in 0..{count} * {lanes} {{
        match std::panic::catch_unwind(|| digest_of(index / {lanes}, index % {lanes})) {{
            Ok(digest) => println!("{{digest}}"),
            Err(_) => println!("null"),
        }}
    }}
}}
"""
KERNEL = """#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn all(skipped: *const u32, out: *mut u64) {{
    let (program, lane) = (cuda_device::blockIdx_x(), cuda_device::threadIdx_x());
    if *skipped.add(program as usize) >> lane & 1 == 0 {{
        *out.add((program * {lanes} + lane) as usize) = digest_of(program, lane);
    }}
}}
"""
PANICKING_KERNEL = """#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn only{index}(lane: u32, out: *mut u64) {{ *out = digest(p{index}::run, lane); }}
"""


def crate_text(programs: list[str]) -> str:
    entry = "pub fn run("
    modules = (
        MODULE.format(index=index, text=text.replace(entry, "#[inline(never)] " + entry))
        for index, text in enumerate(programs)
    )
    arms = "".join(f"{index} => p{index}::run(lane, log), " for index in range(len(programs)))
    return CRATE.format(prelude=PRELUDE.read_text(), modules="\n".join(modules), arms=arms)


def digest_batch(programs: dict[str, str], folder: Path) -> Batch:
    names, crate = list(programs), crate_text(list(programs.values()))
    digests = run_natively(crate + NATIVE.format(count=len(names), lanes=LANES), folder)
    rows = [digests[start : start + LANES] for start in range(0, len(digests), LANES)]
    masks = ",".join(str(sum((digest is None) << lane for lane, digest in enumerate(row))) for row in rows)
    arguments = [f"--grid={len(names)}", f"--block={LANES}", f"out=zeros:{len(digests)}", f"skipped={masks}"]
    launch = Launch(names, "all", arguments, {"out": [digest or 0 for digest in digests]})
    batch = Batch(crate + KERNEL.format(lanes=LANES), [launch])

    # Those that panic in the fewest lanes have the checks that are easiest to lose.
    for _, index in sorted((row.count(None), index) for index, row in enumerate(rows) if None in row)[:PANICS_TRIED]:
        batch.source += PANICKING_KERNEL.format(index=index)
        batch.launches.append(
            Launch([names[index]], f"only{index}", ["out=0", f"lane={rows[index].index(None)}"], None)
        )
    return batch
