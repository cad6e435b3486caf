#include "tests/capture/recorder/program.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <tuple>

#include "harness/capture/format/variables.hpp"
#include "harness/support/process.hpp"

namespace kerndiff::capture {

const SharedLibrary& recorder() {
  static const SharedLibrary library(installed_path("lib/kerndiff/libkerndiff-recorder.so"));
  return library;
}

void must(bool holds, const char* text) {
  if (!holds) {
    std::fprintf(stderr, "failed: %s\n", text);
    _exit(3);
  }
}

void must(CUresult result, const char* text) {
  must(result == CUDA_SUCCESS, fmt::format("{} gave {}", text, static_cast<int>(result)).c_str());
}

std::string kernel_ptx(const std::string& symbol, const std::string& body) {
  return fmt::format(
      ".visible .entry {}(.param .u64 p) {{\n.reg .b64 a, b;\n.reg .b32 x, y;\n"
      "ld.param.u64 a, [p];\n{}\nret;\n}}\n",
      symbol, body);
}

std::string increment_ptx(const std::string& symbol) {
  return kernel_ptx(symbol, "atom.add.u32 x, [a], 1;");
}

void start_context() {
  CUcontext context = nullptr;
  MUST(CU(cuInit)(0));
  MUST(CU(cuDevicePrimaryCtxRetain)(&context, 0));
  MUST(CU(cuCtxSetCurrent)(context));
}

CUfunction load_kernel(const void* image, const char* symbol) {
  CUmodule module = nullptr;
  CUfunction kernel = nullptr;
  MUST(CU(cuModuleLoadData)(&module, image));
  MUST(CU(cuModuleGetFunction)(&kernel, module, symbol));
  return kernel;
}

CUfunction load_increment() {
  return load_kernel((ptx_header + increment_ptx()).c_str(), "increment");
}

CUdeviceptr upload(const Words& words) {
  CUdeviceptr address = 0;
  MUST(CU(cuMemAlloc)(&address, words.size() * 4));
  MUST(CU(cuMemcpyHtoD)(address, words.data(), words.size() * 4));
  return address;
}

std::uint32_t word_on_device(CUdeviceptr address) {
  std::uint32_t word = 0;
  MUST(CU(cuCtxSynchronize)());
  MUST(CU(cuMemcpyDtoH)(&word, address, sizeof word));
  return word;
}

CUresult launch(CUfunction kernel, CUdeviceptr argument, unsigned blocks, unsigned threads,
                CUstream stream) {
  void* parameter = &argument;
  return CU(cuLaunchKernel)(kernel, blocks, 1, 1, threads, 1, 1, 0, stream, &parameter, nullptr);
}

Outcome Recorded::run(const std::function<void()>& program) const {
  const ScopedVariable place(variable::recording, recording.folder());
  const ScopedVariable driver(variable::driver,
                              is_on_gpu ? installed_path("tests/libqueueing_gpu.so") : "");
  std::fflush(nullptr);
  return Child([&] {
           start_context();
           program();
           std::exit(0);
         })
      .finish({.seconds = 120});
}

void Recorded::run_quietly(const std::function<void()>& program) const {
  const Outcome outcome = run(program);
  EXPECT_TRUE(outcome.ending.succeeded()) << describe(outcome.ending);
  EXPECT_EQ(outcome.out + outcome.err, "");
}

std::vector<RecordedLaunch> Recorded::launches() const {
  std::vector<RecordedLaunch> all = recording.launches();
  std::ranges::sort(all, {},
                    [](const RecordedLaunch& each) { return std::tie(each.kernel, each.ordinal); });
  return all;
}

SeenKernel Recorded::seen(const std::string& kernel) const {
  SeenKernel sum{.kernel = kernel};
  for (const SeenKernel& each : recording.seen()) {
    if (each.kernel == kernel) {
      sum = {each.code, kernel, sum.launches + each.launches, each.obstacle};
    }
  }
  return sum;
}

Words Recorded::words(const std::string& data) const {
  const std::string bytes = recording.data(data);
  Words all(bytes.size() / 4);
  std::memcpy(all.data(), bytes.data(), all.size() * 4);
  return all;
}

std::vector<Words> Recorded::contents(const RecordedLaunch& launch) const {
  std::vector<Words> all;
  for (const RecordedMemory& memory : launch.memory) {
    all.push_back(words(memory.before));
  }
  return all;
}

INSTANTIATE_TEST_SUITE_P(Drivers, RecordedOnBoth, ::testing::Bool(),
                         [](const auto& run) { return run.param ? "gpu" : "emulator"; });

}  // namespace kerndiff::capture
