// The driver API's own rules, and what it says about PTX that it cannot take.

#include <random>

#include "tests/emulator/driver_support.hpp"

namespace kerndiff::emulator::test {
namespace {

using testing::AnyOf;
using testing::HasSubstr;
using testing::StartsWith;

class Driver : public InContext {
 protected:
  CUresult launch(CUfunction function, std::array<unsigned, 3> grid = {1, 1, 1},
                  std::array<unsigned, 3> block = {1, 1, 1}, unsigned shared_bytes = 0) {
    std::array<void*, 1> arguments{&buffer};
    return cuLaunchKernel(function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                          shared_bytes, nullptr, arguments.data(), nullptr);
  }

  /// Loads and unloads, and returns the code with the error log.
  static std::pair<CUresult, std::string> try_loading(const std::string& ptx,
                                                      std::size_t room = 200) {
    std::string log(room, '?');
    std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(room)};
    CUmodule loaded = nullptr;
    const CUresult code =
        cuModuleLoadDataEx(&loaded, ptx.c_str(), 2, options.data(), values.data());
    if (code == CUDA_SUCCESS) {
      EXPECT_EQ(cuModuleUnload(loaded), CUDA_SUCCESS);
    }
    return {code, log.substr(0, log.find('\0'))};
  }

  CUdeviceptr buffer = 0;
};

TEST_F(Driver, DescribesOneDevice) {
  int value = 0;
  std::array<char, 16> name{};
  const char* text = nullptr;
  ASSERT_EQ(cuDeviceGetCount(&value), CUDA_SUCCESS);
  EXPECT_EQ(value, 1);
  EXPECT_EQ(cuDeviceGet(&value, 1), CUDA_ERROR_INVALID_DEVICE);
  ASSERT_EQ(cuDeviceGetName(name.data(), name.size(), 0), CUDA_SUCCESS);
  EXPECT_STREQ(name.data(), "emulator");
  ASSERT_EQ(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0),
            CUDA_SUCCESS);
  EXPECT_EQ(value, 8);
  ASSERT_EQ(cuGetErrorName(CUDA_ERROR_ASSERT, &text), CUDA_SUCCESS);
  EXPECT_STREQ(text, "CUDA_ERROR_ASSERT");
}

TEST_F(Driver, FindsEntryPointsByBareNameAndVersion) {
  const auto find = [](const char* name, int version) {
    void* function = &version;
    CUdriverProcAddressQueryResult status{};
    EXPECT_EQ(cuGetProcAddress(name, &function, version, 0, &status), CUDA_SUCCESS);
    return std::pair(function, status);
  };
  void* const null = nullptr;
  EXPECT_EQ(find("cuMemAlloc", 13000),
            std::pair(reinterpret_cast<void*>(&cuMemAlloc_v2), CU_GET_PROC_ADDRESS_SUCCESS));
  EXPECT_EQ(find("cuMemAlloc", 2000), std::pair(null, CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT));
  EXPECT_EQ(find("cuCtxCreate", 13000).first, reinterpret_cast<void*>(&cuCtxCreate_v4));
  EXPECT_NE(find("cuCtxCreate", 12040).first, find("cuCtxCreate", 13000).first);
  EXPECT_EQ(find("cuGraphLaunch", 13000), std::pair(null, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND));
}

TEST_F(Driver, RefusesTheExportTablesThatNvrtcAsksFor) {
  const CUuuid name{};
  const void* table = &name;
  EXPECT_EQ(cuGetExportTable(&table, &name), CUDA_ERROR_NOT_FOUND);
  EXPECT_EQ(table, nullptr);
}

TEST_F(Driver, HasAGpusLimits) {
  const auto limit = [](CUlimit which) {
    std::size_t bytes = 0;
    EXPECT_EQ(cuCtxGetLimit(&bytes, which), CUDA_SUCCESS);
    return bytes;
  };
  EXPECT_EQ(limit(CU_LIMIT_STACK_SIZE), 1024);
  EXPECT_EQ(limit(CU_LIMIT_MALLOC_HEAP_SIZE), 8 << 20);
  EXPECT_EQ(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 4096), CUDA_SUCCESS);
  EXPECT_EQ(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 1 << 20), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(limit(CU_LIMIT_STACK_SIZE), 4096);
  EXPECT_EQ(cuCtxSetLimit(CU_LIMIT_MAX_L2_FETCH_GRANULARITY, 32), CUDA_SUCCESS);
  EXPECT_EQ(limit(CU_LIMIT_MAX_L2_FETCH_GRANULARITY), 32);
  EXPECT_EQ(cuCtxSetLimit(CU_LIMIT_CIG_ENABLED, 1), CUDA_ERROR_UNSUPPORTED_LIMIT);
}

