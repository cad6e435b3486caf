#include "harness/device/device.hpp"

#include "harness/device/device_pool.hpp"
#include "harness/model/identity.hpp"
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
          )" +
          body + " ret; }"};
}

Execution run(Device& device, const std::string& body, std::size_t guard_bytes = 0,
              const Limits& limits = generous) {
  Script script = Script::on_one_buffer("k", {}, {"out", false, {.bytes = "abcd"}});
  script.steps[0].arguments.push_back({.contents = {.bytes = "!"}});
  script.guard_bytes = guard_bytes;
  return device.run(kernel(body), script, limits);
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
  const Failure lacking = run(device, "suq.array_size.b32 %f, [%out];").failure.value();
  EXPECT_EQ(lacking.kind, Failure::Kind::unsupported);
  EXPECT_THAT(lacking.message, HasSubstr("suq.array_size"));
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

TEST(Device, TheMachinesTroubleIsNoFailureOfTheCode) {
  Device device(mock_gpu());
  for (const char* variable : {"MOCK_GPU_LOAD_STATUS", "MOCK_GPU_SYNC_STATUS"}) {
    // The last has no name, but a CUresult can hold it.
    for (const int status : {2, 46, 214, 220, 221, 223, 226, 304, 802, 805, 810, 999, 1001}) {
      const ScopedVariable setting(variable, std::to_string(status));
      EXPECT_THAT(error_of([&] { run(device, ""); }), StartsWith("cannot ")) << status;
    }
  }
  for (const auto& [variable, value, words] :
       {std::tuple("MOCK_GPU_LOAD_STATUS", "221", "cannot find its JIT compiler"),
        {"MOCK_GPU_LOAD_STATUS", "700", "cannot load the code: CUDA_ERROR_ILLEGAL_ADDRESS"},
        {"MOCK_GPU", "killed", "was sent SIGKILL"}}) {
    const ScopedVariable setting(variable, value);
    EXPECT_THAT(error_of([&] { run(device, ""); }), HasSubstr(words));
  }
  EXPECT_FALSE(run(device, "").failure);
}

TEST(Device, WhatAKernelCanCauseStaysAFailure) {
  for (const int status : {700, 701, 714, 718, 719}) {
    const ScopedVariable setting("MOCK_GPU_SYNC_STATUS", std::to_string(status));
    Device device(mock_gpu());
    EXPECT_EQ(run(device, "").failure.value().code, status);
  }
}

TEST(Device, AWatchdogEndsAHangAsTheTimeLimitDoes) {
  const ScopedVariable setting("MOCK_GPU_SYNC_STATUS", "702");
  Device device(mock_gpu());
  EXPECT_EQ(identity_of(run(device, "").failure.value()),
            identity_of(failure_of({Ending::Kind::timed_out}, Stage::execute, "the kernel", "")));
}

TEST(Device, TheShellCannotDisableTheJit) {
  const ScopedVariable setting("CUDA_DISABLE_PTX_JIT", "1");
  EXPECT_FALSE(Device(mock_gpu()).load(kernel("").image, generous).failure);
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

TEST_F(Drivers, ACasesLimitsReachItsContextAndNoOtherCases) {
  const ScopedVariable log("MOCK_GPU_LIMITS", folder() / "limits");
  Device device(mock_gpu());
  const ModuleLoad code{".version 7.0 .target sm_80 .address_size 64 .entry k() { ret; }"};
  const Script plain{.steps = {{"k"}}};
  const Script roomy{.steps = plain.steps, .limits = {.stack_bytes = 8192, .heap_bytes = 1 << 24}};
  for (const Script& script : {roomy, roomy, plain}) {
    EXPECT_FALSE(device.run(code, script, generous).failure);
  }
  EXPECT_EQ(read_file(folder() / "limits"), "1=33554432\n0=8192\n2=16777216\n1=33554432\n");
}

TEST_F(Drivers, AGpuWithRoomForOneContextServesManyThreads) {
  const ScopedVariable lock("MOCK_GPU_LOCK", folder() / "lock");
  for (const char* mood : {"exclusive", "small"}) {
    const ScopedVariable setting("MOCK_GPU", mood);
    const Driver gpu = open_driver(mock_gpu());
    DevicePool pool(gpu, 4);
    parallel_for(16, 4, [&](std::size_t index) {
      const bool traps = index % 5 == 0;
      const auto work = [&](Device& device) { return run(device, traps ? "trap;" : ""); };
      EXPECT_EQ(pool.use(work).failure.has_value(), traps);
    });
  }
}

TEST_F(Drivers, AGpuThatCannotBeUsedIsNotPassedOver) {
  std::filesystem::create_symlink(mock_gpu(), folder() / "libcuda.so.1");
  const ScopedVariable path("LD_LIBRARY_PATH", folder());
  const ScopedVariable lock("MOCK_GPU_LOCK", folder() / "lock");
  const Descriptor other_process = try_lock(folder() / "lock");
  EXPECT_THAT(error_of([] { select_drivers(""); }), HasSubstr("another process has the GPU"));
  const ScopedVariable mood("MOCK_GPU", "mps");
  EXPECT_THAT(error_of([] { select_drivers(""); }), HasSubstr("shared through MPS"));
}

TEST_F(Drivers, ACubinNeedsItsFamilyAndADriverOfItsMajorRelease) {
  const auto is_refused = [](const char* arch, Route route, int major) {
    return refusal_of(arch, route, {{major, 8, 61}}, {.arch = 89, .cuda_version = 12040})
        .has_value();
  };
  for (const Route route : {Route::cubin, Route::lto}) {
    EXPECT_FALSE(is_refused("sm_80", route, 11));
    EXPECT_FALSE(is_refused("sm_89", route, 12));
    EXPECT_TRUE(is_refused("sm_89", route, 13));
    EXPECT_TRUE(is_refused("sm_75", route, 12));
  }
  EXPECT_FALSE(is_refused("sm_75", Route::ptx, 13));
  EXPECT_TRUE(is_refused("sm_90", Route::ptx, 12));
}

TEST_F(Drivers, ACardNewerThanTheToolkitGetsTheLatestCodeThatItRuns) {
  const auto arch_for = [](int card, Route route) {
    return Driver{.device = {.arch = card}}.default_arch(std::array{75, 80, 89, 90, 100, 101},
                                                         route);
  };
  EXPECT_EQ(arch_for(89, Route::ptx), "sm_89");
  EXPECT_EQ(arch_for(120, Route::ptx), "sm_100");
  EXPECT_EQ(arch_for(120, Route::cubin), "sm_120");
  EXPECT_EQ(arch_for(103, Route::cubin), "sm_100");
  EXPECT_EQ(arch_for(70, Route::ptx), "sm_70");
}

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
  EXPECT_THAT(selection.fallback_reason(), HasSubstr("stub"));
}

TEST_F(Drivers, WhatIsNoDriverIsExplained) {
  EXPECT_THAT(error_of([] { open_driver("emulater"); }), StartsWith("unknown driver 'emulater'"));
  const Path text = write("text.so", "not a library");
  EXPECT_THAT(error_of([&] { open_driver(text.string()); }), HasSubstr("file too short"));
}

}  // namespace
}  // namespace kerndiff
