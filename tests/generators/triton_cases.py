"""Has Triton generate PTX for two archs, and writes a case for each kernel. NumPy gives the values.

Usage: triton_cases.py FOLDER
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

from manifests import CLOSE, Json, Manifest, value

ARCHS = (80, 90)
# That of CUDA 12.0, the first with wgmma.
PTX_VERSION = 80
WARPS = 4
POINTERS = {"float16": "*fp16", "float32": "*fp32"}


def matmul(a, b, c, SIZE: tl.constexpr, TILE: tl.constexpr):  # type: ignore[no-untyped-def]
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)
    along = tl.arange(0, 32)
    total = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, SIZE, 32):
        left = tl.load(a + rows[:, None] * SIZE + start + along[None, :])
        right = tl.load(b + (start + along[:, None]) * SIZE + columns[None, :])
        total = tl.dot(left, right, total)
    tl.store(c + rows[:, None] * SIZE + columns[None, :], total)


def softmax(x, out, SIZE: tl.constexpr, TILE: tl.constexpr):  # type: ignore[no-untyped-def]
    along = tl.arange(0, TILE)
    places = tl.program_id(0) * SIZE + along
    row = tl.load(x + places, mask=along < SIZE, other=-float("inf"))
    weights = tl.exp(row - tl.max(row, 0))
    tl.store(out + places, weights / tl.sum(weights, 0), mask=along < SIZE)


def attention(q, k, v, out, SIZE: tl.constexpr, TILE: tl.constexpr):  # type: ignore[no-untyped-def]
    along = tl.arange(0, TILE)
    tile = along[:, None] * TILE + along[None, :]
    queries = tl.load(q + tl.program_id(0) * TILE * TILE + tile)
    largest = tl.full((TILE,), -float("inf"), tl.float32)
    total = tl.zeros((TILE,), tl.float32)
    mixed = tl.zeros((TILE, TILE), tl.float32)
    for start in range(0, SIZE * TILE, TILE * TILE):
        scores = tl.dot(queries, tl.trans(tl.load(k + start + tile))) * 0.125
        larger = tl.maximum(largest, tl.max(scores, 1))
        weights = tl.exp(scores - larger[:, None])
        decay = tl.exp(largest - larger)
        total = total * decay + tl.sum(weights, 1)
        mixed = tl.dot(weights.to(tl.float16), tl.load(v + start + tile), mixed * decay[:, None])
        largest = larger
    tl.store(out + tl.program_id(0) * TILE * TILE + tile, mixed / total[:, None])


def softmax_of(scores: Any) -> Any:
    weights = np.exp(scores - scores.max(1, keepdims=True))
    return weights / weights.sum(1, keepdims=True)


def write_case(
    folder: Path, kernel: Any, inputs: list[Any], result: Any, rule: Json, size: int, tile: int
) -> None:
    """The kernel takes the inputs and then the output. A block makes a tile, or else a row."""
    function = triton.jit(kernel)
    wanted = result.astype(np.float32)
    arrays = dict(zip(function.arg_names, [*inputs, np.zeros_like(wanted)]))
    signature = {name: POINTERS[array.dtype.name] for name, array in arrays.items()}
    aligned = {(index,): [["tt.divisibility", 16]] for index in range(len(arrays))}
    constants = {"SIZE": size, "TILE": tile}
    signature.update(dict.fromkeys(constants, "constexpr"))
    rows, columns = result.shape
    grid = [rows // tile, columns // tile] if columns % tile == 0 else [rows]
    for arch in ARCHS:
        compiled = triton.compile(
            ASTSource(function, signature, constants, aligned),
            GPUTarget("cuda", arch, 32),
            {"num_warps": WARPS, "ptx_version": PTX_VERSION},
        )
        manifest = Manifest(folder, f"{kernel.__name__}_sm_{arch}")
        (folder / f"{manifest.name}.ptx").write_text(compiled.asm["ptx"])
        for (name, before), after in zip(arrays.items(), [*inputs, wanted]):
            manifest.args.append(manifest.buffer(name, before, after, rule))
        # Triton adds two pointers to scratch memory, which these kernels do not use.
        manifest.args += [value("scratch", "u64", 0), value("profile", "u64", 0)]
        launch = {"grid": grid, "block": 32 * WARPS, "shared_bytes": compiled.metadata.shared}
        manifest.write(
            {
                "source": f"{manifest.name}.ptx",
                "kernel": compiled.metadata.name,
                "archs": ["sm_90a" if arch == 90 else f"sm_{arch}"],
                "launch": launch,
            }
        )


def main(folder: Path) -> None:
    random = np.random.default_rng(1)
    a, b = random.uniform(-1, 1, (2, 128, 128)).astype(np.float16)
    product = a.astype(float) @ b.astype(float)
    # Each of 128 terms loses less than 2^-23 of the largest, and no sum of magnitudes passes 64.
    write_case(folder, matmul, [a, b], product, {"tolerance": {"abs": 2**-10}}, 128, 64)

    x = random.uniform(-4, 4, (8, 200)).astype(np.float32)
    write_case(folder, softmax, [x], softmax_of(x.astype(float)), CLOSE, 200, 256)

    q, k, v = random.uniform(-1, 1, (3, 256, 64)).astype(np.float16)
    mixed = softmax_of(q.astype(float) @ k.astype(float).T / 8) @ v.astype(float)
    # The weights, which add up to 1, are rounded to f16, and no value passes 1.
    write_case(folder, attention, [q, k, v], mixed, {"tolerance": {"abs": 2**-11}}, 256, 64)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
