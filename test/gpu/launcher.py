"""The little of the CUDA driver API that kernels with tensor maps need, which `mirc run` cannot make."""

import ctypes
from collections.abc import Sequence
from pathlib import Path
from typing import Any

UINT32, BFLOAT16 = 2, 9
NO_SWIZZLE, SWIZZLE_128 = 0, 3
MAX_DYNAMIC_SHARED_SIZE = 8
TENSOR_MAP_SIZE, TENSOR_MAP_ALIGNMENT = 128, 64

driver = ctypes.CDLL("libcuda.so.1")


def call(name: str, *arguments: Any) -> None:
    if status := getattr(driver, name)(*arguments):
        text = ctypes.c_char_p()
        driver.cuGetErrorName(status, ctypes.byref(text))
        raise RuntimeError(f"{name}: {text.value!r}")


def handle(name: str, *arguments: Any) -> ctypes.c_void_p:
    """Calls a function whose first parameter receives its result."""
    result = ctypes.c_void_p()
    call(name, ctypes.byref(result), *arguments)
    return result


def start() -> None:
    call("cuInit", 0)
    call("cuCtxSetCurrent", handle("cuDevicePrimaryCtxRetain", 0))


def load(ptx: Path) -> ctypes.c_void_p:
    return handle("cuModuleLoadData", ptx.read_bytes())


def tensor_map(
    address: int, element: int, element_size: int, sizes: Sequence[int], box: Sequence[int], swizzle: int
) -> ctypes.Array:
    """Of a tensor without gaps. `sizes` and `box` start with the innermost dimension."""
    room = ctypes.create_string_buffer(TENSOR_MAP_SIZE + TENSOR_MAP_ALIGNMENT)
    aligned = (ctypes.c_char * TENSOR_MAP_SIZE).from_buffer(room, -ctypes.addressof(room) % TENSOR_MAP_ALIGNMENT)
    strides = [element_size * sizes[0]]
    for size in sizes[1:]:
        strides.append(strides[-1] * size)
    rank = len(sizes)
    wide, narrow = ctypes.c_uint64 * rank, ctypes.c_uint32 * rank
    shape = (wide(*sizes), wide(*strides), narrow(*box), narrow(*[1] * rank))
    call("cuTensorMapEncodeTiled", aligned, element, rank, ctypes.c_void_p(address), *shape, 0, swizzle, 0, 0)
    return aligned


class Launch:
    """A kernel with its arguments, which calling launches on the default stream."""

    def __init__(self, module: Any, name: str, blocks: int, threads: int, shared: int, arguments: list[Any]) -> None:
        function = handle("cuModuleGetFunction", module, name.encode())
        call("cuFuncSetAttribute", function, MAX_DYNAMIC_SHARED_SIZE, shared)
        self.arguments = arguments
        addresses = (ctypes.c_void_p * len(arguments))(*map(ctypes.addressof, arguments))
        self.words = (function, blocks, 1, 1, threads, 1, 1, shared, None, addresses, None)

    def __call__(self) -> None:
        call("cuLaunchKernel", *self.words)
