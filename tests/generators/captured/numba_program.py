"""An ordinary Numba program that checks its own results. It knows nothing of kerndiff."""

import math
from typing import Any

import numba
import numpy as np
from numba import cuda

TILE = 8
CLAMP = cuda.CUSource(
    'extern "C" __device__ int clamp(int* result, int x, int high) {'
    "  *result = max(0, min(x, high));"
    "  return 0;"
    "}"
)
clamp = cuda.declare_device("clamp", "int32(int32, int32)", link=CLAMP)


def saxpy(a: Any, x: Any, y: Any) -> None:
    i = cuda.grid(1)
    if i < x.size:
        y[i] += a * x[i]


def damped(t: Any, out: Any) -> None:
    i = cuda.grid(1)
    if i < t.size:
        out[i] = math.exp(-t[i] * t[i]) * math.cos(t[i])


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
        cuda.atomic.add(bins, clamp(keys[i], numba.int32(bins.size - 1)), 1)


def main() -> None:
    random = np.random.default_rng(1)
    x, y = random.uniform(-1, 1, (2, 1000)).astype(np.float32)

    stream = cuda.stream()
    on_device = cuda.to_device(y, stream=stream)
    cuda.jit(saxpy)[4, 256, stream](np.float32(1.5), cuda.to_device(x, stream=stream), on_device)
    result = on_device.copy_to_host(stream=stream)
    stream.synchronize()
    np.testing.assert_allclose(result, y + 1.5 * x, atol=1e-6)

    managed = cuda.managed_array(x.size, np.float32)
    cuda.jit(fastmath=True, lineinfo=True)(damped)[4, 256](cuda.to_device(x), managed)
    cuda.synchronize()
    np.testing.assert_allclose(managed, np.exp(-x * x) * np.cos(x), atol=1e-5)

    a = random.integers(-99, 99, (24, 40), dtype=np.int32)
    b = random.integers(-99, 99, (40, 16), dtype=np.int32)
    c = cuda.pinned_array((24, 16), np.int32)
    c[:] = 0
    cuda.jit(cache=True)(matmul)[(3, 2), (TILE, TILE)](a, b, c)
    np.testing.assert_array_equal(c, a @ b)

    keys = random.integers(-5, 45, 1000, dtype=np.int32)
    for lto in (False, True):
        bins = np.zeros(37, np.int32)
        cuda.jit(lto=lto)(histogram)[2, 128](keys, bins)
        np.testing.assert_array_equal(bins, np.bincount(keys.clip(0, 36)))


if __name__ == "__main__":
    main()
