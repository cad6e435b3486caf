#include "reference/worker/library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>
#include <boost/core/demangle.hpp>

#include "harness/support/text.hpp"
#include "reference/worker/report.hpp"

namespace kerndiff {
namespace {

[[noreturn]] void report_load_error() {
  const std::string cause = dlerror();
  constexpr std::string_view undefined = "undefined symbol: ";
  if (const std::size_t start = cause.find(undefined); start != std::string::npos) {
    report_problem(
        ReferenceProblem::Kind::no_host_build,
        "the host has no definition of " + boost::core::demangle(&cause[start + undefined.size()]));
  }
  report_problem(
      ReferenceProblem::Kind::cannot_run,
      fmt::format("cannot load the host build: {}; delete that file, or set KERNDIFF_CACHE to a "
                  "folder that allows programs",
                  printable(cause)));
}

std::string describe_parameter(const runtime::Parameter& parameter) {
  constexpr auto kinds =
      std::to_array<std::string_view>({"a pointer", "an integer", "a float", "a struct"});
  const std::string_view kind = kinds[static_cast<std::size_t>(parameter.kind)];
  return parameter.kind == runtime::ParameterKind::pointer
             ? std::string(kind)
             : fmt::format("{} of {}", kind, counted(parameter.size, "byte"));
}

bool fits(const PackedArgument& argument, const runtime::Parameter& parameter) {
  using enum runtime::ParameterKind;
  if (argument.contents.bytes.size() != parameter.size) {
    return false;
  }
  if (argument.kind == PackedArgument::Kind::value) {
    const bool is_null = !is_float(argument.contents.type) &&
                         argument.contents.bytes.find_first_not_of('\0') == std::string::npos;
    return parameter.kind == object || (parameter.kind == pointer && is_null) ||
           parameter.kind == (is_float(argument.contents.type) ? floating : integer);
  }
  // A program may pass an address as an integer, such as a CUdeviceptr, or wrapped in a struct.
  return argument.kind == PackedArgument::Kind::structure || parameter.kind != floating;
}

}  // namespace

HostLibrary::HostLibrary(const std::string& path) : handle_(dlopen(path.c_str(), RTLD_NOW)) {
  if (handle_ == nullptr) {
    report_load_error();
  }
}

void* HostLibrary::find(const std::string& symbol) const {
  void* function = dlsym(handle_, export_name(symbol).c_str());
  if (function == nullptr) {
    report_load_error();
  }
  return function;
}

runtime::Kernel HostLibrary::kernel_for(const ScriptStep& step) const {
  const runtime::Kernel kernel = reinterpret_cast<runtime::Kernel (*)()>(find(step.kernel))();
  if (step.arguments.size() != kernel.parameter_count) {
    report_problem(
        ReferenceProblem::Kind::invalid_case,
        fmt::format("the kernel takes {}, but `args` has {}",
                    counted(kernel.parameter_count, "parameter"), step.arguments.size()));
  }
  for (std::size_t index = 0; index < kernel.parameter_count; ++index) {
    if (const PackedArgument& argument = step.arguments[index];
        !fits(argument, kernel.parameters[index])) {
      report_problem(
          ReferenceProblem::Kind::invalid_case,
          fmt::format("{} is {}, but the kernel takes {} there", argument.label,
                      argument.describe(), describe_parameter(kernel.parameters[index])));
    }
  }
  return kernel;
}

std::span<char> HostLibrary::storage_of(const ScriptBuffer& buffer) const {
  const runtime::Variable variable =
      reinterpret_cast<runtime::Variable (*)()>(find(buffer.variable))();
  if (variable.is_const && !buffer.keeps_initial_value) {
    report_problem(
        ReferenceProblem::Kind::invalid_case,
        fmt::format("the variable of '{}' is const, so it cannot be given an input", buffer.name));
  }
  if (variable.size < buffer.contents.bytes.size()) {
    report_problem(ReferenceProblem::Kind::no_host_build,
                   fmt::format("the variable of '{}' is smaller on the host", buffer.name));
  }
  return {static_cast<char*>(const_cast<void*>(variable.address)), buffer.contents.bytes.size()};
}

}  // namespace kerndiff
