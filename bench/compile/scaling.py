#!/usr/bin/env python3
"""Times mirc on crates that are ten times larger in one dimension, and on a cold cache."""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from timing import ARCH, DEFAULT_MIRC, compare, milliseconds, print_heading, print_row, run

Generator = Callable[[int], Iterator[str]]


def kernels(count: int) -> Iterator[str]:
    for i in range(count):
        yield f"pub fn kernel_{i}(x: &[u32], out: &mut [u32]) {{"
        yield f"    out[0] = x.iter().map(|v| v ^ {i}).sum();\n}}"


def call_tree(count: int, step: Callable[[int], str]) -> Iterator[str]:
    """A kernel that reaches `count` steps through functions that make eight calls each."""
    for i in range(count):
        yield f"fn node_{i}(x: u32) -> u32 {{\n    let x = {step(i)};"
        yield from (f"    let x = node_{child}(x);" for child in range(8 * i + 1, min(8 * i + 9, count)))
        yield "    x\n}"
    yield "pub fn kernel(out: &mut u32) {\n    *out = node_0(*out);\n}"


def functions(count: int) -> Iterator[str]:
    return call_tree(count, lambda i: f"x.rotate_left({i % 31 + 1}).wrapping_add({i})")


def branches(count: int) -> Iterator[str]:
    yield "pub fn kernel(y: u32, out: &mut u32) {\n    let mut x = y;"
    for i in range(count):
        yield f"    if x % 7 == {i % 7} {{\n        x = x.wrapping_mul(y) ^ {i};\n        *out = x;\n    }}"
    yield "}"


def checks(count: int) -> Iterator[str]:
    """All on the same two lengths, which is the worst case for LLVM."""
    yield "pub fn kernel(x: &[u32], out: &mut [u32]) {\n    let mut sum = 0u32;"
    for i in range(count):
        yield f"    if x[{i}] > sum {{\n        sum = sum.wrapping_mul(3) ^ {i};\n        out[0] = sum;\n    }}"
    yield "}"


def types(count: int) -> Iterator[str]:
    yield "fn first<T>(pair: Option<(u32, T)>) -> u32 {\n    pair.map_or(0, |pair| pair.0)\n}"
    for i in range(count):
        yield f"enum Type{i} {{\n    Empty,\n    Full(u32, u8),\n}}"
    yield from call_tree(count, lambda i: f"first(Some((x.rotate_left(3) ^ {i}, Type{i}::Full(x, 1))))")


def impls(count: int) -> Iterator[str]:
    yield "trait Step {\n    fn step(x: u32) -> u32;\n}\nstruct Tag<const N: usize>;"
    for i in range(count):
        yield f"impl Step for Tag<{i}> {{\n    fn step(x: u32) -> u32 {{\n        x.rotate_left(3) ^ {i}\n    }}\n}}"
    yield from call_tree(count, lambda i: f"Tag::<{i}>::step(x)")


DIMENSIONS: dict[Generator, int] = {kernels: 100, functions: 2000, branches: 300, checks: 300, types: 1000, impls: 1000}


def scale(generator: Generator, args: argparse.Namespace, out: Path) -> None:
    """From full dumps, so that how rustc itself scales is left out."""
    counts = [DIMENSIONS[generator], 10 * DIMENSIONS[generator]]
    for count in counts:
        source = out / f"crate_{count}.rs"
        source.write_text("\n".join(generator(count)) + "\n")
        run([args.mirc, source, "-o", source.with_suffix(".mir")])
    commands = [[args.mirc, out / f"crate_{count}.mir", "--arch", ARCH, "-o", out / "out.ptx"] for count in counts]
    small, large = compare(commands, args.runs)
    print_row(
        f"{counts[0]:,} to {counts[1]:,} {generator.__name__}",
        f"{len(source.read_text().splitlines()):,}",
        f"{milliseconds(small.seconds)} to {milliseconds(large.seconds)}",
        f"{large.seconds / small.seconds:.1f}",
        f"{small.megabytes:.0f} to {large.megabytes:.0f}",
        f"{large.megabytes / small.megabytes:.1f}",
    )


def cold_cache(args: argparse.Namespace, out: Path) -> None:
    source = out / "first.rs"
    source.write_text("\n".join(kernels(1)))
    cost = run([args.mirc, source, "-o", out / "out.ptx"], MIRC_CACHE=out / "cache")
    print(f"\nThe first compilation, which fills the cache, takes {cost.seconds:.1f} s.")


def main() -> None:
    names = [generator.__name__ for generator in DIMENSIONS] + ["cache"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirc", type=Path, default=DEFAULT_MIRC)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print_heading("Dimension", "Lines", "Milliseconds", "Ratio", "MB", "Ratio")
        for generator in DIMENSIONS:
            if generator.__name__ in args.only:
                scale(generator, args, Path(folder))
        if "cache" in args.only:
            cold_cache(args, Path(folder))


if __name__ == "__main__":
    main()
