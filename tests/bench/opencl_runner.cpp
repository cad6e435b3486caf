#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include "harness/support/error.hpp"
#include "tests/bench/runner.hpp"

namespace kerndiff::bench {
namespace {

cl::Device device_of(const std::string& platform_name) {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    if (platform.getInfo<CL_PLATFORM_NAME>() == platform_name) {
      std::vector<cl::Device> devices;
      platform.getDevices(CL_DEVICE_TYPE_CPU, &devices);
      return devices.at(0);
    }
  }
  throw Error("there is no OpenCL platform named {}: use ci/bench", platform_name);
}

class OpenClRunner : public Runner {
 public:
  OpenClRunner(const cl::Device& device, const std::string& source, const Workload& workload)
      : workload_(workload),
        context_(device),
        queue_(context_, device),
        kernel_(cl::Program(context_, source, true), workload.kernel.c_str()),
        out_(context_, CL_MEM_WRITE_ONLY, workload.threads() * sizeof(std::uint32_t)),
        in_(queue_, workload.input.begin(), workload.input.end(), true) {
    queue_.enqueueFillBuffer(out_, cl_uint{0}, 0, workload.threads() * sizeof(std::uint32_t));
    kernel_.setArg(0, out_);
    kernel_.setArg(1, in_);
  }

  void launch() override {
    const auto [width, height] = workload_.block;
    queue_.enqueueNDRangeKernel(
        kernel_, cl::NullRange,
        {std::size_t{workload_.grid[0]} * width, std::size_t{workload_.grid[1]} * height},
        {width, height});
    queue_.finish();
  }

  Words output() override {
    Words words(workload_.threads());
    cl::copy(queue_, out_, words.begin(), words.end());
    return words;
  }

 private:
  const Workload& workload_;
  cl::Context context_;
  cl::CommandQueue queue_;
  cl::Kernel kernel_;
  cl::Buffer out_;
  cl::Buffer in_;
};

}  // namespace

std::unique_ptr<Runner> on_pocl(const std::string& source, const Workload& workload) {
  return std::make_unique<OpenClRunner>(device_of("Portable Computing Language"), source, workload);
}

}  // namespace kerndiff::bench
