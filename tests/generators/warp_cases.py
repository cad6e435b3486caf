"""Has Warp generate CUDA C++, and writes a case for each kernel. Warp's CPU run gives the values.

Usage: warp_cases.py FOLDER
"""

import math
import sys
from pathlib import Path
from typing import Any, Callable

import numpy as np
import warp as wp

from manifests import CLOSE, Json, Manifest, value

# Those that Warp gives NVRTC for a release build.
OPTIONS = [
    "--std=c++17",
    "--define-macro=NDEBUG",
    "--define-macro=WP_ENABLE_MATHDX=0",
    "--device-as-default-execution-space",
    "--extra-device-vectorization",
    "--restrict",
    "--diag-suppress=177,550",
]
BLOCK = 256


def saxpy(a: float, x: wp.array[float], y: wp.array[float]) -> None:
    i = wp.tid()
    y[i] = a * x[i] + y[i]


def diffuse(before: wp.array2d[float], after: wp.array2d[float], rate: float) -> None:
    i, j = wp.tid()
    up = before[wp.max(i - 1, 0), j]
    down = before[wp.min(i + 1, before.shape[0] - 1), j]
    left = before[i, wp.max(j - 1, 0)]
    right = before[i, wp.min(j + 1, before.shape[1] - 1)]
    after[i, j] = before[i, j] + rate * (up + down + left + right - 4.0 * before[i, j])


def spin(points: wp.array[wp.vec3], angles: wp.array[float], axis: wp.vec3) -> None:
    i = wp.tid()
    turn = wp.quat_from_axis_angle(wp.normalize(axis), angles[i])
    points[i] = wp.quat_rotate(turn, points[i])


def histogram(keys: wp.array[int], bins: wp.array[int]) -> None:
    wp.atomic_add(bins, keys[wp.tid()] % bins.shape[0], 1)


def compact(keys: wp.array[int], kept: wp.array[int], count: wp.array[int]) -> None:
    key = keys[wp.tid()]
    if key % 3 == 0:
        kept[wp.atomic_add(count, 0, 1)] = key


def draw(seed: int, drawn: wp.array[int]) -> None:
    i = wp.tid()
    state = wp.rand_init(seed, i)
    for _ in range(i % 5 + 1):
        drawn[i] = drawn[i] ^ wp.randi(state)


def swish(x: wp.array[float], y: wp.array[float]) -> None:
    i = wp.tid()
    y[i] = x[i] / (1.0 + wp.exp(-x[i]))


def array_members(name: str, array: Any, data: Json) -> list[Json]:
    """A wp::array_t, with no gradient of its own."""
    padding = [0] * (4 - array.ndim)
    return [
        data,
        value(f"{name}.grad", "u64", 0),
        value(f"{name}.shape", "i32", [*array.shape, *padding]),
        value(f"{name}.strides", "i32", [*array.strides, *padding]),
        value(f"{name}.ndim", "u16", array.ndim),
        value(f"{name}.flags", "u16", 0),
    ]


def write_case(
    folder: Path,
    function: Callable[..., None],
    shape: tuple[int, ...],
    inputs: list[Any],
    adjoints: list[Any] | None = None,
    rule: Json = CLOSE,
) -> None:
    """With `adjoints` the case is of the backward kernel that Warp derives."""
    name = function.__name__
    kernel = wp.kernel(function, module=name, enable_backward=adjoints is not None)
    wp.compile_aot_module(name, arch=80, module_dir=folder, use_ptx=True, strip_hash=True)

    arguments = inputs + (adjoints or [])
    before = [one.numpy().copy() if isinstance(one, wp.array) else None for one in arguments]
    wp.launch(kernel, shape, inputs, adj_inputs=adjoints or [], adjoint=bool(adjoints), device="cpu")

    manifest = Manifest(folder, name)
    manifest.args = [
        value("dim.shape", "u32", list(shape)),
        value("dim.size", "u64", math.prod(shape)),
        value("dim.coord_mult", "u64", 1),
    ]
    labels = [argument.label for argument in kernel.adj.args]
    labels += [f"adj_{label}" for label in labels]
    for label, argument, contents in zip(labels, arguments, before):
        if isinstance(argument, wp.array):
            data = manifest.buffer(f"{label}.data", contents, argument.numpy(), rule)
            manifest.args += array_members(label, argument, data)
        elif isinstance(argument, int):
            manifest.args.append(value(label, "i32", argument))
        else:
            manifest.args.append(value(label, "f32", np.array(argument, np.float32).tolist()))
    manifest.write(
        {
            "source": f"wp_{name}.cu",
            "kernel": f"{name}_cuda_kernel_{'backward' if adjoints else 'forward'}",
            "options": OPTIONS,
            "include": [str(Path(wp.__file__).parent / "native")],
            "launch": {"grid": [math.ceil(math.prod(shape) / BLOCK)], "block": [BLOCK]},
        }
    )


def main(folder: Path) -> None:
    wp.config.kernel_cache_dir = str(folder / ".cache")
    random = np.random.default_rng(1)

    def floats(*shape: int, dtype: Any = float) -> Any:
        return wp.array(random.uniform(-1, 1, shape), dtype=dtype, device="cpu")

    def integers(count: int, highest: int) -> Any:
        return wp.array(random.integers(0, highest + 1, count), dtype=int, device="cpu")

    n = 1000
    write_case(folder, saxpy, (n,), [1.7, floats(n), floats(n)])
    write_case(folder, diffuse, (37, 53), [floats(37, 53), floats(37, 53), 0.1])
    write_case(folder, spin, (n,), [floats(n, 3, dtype=wp.vec3), floats(n), wp.vec3(1, 2, 3)])
    write_case(folder, histogram, (n,), [integers(n, 9999), integers(37, 0)])
    compacted = [integers(n, 9999), integers(n, 0), integers(1, 0)]
    write_case(folder, compact, (n,), compacted, rule={"unordered": True})
    write_case(folder, draw, (n,), [7, integers(n, 0)])
    write_case(folder, swish, (n,), [floats(n), floats(n)], adjoints=[floats(n), floats(n)])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
