"""Has Numba generate NVVM IR, and writes a case for each kernel. NumPy gives the values.

Usage: numba_cases.py FOLDER
"""

import math
import sys
from pathlib import Path
from typing import Any, Callable

import numba
import numpy as np
from numba import cuda

# Numba's public way to the IR, `inspect_llvm`, needs a GPU.
from numba.cuda.compiler import _compile_pyfunc_with_fixup

from manifests import CLOSE, Json, Manifest, value

TILE = 8


def saxpy(a: Any, x: Any, y: Any) -> None:
    i = cuda.grid(1)
    if i < x.size:
        y[i] += a * x[i]


def laplace(field: Any, out: Any) -> None:
    i, j = cuda.grid(2)
    if 0 < i < field.shape[0] - 1 and 0 < j < field.shape[1] - 1:
        around = field[i - 1, j] + field[i + 1, j] + field[i, j - 1] + field[i, j + 1]
        out[i, j] = around - 4 * field[i, j]


def matmul(a: Any, b: Any, c: Any) -> None:
    left = cuda.shared.array((TILE, TILE), numba.int32)
    right = cuda.shared.array((TILE, TILE), numba.int32)
    i, j = cuda.grid(2)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    total = 0
    for start in range(0, a.shape[1], TILE):
        left[x, y] = a[i, start + y]
        right[x, y] = b[start + x, j]
        cuda.syncthreads()
        for k in range(TILE):
            total += left[x, k] * right[k, y]
        cuda.syncthreads()
    c[i, j] = total


def histogram(keys: Any, bins: Any) -> None:
    for i in range(cuda.grid(1), keys.size, cuda.gridsize(1)):
        cuda.atomic.add(bins, keys[i] % bins.size, 1)


def damped(t: Any, out: Any) -> None:
    i = cuda.grid(1)
    if i < t.size:
        out[i] = math.exp(-t[i] * t[i]) * math.cos(t[i]) + math.sqrt(abs(t[i]))


def floored(x: Any, y: Any, out: Any) -> None:
    i = cuda.grid(1)
    if i < x.size:
        out[i, 0], out[i, 1] = divmod(x[i], y[i])


def warp_sums(x: Any, out: Any) -> None:
    i = cuda.grid(1)
    total = x[i]
    for step in (16, 8, 4, 2, 1):
        total += cuda.shfl_down_sync(0xFFFFFFFF, total, step)
    if cuda.laneid == 0:
        out[i // 32] = total


def array_parameters(name: str, array: Any, data: Json) -> list[Json]:
    """Numba passes an array as five values, then its shape, then its strides."""
    return [
        value(f"{name}_meminfo", "u64", 0),
        value(f"{name}_parent", "u64", 0),
        value(f"{name}_size", "i64", array.size),
        value(f"{name}_itemsize", "i64", array.itemsize),
        data,
        *(value(f"{name}_shape{axis}", "i64", n) for axis, n in enumerate(array.shape)),
        *(value(f"{name}_stride{axis}", "i64", n) for axis, n in enumerate(array.strides)),
    ]


def write_case(
    folder: Path,
    function: Callable[..., None],
    launch: tuple[list[int], list[int]],
    inputs: list[Any],
    result: Any,
) -> None:
    """`result` is what the last input must hold afterwards."""
    name = function.__name__
    signature = tuple(numba.typeof(one) for one in inputs)
    library, _ = _compile_pyfunc_with_fixup(function, signature, device=False, cc=(8, 0), abi="numba")
    sources = [f"{name}{index or ''}.ll" for index in range(len(library.llvm_strs))]
    for source, text in zip(sources, library.llvm_strs):
        (folder / source).write_text(text)

    manifest = Manifest(folder, name)
    for label, argument in zip(function.__code__.co_varnames, inputs):
        if isinstance(argument, np.ndarray):
            after = result.astype(argument.dtype) if argument is inputs[-1] else argument
            data = manifest.buffer(label, argument, after, CLOSE)
            manifest.args += array_parameters(label, argument, data)
        else:
            manifest.args.append(value(label, "f32", float(argument)))
    manifest.write({"source": sources, "launch": {"grid": launch[0], "block": launch[1]}})


def main(folder: Path) -> None:
    random = np.random.default_rng(1)

    def floats(*shape: int) -> Any:
        return random.uniform(-1, 1, shape).astype(np.float32)

    def integers(*shape: int) -> Any:
        return random.integers(-1000, 1000, shape, dtype=np.int32)

    n = 1000
    line = ([4], [256])
    a, x, y = np.float32(1.7), floats(n), floats(n)
    write_case(folder, saxpy, line, [a, x, y], y + a * x.astype(float))

    field, out = floats(37, 53), floats(37, 53)
    wide, want = field.astype(float), out.copy()
    around = wide[:-2, 1:-1] + wide[2:, 1:-1] + wide[1:-1, :-2] + wide[1:-1, 2:]
    want[1:-1, 1:-1] = around - 4 * wide[1:-1, 1:-1]
    write_case(folder, laplace, ([3, 4], [16, 16]), [field, out], want)

    left, right = integers(24, 40), integers(40, 16)
    write_case(folder, matmul, ([3, 2], [TILE, TILE]), [left, right, integers(24, 16)], left @ right)

    keys = integers(n)
    counts = np.bincount(keys % 37)
    write_case(folder, histogram, ([2], [128]), [keys, np.zeros(37, np.int32)], counts)

    t = x.astype(float)
    write_case(folder, damped, line, [x, y], np.exp(-t * t) * np.cos(t) + np.sqrt(abs(t)))

    divisors = integers(n) // 50 | 1
    pairs = np.stack(np.divmod(keys, divisors), axis=1)
    write_case(folder, floored, line, [keys, divisors, integers(n, 2)], pairs)

    terms = integers(1024)
    write_case(folder, warp_sums, line, [terms, integers(32)], terms.reshape(32, 32).sum(axis=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