TEST_F(Driver, AFaultStaysInItsOwnContext) {
  CUcontext first = nullptr;
  CUcontext second = nullptr;
  CUcontext current = nullptr;
  ASSERT_EQ(cuCtxGetCurrent(&first), CUDA_SUCCESS);
  ASSERT_EQ(cuCtxCreate(&second, nullptr, 0, 0), CUDA_SUCCESS);
  EXPECT_EQ(launch(load(kernel("trap;"))), CUDA_SUCCESS);
  CUstream stream = nullptr;
  CUdevice device = -1;
  EXPECT_EQ(cuStreamQuery(nullptr), CUDA_ERROR_LAUNCH_FAILED);
  EXPECT_EQ(cuStreamCreate(&stream, 0), CUDA_ERROR_LAUNCH_FAILED);
  EXPECT_EQ(cuCtxGetDevice(&device), CUDA_SUCCESS);

  EXPECT_EQ(cuCtxPopCurrent(&current), CUDA_SUCCESS);
  EXPECT_EQ(current, second);
  EXPECT_EQ(cuCtxSynchronize(), CUDA_SUCCESS);
  EXPECT_EQ(cuCtxPushCurrent(second), CUDA_SUCCESS);
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_LAUNCH_FAILED);
  EXPECT_EQ(cuCtxDestroy(second), CUDA_SUCCESS);
  EXPECT_EQ(cuCtxPushCurrent(second), CUDA_ERROR_INVALID_CONTEXT);
  EXPECT_EQ(cuCtxDestroy(first), CUDA_ERROR_INVALID_CONTEXT);
  EXPECT_EQ(cuCtxGetCurrent(&current), CUDA_SUCCESS);
  EXPECT_EQ(current, first);
}

TEST_F(Driver, ABlockingLaunchReportsItsOwnFault) {
  const ScopedVariable blocking("CUDA_LAUNCH_BLOCKING", "1");
  EXPECT_EQ(launch(load(kernel("trap;"))), CUDA_ERROR_LAUNCH_FAILED);
}

TEST_F(Driver, FillsAndCopiesWithinTheDevice) {
  std::array<unsigned, 3> words{};
  ASSERT_EQ(cuMemAlloc(&buffer, sizeof words), CUDA_SUCCESS);
  EXPECT_EQ(cuMemsetD32(buffer, 0x01020304, 3), CUDA_SUCCESS);
  EXPECT_EQ(cuMemsetD8(buffer + 1, 0xff, 2), CUDA_SUCCESS);
  EXPECT_EQ(cuMemcpyDtoD(buffer + 8, buffer, 4), CUDA_SUCCESS);
  EXPECT_EQ(cuMemsetD32(buffer, 0, 4), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemcpyDtoHAsync(words.data(), buffer, sizeof words, nullptr), CUDA_SUCCESS);
  EXPECT_THAT(words, testing::ElementsAre(0x01ffff04, 0x01020304, 0x01ffff04));
}

TEST_F(Driver, RefusesBadHandlesAndRanges) {
  CUfunction function = load(kernel(""));
  CUfunction other = nullptr;
  EXPECT_EQ(cuModuleGetFunction(&other, module, "absent"), CUDA_ERROR_NOT_FOUND);
  ASSERT_EQ(cuModuleUnload(module), CUDA_SUCCESS);
  EXPECT_EQ(cuModuleUnload(module), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_EQ(launch(function), CUDA_ERROR_INVALID_HANDLE);

  std::array<char, 9> bytes{};
  EXPECT_EQ(cuMemAlloc(&buffer, 0), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemAlloc(&buffer, ~std::size_t{0}), CUDA_ERROR_OUT_OF_MEMORY);
  ASSERT_EQ(cuMemAlloc(&buffer, 8), CUDA_SUCCESS);
  EXPECT_EQ(cuMemcpyDtoH(bytes.data(), buffer, 9), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemFree(buffer + 4), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemFree(buffer), CUDA_SUCCESS);
  ASSERT_EQ(cuCtxSetCurrent(nullptr), CUDA_SUCCESS);
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_INVALID_CONTEXT);
}

