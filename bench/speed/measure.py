#!/usr/bin/env python3
"""Times the kernels that build.py left in a folder, after comparing their results. Needs a GPU and CuPy."""

import statistics
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import cupy
import numpy as np
from cases import TWINS, Case, Result, idiom, idiom_names

ROUNDS, DISCARDED_ROUNDS = 25, 4


class Launcher:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.values = [self.upload(argument) for argument in case.arguments]

    def upload(self, argument: Any) -> Any:
        if isinstance(argument, Result):
            self.result = cupy.zeros(argument.shape, argument.dtype)
            return self.result
        return cupy.asarray(argument) if isinstance(argument, np.ndarray) else argument

    def bind(self, cubin: Path, name: str, is_rust: bool) -> Callable[[], None]:
        words: list[Any] = []
        for value in self.values:
            if isinstance(value, int):
                words.append(np.uint64(value) if is_rust else np.int32(value))
            elif is_rust and isinstance(value, cupy.ndarray):
                words += [value, np.uint64(len(value))]
            else:
                words.append(value)
        kernel = cupy.RawModule(path=str(cubin)).get_function(name)
        return lambda: kernel(self.case.grid, self.case.block, tuple(words))

    def result_of(self, launch: Callable[[], None]) -> np.ndarray:
        self.result.data.memset(0, self.result.nbytes)
        launch()
        return self.result.get()

    def compare(self, name: str, launches: Sequence[Callable[[], None]]) -> list[float]:
        """The median milliseconds of each, which must all give the first one's result."""
        wanted, *others = map(self.result_of, launches)
        margin = self.case.tolerance
        if not wanted.any():
            sys.exit(f"{name}: the result is all zeros")
        for other in others:
            if not (np.allclose(other, wanted, margin, margin) if margin else np.array_equal(other, wanted)):
                sys.exit(f"{name}: the results differ")
        rounds = [[record(launch) for launch in launches] for _ in range(DISCARDED_ROUNDS + ROUNDS)]
        cupy.cuda.runtime.deviceSynchronize()
        times = [[cupy.cuda.get_elapsed_time(*events) for events in row] for row in rounds[DISCARDED_ROUNDS:]]
        return [statistics.median(column) for column in zip(*times, strict=True)]


def record(launch: Callable[[], None]) -> tuple[cupy.cuda.Event, cupy.cuda.Event]:
    before, after = cupy.cuda.Event(), cupy.cuda.Event()
    before.record()
    launch()
    after.record()
    return before, after


def print_table(headings: Sequence[str], rows: dict[str, list[float]]) -> None:
    print(f"\n| {' | '.join(headings)} | Ratio |\n|---|--:|--:|--:|")
    for name, (base, own) in rows.items():
        print(f"| {name} | {base:.3f} | {own:.3f} | {own / base:.2f} |")
    print(f"| geometric mean | | | {statistics.geometric_mean(own / base for base, own in rows.values()):.2f} |")


def time_twin(folder: Path, name: str) -> list[float]:
    launcher = Launcher(TWINS[name]())
    kinds = ("nvcc", "mirc")
    return launcher.compare(name, [launcher.bind(folder / f"{name}.{k}.cubin", name, k == "mirc") for k in kinds])


def time_idiom(folder: Path, launcher: Launcher, name: str) -> list[float]:
    return launcher.compare(name, [launcher.bind(folder / "idioms.cubin", k, True) for k in (f"{name}_indexed", name)])


def main(folder: Path) -> None:
    print(cupy.cuda.runtime.getDeviceProperties(0)["name"].decode())
    launcher = Launcher(idiom())
    idioms = {name: time_idiom(folder, launcher, name) for name in idiom_names(folder / "idioms.ptx")}
    print_table(["Idiom", "Indexed, ms", "Idiom, ms"], idioms)
    print_table(["Kernel", "nvcc, ms", "mirc, ms"], {name: time_twin(folder, name) for name in TWINS})


if __name__ == "__main__":
    main(Path(__file__).resolve().parent if len(sys.argv) < 2 else Path(sys.argv[1]))
