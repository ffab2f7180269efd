#!/usr/bin/env python3
"""Checks the GEMMs of fixtures/examples against cuBLAS, which PyTorch calls, and times all of them.

usage: gemm.py FILE.ptx...
An entry named `gemm` is taken for gemm_wgmma.rs, and one named mma_DOWN_ACROSS_STAGES for that instance of gemm_mma.rs.
"""

import ctypes
import re
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import launcher
import torch

SIZES = (2048, 4096, 8192)
ROUNDS, LAUNCHES = 7, 10
WGMMA_SHARED_BYTES = 224 * 1024


def prepare(module: ctypes.c_void_p, name: str, matrices: list[torch.Tensor]) -> launcher.Launch:
    size = len(matrices[0])
    sizes = [ctypes.c_uint32(size)] * 3
    if name.startswith("mma"):
        down, across, stages = map(int, name.split("_")[1:])
        pointers = [ctypes.c_void_p(matrix.data_ptr()) for matrix in matrices]
        warps, shared = down * across, stages * (down + across) * 8192
        return launcher.Launch(module, name, (size // 64) ** 2 // warps, 32 * warps, shared, sizes + pointers)
    maps = [
        launcher.tensor_map(matrix.data_ptr(), launcher.BFLOAT16, 2, [size, size], [64, rows], launcher.SWIZZLE_128)
        for matrix, rows in zip(matrices, (128, 128, 64), strict=True)
    ]
    blocks = torch.cuda.get_device_properties(0).multi_processor_count // 2 * 2
    return launcher.Launch(module, name, blocks, 384, WGMMA_SHARED_BYTES, sizes + maps)


def seconds_per_launch(launch: Callable[[], object]) -> float:
    # The pause lets the GPU regain its clock, so that no contestant pays for the heat of the one before.
    time.sleep(0.03)
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    launch()
    start.record()
    for _ in range(LAUNCHES):
        launch()
    end.record()
    end.synchronize()
    return start.elapsed_time(end) / 1000 / LAUNCHES


def main() -> None:
    print(torch.cuda.get_device_name())
    launcher.start()
    modules = {ptx: launcher.load(ptx) for ptx in map(Path, sys.argv[1:])}
    for size in SIZES:
        a, b, c = matrices = [torch.randn(size, size, dtype=torch.bfloat16, device="cuda") for _ in range(3)]
        expected = a @ b.T
        contestants: dict[str, Callable[[], object]] = {"cuBLAS": partial(torch.mm, a, b.T, out=c)}
        for ptx, module in modules.items():
            for name in re.findall(r"\.entry (\w+)\(", ptx.read_text()):
                contestants[f"{ptx.stem}: {name}"] = launch = prepare(module, name, matrices)
                c.zero_()
                launch()
                torch.testing.assert_close(c, expected, rtol=2**-7, atol=0.05)
        rounds = [[seconds_per_launch(launch) for launch in contestants.values()] for _ in range(ROUNDS)]
        for name, times in zip(contestants, zip(*rounds, strict=True), strict=True):
            print(f"{size:5} {name:32} {2 * size**3 / statistics.median(times) / 1e12:6.0f} TFLOP/s", flush=True)


if __name__ == "__main__":
    main()
