"""What the suites share: a batch of programs as one crate, its launches, and the results that native rustc gives."""

import json
import os
import re
import subprocess
from array import array
from dataclasses import dataclass
from pathlib import Path

LANES = 32
HEADER = """#![feature(abi_ptx, core_intrinsics, custom_mir, f16)]
#![allow(warnings, arithmetic_overflow, unconditional_panic, overflowing_literals)]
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


def run_natively(source: str, folder: Path) -> list:
    """The program prints one JSON value to a line. It is not optimized, so that only mirc's optimizers are on trial."""
    (folder / "native.rs").write_text(HEADER + source)
    options = ["--edition=2024", "--error-format=short", "-Cdebug-assertions=off", "-Ccodegen-units=1"]
    step("rustc", *options, "-Cprefer-dynamic", "-Crpath", folder / "native.rs", "-o", folder / "native")
    return [json.loads(line) for line in step(folder / "native").splitlines()]


@dataclass
class Launch:
    programs: list[str]  # their names; each has an equal share of every buffer
    kernel: str
    arguments: list[str]
    buffers: dict[str, list] | None  # as they must be afterwards; None if the launch must panic
    holds_f32: bool = False  # two shortest spellings can mean one value

    def check(self, mirc: Path, compiled: Path, *options: str) -> list[str]:
        """Returns a line for each program that differs."""
        command = [mirc, "run", compiled, *options, "--kernel", self.kernel, *self.arguments]
        if self.buffers is None:
            done = execute(*command)
            panicked = done.returncode == 1 and "panicked" in done.stderr
            return [] if panicked else [f"{self.programs[0]}: no panic with {self.arguments[-1]}: {done.stderr[:300]}"]
        printed, faults = dict(re.findall(r"^(\w+) = (.*)$", step(*command), re.M)), []
        for name, wanted in self.buffers.items():
            got, share = json.loads(printed[name]), len(wanted) // len(self.programs)
            if self.holds_f32:
                got, wanted = array("f", got), array("f", wanted)
            for index, program in enumerate(self.programs):
                wrong = [at for at in range(share) if got[index * share + at] != wanted[index * share + at]]
                faults += [f"{program}: `{name}` is wrong at {wrong[:LANES]}"] if wrong else []
        return faults


@dataclass
class Batch:
    source: str
    launches: list[Launch]

    def make_dump(self, mirc: Path, folder: Path) -> Path:
        (folder / "kernel.rs").write_text(HEADER + self.source)
        (folder / "launches.json").write_text(json.dumps([vars(launch) for launch in self.launches]))
        step(mirc, folder / "kernel.rs", "-o", folder / "kernel.mir")
        return folder / "kernel.mir"

    def check_on_cpu(self, mirc: Path, dump: Path, level: str) -> list[str]:
        options = ["--device", "cpu", f"-O{level}"]
        return [f"-O{level}: {fault}" for launch in self.launches for fault in launch.check(mirc, dump, *options)]

    def pack(self, mirc: Path, dump: Path, level: str, folder: Path) -> None:
        """Keeps what `check_pack` needs on a machine with a GPU and no rustc."""
        folder.mkdir(parents=True, exist_ok=True)
        for kernel in {launch.kernel for launch in self.launches}:
            step(mirc, dump, f"-O{level}", "--kernel", kernel, "-o", folder / f"{kernel}.ptx")
        (folder / "launches.json").write_text(dump.with_name("launches.json").read_text())


def check_pack(mirc: Path, folder: Path) -> tuple[int, list[str]]:
    launches = [Launch(**fields) for fields in json.loads((folder / "launches.json").read_text())]
    options = ["--device=gpu", "--stack-size=8K"]  # the default stacks of many processes would not fit
    checks = (launch.check(mirc, folder / f"{launch.kernel}.ptx", *options) for launch in launches)
    faults = [f"{folder.name}: {fault}" for faults in checks for fault in faults]
    return len({program for launch in launches for program in launch.programs}), faults
