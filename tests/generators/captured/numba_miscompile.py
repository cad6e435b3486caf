"""A Numba program whose second kernel meets the bug of cases/faults/dp2a_negated_sum."""

from typing import Any

import numpy as np
from numba import cuda


def brighten(x: Any) -> None:
    i = cuda.grid(1)
    if i < x.size:
        x[i] += 7


def darkness(green: Any, red: Any, out: Any) -> None:
    i = cuda.grid(1)
    if i < out.size:
        out[i] = -(1 + green[i] * 180 + red[i] * 59)


def main() -> None:
    random = np.random.default_rng(1)
    green, red = map(cuda.to_device, random.integers(0, 4096, (2, 1000), dtype=np.uint16))
    out = cuda.device_array(1000, np.int32)
    cuda.jit(brighten)[4, 256](green)
    cuda.jit(darkness)[4, 256](green, red, out)
    print(out.copy_to_host()[:4])


if __name__ == "__main__":
    main()
