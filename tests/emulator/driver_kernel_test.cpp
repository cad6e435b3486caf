// Libraries, the attributes and occupancy of kernels, and the ways to launch them.

#include <unistd.h>
#include <cstdio>
#include <fstream>

#include "tests/emulator/driver_support.hpp"

namespace kerndiff::emulator::test {
namespace {

using testing::ElementsAre;

class DriverKernel : public InContext {
 protected:
  static int attribute(CUfunction function, CUfunction_attribute which) {
    int value = -99;
    KERNDIFF_EXPECT_OK(cuFuncGetAttribute(&value, which, function));
    return value;
  }

  static int resident(CUfunction function, int threads, std::size_t shared_bytes = 0) {
    int blocks = -1;
    KERNDIFF_EXPECT_OK(
        cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, threads, shared_bytes));
    return blocks;
  }

  static CUresult cooperate(CUfunction function, unsigned blocks, CUdeviceptr data) {
    void* argument = &data;
    return cuLaunchCooperativeKernel(function, blocks, 1, 1, 64, 1, 1, 0, nullptr, &argument);
  }
};

TEST_F(DriverKernel, ALibraryHasItsOwnVariablesInEachContext) {
  const std::string ptx = kernel("atom.global.add.u32 %r0, [count], 1;", ".global .u32 count = 5;");
  CUlibrary library = nullptr;
  CUkernel found = nullptr;
  KERNDIFF_EXPECT_OK(
      cuLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  EXPECT_EQ(cuLibraryGetKernel(&found, library, "absent"), CUDA_ERROR_NOT_FOUND);
  KERNDIFF_EXPECT_OK(cuLibraryGetKernel(&found, library, "k"));
  const auto count_after = [&](unsigned threads) {
    KERNDIFF_EXPECT_OK(run_on(reinterpret_cast<CUfunction>(found), 0, threads));
    CUdeviceptr count = 0;
    KERNDIFF_EXPECT_OK(cuLibraryGetGlobal(&count, nullptr, library, "count"));
    return words_at(count, 1).front();
  };
  EXPECT_EQ(count_after(2), 7);
  CUcontext other = nullptr;
  KERNDIFF_EXPECT_OK(cuCtxCreate(&other, nullptr, 0, 0));
  EXPECT_EQ(count_after(1), 6);
  KERNDIFF_EXPECT_OK(cuCtxDestroy(other));
  EXPECT_EQ(count_after(1), 8);
  KERNDIFF_EXPECT_OK(cuDevicePrimaryCtxReset(0));
  EXPECT_EQ(count_after(1), 6);

  CUfunction function = nullptr;
  constexpr auto limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  KERNDIFF_EXPECT_OK(cuKernelGetFunction(&function, found));
  KERNDIFF_EXPECT_OK(cuKernelSetAttribute(limit, 100, found, 0));
  EXPECT_EQ(attribute(function, limit), 100);
  KERNDIFF_EXPECT_OK(cuFuncGetModule(&module, function));
  EXPECT_EQ(cuModuleUnload(module), CUDA_ERROR_NOT_PERMITTED);
  KERNDIFF_EXPECT_OK(cuLibraryUnload(library));
  EXPECT_EQ(run_on(function, 0), CUDA_ERROR_INVALID_HANDLE);
}

TEST_F(DriverKernel, LoadsAFileAndListsItsKernels) {
  const std::string path = testing::TempDir() + "kernels" + std::to_string(getpid()) + ".ptx";
  EXPECT_EQ(cuModuleLoad(&module, path.c_str()), CUDA_ERROR_FILE_NOT_FOUND);
  std::ofstream(path) << kernel("", ".func f() { ret; } .entry first() {}");
  KERNDIFF_EXPECT_OK(cuModuleLoad(&module, path.c_str()));
  std::remove(path.c_str());
  unsigned count = 0;
  KERNDIFF_EXPECT_OK(cuModuleGetFunctionCount(&count, module));
  std::vector<CUfunction> functions(count);
  KERNDIFF_EXPECT_OK(cuModuleEnumerateFunctions(functions.data(), count, module));
  std::vector<std::string> names;
  for (CUfunction function : functions) {
    const char* name = "";
    KERNDIFF_EXPECT_OK(cuFuncGetName(&name, function));
    names.emplace_back(name);
  }
  EXPECT_THAT(names, ElementsAre("first", "k"));
}

TEST_F(DriverKernel, DescribesAKernel) {
  CUfunction function = load(R"(.version 8.0 .target sm_90a .address_size 64
      .const .u32 table[3];
      .entry k(.param .u8 a, .param .u64 b) .maxntid 96, 2, 1 {
        .shared .b8 tile[400]; .reg .b32 %r; mov.u32 %r, tile; })");
  EXPECT_EQ(attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK), 192);
  EXPECT_EQ(attribute(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES), 400);
  EXPECT_EQ(attribute(function, CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES), 12);
  EXPECT_EQ(attribute(function, CU_FUNC_ATTRIBUTE_PTX_VERSION), 90);
  std::size_t offset = 0;
  std::size_t size = 0;
  KERNDIFF_EXPECT_OK(cuFuncGetParamInfo(function, 1, &offset, &size));
  EXPECT_EQ(offset, 8);
  EXPECT_EQ(size, 8);
  EXPECT_EQ(cuFuncGetParamInfo(function, 2, &offset, &size), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(resident(function, 193), 0);
}

TEST_F(DriverKernel, OccupancyIsLimitedByBlocksThreadsOrSharedMemory) {
  const ScopedVariable arch(variable::arch, "sm_86");
  CUfunction function = load(kernel(""));
  EXPECT_EQ(resident(function, 1), 16);
  EXPECT_EQ(resident(function, 129), 6);
  EXPECT_EQ(resident(function, 32, 24 << 10), 4);
  EXPECT_EQ(resident(function, 32, (24 << 10) + 1), 3);
  std::size_t room = 0;
  KERNDIFF_EXPECT_OK(cuOccupancyAvailableDynamicSMemPerBlock(&room, function, 4, 32));
  EXPECT_EQ(room, 24 << 10);

  int grid = 0;
  int block = 0;
  KERNDIFF_EXPECT_OK(cuOccupancyMaxPotentialBlockSize(&grid, &block, function, nullptr, 0, 300));
  EXPECT_EQ(std::pair(grid, block), std::pair(4, 256));
  const CUoccupancyB2DSize needs = [](int threads) { return std::size_t{64} * threads; };
  KERNDIFF_EXPECT_OK(cuOccupancyMaxPotentialBlockSize(&grid, &block, function, needs, 0, 0));
  EXPECT_EQ(std::pair(grid, block), std::pair(2, 512));
}

TEST_F(DriverKernel, TakesAConfigurationAndPackedArguments) {
  CUfunction function = load(kernel(increment));
  CUdeviceptr buffer = allocate(8);
  std::size_t size = sizeof buffer;
  std::array<void*, 5> extra{CU_LAUNCH_PARAM_BUFFER_POINTER, &buffer, CU_LAUNCH_PARAM_BUFFER_SIZE,
                             &size, CU_LAUNCH_PARAM_END};
  CUlaunchAttribute option{.id = CU_LAUNCH_ATTRIBUTE_PRIORITY};
  const CUlaunchConfig config{2, 1, 1, 1, 1, 1, 0, nullptr, &option, 1};
  KERNDIFF_EXPECT_OK(cuLaunchKernelEx(&config, function, nullptr, extra.data()));
  EXPECT_THAT(words_at(buffer, 2), ElementsAre(unwritten + 1, unwritten + 1));
  size = 4;
  EXPECT_EQ(cuLaunchKernelEx(&config, function, nullptr, extra.data()), CUDA_ERROR_INVALID_VALUE);
  option.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
  option.value.clusterDim = {2, 1, 1};
  size = sizeof buffer;
  EXPECT_EQ(cuLaunchKernelEx(&config, function, nullptr, extra.data()),
            CUDA_ERROR_INVALID_CLUSTER_SIZE);
  const ScopedVariable card(variable::arch, "sm_90");
  KERNDIFF_EXPECT_OK(cuLaunchKernelEx(&config, load(kernel("")), nullptr, extra.data()));
}

TEST_F(DriverKernel, TheBlocksOfACooperativeLaunchCanWaitForEachOther) {
  CUfunction function = load(kernel(R"(
      atom.global.add.u32 %r0, [%data], 1;
      mul.lo.u32 %r1, %nctaid.x, %ntid.x;
      wait: ld.volatile.global.u32 %r0, [%data]; setp.ne.u32 %p0, %r0, %r1; @%p0 bra wait;)"));
  const CUdeviceptr arrivals = allocate(4);
  KERNDIFF_EXPECT_OK(cuMemsetD32(arrivals, 0, 1));
  const unsigned blocks = resident(function, 64);
  EXPECT_EQ(cooperate(function, 1025, arrivals), CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
  KERNDIFF_EXPECT_OK(cooperate(function, blocks, arrivals));
  EXPECT_THAT(words_at(arrivals, 1), ElementsAre(blocks * 64));
  KERNDIFF_EXPECT_OK(cuMemsetD32(arrivals, 0, 1));
  KERNDIFF_EXPECT_OK(cooperate(function, 264, arrivals));
  EXPECT_THAT(words_at(arrivals, 1), ElementsAre(264 * 64));
}

TEST_F(DriverKernel, EachCooperativeLaunchHasAFreshWorkspace) {
  CUfunction function = load(kernel(R"(
      mov.u32 %r0, %envreg2; mov.u32 %r1, %envreg1; mov.b64 %rd0, {%r0, %r1};
      atom.add.u32 %r0, [%rd0+4], 1; red.global.max.u32 [%data], %r0;)"));
  const CUdeviceptr highest = allocate(4);
  KERNDIFF_EXPECT_OK(cuMemsetD32(highest, 0, 1));
  KERNDIFF_EXPECT_OK(cooperate(function, 2, highest));
  KERNDIFF_EXPECT_OK(cooperate(function, 2, highest));
  EXPECT_THAT(words_at(highest, 1), ElementsAre(127));
}

}  // namespace
}  // namespace kerndiff::emulator::test
