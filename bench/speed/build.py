#!/usr/bin/env python3
"""Compiles the kernels that measure.py times, into a folder that holds all it needs. Needs nvcc, but no GPU."""

import argparse
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
IDIOMS = HERE.parents[1] / "fixtures/optimize/idioms.rs"


def compile_kernel(compiler: list[str | Path], source: Path, stem: Path, architecture: str) -> None:
    """Both compilers' PTX goes through the same ptxas."""
    subprocess.run([*compiler, source, "-o", f"{stem}.ptx"], check=True)
    subprocess.run(["ptxas", "--gpu-name", architecture, f"{stem}.ptx", "-o", f"{stem}.cubin"], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--mirc", type=Path, default=HERE.parents[1] / "build/mirc")
    parser.add_argument("--arch", default="sm_90")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    mirc = [options.mirc.resolve(), "--arch", options.arch]
    nvcc: list[str | Path] = ["nvcc", "-O3", "-ptx", f"-arch={options.arch}"]
    compile_kernel(mirc, IDIOMS, options.folder / "idioms", options.arch)
    for source in sorted(HERE.glob("kernels/*.rs")):
        compile_kernel(mirc, source, options.folder / f"{source.stem}.mirc", options.arch)
        compile_kernel(nvcc, source.with_suffix(".cu"), options.folder / f"{source.stem}.nvcc", options.arch)
    for script in ("cases.py", "measure.py"):
        shutil.copy(HERE / script, options.folder)


if __name__ == "__main__":
    main()
