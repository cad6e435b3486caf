// The device, contexts, host threads, streams and events.

#include <cudaTypedefs.h>
#include <dlfcn.h>
#include <unistd.h>
#include <thread>

#include "tests/emulator/driver_support.hpp"

namespace kerndiff::emulator::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

class DriverContext : public InContext {
 protected:
  static int attribute(CUdevice_attribute which) {
    int value = -99;
    KERNDIFF_EXPECT_OK(cuDeviceGetAttribute(&value, which, 0));
    return value;
  }

  static CUcontext current() {
    CUcontext handle = nullptr;
    KERNDIFF_EXPECT_OK(cuCtxGetCurrent(&handle));
    return handle;
  }

  static void* entry_point(const char* name, int version) {
    void* function = nullptr;
    KERNDIFF_EXPECT_OK(cuGetProcAddress(name, &function, version, 0, nullptr));
    return function;
  }
};

TEST_F(DriverContext, TheDeviceHasTheChosenArchitecture) {
  for (int which = 1; which < CU_DEVICE_ATTRIBUTE_MAX; ++which) {
    EXPECT_GE(attribute(static_cast<CUdevice_attribute>(which)), -1) << which;
  }
  CUfunction function = load(kernel(""));
  {
    const ScopedVariable arch(variable::arch, "sm_120");
    EXPECT_EQ(attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR), 12);
    const int most = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    EXPECT_EQ(most, 99 << 10);
    constexpr auto limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    KERNDIFF_EXPECT_OK(cuFuncSetAttribute(function, limit, most));
    EXPECT_EQ(cuFuncSetAttribute(function, limit, most + 1), CUDA_ERROR_INVALID_VALUE);
  }
  const ScopedVariable arch(variable::arch, "sm_13");
  int value = 0;
  EXPECT_EQ(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 0),
            CUDA_ERROR_INVALID_VALUE);
  EXPECT_THAT(message(), StartsWith("KERNDIFF_EMULATOR_ARCH is sm_13, and must be one of sm_75"));
}

TEST_F(DriverContext, TheDeviceIsFoundByItsPciAddress) {
  std::array<char, 16> text{};
  CUdevice device = -1;
  KERNDIFF_EXPECT_OK(cuDeviceGetPCIBusId(text.data(), text.size(), 0));
  KERNDIFF_EXPECT_OK(cuDeviceGetByPCIBusId(&device, text.data()));
  KERNDIFF_EXPECT_OK(cuDeviceGetByPCIBusId(&device, "01:00.0"));
  EXPECT_EQ(device, 0);
  EXPECT_EQ(cuDeviceGetByPCIBusId(&device, "0000:02:00.0"), CUDA_ERROR_INVALID_DEVICE);
}

TEST_F(DriverContext, AClientGetsTheFormOfACallThatItsVersionHad) {
  EXPECT_EQ(entry_point("cuCtxSynchronize", 12040), reinterpret_cast<void*>(&cuCtxSynchronize));
  EXPECT_EQ(entry_point("cuCtxSynchronize", 13000), reinterpret_cast<void*>(&cuCtxSynchronize_v2));
  EXPECT_NE(entry_point("cuProfilerStart", 4000), nullptr);
  EXPECT_NE(dlsym(RTLD_DEFAULT, "cuMemcpyHtoD_v2_ptds"), nullptr);
  EXPECT_NE(dlsym(RTLD_DEFAULT, "cuLaunchKernel_ptsz"), nullptr);

  CUdeviceptr managed = 0;
  KERNDIFF_EXPECT_OK(cuMemAllocManaged(&managed, 4, CU_MEM_ATTACH_GLOBAL));
  const auto advise = reinterpret_cast<PFN_cuMemAdvise_v8000>(entry_point("cuMemAdvise", 12000));
  KERNDIFF_EXPECT_OK(advise(managed, 4, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, CU_DEVICE_CPU));
  int place = 0;
  KERNDIFF_EXPECT_OK(cuMemRangeGetAttribute(&place, sizeof place,
                                            CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, managed, 4));
  EXPECT_EQ(place, CU_DEVICE_CPU);
}

TEST_F(DriverContext, AResetClearsThePrimaryContextAndKeepsItsHandle) {
  CUcontext primary = current();
  unsigned long long id_before = 0;
  unsigned long long id_after = 0;
  KERNDIFF_EXPECT_OK(cuCtxGetId(nullptr, &id_before));
  const CUdeviceptr buffer = allocate(4);
  EXPECT_EQ(run_on(load(kernel("trap;")), buffer), CUDA_ERROR_LAUNCH_FAILED);
  KERNDIFF_EXPECT_OK(cuDevicePrimaryCtxReset(0));
  unsigned flags = 0;
  int is_active = 1;
  KERNDIFF_EXPECT_OK(cuDevicePrimaryCtxGetState(0, &flags, &is_active));
  EXPECT_EQ(is_active, 0);
  EXPECT_EQ(cuMemFree(buffer), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuModuleUnload(module), CUDA_ERROR_INVALID_HANDLE);
  KERNDIFF_EXPECT_OK(cuCtxGetId(primary, &id_after));
  EXPECT_NE(id_after, id_before);
}

TEST_F(DriverContext, EachThreadHasItsOwnContextsAndSeesAnothersFault) {
  CUcontext primary = current();
  std::thread([&] {
    EXPECT_EQ(current(), nullptr);
    KERNDIFF_EXPECT_OK(cuCtxSetCurrent(primary));
    EXPECT_EQ(run_on(load(kernel("trap;")), 0), CUDA_ERROR_LAUNCH_FAILED);
  }).join();
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_LAUNCH_FAILED);
  EXPECT_THAT(message(), StartsWith("trap"));

  CUcontext other = nullptr;
  KERNDIFF_EXPECT_OK(cuCtxCreate(&other, nullptr, 0, 0));
  std::thread([&] { KERNDIFF_EXPECT_OK(cuCtxDestroy(other)); }).join();
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_CONTEXT_IS_DESTROYED);
  KERNDIFF_EXPECT_OK(cuCtxPopCurrent(nullptr));
}

