"""Builds many programs as one crate, natively and with mirc, and compares what they compute."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

LANES = 32
PANICS_TRIED = 2  # of each batch: a panic ends its launch, so each costs a launch of its own
PRELUDE = Path(__file__).resolve().with_name("prelude.rs")

CRATE = """#![feature(abi_ptx, core_intrinsics, custom_mir, f16)]
#![allow(warnings, arithmetic_overflow, unconditional_panic, overflowing_literals, long_running_const_eval)]
mod prelude {{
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
KERNEL = """unsafe extern "C" {{
    safe fn thread_idx_x() -> u32;
    safe fn block_idx_x() -> u32;
}}
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn all(skipped: *const u32, out: *mut u64) {{
    let (program, lane) = (block_idx_x(), thread_idx_x());
    if *skipped.add(program as usize) >> lane & 1 == 0 {{
        *out.add((program * {lanes} + lane) as usize) = digest_of(program, lane);
    }}
}}
"""
PANICKING_KERNEL = """#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn only{index}(lane: u32, out: *mut u64) {{ *out = digest(p{index}::run, lane); }}
"""


class StepFailed(Exception):
    pass


def execute(*command: object) -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in command]
    try:
        environment = {**os.environ, "RUSTC_BOOTSTRAP": "1"}
        return subprocess.run(words, capture_output=True, text=True, errors="replace", timeout=900, env=environment)
    except subprocess.TimeoutExpired as error:
        raise StepFailed(str(error)) from error


def step(*command: object) -> str:
    done = execute(*command)
    if done.returncode:
        raise StepFailed(f"{' '.join(map(str, command))[:200]}: exit {done.returncode}\n{done.stderr[:3000]}")
    return done.stdout


@dataclass
class Answers:
    """What native rustc computes: each program's digest in each lane, or None where it panics."""

    names: list[str]
    digests: list[list[int | None]]

    def panics(self) -> list[tuple[int, int]]:
        """Programs and lanes to try. Those that panic in the fewest lanes have the checks that are easiest to lose."""
        rows = sorted((row.count(None), index) for index, row in enumerate(self.digests) if None in row)
        return [(index, self.digests[index].index(None)) for _, index in rows[:PANICS_TRIED]]

    def kernels(self) -> list[str]:
        return ["all", *(f"only{index}" for index, _ in self.panics())]

    def check(self, mirc: Path, inputs: dict[str, Path], *options: str) -> list[str]:
        """Runs each kernel from its input. Returns a line for each program that differs."""
        masks = [sum((digest is None) << lane for lane, digest in enumerate(row)) for row in self.digests]
        launch = ["--kernel", "all", "--grid", len(masks), "--block", LANES, f"out=zeros:{len(masks) * LANES}"]
        printed = step(mirc, "run", inputs["all"], *options, *launch, "skipped=" + ",".join(map(str, masks)))
        got = json.loads(re.findall(r"^out = (.*)$", printed, re.M)[0])
        faults = []
        for index, row in enumerate(self.digests):
            lanes = [lane for lane, digest in enumerate(row) if (digest or 0) != got[index * LANES + lane]]
            if lanes:
                faults.append(f"{self.names[index]}: wrong result in lanes {lanes}")
        for index, lane in self.panics():
            kernel = f"only{index}"
            done = execute(mirc, "run", inputs[kernel], *options, "--kernel", kernel, f"lane={lane}", "out=zeros:1")
            if done.returncode != 1 or "panicked" not in done.stderr:
                faults.append(f"{self.names[index]}: no panic in lane {lane}: {done.stderr[:300]}")
        return [f"{fault} ({' '.join(options)})" for fault in faults]


def crate_text(programs: list[str]) -> str:
    entry = "pub fn run("
    modules = (
        MODULE.format(index=index, text=text.replace(entry, "#[inline(never)] " + entry))
        for index, text in enumerate(programs)
    )
    arms = "".join(f"{index} => p{index}::run(lane, log), " for index in range(len(programs)))
    return CRATE.format(prelude=PRELUDE.read_text(), modules="\n".join(modules), arms=arms)


def native_answers(programs: dict[str, str], folder: Path) -> Answers:
    source = folder / "native.rs"
    source.write_text(crate_text(list(programs.values())) + NATIVE.format(count=len(programs), lanes=LANES))
    options = ["-Cdebug-assertions=off", "-Ccodegen-units=1", "-Cprefer-dynamic", "-Crpath"]
    step("rustc", "--edition=2024", "--error-format=short", *options, source, "-o", folder / "native")
    digests = [json.loads(line) for line in step(folder / "native").split()]
    return Answers(list(programs), [digests[start : start + LANES] for start in range(0, len(digests), LANES)])


def make_dump(mirc: Path, programs: dict[str, str], answers: Answers, folder: Path) -> Path:
    source = folder / "kernel.rs"
    kernels = [KERNEL.format(lanes=LANES), *(PANICKING_KERNEL.format(index=index) for index, _ in answers.panics())]
    source.write_text(crate_text(list(programs.values())) + "".join(kernels))
    step(mirc, source, "-o", folder / "kernel.mir")
    return folder / "kernel.mir"


def check_on_cpu(mirc: Path, dump: Path, answers: Answers, levels: list[str]) -> list[str]:
    inputs = dict.fromkeys(answers.kernels(), dump)
    return [fault for level in levels for fault in answers.check(mirc, inputs, "--device", "cpu", f"-O{level}")]


def pack(mirc: Path, dump: Path, answers: Answers, level: str, folder: Path) -> None:
    """Keeps what `check_pack` needs on a machine with a GPU and no rustc."""
    folder.mkdir(parents=True, exist_ok=True)
    for kernel in answers.kernels():
        step(mirc, dump, f"-O{level}", "--kernel", kernel, "-o", folder / f"{kernel}.ptx")
    (folder / "answers.json").write_text(json.dumps(vars(answers)))


def check_pack(mirc: Path, folder: Path) -> tuple[int, list[str]]:
    answers = Answers(**json.loads((folder / "answers.json").read_text()))
    inputs = {kernel: folder / f"{kernel}.ptx" for kernel in answers.kernels()}
    faults = answers.check(mirc, inputs, "--device", "gpu")
    return len(answers.names), [f"{folder.name}: {fault}" for fault in faults]
