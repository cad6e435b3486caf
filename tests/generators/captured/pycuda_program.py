"""An ordinary PyCUDA program that checks its own results. It knows nothing of kerndiff."""

import numpy as np
import pycuda.autoinit  # noqa: F401
from pycuda import driver, gpuarray
from pycuda.compiler import SourceModule

SOURCE = """
__constant__ int taps[3];
__global__ void filter(int* out, const int* in) {
  const int i = threadIdx.x;
  out[i] = taps[0] * in[i] + taps[1] * in[i + 1] + taps[2] * in[i + 2];
}"""


def main() -> None:
    module = SourceModule(SOURCE)
    taps = np.array([1, -2, 3], np.int32)
    driver.memcpy_htod(module.get_global("taps")[0], taps)
    values = np.arange(130, dtype=np.int32) ** 2
    out = np.zeros(128, np.int32)
    module.get_function("filter")(driver.Out(out), driver.In(values), block=(128, 1, 1))
    np.testing.assert_array_equal(out, np.correlate(values, taps))

    x = np.linspace(-1, 1, 1000, dtype=np.float32)
    np.testing.assert_allclose((2 * gpuarray.to_gpu(x) + 1).get(), 2 * x + 1, atol=1e-6)
    assert gpuarray.sum(gpuarray.to_gpu(values)).get() == values.sum()


if __name__ == "__main__":
    main()
