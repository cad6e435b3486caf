#include "harness/capture/format/variables.hpp"
#include "harness/support/process.hpp"
#include "tests/capture/recorder/program.hpp"

namespace kerndiff::capture {
namespace {

using ::testing::MatchesRegex;

template <class Function>
Function* look_up(const char* name, int version, cuuint64_t flags = 0) {
  void* function = nullptr;
  CUdriverProcAddressQueryResult status = CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  MUST(CU(cuGetProcAddress)(name, &function, version, flags, &status));
  MUST((function != nullptr) == (status == CU_GET_PROC_ADDRESS_SUCCESS));
  return reinterpret_cast<Function*>(function);
}

int ask_for_table_from(const Path& file) {
  std::filesystem::copy_file(installed_path("tests/libtable_client.so"), file);
  return SharedLibrary(file).get<int(decltype(&cuGetExportTable))>("ask_for_table")(
      look_up<decltype(cuGetExportTable)>("cuGetExportTable", 12000));
}

TEST_F(Recorded, ExportsEveryVersionOfTheDriversFunctionsAndNothingElse) {
  run_quietly([] {
    for (const char* name : {"cuMemAlloc", "cuMemAlloc_v2", "cuCtxCreate_v2", "cuCtxCreate_v4",
                             "cuMemcpyHtoD_v2_ptds", "cuGraphLaunch_ptsz", "cuProfilerStart"}) {
      MUST(recorder().find<void>(name) != nullptr);
    }
    MUST(recorder().find<void>("kerndiff_emulator_report") == nullptr);
    MUST(recorder().find<void>("kerndiff_dispatch") == nullptr);
  });
}

TEST_P(RecordedOnBoth, LookedUpFunctionsAreWatchedToo) {
  run_quietly([] {
    using FirstLookup = CUresult(const char*, void**, int, cuuint64_t);
    void* function = nullptr;
    MUST(look_up<FirstLookup>("cuGetProcAddress", 11030)("cuLaunchKernel", &function, 4000, 0));
    MUST(function == recorder().find<void>("cuLaunchKernel"));
    MUST(look_up<void>("cuGetProcAddress", 12000) == recorder().find<void>("cuGetProcAddress_v2"));
    MUST(look_up<void>("cuNoSuchFunction", 12000) == nullptr);

    CUdeviceptr address = 0;
    void* parameter = &address;
    MUST(look_up<decltype(cuMemAlloc)>("cuMemAlloc", 3020)(&address, 4));
    MUST(CU(cuMemsetD32Async)(address, 7, 1, CU_STREAM_PER_THREAD));
    MUST(look_up<decltype(cuLaunchKernel)>("cuLaunchKernel", 7000,
                                           CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)(
        load_increment(), 1, 1, 1, 1, 1, 1, 0, nullptr, &parameter, nullptr));
  });
  ASSERT_EQ(launches().size(), 1);
  EXPECT_THAT(contents(launches()[0]), ElementsAre(Words{7}));
}

TEST_F(Recorded, AFunctionThatTheEmulatorLacksStopsTheProgramOnlyWhenCalled) {
  const Outcome outcome = run([] {
    const auto function =
        look_up<decltype(cuGraphicsMapResources)>("cuGraphicsMapResources", 12000);
    std::printf("looked up");
    function(0, nullptr, nullptr);
  });
  EXPECT_EQ(outcome.ending.code, 1);
  EXPECT_EQ(outcome.out, "looked up");
  EXPECT_THAT(outcome.err, MatchesRegex("kerndiff: cuGraphicsMapResources needs a GPU[^\n]*\n"));
}

TEST_F(Recorded, AClosedLibraryIsNamedButACompilerIsOnlyRefused) {
  run_quietly([&] { MUST(ask_for_table_from(folder() / "libnvrtc.so.13") != CUDA_SUCCESS); });
  const Outcome outcome = run([&] { ask_for_table_from(folder() / "libcublas.so.13"); });
  EXPECT_EQ(outcome.ending.code, 1);
  EXPECT_THAT(outcome.err, MatchesRegex("kerndiff: libcublas.so.13 needs a GPU[^\n]*\n"));
}

TEST_F(RecordedOnGpu, AClosedLibraryGetsTheDriversAnswer) {
  run_quietly([&] { MUST(ask_for_table_from(folder() / "libcublas.so") == CUDA_ERROR_NOT_FOUND); });
}

TEST_F(Recorded, AnInstructionThatTheEmulatorLacksIsNamedWithItsKernel) {
  const Outcome outcome = run([] {
    const std::string ptx = ptx_header + kernel_ptx("_Z5countPi", "mov.u32 x, %pm0;");
    launch(load_kernel(ptx.c_str(), "_Z5countPi"), upload({0}));
    CU(cuCtxSynchronize)();
  });
  EXPECT_EQ(outcome.ending.code, 1);
  EXPECT_THAT(outcome.err, MatchesRegex("kerndiff: [^\n]*count needs a GPU[^\n]*%pm0[^\n]*\n"));
}

TEST_F(Recorded, ADeviceFaultIsExplainedOnceAndPassedOn) {
  for (const char* blocking : {"0", "1"}) {
    const ScopedVariable variable("CUDA_LAUNCH_BLOCKING", blocking);
    const Outcome outcome = run([] {
      const CUfunction kernel = load_increment();
      launch(kernel, 16);
      MUST(CU(cuCtxSynchronize)() == CUDA_ERROR_ILLEGAL_ADDRESS);
      MUST(launch(kernel, 16) == CUDA_ERROR_ILLEGAL_ADDRESS);
    });
    EXPECT_TRUE(outcome.ending.succeeded());
    EXPECT_THAT(
        outcome.err,
        MatchesRegex("kerndiff: the kernel increment met a device fault: [^\n]*0x10[^\n]*\n"));
  }
  EXPECT_EQ(launches().size(), 1);
}

TEST_F(Recorded, ADriverThatCannotServeIsNamed) {
  const auto error_with = [](const std::string& driver) {
    const ScopedVariable variable(variable::driver, driver);
    return Child([] { CU(cuInit)(0); }).finish({}).err;
  };
  EXPECT_THAT(error_with("/no/libcuda.so.1"),
              MatchesRegex("kerndiff: cuInit: /no/.*libcuda.so.1: .*"));
  EXPECT_THAT(error_with("libcuda.so.1"), HasSubstr("must be an absolute path"));
  EXPECT_THAT(error_with(installed_path("lib/kerndiff/libkerndiff-recorder.so")),
              HasSubstr("names the recorder itself"));
}

}  // namespace
}  // namespace kerndiff::capture
