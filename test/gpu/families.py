#!/usr/bin/env python3
"""Runs the self-checking kernels of fixtures/device/families on an sm_90 GPU.

usage: families.py FILE.ptx...
"""

import ctypes
import re
import sys
from collections.abc import Sequence
from pathlib import Path

import launcher

SIDE, MOST_DIMENSIONS = 8, 5
SHARED_BYTES = 40 * 1024


def upload(words: Sequence[int]) -> ctypes.c_void_p:
    size = ctypes.c_size_t(4 * len(words))
    address = launcher.handle("cuMemAlloc_v2", size)
    launcher.call("cuMemcpyHtoD_v2", address, (ctypes.c_uint32 * len(words))(*words), size)
    return address


def passes(module: ctypes.c_void_p, name: str, parameter_count: int) -> bool:
    count = SIDE**MOST_DIMENSIONS
    tally, numbers, scratch = upload([0] * 3), upload(range(count)), upload([0] * count)
    arguments = [tally, numbers, scratch][:parameter_count]
    if tensor := re.fullmatch(r"tensor_(\d)", name):
        rank = int(tensor[1])
        shape = ([SIDE] * rank, [4] + [2] * (rank - 1), launcher.NO_SWIZZLE)
        maps = [launcher.tensor_map(buffer.value, launcher.UINT32, 4, *shape) for buffer in (numbers, scratch)]
        arguments = [tally, *maps, scratch]
    launcher.Launch(module, name, 2, 128, SHARED_BYTES, arguments)()
    outcome = (ctypes.c_uint32 * 3)()
    launcher.call("cuMemcpyDtoH_v2", outcome, tally, ctypes.c_size_t(ctypes.sizeof(outcome)))
    held, failed, line = outcome
    print(f"{name}: {held} checks held" + (f", {failed} FAILED, the last at line {line}" if failed else ""), flush=True)
    return held > 0 and failed == 0


def main() -> int:
    launcher.start()
    outcomes = []
    for ptx in map(Path, sys.argv[1:]):
        module = launcher.load(ptx)
        for name, parameters in re.findall(r"\.entry (\w+)\(([^)]*)\)", ptx.read_text()):
            outcomes.append(passes(module, name, parameters.count(".param")))
    return 0 if outcomes and all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
