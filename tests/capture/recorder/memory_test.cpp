#include <algorithm>
#include <array>
#include <map>

#include "tests/capture/recorder/program.hpp"

namespace kerndiff::capture {
namespace {

using ::testing::UnorderedElementsAre;

CUfunction load_idle() {
  return load_kernel((ptx_header + kernel_ptx("idle", "")).c_str(), "idle");
}

void put_pointer(CUdeviceptr place, CUdeviceptr pointer) {
  MUST(CU(cuMemcpyHtoD)(place, &pointer, sizeof pointer));
}

std::vector<std::uint64_t> sizes_in(const RecordedLaunch& launch) {
  std::vector<std::uint64_t> sizes;
  for (const RecordedMemory& memory : launch.memory) {
    sizes.push_back(memory.size);
  }
  return sizes;
}

TEST_P(RecordedOnBoth, PointersAreFollowedThroughMemoryOfEveryKind) {
  run_quietly([] {
    alignas(8) static std::array<char, 64> registered;
    CUdeviceptr pitched = 0;
    CUdeviceptr managed = 0;
    CUdeviceptr pooled = 0;
    std::size_t pitch = 0;
    void* pinned = nullptr;
    const CUdeviceptr root = upload(Words(300'000));
    const CUdeviceptr last = upload(Words(3));
    const CUdeviceptr freed = upload(Words(5));
    upload(Words(7));
    MUST(CU(cuMemAllocPitch)(&pitched, &pitch, 512, 2, 4));
    MUST(CU(cuMemAllocManaged)(&managed, 16, CU_MEM_ATTACH_GLOBAL));
    MUST(CU(cuMemAllocAsync)(&pooled, 24, nullptr));
    MUST(CU(cuMemHostAlloc)(&pinned, 32, CU_MEMHOSTALLOC_DEVICEMAP));
    MUST(CU(cuMemHostRegister)(&registered[4], 44, CU_MEMHOSTREGISTER_DEVICEMAP));
    MUST(CU(cuMemFree)(freed));

    put_pointer(root + 1'000'000, pitched + 100);
    put_pointer(root + 8, freed);
    put_pointer(pitched, managed);
    put_pointer(managed, pooled);
    put_pointer(managed + 8, root);
    put_pointer(pooled, reinterpret_cast<CUdeviceptr>(pinned));
    *static_cast<void**>(pinned) = &registered[4];
    const CUdeviceptr end = last + 12;
    std::memcpy(&registered[8], &end, sizeof end);
    MUST(launch(load_idle(), root + 4));
  });
  ASSERT_EQ(launches().size(), 1);
  const RecordedLaunch only = launches()[0];
  EXPECT_THAT(sizes_in(only), UnorderedElementsAre(1'200'000, 1024, 16, 24, 32, 44, 12));
  EXPECT_TRUE(std::ranges::is_sorted(only.memory, {}, &RecordedMemory::address));
  for (const RecordedMemory& memory : only.memory) {
    EXPECT_EQ(recording.data(memory.before).size(), memory.size);
  }
}

TEST_F(Recorded, NeighbouringMappingsAreOneArray) {
  constexpr std::size_t size = 2 * mebibyte;
  run_quietly([] {
    const CUmemLocation device{CU_MEM_LOCATION_TYPE_DEVICE, 0};
    const CUmemAllocationProp properties{.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = device};
    const CUmemAccessDesc access{device, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUdeviceptr start = 0;
    MUST(CU(cuMemAddressReserve)(&start, 3 * size, 0, 0, 0));
    for (const CUdeviceptr part : {start, start + size}) {
      CUmemGenericAllocationHandle handle = 0;
      MUST(CU(cuMemCreate)(&handle, size, &properties, 0));
      MUST(CU(cuMemMap)(part, size, 0, handle, 0));
      MUST(CU(cuMemSetAccess)(part, size, &access, 1));
      MUST(CU(cuMemsetD32)(part, part == start ? 1 : 2, size / 4));
    }
    MUST(launch(load_idle(), start));
  });
  const Words array = contents(launches().at(0)).at(0);
  EXPECT_EQ(array.size(), 2 * size / 4);
  EXPECT_EQ(array.back(), 2);
}

TEST_F(Recorded, MemoryThatWentWithItsContextIsLeftOut) {
  run_quietly([] {
    void* pinned = nullptr;
    MUST(CU(cuMemHostAlloc)(&pinned, mebibyte, CU_MEMHOSTALLOC_DEVICEMAP));
    MUST(CU(cuDevicePrimaryCtxReset)(0));
    start_context();
    MUST(launch(load_idle(), reinterpret_cast<CUdeviceptr>(pinned)));
  });
  EXPECT_THAT(launches().at(0).memory, IsEmpty());
}

TEST_P(RecordedOnBoth, OnlyTheVariablesThatAKernelReachesAreRecorded) {
  run_quietly([] {
    const std::string ptx = ptx_header + R"(
      .global .align 4 .u32 target = 1;
      .global .align 8 .u64 pointer = generic(target);
      .const .align 4 .u32 factor = 2;
      .global .align 4 .u32 passed = 3;
      .global .align 4 .u32 unused = 4;
      .func helper() { .reg .b32 x; ld.const.u32 x, [factor]; ret; }
    )" + kernel_ptx("reader", "ld.global.u64 b, [pointer];\ncall helper;");
    CUmodule module = nullptr;
    CUfunction kernel = nullptr;
    CUdeviceptr address = 0;
    MUST(CU(cuModuleLoadData)(&module, ptx.c_str()));
    MUST(CU(cuModuleGetFunction)(&kernel, module, "reader"));
    MUST(CU(cuModuleGetGlobal)(&address, nullptr, module, "factor"));
    MUST(CU(cuMemsetD32)(address, 9, 1));
    MUST(CU(cuModuleGetGlobal)(&address, nullptr, module, "passed"));
    MUST(launch(kernel, address));
    MUST(launch(load_idle(), address));
  });
  ASSERT_EQ(launches().size(), 2);
  std::map<std::string, Words> values;
  const std::vector<RecordedLaunch> both = launches();
  for (const RecordedMemory& memory : both[1].memory) {
    values[memory.variable] = words(memory.before);
  }
  using ::testing::Pair;
  EXPECT_THAT(values, ElementsAre(Pair("factor", Words{9}), Pair("passed", Words{3}),
                                  Pair("pointer", ::testing::SizeIs(2)), Pair("target", Words{1})));
  // To another module's kernel, a variable is just memory.
  EXPECT_EQ(both[0].memory.at(0).variable, "");
  EXPECT_THAT(contents(both[0]), ElementsAre(Words{3}));
}

TEST_F(Recorded, TooMuchMemoryIsAnObstacleUntilASmallerLaunchComes) {
  run_quietly([] {
    CUdeviceptr large = 0;
    MUST(CU(cuMemAlloc)(&large, max_launch_bytes + 1));
    MUST(launch(load_idle(), large));
    const CUfunction kernel = load_increment();
    for (const CUdeviceptr address : {large, large, large, upload({0}), large}) {
      MUST(launch(kernel, address));
    }
  });
  EXPECT_EQ(seen("idle").obstacle, Obstacle::too_large);
  EXPECT_EQ(seen("increment").obstacle, Obstacle::none);
  ASSERT_EQ(launches().size(), 1);
  EXPECT_EQ(launches()[0].ordinal, 3);
}

TEST_F(Recorded, EqualDataIsStoredOnceAndAFullRecordingTakesNoMore) {
  std::string bytes(mebibyte + 5, '\0');
  bytes[mebibyte / 2] = 'x';
  const std::string name = recording.add_data(bytes).value();
  EXPECT_EQ(recording.data(name), bytes);
  EXPECT_EQ(recording.data(recording.add_data("").value()), "");

  std::filesystem::resize_file(recording.folder() / "ledger", max_recorded_bytes / 4096);
  EXPECT_EQ(recording.add_data(bytes), name);
  run_quietly([] { MUST(launch(load_increment(), upload({0}))); });
  EXPECT_EQ(seen("increment").obstacle, Obstacle::recording_full);
}

}  // namespace
}  // namespace kerndiff::capture
