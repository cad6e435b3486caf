"""NVIDIA's own Python client finds the emulator as libcuda.so.1, and runs kernels on it."""

import array
import ctypes
import unittest

from cuda.bindings import driver

PTX = b"""
.version 8.0
.target sm_80
.address_size 64
.visible .entry scale(.param .u64 data, .param .f32 factor) {
  .reg .b32 %index; .reg .b64 %place; .reg .f32 %x, %factor;
  ld.param.u64 %place, [data];
  ld.param.f32 %factor, [factor];
  mad.lo.u32 %index, %ctaid.x, %ntid.x, %tid.x;
  mad.wide.u32 %place, %index, 4, %place;
  ld.global.f32 %x, [%place];
  mul.rn.f32 %x, %x, %factor;
  st.global.f32 [%place], %x;
}
\0"""


class CudaBindings(unittest.TestCase):
    def call(self, function, *arguments):
        status, *results = function(*arguments)
        self.assertEqual(status, driver.CUresult.CUDA_SUCCESS, function.__name__)
        return results[0] if results else None

    def setUp(self):
        self.call(driver.cuInit, 0)
        device = self.call(driver.cuDeviceGet, 0)
        self.assertIn(b"emulator", self.call(driver.cuDeviceGetName, 100, device))
        self.addCleanup(driver.cuCtxDestroy, self.call(driver.cuCtxCreate, None, 0, device))
        self.stream = self.call(driver.cuStreamCreate, 0)
        module = self.call(driver.cuModuleLoadData, PTX)
        self.kernel = self.call(driver.cuModuleGetFunction, module, b"scale")
        self.data = array.array("f", range(128))
        self.size = len(self.data) * self.data.itemsize
        self.buffer = self.call(driver.cuMemAlloc, self.size)
        self.call(driver.cuMemcpyHtoDAsync, self.buffer, self.data, self.size, self.stream)

    def launch(self, blocks):
        arguments = ((int(self.buffer), 2.5), (ctypes.c_void_p, ctypes.c_float))
        shape = (blocks, 1, 1, 64, 1, 1, 0)
        self.call(driver.cuLaunchKernel, self.kernel, *shape, self.stream, arguments, 0)

    def test_a_kernel_runs(self):
        self.launch(blocks=2)
        self.call(driver.cuStreamSynchronize, self.stream)
        self.call(driver.cuMemcpyDtoH, self.data, self.buffer, self.size)
        self.assertEqual(list(self.data), [index * 2.5 for index in range(128)])

    def test_a_fault_comes_from_the_next_call(self):
        self.launch(blocks=3)
        self.assertEqual(driver.cuCtxSynchronize(), (driver.CUresult.CUDA_ERROR_ILLEGAL_ADDRESS,))


if __name__ == "__main__":
    unittest.main()
