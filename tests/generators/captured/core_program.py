"""An ordinary cuda.core program that checks its own results. It knows nothing of kerndiff."""

import ctypes
from typing import Any

import numpy as np
from cuda import core

SCALE = """
template <class T> __global__ void scale(T* x, T factor, size_t count) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) x[i] *= factor;
}"""
APPLY = """
extern __device__ int step(int);
extern "C" __global__ void apply(int* x) { x[threadIdx.x] = step(x[threadIdx.x]); }"""
STEP = "__device__ int step(int x) { return x % 2 ? FACTOR * x + 1 : x / 2; }"


def launched(device: Any, kernel: Any, grid: int, data: Any, *rest: Any) -> Any:
    """Launches the kernel on a copy of `data` in the device's memory, and returns that."""
    stream = device.create_stream()
    pinned = core.LegacyPinnedMemoryResource().allocate(data.nbytes, stream=stream)
    on_device = device.allocate(data.nbytes, stream=stream)
    view = np.frombuffer((ctypes.c_char * data.nbytes).from_address(int(pinned.handle)), data.dtype)
    view[:] = data
    on_device.copy_from(pinned, stream=stream)
    core.launch(stream, core.LaunchConfig(grid=grid, block=128), kernel, on_device, *rest)
    on_device.copy_to(pinned, stream=stream)
    stream.record().sync()
    return view.copy()


def main() -> None:
    device = core.Device()
    device.set_current()
    arch = f"sm_{device.arch}"

    program = core.Program(SCALE, "c++", core.ProgramOptions(std="c++17", arch=arch))
    module = program.compile("cubin", name_expressions=("scale<float>", "scale<short>"))
    for name, dtype in (("scale<float>", np.float32), ("scale<short>", np.int16)):
        x = np.arange(1000).astype(dtype)
        result = launched(device, module.get_kernel(name), 8, x, dtype(3), np.uint64(x.size))
        np.testing.assert_array_equal(result, 3 * x)

    for kind, lto, factor in (("ptx", None, 3), ("ltoir", True, 5)):
        common = {"arch": arch, "link_time_optimization": lto}
        parts = []
        for source, macro in ((STEP, ("FACTOR", str(factor))), (APPLY, None)):
            options = core.ProgramOptions(relocatable_device_code=True, define_macro=macro, **common)
            parts.append(core.Program(source, "c++", options).compile(kind))
        linked = core.Linker(*parts, options=core.LinkerOptions(**common)).link("cubin")
        n = np.arange(128, dtype=np.int32)
        result = launched(device, linked.get_kernel("apply"), 1, n)
        np.testing.assert_array_equal(result, np.where(n % 2, factor * n + 1, n // 2))


if __name__ == "__main__":
    main()
