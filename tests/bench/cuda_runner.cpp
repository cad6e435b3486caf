#include <cuda.h>
#include <nvrtc.h>
#include <cstdlib>

#include "harness/emulator/extension.hpp"
#include "harness/support/shared_library.hpp"
#include "harness/toolkit/install.hpp"
#include "tests/bench/runner.hpp"

namespace kerndiff::bench {
namespace {

void check(int status) {
  if (status != 0) {
    throw Error("a CUDA call gave error {}", status);
  }
}

SharedLibrary load_nvrtc() {
  const std::vector<Toolkit> toolkits = ToolkitCache().list();
  if (toolkits.empty()) {
    throw Error("no toolkit is installed");
  }
  const SharedLibrary builtins(toolkits.back().builtins());
  return SharedLibrary(toolkits.back().nvrtc);
}

class EmulatorRunner : public Runner {
 public:
  EmulatorRunner(const std::string& ptx, const Workload& workload) : workload_(workload) {
    CUcontext context = nullptr;
    check(cuInit(0));
    check(cuDevicePrimaryCtxRetain(&context, 0));
    check(cuCtxSetCurrent(context));
    check(cuModuleLoadData(&module_, ptx.c_str()));
    check(cuModuleGetFunction(&kernel_, module_, workload.kernel.c_str()));
    const std::size_t input_bytes = workload.input.size() * sizeof(std::uint32_t);
    check(cuMemAlloc(&out_, workload.outputs() * sizeof(std::uint32_t)));
    check(cuMemsetD32(out_, 0, workload.outputs()));
    check(cuMemAlloc(&in_, input_bytes));
    check(cuMemcpyHtoD(in_, workload.input.data(), input_bytes));
  }

  ~EmulatorRunner() override {
    cuMemFree(in_);
    cuMemFree(out_);
    cuModuleUnload(module_);
    cuDevicePrimaryCtxRelease(0);
  }

  void launch() override {
    std::array<void*, 2> arguments{&out_, &in_};
    check(cuLaunchKernel(kernel_, workload_.grid[0], workload_.grid[1], 1, workload_.block[0],
                         workload_.block[1], 1, 0, nullptr, arguments.data(), nullptr));
    check(cuCtxSynchronize());
    // The search stops at its first finding, which would flatter its time.
    KerndiffEmulatorReport report{};
    kerndiff_emulator_report(&report);
    if (*report.hazard != '\0') {
      throw Error("{}", report.hazard);
    }
  }

  Words output() override {
    Words words(workload_.outputs());
    check(cuMemcpyDtoH(words.data(), out_, words.size() * sizeof(std::uint32_t)));
    return words;
  }

 private:
  const Workload& workload_;
  CUmodule module_ = nullptr;
  CUfunction kernel_ = nullptr;
  CUdeviceptr out_ = 0;
  CUdeviceptr in_ = 0;
};

}  // namespace

std::string compile_to_ptx(const std::string& source) {
  static const SharedLibrary nvrtc = load_nvrtc();
  const char* const option = "-arch=compute_80";
  nvrtcProgram program = nullptr;
  std::size_t size = 0;
  check(KERNDIFF_IMPORT(nvrtc, nvrtcCreateProgram)(&program, source.c_str(), "kernels.cu", 0,
                                                   nullptr, nullptr));
  check(KERNDIFF_IMPORT(nvrtc, nvrtcCompileProgram)(program, 1, &option));
  check(KERNDIFF_IMPORT(nvrtc, nvrtcGetPTXSize)(program, &size));
  std::string ptx(size, '\0');
  check(KERNDIFF_IMPORT(nvrtc, nvrtcGetPTX)(program, ptx.data()));
  check(KERNDIFF_IMPORT(nvrtc, nvrtcDestroyProgram)(&program));
  return ptx;
}

std::unique_ptr<Runner> on_emulator(const std::string& ptx, const Workload& workload,
                                    bool checks_all, const char* threads) {
  setenv(emulator::variable::threads, threads, 1);
  setenv(emulator::variable::hazards, checks_all ? "1" : "0", 1);
  setenv(emulator::variable::coverage, checks_all ? "1" : "0", 1);
  return std::make_unique<EmulatorRunner>(ptx, workload);
}

}  // namespace kerndiff::bench
