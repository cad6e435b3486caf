#include "harness/device/device.hpp"

#include "harness/device/device_pool.hpp"
#include "harness/support/parallel.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

constexpr Limits generous{60};

/// A kernel whose %out points to the second of four bytes.
ModuleLoad kernel(const std::string& body) {
  return {R"(.version 7.0 .target sm_80 .address_size 64
             .visible .entry k(.param .u64 out, .param .u8 value) {
               .reg .u64 %out; .reg .u16 %value; .reg .f32 %f;
               ld.param.u64 %out, [out]; add.u64 %out, %out, 1; ld.param.u8 %value, [value];
          )" + body +
              " ret; }",
          "k"};
}

Execution run(Device& device, const std::string& body, std::size_t guard_bytes = 0,
              const Limits& limits = generous) {
  const KernelLaunch launch{
      .arguments = {{"out", false, {.bytes = "abcd"}}, {"value", true, {.bytes = "!"}}},
      .guard_bytes = guard_bytes};
  return device.run(kernel(body), launch, limits);
}

std::string mock_gpu() {
  return installed_path("tests/libmock_gpu.so");
}

TEST(Device, RunsAKernelAndIsWholeAgainAfterEachFault) {
  Device device(open_driver("emulator").library);
  const std::vector<std::tuple<std::string, ErrorClass, int>> faults{
      {"st.u8 [%out+3], %value;", ErrorClass::illegal_address, 700},
      {"st.u16 [%out], %value;", ErrorClass::misaligned_address, 716},
      {"trap;", ErrorClass::trap, 719},
      {"st.u8 [%out, %value;", ErrorClass::load, 218}};
  for (const auto& [body, error_class, code] : faults) {
    const Failure failure = run(device, body).failure.value();
    EXPECT_EQ(failure.error_class, error_class) << body;
    EXPECT_EQ(failure.code, code) << body;
    EXPECT_EQ(run(device, "st.u8 [%out], %value;").buffers.at(0).bytes, "a!cd");
  }
}

TEST(Device, EndsAnEndlessKernel) {
  Device device(open_driver("emulator").library);
  const Failure failure = run(device, "again: bra again;", 0, {1}).failure.value();
  EXPECT_EQ(failure.kind, Failure::Kind::timeout);
  EXPECT_FALSE(run(device, "").failure);
}

TEST(Device, PassesOnWhatOnlyTheEmulatorKnows) {
  Device device(open_driver("emulator").library);
  EXPECT_TRUE(run(device, "ex2.approx.f32 %f, 0f3f000000;").approximated);
  EXPECT_FALSE(run(device, "").approximated);
  const Failure lacking = run(device, "suq.width.b32 %f, [%out];").failure.value();
  EXPECT_EQ(lacking.kind, Failure::Kind::unsupported);
  EXPECT_THAT(lacking.message, HasSubstr("suq.width"));
}

TEST(Device, GuardsCatchTheSmallOverrunsThatAGpuLetsThrough) {
  Device device(mock_gpu());
  EXPECT_EQ(run(device, "st.u8 [%out+2], %value;", 256).buffers.at(0).bytes, "abc!");
  EXPECT_EQ(run(device, "st.u8 [%out+3], %value;", 256).failure.value().message,
            "the kernel wrote to byte 4 of 'out', which has 4 bytes");
  EXPECT_THAT(run(device, "st.u8 [%out+-2], %value;", 256).failure.value().message,
              HasSubstr("byte -1 of 'out'"));
}

TEST(Device, ADriverThatCrashesOrIsTooOldIsAValue) {
  const auto failure_of_mood = [](const char* mood) {
    const ScopedVariable setting("MOCK_GPU", mood);
    return Device(mock_gpu()).load(kernel("").image, generous).failure.value();
  };
  EXPECT_EQ(failure_of_mood("crash").message, "the driver died of SIGSEGV");
  EXPECT_EQ(failure_of_mood("crash").stage, Stage::load);
  EXPECT_EQ(failure_of_mood("old").kind, Failure::Kind::not_applicable);
}

TEST(DevicePool, ManyThreadsShareAFewGpuWorkers) {
  const std::string mark = std::to_string(getpid());
  const ScopedVariable marked("KERNDIFF_TEST_MARK", mark);
  const Driver gpu = open_driver(mock_gpu());
  DevicePool pool(gpu, 24);
  parallel_for(96, 24, [&](std::size_t /*index*/) {
    const auto work = [&](Device& device) {
      Execution execution = run(device, "st.u8 [%out], %value;");
      EXPECT_LE(processes_with("KERNDIFF_TEST_MARK=" + mark).size(), 8);
      return execution;
    };
    EXPECT_EQ(pool.use(work).buffers.at(0).bytes, "a!cd");
  });
}

using Drivers = InFolder;

TEST_F(Drivers, TheDefaultIsTheGpuWhereThereIsOne) {
  std::filesystem::create_symlink(mock_gpu(), folder() / "libcuda.so.1");
  const ScopedVariable path("LD_LIBRARY_PATH", folder());
  const Driver driver = select_drivers("").drivers.at(0);
  EXPECT_EQ(driver.name, "system");
  EXPECT_EQ(driver.device.name, "Mock GPU");
  EXPECT_EQ(driver.device.loaded_file, mock_gpu());
  EXPECT_EQ(driver.default_arch(), "sm_86");
}

TEST_F(Drivers, AStubIsExplainedAndPassedOver) {
  std::filesystem::create_symlink(installed_path("tests/libstub_driver.so"),
                                  folder() / "libcuda.so.1");
  const ScopedVariable path("LD_LIBRARY_PATH", folder());
  EXPECT_THAT(error_of([] { open_driver("system"); }),
              StartsWith("driver 'system' cannot be used: it is the toolkit's stub"));
  const DriverSelection selection = select_drivers("");
  EXPECT_EQ(selection.drivers.at(0).default_arch(), "sm_80");
  EXPECT_THAT(selection.fallback_reason, HasSubstr("stub"));
}

TEST_F(Drivers, WhatIsNoDriverIsExplained) {
  EXPECT_THAT(error_of([] { open_driver("emulater"); }), StartsWith("unknown driver 'emulater'"));
  const Path text = write("text.so", "not a library");
  EXPECT_THAT(error_of([&] { open_driver(text.string()); }), HasSubstr("file too short"));
}

}  // namespace
}  // namespace kerndiff
