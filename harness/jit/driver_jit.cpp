#include "harness/jit/driver_jit.hpp"

#include <fmt/core.h>

#include "harness/jit/steps.hpp"

namespace kerndiff {
namespace {

/// The library's own statuses are coarser than the driver's.
void give_code_of_driver(Failure& failure, const std::string& arch) {
  const auto says = [&](std::string_view words) {
    return failure.message.find(words) != std::string::npos;
  };
  const auto set = [&](int code, const char* name, std::string why_skipped) {
    failure.code = code;
    failure.code_name = name;
    if (!why_skipped.empty()) {
      failure.kind = Failure::Kind::not_applicable;
      failure.further_messages.push_back(std::exchange(failure.message, std::move(why_skipped)));
    }
  };
  if (says("Unsupported .version")) {
    set(222, "CUDA_ERROR_UNSUPPORTED_PTX_VERSION", "the PTX is newer than the driver");
  } else if (says("Missing .version directive")) {
    set(200, "CUDA_ERROR_INVALID_IMAGE", "");  // A load does not take such text for PTX at all.
  } else if (says("is not defined for option 'gpu-name'")) {
    set(0, "", "the driver lacks " + arch);
  } else {
    set(218, "CUDA_ERROR_INVALID_PTX", "");
  }
}

}  // namespace

DriverJit::DriverJit(const std::string& library)
    : server_({.arguments = {installed_path("libexec/kerndiff/kerndiff-compiler"), library, ""},
               .has_fixed_addresses = true}) {}

Compilation DriverJit::assemble(const std::string& ptx, const std::string& arch,
                                const Limits& limits) const {
  const Toolkit none;
  JitCalls steps(none, server_, limits);
  JitReply reply = steps.run({.library = Library::driver_jit,
                              .inputs = {{"", Form::ptx, ptx}},
                              .compiles = {{"--gpu-name=" + arch, "--verbose"}},
                              .output = Form::cubin});
  Compilation code = steps.finish({.cubin = std::move(reply.output)});
  if (code.failure && code.failure->kind == Failure::Kind::reported) {
    give_code_of_driver(*code.failure, arch);
  }
  return code;
}

}  // namespace kerndiff
