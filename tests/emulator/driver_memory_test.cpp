// The driver's kinds of memory, and the calls that copy, fill and describe it.

#include <sys/resource.h>
#include <unistd.h>
#include <numeric>

#include "tests/emulator/driver_support.hpp"

namespace kerndiff::emulator::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class DriverMemory : public InContext {
 protected:
  static constexpr std::size_t granule = 2 << 20;
  static constexpr CUmemLocation on_device{CU_MEM_LOCATION_TYPE_DEVICE};
  static constexpr CUmemAccessDesc full_access{on_device, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  static constexpr CUmemAllocationProp exportable{
      CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, on_device};

  template <class T>
  static T attribute_of(CUdeviceptr address, CUpointer_attribute attribute) {
    T value{};
    auto* result = static_cast<void*>(&value);
    KERNDIFF_EXPECT_OK(cuPointerGetAttributes(1, &attribute, &result, address));
    return value;
  }
};

TEST_F(DriverMemory, HostAndKernelShareManagedPinnedAndRegisteredMemory) {
  CUfunction function = load(kernel(increment));
  CUdeviceptr managed = 0;
  void* pinned = nullptr;
  Words own(2);
  KERNDIFF_EXPECT_OK(cuMemAllocManaged(&managed, 8, CU_MEM_ATTACH_GLOBAL));
  KERNDIFF_EXPECT_OK(cuMemAllocHost(&pinned, 8));
  KERNDIFF_EXPECT_OK(cuMemHostRegister(own.data(), 8, 0));
  for (void* const pointer :
       std::array<void*, 3>{reinterpret_cast<void*>(managed), pinned, own.data()}) {
    auto* const words = static_cast<std::uint32_t*>(pointer);
    CUdeviceptr address = 0;
    ASSERT_EQ(cuMemHostGetDevicePointer(&address, pointer, 0), CUDA_SUCCESS);
    EXPECT_EQ(address, address_of(pointer));
    words[1] = 41;
    KERNDIFF_EXPECT_OK(run_on(function, address, 2));
    EXPECT_EQ(words[1], 42);
  }
  EXPECT_EQ(cuMemHostRegister(&own[1], 8, 0), CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
  EXPECT_EQ(cuMemFree(address_of(pinned)), CUDA_ERROR_INVALID_VALUE);
  KERNDIFF_EXPECT_OK(cuMemFreeHost(pinned));
  KERNDIFF_EXPECT_OK(cuMemFree(managed));
  KERNDIFF_EXPECT_OK(cuMemHostUnregister(own.data()));
  EXPECT_EQ(cuMemHostUnregister(own.data()), CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
  EXPECT_EQ(run_on(function, address_of(own.data())), CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST_F(DriverMemory, AnOverrunOfManagedMemoryFaults) {
  CUdeviceptr managed = 0;
  KERNDIFF_EXPECT_OK(cuMemAllocManaged(&managed, 8, CU_MEM_ATTACH_GLOBAL));
  EXPECT_EQ(run_on(load(kernel(increment)), managed, 3), CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_THAT(message(), HasSubstr("offset 8 of the 8-byte managed buffer"));
}

TEST_F(DriverMemory, TheHostCanUseAManagedVariable) {
  CUfunction function = load(kernel("atom.global.add.u32 %r0, [count], 1;",
                                    ".global .attribute(.managed) .align 4 .u32 count = 5;"));
  CUdeviceptr address = 0;
  ASSERT_EQ(cuModuleGetGlobal(&address, nullptr, module, "count"), CUDA_SUCCESS);
  ASSERT_EQ(attribute_of<unsigned>(address, CU_POINTER_ATTRIBUTE_IS_MANAGED), 1);
  auto& count = *reinterpret_cast<std::uint32_t*>(address);
  count *= 2;
  KERNDIFF_EXPECT_OK(run_on(function, 0, 3));
  EXPECT_EQ(count, 13);
  EXPECT_EQ(cuMemFree(address), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(DriverMemory, DeviceAddressesAreFixedAndNeverTheHosts) {
  void* pinned = nullptr;
  KERNDIFF_EXPECT_OK(cuMemAllocHost(&pinned, 8));
  CUdeviceptr last = allocate(4);
  EXPECT_EQ(last, 0x4000'0000'0000);
  for (int count = 0; count < 20'000; ++count) {
    last = allocate(4);
    ASSERT_TRUE(last < 0x5000'0000'0000 || last >> 57 != 0) << last;
  }
  KERNDIFF_EXPECT_OK(run_on(load(kernel(increment)), last));
  EXPECT_THAT(words_at(last, 1), ElementsAre(unwritten + 1));
}

TEST_F(DriverMemory, ALargeBufferTakesNoMemoryUntilItIsTouched) {
  const auto page_faults = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt;
  };
  constexpr std::size_t size = (std::size_t{3} << 30) + 8;
  std::size_t free_before = 0;
  std::size_t free_after = 0;
  std::size_t total = 0;
  KERNDIFF_EXPECT_OK(cuMemGetInfo(&free_before, &total));
  const long faults_before = page_faults();
  const CUdeviceptr large = allocate(size);
  EXPECT_LT(page_faults() - faults_before, size / 4096 / 100);
  KERNDIFF_EXPECT_OK(cuMemGetInfo(&free_after, &total));
  EXPECT_EQ(free_before - free_after, size);

  KERNDIFF_EXPECT_OK(run_on(load(kernel(increment)), large));
  EXPECT_THAT(words_at(large, 2), ElementsAre(unwritten + 1, unwritten));
  EXPECT_THAT(words_at(large + size - 8, 2), ElementsAre(unwritten, unwritten));
  CUdeviceptr other = 0;
  EXPECT_EQ(cuMemAlloc(&other, total - size + 1), CUDA_ERROR_OUT_OF_MEMORY);
}

TEST_F(DriverMemory, TellsWhatAPointerIs) {
  const CUdeviceptr buffer = allocate(64);
  void* pinned = nullptr;
  KERNDIFF_EXPECT_OK(cuMemAllocHost(&pinned, 8));
  const auto type_of = [](CUdeviceptr address) {
    return attribute_of<unsigned>(address, CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
  };
  EXPECT_EQ(type_of(buffer + 63), CU_MEMORYTYPE_DEVICE);
  EXPECT_EQ(type_of(buffer + 64), 0);
  EXPECT_EQ(type_of(address_of(pinned)), CU_MEMORYTYPE_HOST);
  EXPECT_EQ(type_of(address_of(static_cast<void*>(&pinned))), 0);
  EXPECT_EQ(attribute_of<void*>(buffer, CU_POINTER_ATTRIBUTE_HOST_POINTER), nullptr);
  unsigned type = 0;
  EXPECT_EQ(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address_of(&type)),
            CUDA_ERROR_INVALID_VALUE);
  CUdeviceptr start = 0;
  std::size_t size = 0;
  KERNDIFF_EXPECT_OK(cuMemGetAddressRange(&start, &size, buffer + 9));
  EXPECT_EQ(std::pair(start, size), std::pair(buffer, std::size_t{64}));
}

TEST_F(DriverMemory, CopiesByUnifiedAddresses) {
  load(kernel("", ".const .u32 table[2];"));
  CUdeviceptr table = 0;
  KERNDIFF_EXPECT_OK(cuModuleGetGlobal(&table, nullptr, module, "table"));
  const CUdeviceptr buffer = allocate(8);
  const Words from{1, 2};
  Words to(3);
  KERNDIFF_EXPECT_OK(cuMemcpy(table, address_of(from.data()), 8));
  KERNDIFF_EXPECT_OK(cuMemcpyAsync(buffer, table, 8, CU_STREAM_PER_THREAD));
  KERNDIFF_EXPECT_OK(cuMemcpy(address_of(to.data()), buffer, 8));
  EXPECT_THAT(to, ElementsAre(1, 2, 0));
  EXPECT_EQ(cuMemcpy(address_of(to.data()), buffer, 12), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemcpyDtoH(to.data(), address_of(from.data()), 8), CUDA_ERROR_INVALID_VALUE);
  KERNDIFF_EXPECT_OK(cuMemFree(buffer));
  EXPECT_EQ(cuMemcpy(address_of(to.data()), buffer, 8), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(DriverMemory, CopiesAndFillsPitchedBoxes) {
  CUdeviceptr box = 0;
  std::size_t pitch = 0;
  KERNDIFF_EXPECT_OK(cuMemAllocPitch(&box, &pitch, 12, 4, 4));
  EXPECT_EQ(pitch, 512);
  KERNDIFF_EXPECT_OK(cuMemsetD2D16(box, pitch, 7, 4, 4));
  Words cube(27);
  std::iota(cube.begin(), cube.end(), 0);
  CUDA_MEMCPY3D copy{.srcXInBytes = 8,
                     .srcY = 1,
                     .srcZ = 1,
                     .srcMemoryType = CU_MEMORYTYPE_HOST,
                     .srcHost = cube.data(),
                     .srcPitch = 12,
                     .srcHeight = 3,
                     .dstXInBytes = 4,
                     .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                     .dstDevice = box,
                     .dstPitch = pitch,
                     .dstHeight = 2,
                     .WidthInBytes = 4,
                     .Height = 2,
                     .Depth = 2};
  KERNDIFF_EXPECT_OK(cuMemcpy3D(&copy));
  copy.dstZ = 1;
  EXPECT_EQ(cuMemcpy3D(&copy), CUDA_ERROR_INVALID_VALUE);

  Words rows(12);
  CUDA_MEMCPY2D back{.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                     .srcDevice = box,
                     .srcPitch = pitch,
                     .dstMemoryType = CU_MEMORYTYPE_HOST,
                     .dstHost = rows.data(),
                     .dstPitch = 12,
                     .WidthInBytes = 12,
                     .Height = 4};
  KERNDIFF_EXPECT_OK(cuMemcpy2D(&back));
  constexpr unsigned sevens = 0x70007;
  EXPECT_THAT(rows, ElementsAre(sevens, 14, unwritten, sevens, 17, unwritten, sevens, 23, unwritten,
                                sevens, 26, unwritten));
  back.dstPitch = 8;
  EXPECT_EQ(cuMemcpy2D(&back), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemsetD2D8(box, pitch, 0, 1, 5), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemsetD32(box, 0, std::size_t{1} << 62), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(DriverMemory, KeepsAdviceForEachPage) {
  CUdeviceptr managed = 0;
  KERNDIFF_EXPECT_OK(cuMemAllocManaged(&managed, 8192, CU_MEM_ATTACH_GLOBAL));
  const auto query = [&](CUmem_range_attribute attribute, std::size_t size) {
    int value = 99;
    KERNDIFF_EXPECT_OK(cuMemRangeGetAttribute(&value, sizeof value, attribute, managed, size));
    return value;
  };
  KERNDIFF_EXPECT_OK(cuMemAdvise(managed, 4096, CU_MEM_ADVISE_SET_READ_MOSTLY, on_device));
  KERNDIFF_EXPECT_OK(cuMemPrefetchAsync(managed, 8192, {CU_MEM_LOCATION_TYPE_HOST}, 0, nullptr));
  EXPECT_EQ(query(CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, 4096), 1);
  EXPECT_EQ(query(CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, 4097), 0);
  EXPECT_EQ(query(CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION, 8192), CU_DEVICE_CPU);
  EXPECT_EQ(cuMemPrefetchAsync(allocate(4), 4, on_device, 0, nullptr), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(DriverMemory, APoolKeepsAccounts) {
  const CUmemPoolProps properties{
      .allocType = CU_MEM_ALLOCATION_TYPE_PINNED, .location = on_device, .maxSize = 100};
  CUmemoryPool pool = nullptr;
  KERNDIFF_EXPECT_OK(cuMemPoolCreate(&pool, &properties));
  KERNDIFF_EXPECT_OK(cuDeviceSetMemPool(0, pool));
  const auto account = [&](CUmemPool_attribute attribute) {
    cuuint64_t bytes = 0;
    KERNDIFF_EXPECT_OK(cuMemPoolGetAttribute(pool, attribute, &bytes));
    return bytes;
  };
  CUdeviceptr first = 0;
  CUdeviceptr second = 0;
  KERNDIFF_EXPECT_OK(cuMemAllocAsync(&first, 60, nullptr));
  EXPECT_EQ(cuMemAllocAsync(&second, 60, nullptr), CUDA_ERROR_OUT_OF_MEMORY);
  KERNDIFF_EXPECT_OK(cuMemAllocFromPoolAsync(&second, 40, pool, nullptr));
  KERNDIFF_EXPECT_OK(cuMemFreeAsync(first, nullptr));
  EXPECT_EQ(account(CU_MEMPOOL_ATTR_USED_MEM_CURRENT), 40);
  EXPECT_EQ(account(CU_MEMPOOL_ATTR_USED_MEM_HIGH), 100);
  KERNDIFF_EXPECT_OK(cuMemPoolDestroy(pool));
  KERNDIFF_EXPECT_OK(run_on(load(kernel(increment)), second));
  KERNDIFF_EXPECT_OK(cuMemFree(second));
  KERNDIFF_EXPECT_OK(cuDeviceGetMemPool(&pool, 0));
  EXPECT_EQ(cuMemPoolDestroy(pool), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(DriverMemory, MappingsAreAdjacentAndMayShareTheirMemory) {
  CUdeviceptr range = 0;
  CUmemGenericAllocationHandle created = 0;
  CUmemGenericAllocationHandle imported = 0;
  int file = -1;
  KERNDIFF_EXPECT_OK(cuMemAddressReserve(&range, 3 * granule, 0, 0, 0));
  KERNDIFF_EXPECT_OK(cuMemCreate(&created, granule, &exportable, 0));
  constexpr auto type = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  KERNDIFF_EXPECT_OK(cuMemExportToShareableHandle(&file, created, type, 0));
  KERNDIFF_EXPECT_OK(
      cuMemImportFromShareableHandle(&imported, reinterpret_cast<void*>(file), type));
  close(file);
  KERNDIFF_EXPECT_OK(cuMemMap(range, granule, 0, created, 0));
  KERNDIFF_EXPECT_OK(cuMemMap(range + granule, granule, 0, imported, 0));
  EXPECT_EQ(cuMemMap(range, granule, 0, imported, 0), CUDA_ERROR_INVALID_VALUE);
  KERNDIFF_EXPECT_OK(cuMemRelease(created));
  KERNDIFF_EXPECT_OK(cuMemRelease(imported));
  EXPECT_EQ(cuMemsetD32(range, 5, 1), CUDA_ERROR_INVALID_VALUE);
  KERNDIFF_EXPECT_OK(cuMemSetAccess(range, 2 * granule, &full_access, 1));

  CUfunction function = load(kernel(increment));
  KERNDIFF_EXPECT_OK(cuMemsetD32(range + granule - 4, 5, 2));
  KERNDIFF_EXPECT_OK(run_on(function, range + granule - 4, 2));
  EXPECT_THAT(words_at(range + granule - 4, 2), ElementsAre(6, 6));
  EXPECT_THAT(words_at(range, 1), ElementsAre(6));
  EXPECT_EQ(run_on(function, range + 2 * granule), CUDA_ERROR_ILLEGAL_ADDRESS);

  EXPECT_EQ(cuMemAddressFree(range, 3 * granule), CUDA_ERROR_INVALID_VALUE);
  KERNDIFF_EXPECT_OK(cuMemUnmap(range, 2 * granule));
  KERNDIFF_EXPECT_OK(cuMemAddressFree(range, 3 * granule));
}

}  // namespace
}  // namespace kerndiff::emulator::test