TEST_F(DriverContext, ThreadsAllocateAndLaunchAtOnce) {
  CUcontext primary = current();
  CUfunction function = load(kernel(increment));
  const CUdeviceptr total = allocate(4);
  KERNDIFF_EXPECT_OK(cuMemsetD32(total, 0, 1));
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      KERNDIFF_EXPECT_OK(cuCtxSetCurrent(primary));
      for (int count = 0; count < 500; ++count) {
        const CUdeviceptr own = allocate(4);
        KERNDIFF_EXPECT_OK(run_on(function, total));
        KERNDIFF_EXPECT_OK(cuMemFree(own));
      }
    });
  }
  threads.clear();
  EXPECT_THAT(words_at(total, 1), ElementsAre(2000));
}

TEST_F(DriverContext, CallsWorkAtExit) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto exit_with_late_work = [&] {
    // It comes before the first load, so it runs after that load's static objects would be gone.
    std::atexit([] { _exit(run(kernel(increment), {6}).data == Words{7} ? 7 : 1); });
    KERNDIFF_EXPECT_OK(run_on(load(kernel(increment)), allocate(4)));
    std::exit(0);
  };
  EXPECT_EXIT(exit_with_late_work(), testing::ExitedWithCode(7), "");
}

TEST_F(DriverContext, AStreamHasItsOwnHandleFlagsAndPriority) {
  CUstream stream = nullptr;
  KERNDIFF_EXPECT_OK(cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, -100));
  unsigned flags = 0;
  int priority = 0;
  int greatest = 0;
  KERNDIFF_EXPECT_OK(cuStreamGetFlags(stream, &flags));
  KERNDIFF_EXPECT_OK(cuStreamGetPriority(stream, &priority));
  KERNDIFF_EXPECT_OK(cuCtxGetStreamPriorityRange(nullptr, &greatest));
  EXPECT_EQ(flags, CU_STREAM_NON_BLOCKING);
  EXPECT_EQ(priority, greatest);
  const auto id_of = [](CUstream which) {
    unsigned long long id = 0;
    KERNDIFF_EXPECT_OK(cuStreamGetId(which, &id));
    return id;
  };
  EXPECT_EQ(id_of(nullptr), id_of(CU_STREAM_LEGACY));
  EXPECT_NE(id_of(nullptr), id_of(CU_STREAM_PER_THREAD));
  KERNDIFF_EXPECT_OK(cuStreamDestroy(stream));
  EXPECT_EQ(cuStreamSynchronize(stream), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_EQ(cuStreamDestroy(nullptr), CUDA_ERROR_INVALID_HANDLE);
}

TEST_F(DriverContext, AHostFunctionMayWaitForAThreadThatMakesCalls) {
  int devices = 0;
  const CUhostFn count_devices = [](void* count) {
    std::thread([&] { cuDeviceGetCount(static_cast<int*>(count)); }).join();
  };
  KERNDIFF_EXPECT_OK(cuLaunchHostFunc(nullptr, count_devices, &devices));
  EXPECT_EQ(devices, 1);

  EXPECT_EQ(run_on(load(kernel("trap;")), 0), CUDA_ERROR_LAUNCH_FAILED);
  CUresult seen = CUDA_SUCCESS;
  const CUstreamCallback keep_status = [](CUstream, CUresult status, void* place) {
    *static_cast<CUresult*>(place) = status;
  };
  KERNDIFF_EXPECT_OK(cuStreamAddCallback(nullptr, keep_status, &seen, 0));
  EXPECT_EQ(seen, CUDA_ERROR_LAUNCH_FAILED);
}

TEST_F(DriverContext, AStreamWaitsForAValueFromAnotherThread) {
  const CUdeviceptr flag = allocate(4);
  CUstream stream = nullptr;
  KERNDIFF_EXPECT_OK(cuStreamCreate(&stream, 0));
  const std::jthread writer([&] { KERNDIFF_EXPECT_OK(cuStreamWriteValue32(stream, flag, 3, 0)); });
  KERNDIFF_EXPECT_OK(cuStreamWaitValue32(nullptr, flag, 3, CU_STREAM_WAIT_VALUE_EQ));
  EXPECT_THAT(words_at(flag, 1), ElementsAre(3));
}

TEST_F(DriverContext, EventsMeasureTheTimeBetweenThem) {
  CUevent start = nullptr;
  CUevent end = nullptr;
  float milliseconds = 0;
  KERNDIFF_EXPECT_OK(cuEventCreate(&start, 0));
  KERNDIFF_EXPECT_OK(cuEventCreate(&end, 0));
  KERNDIFF_EXPECT_OK(cuEventRecord(start, nullptr));
  EXPECT_EQ(cuEventElapsedTime(&milliseconds, start, end), CUDA_ERROR_INVALID_HANDLE);
  std::this_thread::sleep_for(std::chrono::milliseconds(3));
  KERNDIFF_EXPECT_OK(cuEventRecord(end, nullptr));
  KERNDIFF_EXPECT_OK(cuEventElapsedTime(&milliseconds, start, end));
  EXPECT_GE(milliseconds, 3);
  KERNDIFF_EXPECT_OK(cuEventDestroy(end));
  EXPECT_EQ(cuStreamWaitEvent(nullptr, end, 0), CUDA_ERROR_INVALID_HANDLE);
}

}  // namespace
}  // namespace kerndiff::emulator::test
