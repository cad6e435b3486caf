#include <array>

#include "tests/capture/recorder/fat_binary.hpp"
#include "tests/capture/recorder/program.hpp"

namespace kerndiff::capture {
namespace {

/// As a compiler's stand-in would leave it.
std::string compiled(const std::string& source, const std::string& ptx) {
  std::string image = fat_binary_of(ptx_header + ptx);
  store_code(image,
             {.units = {{.source = {source, ""}}}, .arch = "sm_80", .ptx = ptx_header + ptx});
  return image;
}

void check_increments(CUfunction kernel) {
  const CUdeviceptr address = upload({1});
  MUST(launch(kernel, address));
  MUST(word_on_device(address) == 2);
}

const std::string caller_ptx =
    ptx_header + ".extern .func bump(.param .u64 q);\n" +
    kernel_ptx("caller", "{\n.param .u64 q;\nst.param.u64 [q], a;\ncall bump, (q);\n}");
const std::string callee_ptx =
    ".visible .func bump(.param .u64 q) {\n.reg .b64 a;\n.reg .b32 x;\nld.param.u64 a, [q];\n"
    "atom.add.u32 x, [a], 1;\nret;\n}\n";

CUresult add_to_link(CUlinkState link, CUjitInputType type, std::string data) {
  return CU(cuLinkAddData)(link, type, data.data(), data.size(), "part", 0, nullptr, nullptr);
}

TEST_P(RecordedOnBoth, AWrappedImageLeadsBackToItsSource) {
  const std::string image = compiled("/project/a.cu", increment_ptx());
  run_quietly([&] {
    const struct {
      int magic;
      int version;
      const void* image;
    } wrapper{0x466243b1, 1, image.data()};
    check_increments(load_kernel(&wrapper, "increment"));
  });
  ASSERT_EQ(launches().size(), 1);
  EXPECT_EQ(recording.code(launches()[0].code).units.at(0).source.path, "/project/a.cu");
}

TEST_F(Recorded, KernelsComeFromFilesLibrariesAndLists) {
  const Path file = write(
      "a.fatbin",
      compiled("a.cu", increment_ptx("first") + increment_ptx("second") + increment_ptx("third")));
  const Path lone = write("b.ptx", ptx_header + increment_ptx("listed"));
  run_quietly([&] {
    CUlibrary library = nullptr;
    CUkernel kernel = nullptr;
    CUfunction function = nullptr;
    CUmodule module = nullptr;
    MUST(CU(cuLibraryLoadFromFile)(&library, file.c_str(), nullptr, nullptr, 0, nullptr, nullptr,
                                   0));
    MUST(CU(cuLibraryGetKernel)(&kernel, library, "first"));
    check_increments(reinterpret_cast<CUfunction>(kernel));
    MUST(CU(cuLibraryGetKernel)(&kernel, library, "second"));
    MUST(CU(cuKernelGetFunction)(&function, kernel));
    check_increments(function);
    MUST(CU(cuLibraryGetModule)(&module, library));
    MUST(CU(cuModuleGetFunction)(&function, module, "third"));
    check_increments(function);
    MUST(CU(cuLibraryUnload)(library));

    MUST(CU(cuModuleLoad)(&module, "/no/such.ptx") == CUDA_ERROR_FILE_NOT_FOUND);
    MUST(CU(cuModuleLoad)(&module, lone.c_str()));
    MUST(CU(cuModuleEnumerateFunctions)(&function, 1, module));
    check_increments(function);
  });
  std::vector<std::string> found;
  for (const RecordedLaunch& each : launches()) {
    found.push_back(each.kernel + " " + recording.code(each.code).units.at(0).source.path);
  }
  EXPECT_THAT(found, ElementsAre("first a.cu", "listed module.ptx", "second a.cu", "third a.cu"));
}

TEST_P(RecordedOnBoth, UnknownMachineCodeRunsOnlyOnAGpu) {
  const Outcome outcome = run([] {
    check_increments(load_kernel(fat_binary_of(ptx_header + increment_ptx()).data(), "increment"));
  });
  EXPECT_THAT(launches(), IsEmpty());
  if (is_on_gpu) {
    EXPECT_TRUE(outcome.ending.succeeded()) << outcome.err;
    EXPECT_EQ(seen("increment").obstacle, Obstacle::unknown_code);
  } else {
    EXPECT_EQ(outcome.ending.code, 1);
    EXPECT_THAT(outcome.err, ::testing::MatchesRegex(
                                 "kerndiff: cuModuleLoadData [^\n]*again under `kerndiff[^\n]*\n"));
  }
}

TEST_F(Recorded, BadPtxGetsTheDriversError) {
  run_quietly([] {
    CUmodule module = nullptr;
    MUST(CU(cuModuleLoadData)(&module, (ptx_header + "nonsense").c_str()) ==
         CUDA_ERROR_INVALID_PTX);
    MUST(CU(cuModuleLoadData)(&module, "") != CUDA_SUCCESS);
    MUST(CU(cuModuleLoadData)(&module, nullptr) == CUDA_ERROR_INVALID_VALUE);
  });
}

TEST_P(RecordedOnBoth, ALinkedImageHasAllItsUnits) {
  const std::string callee = compiled("bump.cu", callee_ptx);
  run_quietly([&] {
    CUlinkState link = nullptr;
    void* image = nullptr;
    std::size_t size = 0;
    MUST(CU(cuLinkCreate)(0, nullptr, nullptr, &link));
    MUST(add_to_link(link, CU_JIT_INPUT_PTX, caller_ptx));
    MUST(add_to_link(link, CU_JIT_INPUT_FATBINARY, callee));
    MUST(CU(cuLinkComplete)(link, &image, &size));
    const std::string copy(static_cast<const char*>(image), size);
    MUST(CU(cuLinkDestroy)(link));
    check_increments(load_kernel(copy.data(), "caller"));
  });
  ASSERT_EQ(launches().size(), 1);
  const Code code = recording.code(launches()[0].code);
  ASSERT_EQ(code.units.size(), 2);
  EXPECT_EQ(code.units[0].source.text, caller_ptx);
  EXPECT_EQ(code.units[1].source.path, "bump.cu");
}

TEST_F(Recorded, ALinkThatFailsSaysWhyInItsLog) {
  const Outcome outcome = run([] {
    std::array<char, 100> log{};
    std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size())};
    CUlinkState link = nullptr;
    void* image = nullptr;
    MUST(CU(cuLinkCreate)(2, options.data(), values.data(), &link));
    MUST(add_to_link(link, CU_JIT_INPUT_PTX, "nonsense") == CUDA_ERROR_INVALID_PTX);
    MUST(add_to_link(link, CU_JIT_INPUT_PTX, caller_ptx));
    MUST(CU(cuLinkComplete)(link, &image, nullptr) != CUDA_SUCCESS);
    std::printf("%s", log.data());
  });
  EXPECT_EQ(outcome.out + outcome.err, "no input defines bump");
}

}  // namespace
}  // namespace kerndiff::capture