TEST_F(Driver, AddressesDoNotDependOnEarlierModules) {
  CUdeviceptr again = 0;
  ASSERT_EQ(cuMemAlloc(&buffer, 8), CUDA_SUCCESS);
  ASSERT_EQ(cuMemFree(buffer), CUDA_SUCCESS);
  EXPECT_EQ(try_loading(kernel("", ".global .u32 x;")).first, CUDA_SUCCESS);
  EXPECT_EQ(try_loading(kernel("bra nowhere;", ".global .u32 x;")).first, CUDA_ERROR_INVALID_PTX);
  CUfunction leaks =
      load(kernel("{ .param .b64 size; st.param.b64 [size], 8; call malloc, (size); }",
                  ".extern .func malloc();"));
  ASSERT_EQ(launch(leaks), CUDA_SUCCESS);
  ASSERT_EQ(cuModuleUnload(module), CUDA_SUCCESS);
  ASSERT_EQ(cuMemAlloc(&again, 8), CUDA_SUCCESS);
  EXPECT_EQ(again, buffer);
}

TEST_F(Driver, ChecksTheLaunchShape) {
  CUfunction function = load(kernel(".shared .b8 x[1024]; mov.u32 %r0, x;"));
  EXPECT_EQ(launch(function, {1, 0, 1}), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(launch(function, {1, 65536, 1}), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(launch(function, {1, 1, 1}, {33, 32, 1}), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(launch(function, {1, 1, 1}, {1, 1, 65}), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(launch(function, {1, 1, 1}, {1, 1, 1}, 47 << 10), CUDA_SUCCESS);
  EXPECT_EQ(launch(function, {1, 1, 1}, {1, 1, 1}, 48 << 10), CUDA_ERROR_INVALID_VALUE);
  constexpr auto limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  EXPECT_EQ(cuFuncSetAttribute(function, limit, 227 << 10), CUDA_ERROR_INVALID_VALUE);
  ASSERT_EQ(cuFuncSetAttribute(function, limit, 226 << 10), CUDA_SUCCESS);
  EXPECT_EQ(launch(function, {1, 1, 1}, {1, 1, 1}, 226 << 10), CUDA_SUCCESS);

  function = load(".version 7.8 .target sm_52 .address_size 64 .entry k() .maxntid 8, 2, 1 {}");
  EXPECT_EQ(launch(function, {1, 1, 1}, {16, 1, 1}), CUDA_SUCCESS);
  EXPECT_EQ(launch(function, {1, 1, 1}, {17, 1, 1}), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Driver, NumbersThreadsInThreeDimensions) {
  CUfunction function = load(kernel(R"(
      mad.lo.u32 %r0, %ctaid.z, %nctaid.y, %ctaid.y;
      mad.lo.u32 %r0, %r0, %nctaid.x, %ctaid.x;
      mad.lo.u32 %r0, %r0, %ntid.z, %tid.z;
      mad.lo.u32 %r0, %r0, %ntid.y, %tid.y;
      mad.lo.u32 %r0, %r0, %ntid.x, %tid.x;
      mad.wide.u32 %rd0, %r0, 4, %data;
      mad.lo.u32 %r1, %warpid, 32, %laneid;
      st.u32 [%rd0], %r1;)"));
  Words results(std::size_t{24} * 105);
  ASSERT_EQ(cuMemAlloc(&buffer, results.size() * 4), CUDA_SUCCESS);
  ASSERT_EQ(launch(function, {2, 3, 4}, {3, 5, 7}), CUDA_SUCCESS);
  ASSERT_EQ(cuMemcpyDtoH(results.data(), buffer, results.size() * 4), CUDA_SUCCESS);
  EXPECT_EQ(results, tabulate(24 * 105, [](unsigned thread) { return thread % 105; }));
}

TEST_F(Driver, AFaultIsDeferredAndSticky) {
  CUfunction function = load(kernel("trap;"));
  EXPECT_EQ(launch(function), CUDA_SUCCESS);
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_LAUNCH_FAILED);
  EXPECT_EQ(cuMemAlloc(&buffer, 4), CUDA_ERROR_LAUNCH_FAILED);
  EXPECT_EQ(launch(function), CUDA_ERROR_LAUNCH_FAILED);
  KerndiffEmulatorReport report{};
  kerndiff_emulator_report(&report);
  EXPECT_THAT(report.message, StartsWith("trap"));
}

TEST_F(Driver, AMissingInstructionIsDeferredButLeavesTheContextUsable) {
  EXPECT_EQ(launch(load(kernel("tcgen05.wait::ld.sync.aligned;"))), CUDA_SUCCESS);
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(cuCtxSynchronize(), CUDA_SUCCESS);
}

TEST(MissingFeatures, AreNamedOnlyWhenExecuted) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"tex.1d.v4.f32.s32 {%r0, %r1, %r2, %r3}, [7, {%r4}];",
       "the texture or surface that the handle 0x7 names"},
      {"add.novel.s32 %r0, 1, 2;", "the instruction add.novel.s32"},
      {"add.rn.rz.f32 %r0, %r1, %r2;", "the instruction add.rn.rz.f32"},
      {"add.s32 %r0, 1, 2, 3;", "add.s32 with these operands"},
      {"add.s32 %r0.b0, %r1, %r2;", "add.s32 with these operands"},
      {"mov.u32 %r0, %pm0;", "the value of %pm0"},
      {"ld.global.u32 %r0, [elsewhere];", "the definition of elsewhere"},
  };
  const std::string external = ".extern .global .u32 elsewhere;";
  for (const auto& [code, name] : cases) {
    EXPECT_EQ(run(kernel("setp.eq.u32 %p0, 0, 1; @%p0 " + code, external), {0}).code, CUDA_SUCCESS)
        << code;
    const Result result = run(kernel(code, external), {0});
    EXPECT_EQ(result.code, CUDA_ERROR_NOT_SUPPORTED) << code;
    EXPECT_EQ(result.message, "the emulator lacks " + name);
  }
}

TEST_F(Driver, SyntaxThatIsNotModelledDoesNotBlameThePtx) {
  EXPECT_EQ(try_loading(kernel("", ".global .future picture;")),
            std::pair(CUDA_ERROR_NOT_SUPPORTED,
                      std::string("the emulator lacks the directive .future on line 4")));
  EXPECT_EQ(try_loading(kernel("mov.u32 %r0, 1 ? 2 : 3;")).first, CUDA_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(try_loading(".version 7.0 .target sm_50 .address_size 32").first,
            CUDA_ERROR_NOT_SUPPORTED);
}

TEST(Launches, AreNotCooperativeSoTheGridHasNoWorkspace) {
  expect_examples({{"mov.u32 d32, %envreg1", {}, 0}, {"mov.u32 d32, %envreg2", {}, 0}});
}

TEST(Literals, HaveEveryBaseAndSimpleExpressions) {
  expect_examples({
      {"add.u32 d32, 010, 0b11U", {}, 11},
      {"mov.u32 d32, (1 << 4) + 2 * 3 - WARP_SZ | 1", {}, 0xffff'fff7},
      {"mov.b64 d64, ~0XFF", {}, ~0xffULL},
      {"mov.f64 d64, 0f3FC00000", {}, 0x3ff8'0000'0000'0000},
      {"/* a comment */ mov.f32 d32, -0d4000000000000000 // another\n", {}, 0xc000'0000},
  });
}

TEST_F(Driver, MalformedPtxGivesItsLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"add.s32 %r0, %r1 %r2;", "expected ';', found '%r2'"},
      {"add.s32 %r0, %r1;", "add.s32: too few operands"},
      {"add.s32 %r0, %r1, %r10;", "add.s32: %r10 is not declared"},
      {"add.s32 1, %r1, %r2;", "add.s32: the result must go to a register"},
      {"add.s64 %rd0, %r1, 1;", "add.s64: %r1 is too narrow"},
      {"mov.u32 %r0, 0x;", "'0x' is not a number"},
      {"ld.v2.u32 {%r0, %r1, %r2}, [%data];", "ld.v2.u32: expected a vector of 2"},
      {"bra nowhere;", "bra: there is no label 'nowhere'"},
      {"twice: twice: ret;", "the label twice is defined twice"},
      {".local .align 3 .b8 x;", "an alignment must be a power of two"},
      {".global .u8 x[1] = {1, 2};", "too many values for x"},
      {"mov.u32 %r0, \xc3\xa9;", "stray byte 0xc3"},
      {"/* ret;", "the comment never ends"},
  };
  for (const auto& [code, message] : cases) {
    EXPECT_EQ(try_loading(kernel(code)), std::pair(CUDA_ERROR_INVALID_PTX, "line 10: " + message));
  }
  EXPECT_THAT(try_loading(kernel(".shared .b8 x[49153]; mov.u32 %r0, x;")).second,
              HasSubstr("k uses more than 49152 bytes of static shared memory"));
  EXPECT_EQ(try_loading(kernel("bra nowhere;"), 8).second, "line 10");
}

TEST_F(Driver, TellsOtherImagesFromPtx) {
  EXPECT_EQ(try_loading("\177ELF\2\1\1").first, CUDA_ERROR_NO_BINARY_FOR_GPU);
  EXPECT_EQ(try_loading(".target sm_80").first, CUDA_ERROR_INVALID_IMAGE);
  EXPECT_EQ(try_loading("\x01garbage").first, CUDA_ERROR_INVALID_IMAGE);
  EXPECT_EQ(try_loading("").first, CUDA_ERROR_INVALID_IMAGE);
}

TEST_F(Driver, RefusesASettingThatMeansNothing) {
  const ScopedVariable limit(variable::simd, "mmx");
  EXPECT_EQ(try_loading(kernel("")).second,
            "KERNDIFF_EMULATOR_SIMD is mmx, and must be one of portable, avx2, avx512");
}

TEST_F(Driver, CanStandForAnOlderOne) {
  const std::string rest = " .target sm_80 .address_size 64";
  EXPECT_EQ(try_loading(".version 9.9" + rest).first, CUDA_SUCCESS);
  EXPECT_EQ(try_loading(".version 10.0" + rest).first, CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
  const ScopedVariable release(variable::driver, "12.4");
  int version = 0;
  ASSERT_EQ(cuDriverGetVersion(&version), CUDA_SUCCESS);
  EXPECT_EQ(version, 12040);
  EXPECT_EQ(try_loading(".version 8.4" + rest).first, CUDA_SUCCESS);
  EXPECT_EQ(try_loading(".version 8.5" + rest),
            std::pair(CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
                      std::string("line 1: PTX 8.5 is newer than this driver's 8.4")));
}

const std::string varied_module = kernel(R"(
    .local .align 8 .b8 depot[16];
    .loc 1 2 3, function_name $L__name, inlined_at 1 4 5
    again: setp.lt.and.f32 %p0|%p1, %r0, 0f3F800000, !%p2;
    @!%p0 bra again;
    ld.global.v2.u32 {%r0, %r1}, [table+8];
    { .param .b32 p; st.param.b32 [p+0], %r0; call.uni f, (p); }
    .pragma "nounroll";
    shfl.sync.up.b32 %r0|%p0, %r1, 1, 0, -1;
    mov.b64 %rd0, {%r0, %r1};)",
                                         R"(
    .file 1 "k.cu"
    .func f(.param .b32 x) { ret; }
    .global .align 8 .u64 table[2][2] = {{f, generic(table)+8}, {0xFF(f)}};
    .section .debug_str { $L__name: .b8 107, 0 })");

TEST_F(Driver, PtxThatIsCutShortIsInvalid) {
  ASSERT_EQ(try_loading(varied_module).first, CUDA_SUCCESS);
  for (std::size_t length = varied_module.find(".entry"); length < varied_module.size(); ++length) {
    const auto [code, log] = try_loading(varied_module.substr(0, length));
    ASSERT_EQ(code, CUDA_ERROR_INVALID_PTX) << varied_module.substr(0, length) << "\n" << log;
    ASSERT_THAT(log, StartsWith("line "));
  }
}

TEST_F(Driver, DamagedPtxLoadsOrIsRefused) {
  std::mt19937 random(3);
  for (int attempt = 0; attempt < 5000; ++attempt) {
    std::string ptx = varied_module;
    const std::string piece = ptx.substr(random() % ptx.size(), random() % 6);
    const std::size_t place = random() % ptx.size();
    ptx.replace(place, random() % 6, piece);
    ASSERT_THAT(try_loading(ptx).first, AnyOf(CUDA_SUCCESS, CUDA_ERROR_INVALID_PTX,
                                              CUDA_ERROR_INVALID_IMAGE, CUDA_ERROR_NOT_SUPPORTED))
        << ptx;
  }
}

}  // namespace
}  // namespace kerndiff::emulator::test
