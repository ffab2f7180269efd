#!/usr/bin/env python3
"""Times mirc, from source and from a full dump to PTX, beside rustc's NVPTX back end and nvcc."""

import argparse
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

from timing import ARCH, DEFAULT_MIRC, Command, compare, milliseconds, print_heading, print_row, run

HERE = Path(__file__).resolve().parent
TARGET = "nvptx64-nvidia-cuda"

KERNEL_AROUND_PROGRAM = """#![no_std]
#![feature(abi_ptx, stdarch_nvptx)]
#[path = "{path}"] mod program;
#[panic_handler]
fn on_panic(_: &core::panic::PanicInfo) -> ! {{ unsafe {{ core::arch::nvptx::trap() }} }}
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn kernel(seeds: *mut u64) {{
    unsafe {{
        let seed = seeds.add(core::arch::nvptx::_thread_idx_x() as usize);
        *seed = program::run(*seed);
    }}
}}
"""
PLAIN_KERNEL = """unsafe extern "C" { safe fn thread_idx_x() -> u32; }
pub fn kernel(x: &[f32], out: &mut [f32]) { let i = thread_idx_x() as usize; out[i] = x[i] * 2.0; }
"""
LIBRARY_KERNEL = """use cuda_device::{DisjointSlice, kernel, thread};
#[kernel]
pub fn kernel(x: &[f32], mut out: DisjointSlice<f32>) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(element) = out.get_mut(index) { *element = x[i].sin(); }
}
"""


def rustc_command(cache: Path, out: Path) -> list[str | Path]:
    """The real rustc, not rustup's proxy, over a `core` that is built beforehand."""
    toolchain = Path(subprocess.check_output(["rustc", "--print=sysroot"], text=True).strip())
    version = subprocess.check_output(["rustc", "-V"], text=True).split()[1]
    source = Path(os.environ.get("MIRC_RUST_SRC", toolchain / "lib/rustlib/src/rust/library"))
    sysroot = cache / f"rustc-sysroot-{version}"
    libraries = sysroot / f"lib/rustlib/{TARGET}/lib"
    rustc = [toolchain / "bin/rustc", "-Awarnings", "--edition=2024", f"--target={TARGET}", "--sysroot", sysroot]
    rustc += ["-Copt-level=3"]
    if not (libraries / "libcompiler_builtins.rlib").exists():
        library = [*rustc, "--crate-type=rlib", "-Zforce-unstable-if-unmarked", "--out-dir", libraries]
        run([*library, "--crate-name=core", source / "core/src/lib.rs"])
        features = [f'--cfg=feature="{name}"' for name in ("compiler-builtins", "mem", "unstable-intrinsics")]
        builtins = source / "compiler-builtins/compiler-builtins/src/lib.rs"
        run([*library, "--crate-name=compiler_builtins", "--cfg=intrinsics_enabled", *features, builtins])
    linking = ["--crate-type=staticlib", "--crate-name=kernel", "-Clto=fat", "-Ccodegen-units=1", "--emit=asm,link"]
    return [*rustc, f"-Ctarget-cpu={ARCH}", *linking, "--out-dir", out]


def mirc_command(mirc: Path, source: Path, out: Path) -> Command:
    return [mirc, source, "--arch", ARCH, "-o", out / "mirc.ptx"]


def race(title: str, sources: list[Path], rustc: Command, args: argparse.Namespace, out: Path) -> None:
    print_heading(title, "rustc", "nvcc", "mirc `.rs`", "mirc `.mir`", "Speed-up `.rs`", "Speed-up `.mir`", "MB")
    speed_ups = []
    for source in sources:
        dump, twin = out / "full.mir", source.with_suffix(".cu")
        run([args.mirc, source, "-o", dump])
        commands = [mirc_command(args.mirc, source, out), mirc_command(args.mirc, dump, out), [*rustc, source]]
        if twin.exists():
            commands.append(["nvcc", "-O3", f"-arch={ARCH}", "-ptx", twin, "-o", out / "nvcc.ptx"])
        from_source, from_dump, *peers = compare(commands, args.runs)
        speed_ups.append([min(peers).seconds / ours.seconds for ours in (from_source, from_dump)])
        times = [milliseconds(cost.seconds) for cost in (*peers, from_source, from_dump)]
        times[1:1] = [] if twin.exists() else [""]
        print_row(source.stem, *times, *(f"{ratio:.2f}" for ratio in speed_ups[-1]), f"{from_dump.megabytes:.0f}")
    means = [f"**{statistics.geometric_mean(column):.2f}**" for column in zip(*speed_ups, strict=True)]
    print_row("geometric mean", "", "", "", "", *means, "")


def wrap_program(program: Path, out: Path) -> Path:
    kernel = out / program.name
    kernel.write_text(KERNEL_AROUND_PROGRAM.format(path=program.resolve()))
    return kernel


def library_cost(args: argparse.Namespace, out: Path) -> None:
    sources = [out / "plain.rs", out / "library.rs"]
    for source, text in zip(sources, (PLAIN_KERNEL, LIBRARY_KERNEL), strict=True):
        source.write_text(text)
        run([args.mirc, source, "-o", source.with_suffix(".mir")])
    print_heading("Input", "No library", "`cuda_device` and `sin`", "Ratio")
    for suffix in (".rs", ".mir"):
        commands = [mirc_command(args.mirc, source.with_suffix(suffix), out) for source in sources]
        plain, library = (cost.seconds for cost in compare(commands, args.runs))
        print_row(f"`{suffix}`", milliseconds(plain), milliseconds(library), f"{library / plain:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirc", type=Path, default=DEFAULT_MIRC)
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--kernels", type=Path, default=HERE / "kernels", help="a folder of NAME.rs and NAME.cu")
    parser.add_argument(
        "--programs",
        type=Path,
        nargs="+",
        default=sorted(HERE.glob("programs/*.rs")),
        help="no_std modules with `pub fn run(seed: u64) -> u64`",
    )
    args = parser.parse_args()
    os.environ["RUSTC_BOOTSTRAP"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        rustc = rustc_command(DEFAULT_MIRC.parent, out)
        print(f"Milliseconds to PTX, the median of {args.runs} runs. A speed-up is over the faster peer.")
        race("Kernel", [twin.with_suffix(".rs") for twin in sorted(args.kernels.glob("*.cu"))], rustc, args, out)
        race("Program", [wrap_program(program, out) for program in args.programs], rustc, args, out)
        library_cost(args, out)


if __name__ == "__main__":
    main()
