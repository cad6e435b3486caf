#include "tests/hardware/error_cases.hpp"

#include <cuda.h>

#include <cstdio>
#include <cstdlib>

#include "harness/device/driver_environment.hpp"
#include "harness/emulator/extension.hpp"
#include "harness/support/shared_library.hpp"
#include "harness/support/text.hpp"

#define KERNDIFF_CALL(function, ...) call<decltype(function)>(#function, __VA_ARGS__)

namespace kerndiff::hardware {
namespace {

constexpr Limits case_limits{.seconds = 30};
constexpr unsigned kibibyte = 1024;

constexpr std::string_view header = ".version 8.0\n.target sm_90\n.address_size 64\n";

/// A module with one kernel. `%at` points to a buffer of one kibibyte.
std::string kernel(std::string_view body, std::string_view directives = "",
                   std::string_view start = header) {
  return fmt::format(
      "{}.visible .entry k(.param .u64 buffer) {}\n"
      "{{\n.reg .b64 %at;\n.reg .b32 %r<128>;\nld.param.u64 %at, [buffer];\n{}\nret;\n}}\n",
      start, directives, body);
}

std::string with_shared(unsigned bytes) {
  return kernel(
      fmt::format(".shared .align 4 .b8 tile[{}];\n"
                  "atom.shared.add.u32 %r0, [tile], 1; st.global.u32 [%at], %r0;",
                  bytes));
}

/// Holds twice the 64 registers that each of 1024 threads can have.
std::string with_many_registers() {
  std::string loads;
  std::string stores;
  for (int index = 0; index < 128; ++index) {
    loads += fmt::format("ld.volatile.global.u32 %r{}, [%at];\n", index);
    stores += fmt::format("st.volatile.global.u32 [%at], %r{};\n", index);
  }
  return kernel(loads + stores, ".maxnreg 160");
}

std::string with_failed_assert() {
  const std::string start = std::string(header) + R"(
    .global .b8 text[2] = {120, 0};
    .extern .func __assertfail(.param .b64 expression, .param .b64 file, .param .b32 line,
                               .param .b64 function, .param .b64 character_size);
  )";
  return kernel(R"(
    .param .b64 expression; .param .b64 file; .param .b32 line; .param .b64 function;
    .param .b64 size;
    cvta.global.u64 %at, text;
    st.param.b64 [expression], %at; st.param.b64 [file], %at; st.param.b32 [line], 1;
    st.param.b64 [function], %at; st.param.b64 [size], 1;
    call.uni __assertfail, (expression, file, line, function, size);)",
                "", start);
}

struct ErrorCase {
  std::string name;
  std::string image = kernel("st.global.u32 [%at], 1;");
  Launch shape;
  const char* entry = "k";
  /// The dynamic shared memory to ask for before the launch.
  int opt_in_bytes = 0;
  /// An environment variable to set to 1.
  const char* setting = nullptr;
  const char* file = nullptr;
  bool has_context = true;
  bool is_cooperative = false;
  bool is_open = false;
};

std::vector<ErrorCase> error_cases() {
  const std::string wild_store = kernel("mov.u64 %at, 16; st.global.u32 [%at], 1;");
  return {
      {.name = "no error"},
      {.name = "empty grid", .shape = {.grid = {1, 0, 1}}},
      {.name = "empty block", .shape = {.block = {0, 1, 1}}},
      {.name = "largest block", .shape = {.block = {4, 4, 64}}},
      {.name = "block too wide", .shape = {.block = {1025, 1, 1}}},
      {.name = "block too high", .shape = {.block = {1, 1025, 1}}},
      {.name = "block too deep", .shape = {.block = {1, 1, 65}}},
      {.name = "too many threads", .shape = {.block = {33, 32, 1}}},
      {.name = "grid too wide", .shape = {.grid = {1U << 31, 1, 1}}},
      {.name = "grid too high", .shape = {.grid = {1, 65536, 1}}},
      {.name = "grid too deep", .shape = {.grid = {1, 1, 65536}}},
      {"block above the launch bounds", kernel("", ".maxntid 64"), {.block = {128, 1, 1}}},
      {"block other than the required", kernel("", ".reqntid 64"), {.block = {32, 1, 1}}},
      {"48 KiB of shared memory", with_shared(kibibyte), {.shared_bytes = 47 * kibibyte}},
      {"more shared memory", with_shared(kibibyte), {.shared_bytes = 47 * kibibyte + 4}},
      {.name = "more shared memory by opting in",
       .shape = {.shared_bytes = 64 * kibibyte},
       .opt_in_bytes = 64 * kibibyte},
      {.name = "opting in to too much", .opt_in_bytes = 1024 * kibibyte},
      {.name = "too many registers",
       .image = with_many_registers(),
       .shape = {.block = {1024, 1, 1}},
       .is_open = true},
      {.name = "grid that is no multiple of the cluster",
       .image = kernel("", ".explicitcluster .reqnctapercluster 2"),
       .shape = {.grid = {3, 1, 1}},
       .is_open = true},
      {.name = "cooperative grid too large",
       .shape = {.grid = {100000, 1, 1}},
       .is_cooperative = true},

      {"syntax error", kernel("add.u32 %r0 %r1;")},
      {"undeclared register", kernel("mov.u32 %nowhere, 1;")},
      {"garbage", "\x01\x02 no module"},
      {"no version", kernel("", "", ".target sm_90\n.address_size 64\n")},
      {"version too new", kernel("", "", ".version 99.9\n.target sm_90\n.address_size 64\n")},
      {.name = "target above the device",
       .image = kernel("", "", ".version 8.7\n.target sm_120\n.address_size 64\n"),
       .is_open = true},
      {"too much static shared memory", with_shared(256 * kibibyte)},
      {"unresolved function",
       kernel("call absent;", "", std::string(header) + ".extern .func absent();\n")},
      {.name = "absent kernel", .entry = "absent"},
      {.name = "absent file", .file = "/nonexistent/module.ptx"},
      {.name = "compiler disabled", .setting = "CUDA_DISABLE_PTX_JIT", .is_open = true},
      {.name = "no context", .has_context = false},

      {"illegal address", wild_store},
      {.name = "illegal address in a blocking launch",
       .image = wild_store,
       .setting = "CUDA_LAUNCH_BLOCKING"},
      {"misaligned address", kernel("add.u64 %at, %at, 1; st.global.u32 [%at], 1;")},
      {"trap", kernel("trap;")},
      {"assert", with_failed_assert()},
  };
}

