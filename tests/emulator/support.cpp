#include "tests/emulator/support.hpp"

#include <fmt/core.h>
#include <cstdlib>
#include <cstring>

namespace kerndiff::emulator::test {
namespace {

CUresult load_and_launch(const std::string& ptx, CUdeviceptr buffer, Shape shape) {
  CUmodule module = nullptr;
  if (const CUresult code = cuModuleLoadData(&module, ptx.c_str()); code != CUDA_SUCCESS) {
    return code;
  }
  CUfunction function = nullptr;
  if (const CUresult code = cuModuleGetFunction(&function, module, "k"); code != CUDA_SUCCESS) {
    return code;
  }
  std::array<void*, 1> arguments{&buffer};
  const CUresult code =
      cuLaunchKernel(function, shape.blocks / shape.grid_rows, shape.grid_rows, 1,
                     shape.threads / shape.rows / shape.layers, shape.rows, shape.layers,
                     shape.shared_bytes, nullptr, arguments.data(), nullptr);
  return code == CUDA_SUCCESS ? cuCtxSynchronize() : code;
}

/// Each thread has a record of four operands, and its result replaces the first.
std::string elementwise_kernel(const std::string& code, bool diverges) {
  std::string body = "mad.wide.u32 %rd0, %thread, 32, %data;\n";
  for (unsigned offset = 0; const char name : {'a', 'b', 'c', 'e'}) {
    body += fmt::format(R"(
        .reg .b16 {0}16; .reg .b32 {0}32; .reg .b64 {0}64; .reg .pred {0}p;
        ld.b16 {0}16, [%rd0+{1}]; ld.b32 {0}32, [%rd0+{1}]; ld.b64 {0}64, [%rd0+{1}];
        setp.ne.b32 {0}p, {0}32, 0;)",
                        name, offset);
    offset += 8;
  }
  body += ".reg .b16 d16; .reg .b32 d32; .reg .b64 d64; .reg .pred dp; st.b64 [%rd0], 0;\n";
  if (diverges) {
    body += fmt::format(
        "and.b32 %r9, %thread, 1; setp.eq.u32 %p9, %r9, 0; @%p9 bra even;"
        "{{ {}; }} bra done;",
        code);
  }
  body += fmt::format("even: {{ {}; }} done:\n", code);
  for (const char* width : {"16", "32", "64"}) {
    if (code.find(fmt::format(" d{}", width)) != std::string::npos) {
      return kernel(body + fmt::format("st.b{0} [%rd0], d{0};", width));
    }
  }
  return kernel(body + "@dp st.b32 [%rd0], 1;");
}

std::vector<std::uint64_t> evaluate_once(const std::string& code,
                                         const std::vector<Operands>& operands, bool diverges) {
  const auto threads = static_cast<unsigned>(std::min<std::size_t>(operands.size(), 100));
  const auto blocks = static_cast<unsigned>((operands.size() + threads - 1) / threads);
  Words data(std::size_t{threads} * blocks * 8);
  std::memcpy(data.data(), operands.data(), operands.size() * sizeof(Operands));
  const Result result = run(elementwise_kernel(code, diverges), data, {threads, blocks});
  EXPECT_EQ(result.code, CUDA_SUCCESS) << code << ": " << result.message;
  std::vector<std::uint64_t> values(operands.size());
  for (std::size_t index = 0; index < values.size() && !result.data.empty(); ++index) {
    std::memcpy(&values[index], &result.data[index * 8], sizeof(std::uint64_t));
  }
  return values;
}

}  // namespace

ScopedContext::ScopedContext() {
  CUcontext context = nullptr;
  EXPECT_EQ(cuInit(0), CUDA_SUCCESS);
  EXPECT_EQ(cuDevicePrimaryCtxRetain(&context, 0), CUDA_SUCCESS);
  EXPECT_EQ(cuCtxSetCurrent(context), CUDA_SUCCESS);
}

ScopedContext::~ScopedContext() {
  cuDevicePrimaryCtxRelease(0);
}

ScopedVariable::ScopedVariable(const char* name, const char* value) : name_(name) {
  setenv(name, value, 1);
}

ScopedVariable::~ScopedVariable() {
  unsetenv(name_);
}

std::string kernel(const std::string& body, const std::string& declarations) {
  return fmt::format(R"(.version 8.8
.target sm_80
.address_size 64
{}
.visible .entry k(.param .u64 buffer) {{
  .reg .b32 %r<10>, %thread; .reg .b16 %rs<10>; .reg .b64 %rd<10>, %data, %mine; .reg .pred %p<10>;
  ld.param.u64 %data, [buffer];
  mad.lo.u32 %thread, %ctaid.x, %ntid.x, %tid.x;
  mad.wide.u32 %mine, %thread, 4, %data;
{}
}})",
                     declarations, body);
}

Result run(const std::string& ptx, Words data, Shape shape) {
  const ScopedContext context;
  const std::size_t bytes = data.size() * sizeof(std::uint32_t);
  CUdeviceptr buffer = 0;
  EXPECT_EQ(cuMemAlloc(&buffer, bytes), CUDA_SUCCESS);
  EXPECT_EQ(cuMemcpyHtoD(buffer, data.data(), bytes), CUDA_SUCCESS);
  const CUresult code = load_and_launch(ptx, buffer, shape);

  KerndiffEmulatorReport report{};
  kerndiff_emulator_report(&report);
  Result result{code,
                report.message,
                report.unspecified,
                report.faulting_threads,
                report.approximated,
                report.fusable,
                report.hazard,
                report.barriers};
  if (code == CUDA_SUCCESS) {
    EXPECT_EQ(cuMemcpyDtoH(data.data(), buffer, bytes), CUDA_SUCCESS);
    result.data = std::move(data);
  }
  return result;
}

Words results_of(const std::string& body, Shape shape, const std::string& declarations) {
  const Result result = run(kernel(body + "\nst.u32 [%mine], %r0;", declarations),
                            Words(std::size_t{shape.threads} * shape.blocks), shape);
  EXPECT_EQ(result.code, CUDA_SUCCESS) << result.message;
  return result.data;
}

Words tabulate(unsigned count, const std::function<std::uint32_t(unsigned)>& element) {
  Words words(count);
  for (unsigned index = 0; index < count; ++index) {
    words[index] = element(index);
  }
  return words;
}

std::vector<std::uint64_t> evaluate(const std::string& code,
                                    const std::vector<Operands>& operands) {
  std::vector<std::uint64_t> values = evaluate_once(code, operands, false);
  for (const char* target : {"portable", "avx2", "avx512"}) {
    const ScopedVariable limit(variable::simd, target);
    EXPECT_EQ(evaluate_once(code, operands, true), values) << code << " on " << target;
  }
  return values;
}

void expect_examples(const std::vector<Example>& examples) {
  for (const auto& [code, operands, expected] : examples) {
    EXPECT_EQ(fmt::format("{:#x}", evaluate(code, {operands}).front()),
              fmt::format("{:#x}", expected))
        << fmt::format("{} on {:#x}, {:#x}, {:#x}", code, operands[0], operands[1], operands[2]);
  }
}

}  // namespace kerndiff::emulator::test
