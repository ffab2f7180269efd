"""What to launch: for each comparison, the two kernels, their shape and their arguments."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

generator = np.random.default_rng(0)


class Result(NamedTuple):
    """The buffer that the kernel writes. It starts as zeros."""

    dtype: type
    shape: int | tuple[int, int]


class Case(NamedTuple):
    """An array is a slice of its rows in Rust and a pointer in CUDA. A Python int is a `usize` and an `int`."""

    arguments: tuple[Any, ...]
    grid: tuple[int, ...]
    block: tuple[int, ...]
    tolerance: float = 0.0


TWINS: dict[str, Callable[[], Case]] = {}


def twin(make: Callable[[], Case]) -> Callable[[], Case]:
    TWINS[make.__name__] = make
    return make


def uniform(*shape: int) -> np.ndarray:
    return generator.random(shape, np.float32) * 2 - 1


def integers(limit: int, shape: int | tuple[int, int], dtype: type = np.uint32) -> np.ndarray:
    return generator.integers(0, limit, shape, dtype)


def cover(count: int, block: int) -> int:
    return (count + block - 1) // block


def idiom_names(ptx: Path) -> Iterator[str]:
    return (match[1] for match in re.finditer(r"\.entry (\w+)_indexed\(", ptx.read_text()))


def idiom() -> Case:
    n = 1024
    return Case((uniform(n * n), uniform(n * n), Result(np.float32, n * n), n), (n * n // 256,), (256,))


@twin
def black_scholes() -> Case:
    n = 30_000_000
    spot, strike, years = uniform(n) * 10 + 20, uniform(n) * 10 + 20, uniform(n) + 1.5
    arguments = spot, strike, years, Result(np.float32, (n, 2)), np.float32(0.02), np.float32(0.3), n
    return Case(arguments, (cover(n, 256),), (256,), tolerance=1e-4)


@twin
def chacha() -> Case:
    n = 4_000_000
    key = integers(2**32, 8)
    return Case((key, Result(np.uint32, (n, 16)), n), (cover(n, 128),), (128,))


@twin
def checksum() -> Case:
    n, length = 500_000, 256
    table, text = integers(2**32, 256), integers(256, n * length, np.uint8)
    return Case((text, table, Result(np.uint32, n), length, n), (cover(n, 128),), (128,))


@twin
def heat() -> Case:
    side = 400
    arguments = uniform(side**3), Result(np.float32, side**3), side
    return Case(arguments, (cover(side, 32), cover(side, 8)), (32, 8))


@twin
def layer_norm() -> Case:
    rows, width = 40_000, 1000
    arguments = uniform(rows * width), uniform(width), uniform(width), Result(np.float32, rows * width), width
    return Case(arguments, (rows // 8,), (256,), tolerance=1e-5)


@twin
def lennard_jones() -> Case:
    n, neighbours = 1_000_000, 48
    lists = (np.arange(n, dtype=np.int32) + generator.integers(1, 500, (neighbours, n), np.int32)) % n
    arguments = uniform(n, 4) * 3, lists.ravel().view(np.uint32), Result(np.float32, (n, 3)), neighbours, n
    return Case(arguments, (cover(n, 128),), (128,))


@twin
def life() -> Case:
    width, height = 10_000, 8000
    arguments = integers(2, width * height, np.uint8), Result(np.uint8, width * height), width, height
    return Case(arguments, (cover(width, 64), cover(height, 4)), (64, 4))


@twin
def matrix_vector() -> Case:
    rows, width = 16_000, 5000
    return Case((uniform(rows * width), uniform(width), Result(np.float32, rows), width), (rows // 8,), (256,))


@twin
def prefix_sum() -> Case:
    n = 256 * 300_000
    return Case((integers(1000, n), Result(np.uint32, n)), (n // 256,), (256,))


@twin
def transpose() -> Case:
    width, height = 9000, 7000
    arguments = uniform(width * height), Result(np.float32, width * height), width, height
    return Case(arguments, (cover(width, 32), cover(height, 32)), (32, 8))


@twin
def bitonic_sort() -> Case:
    n = 512 * 30_000
    return Case((integers(2**32, n), Result(np.uint32, n)), (n // 512,), (512,))


@twin
def edit_distance() -> Case:
    n, length = 128 * 16_000, 40
    arguments = integers(4, (n, 24), np.uint8), integers(4, length, np.uint8), Result(np.uint32, n), length
    return Case(arguments, (n // 128,), (128,))


@twin
def embedding_bag() -> Case:
    bags, rows, width = 100_000, 50_000, 128
    starts = np.cumsum(integers(80, bags + 1), dtype=np.uint32)
    arguments = uniform(rows * width), integers(rows, int(starts[-1])), starts, Result(np.float32, bags * width), width
    return Case(arguments, (bags,), (width,))


@twin
def fourier() -> Case:
    n = 512 * 50_000
    return Case((uniform(n, 2), uniform(256, 2), Result(np.float32, (n, 2))), (n // 512,), (256,))


@twin
def lower_bound() -> Case:
    n, length = 256 * 60_000, 30_000
    arguments = np.sort(integers(2**32, length)), integers(2**32, n), Result(np.uint32, n), length
    return Case(arguments, (n // 256,), (256,))


@twin
def max_pool() -> Case:
    images, side, window, stride, pooled = 4096, 129, 3, 2, 64
    n = images * pooled**2
    return Case((uniform(images * side**2), Result(np.float32, n), side, window, stride), (n // 256,), (256,))


@twin
def median_filter() -> Case:
    width, height = 6400, 5000
    n = width * height
    return Case((uniform(n), Result(np.float32, n), width, height), (n // 256,), (256,))


@twin
def nearest_centre() -> Case:
    n, dimensions, count = 256 * 2000, 20, 50
    arguments = uniform(n * dimensions), uniform(count * dimensions), Result(np.uint32, n), dimensions, count
    return Case(arguments, (n // 256,), (256,))


@twin
def random_walk() -> Case:
    n = 256 * 4000
    return Case((integers(2**32, n), Result(np.uint32, n), np.int32(16), 500), (n // 256,), (256,))


@twin
def resize() -> Case:
    side, new_side = 4000, 6400
    n = new_side**2
    arguments = integers(256, (side**2, 3), np.uint8), Result(np.uint8, (n, 3)), side, new_side, np.float32(0.6249)
    return Case(arguments, (n // 256,), (256,))


@twin
def block_match() -> Case:
    width, height, shifts = 1920, 1080, 48
    left, right = (integers(256, width * height, np.uint8) for _ in range(2))
    arguments = left, right, Result(np.uint32, width * height), width, height, shifts
    return Case(arguments, (cover(width, 32), cover(height, 8)), (32, 8))


@twin
def cosine_transform() -> Case:
    n = 128 * 2000
    return Case((uniform(n, 64), uniform(1, 64), Result(np.float32, (n, 64))), (n // 128,), (128,))


@twin
def decision_forest() -> Case:
    n, width, trees, depth = 256 * 1000, 16, 64, 7
    nodes = trees << (depth + 1)
    arguments = uniform(n * width), integers(width, nodes), uniform(nodes), Result(np.float32, n), width, trees, depth
    return Case(arguments, (n // 256,), (256,))


@twin
def fir_filter() -> Case:
    n, count = 256 * 60_000, 63
    return Case((uniform(n + count), uniform(count), Result(np.float32, n), count), (n // 256,), (256,))


@twin
def jacobi() -> Case:
    width, height = 6000, 4000
    old, source = (generator.random(width * height) for _ in range(2))
    arguments = old, source, Result(np.float64, width * height), width, height
    return Case(arguments, (cover(width, 32), cover(height, 8)), (32, 8))


@twin
def min_plus() -> Case:
    n = 1200
    return Case((integers(10**6, n * n), Result(np.uint32, n * n), n), (cover(n, 32), cover(n, 8)), (32, 8))


@twin
def modular_power() -> Case:
    n = 256 * 8000
    arguments = integers(2**32, n), integers(2**32, n), Result(np.uint32, n), np.uint32(4_294_967_291)
    return Case(arguments, (n // 256,), (256,))


@twin
def page_rank() -> Case:
    n = 256 * 6000
    starts = np.cumsum(integers(24, n + 1), dtype=np.uint32)
    arguments = starts, integers(n, int(starts[-1])), uniform(n) + 1, integers(20, n), Result(np.float32, n)
    return Case(arguments, (n // 256,), (256,))


@twin
def softmax() -> Case:
    rows, width = 20_000, 2000
    return Case((uniform(rows * width), Result(np.float32, rows * width), width), (rows,), (128,), tolerance=1e-6)


@twin
def tridiagonal() -> Case:
    systems = 1_000_000
    n = 32 * systems
    return Case(
        (uniform(n), uniform(n) + 4, uniform(n), Result(np.float32, n), systems), (cover(systems, 128),), (128,)
    )


@twin
def adam() -> Case:
    n = 40_000_000
    return Case((uniform(n), uniform(n), uniform(n), uniform(n) + 1, Result(np.float32, n), n), (4096,), (256,))


@twin
def attention() -> Case:
    n, count = 128 * 1000, 256
    arguments = uniform(n, 16), uniform(count, 16), uniform(count, 16), Result(np.float32, (n, 16)), count
    return Case(arguments, (n // 128,), (128,), tolerance=1e-5)


@twin
def box_blur() -> Case:
    width, height = 6000, 5000
    arguments = uniform(width * height), Result(np.float32, width * height), width, height
    return Case(arguments, (cover(width, 16), cover(height, 16)), (16, 16))


@twin
def convolution_layer() -> Case:
    channels, filters, side = 32, 64, 258
    out = Result(np.float32, filters * (side - 2) ** 2)
    arguments = uniform(channels * side**2), uniform(filters * channels * 9), out, channels, side
    return Case(arguments, (cover(side - 2, 32), cover(side - 2, 8), filters), (32, 8))


@twin
def covariance() -> Case:
    rows, columns = 1500, 1000
    arguments = uniform(rows * columns), uniform(columns), Result(np.float32, columns**2), rows, columns
    return Case(arguments, (cover(columns, 32), cover(columns, 8)), (32, 8))


@twin
def hash_lookup() -> Case:
    n, size = 256 * 60_000, 1 << 20
    slots = integers(16, size) * (integers(10, size) < 7)
    return Case((slots, integers(2**32, size), integers(2**16, n), Result(np.uint32, n), size), (n // 256,), (256,))


@twin
def julia() -> Case:
    side = 4000
    return Case((Result(np.uint32, side**2), side, np.uint32(300)), (cover(side, 16),) * 2, (16, 16))


@twin
def lorenz() -> Case:
    n = 256 * 4000
    return Case((generator.random((n, 3)), Result(np.float64, (n, 3)), np.float64(0.002), 300), (n // 256,), (256,))


@twin
def nearest_few() -> Case:
    n, count = 128 * 2000, 500
    queries, library = (integers(2**64, (rows, 4), np.uint64) for rows in (n, count))
    return Case((queries, library, Result(np.uint32, (n, 8)), count), (n // 128,), (128,))


@twin
def substring() -> Case:
    n, width, length = 128 * 2000, 200, 5
    arguments = integers(4, n * width, np.uint8), integers(4, length, np.uint8), Result(np.uint32, n), width, length
    return Case(arguments, (n // 128,), (128,))