/// Plays one case, and prints a line for each call at once, so that a crash loses none.
class Player {
 public:
  explicit Player(const std::string& library) : library_(library) {}

  void play(const ErrorCase& error_case) {
    CUcontext context = nullptr;
    KERNDIFF_CALL(cuInit, 0);
    KERNDIFF_CALL(cuDeviceGet, &device_, 0);
    if (error_case.has_context) {
      KERNDIFF_CALL(cuDevicePrimaryCtxRetain, &context, device_);
      KERNDIFF_CALL(cuCtxSetCurrent, context);
    }
    KERNDIFF_CALL(cuMemAlloc_v2, &buffer_, kibibyte);
    if (load(error_case)) {
      launch(error_case);
    }
    synchronize();
    moment_ = afterwards;
    look_for_stickiness();
  }

 private:
  template <class Function, class... Arguments>
  bool call(const char* name, Arguments... arguments) {
    auto* function = library_.find<Function>(name);
    const int status = function == nullptr ? -1 : static_cast<int>(function(arguments...));
    fmt::print("{}{}={}\n", name, moment_, status);
    std::fflush(stdout);
    return status == CUDA_SUCCESS;
  }

  void synchronize() { call<CUresult()>("cuCtxSynchronize"); }

  bool load(const ErrorCase& error_case) {
    CUmodule loaded = nullptr;
    const bool is_loaded = error_case.file != nullptr
                               ? KERNDIFF_CALL(cuModuleLoad, &loaded, error_case.file)
                               : KERNDIFF_CALL(cuModuleLoadDataEx, &loaded,
                                               error_case.image.c_str(), 0, nullptr, nullptr);
    return is_loaded && KERNDIFF_CALL(cuModuleGetFunction, &kernel_, loaded, error_case.entry);
  }

  void launch(const ErrorCase& error_case) {
    if (error_case.opt_in_bytes > 0) {
      KERNDIFF_CALL(cuFuncSetAttribute, kernel_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                    error_case.opt_in_bytes);
    }
    const auto& [grid, block, shared_bytes, cluster, is_cooperative] = error_case.shape;
    void* parameter = &buffer_;
    if (error_case.is_cooperative) {
      KERNDIFF_CALL(cuLaunchCooperativeKernel, kernel_, grid[0], grid[1], grid[2], block[0],
                    block[1], block[2], shared_bytes, nullptr, &parameter);
    } else {
      KERNDIFF_CALL(cuLaunchKernel, kernel_, grid[0], grid[1], grid[2], block[0], block[1],
                    block[2], shared_bytes, nullptr, &parameter, nullptr);
    }
  }

  void look_for_stickiness() {
    CUdeviceptr address = 0;
    CUstream stream = nullptr;
    CUcontext context = nullptr;
    int value = 0;
    KERNDIFF_CALL(cuMemAlloc_v2, &address, kibibyte);
    KERNDIFF_CALL(cuStreamQuery, nullptr);
    KERNDIFF_CALL(cuStreamCreate, &stream, 0);
    KERNDIFF_CALL(cuCtxGetCurrent, &context);
    KERNDIFF_CALL(cuCtxGetDevice, &value);
    KERNDIFF_CALL(cuDeviceGetAttribute, &value, CU_DEVICE_ATTRIBUTE_WARP_SIZE, device_);
    if (kernel_ != nullptr) {
      launch({});
    }
    synchronize();
  }

  SharedLibrary library_;
  std::string_view moment_;
  CUdevice device_ = 0;
  CUdeviceptr buffer_ = 0;
  CUfunction kernel_ = nullptr;
};

Transcript run_case(const Driver& driver, const ErrorCase& error_case) {
  std::fflush(stdout);
  Child child([&] {
    set_driver_environment();
    // Unless it is told a release, the emulator takes PTX of any version.
    setenv(emulator::variable::driver, "13.0", 1);
    if (error_case.setting != nullptr) {
      setenv(error_case.setting, "1", 1);
    }
    Player(driver.library).play(error_case);
  });
  const Outcome outcome = child.finish(case_limits);
  Transcript transcript{.case_name = error_case.name,
                        .ending = outcome.ending.succeeded() ? "" : describe(outcome.ending),
                        .is_open = error_case.is_open};
  for (const std::string_view line : split(outcome.out, '\n')) {
    if (const auto parts = split(line, '='); line.starts_with("cu") && parts.size() == 2) {
      const int status = std::stoi(std::string(parts[1]));
      transcript.calls.push_back(
          {std::string(parts[0]), status < 0 ? std::nullopt : std::optional(status)});
    }
  }
  return transcript;
}

}  // namespace

std::vector<Transcript> run_error_cases(const Driver& driver,
                                        const std::function<void(const Transcript&)>& finished) {
  std::vector<Transcript> transcripts;
  for (const ErrorCase& error_case : error_cases()) {
    transcripts.push_back(run_case(driver, error_case));
    if (finished) {
      finished(transcripts.back());
    }
  }
  return transcripts;
}

}  // namespace kerndiff::hardware
