#include "tests/ptx_loader/load_module.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "harness/emulator/extension.hpp"

namespace kerndiff::emulator::test {
namespace {

bool names_a_line(std::string_view message, std::string_view text) {
  constexpr std::string_view prefix = "line ";
  std::ptrdiff_t line = 0;
  if (message.starts_with(prefix)) {
    std::from_chars(message.data() + prefix.size(), message.data() + message.size(), line);
  }
  return line >= 1 && line <= std::ranges::count(text, '\n') + 1;
}

bool is_proper(const Load& load, std::string_view text) {
  switch (load.code) {
    case CUDA_SUCCESS:
      return true;
    case CUDA_ERROR_INVALID_PTX:
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
      return names_a_line(load.message, text);
    case CUDA_ERROR_NOT_SUPPORTED:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
      return !load.message.empty();
    default:
      return false;
  }
}

}  // namespace

Load load_module(const std::string& text) {
  CUcontext context = nullptr;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);

  CUmodule module = nullptr;
  Load load{cuModuleLoadData(&module, text.c_str())};
  KerndiffEmulatorReport report{};
  kerndiff_emulator_report(&report);
  load.message = report.message;
  cuDevicePrimaryCtxRelease(0);

  if (!is_proper(load, text)) {
    throw std::logic_error("improper answer " + std::to_string(load.code) + ": " + load.message);
  }
  return load;
}

}  // namespace kerndiff::emulator::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  kerndiff::emulator::test::load_module({data, data + size});
  return 0;
}
