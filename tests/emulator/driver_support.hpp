#pragma once

#include "tests/emulator/support.hpp"

#define KERNDIFF_EXPECT_OK(call) EXPECT_EQ(call, CUDA_SUCCESS)

namespace kerndiff::emulator::test {

/// A test of the driver API, in the primary context.
class InContext : public testing::Test {
 protected:
  /// Adds one to the thread's word.
  static constexpr const char* increment =
      "ld.global.u32 %r0, [%mine]; add.u32 %r0, %r0, 1; st.global.u32 [%mine], %r0;";

  CUfunction load(const std::string& ptx) {
    CUfunction function = nullptr;
    KERNDIFF_EXPECT_OK(cuModuleLoadData(&module, ptx.c_str()));
    KERNDIFF_EXPECT_OK(cuModuleGetFunction(&function, module, "k"));
    return function;
  }

  /// The first failure of the launch and the wait for it.
  static CUresult run_on(CUfunction function, CUdeviceptr data, unsigned threads = 1) {
    void* argument = &data;
    const CUresult code =
        cuLaunchKernel(function, 1, 1, 1, threads, 1, 1, 0, nullptr, &argument, nullptr);
    return code == CUDA_SUCCESS ? cuCtxSynchronize() : code;
  }

  static CUdeviceptr allocate(std::size_t bytes) {
    CUdeviceptr address = 0;
    KERNDIFF_EXPECT_OK(cuMemAlloc(&address, bytes));
    return address;
  }

  static Words words_at(CUdeviceptr address, std::size_t count) {
    Words words(count);
    KERNDIFF_EXPECT_OK(cuMemcpyDtoH(words.data(), address, count * sizeof words[0]));
    return words;
  }

  static CUdeviceptr address_of(const void* pointer) {
    return reinterpret_cast<CUdeviceptr>(pointer);
  }

  static std::string message() {
    KerndiffEmulatorReport report{};
    kerndiff_emulator_report(&report);
    return report.message;
  }

  ScopedContext context;
  CUmodule module = nullptr;
};

}  // namespace kerndiff::emulator::test
