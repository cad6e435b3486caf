#include "harness/jit/signature.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <boost/core/demangle.hpp>

#include "harness/model/members.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t pointer_size = 8;

std::string tagged_name(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) {
    return symbol;
  }
  std::string name = boost::core::demangle(symbol.c_str());
  int depth = 0;
  while (!name.empty() && (name.back() == ')' || depth > 0)) {
    depth += static_cast<int>(name.back() == ')') - static_cast<int>(name.back() == '(');
    name.pop_back();
  }
  return name.starts_with("void ") ? name.substr(5) : name;
}

/// Numba's names have tags that say how a kernel was compiled.
std::string without_tags(std::string name) {
  static const RE2 tag(R"(\[abi:[^]]*\])", RE2::Latin1);
  RE2::GlobalReplace(&name, tag, "");
  return name;
}

std::string without_spaces(std::string name) {
  std::erase(name, ' ');
  return name;
}

std::string names_of_all(const std::vector<Kernel>& kernels, bool as_symbols) {
  std::vector<std::string> names;
  names.reserve(kernels.size());
  for (const Kernel& kernel : kernels) {
    names.push_back(as_symbols ? kernel.symbol : source_name(kernel.symbol));
  }
  return shortened(join(names, ", "), 300);
}

std::string describe(const Parameter& parameter) {
  if (parameter.is_pointer) {
    return "a pointer";
  }
  return parameter.ptx_type == "b8"
             ? "a struct of " + counted(parameter.size, "byte")
             : fmt::format("a .{} of {}", parameter.ptx_type, counted(parameter.size, "byte"));
}

std::string describe(const BufferSpec& argument) {
  if (!argument.by_value) {
    return "a buffer";
  }
  return fmt::format("{} of type {} ({})", counted(argument.count, "value"), name_of(argument.type),
                     counted(argument.count * size_of(argument.type), "byte"));
}

bool fits(const BufferSpec& argument, const Parameter& parameter) {
  // A .b type may be anything. Signs are not compared, since compilers write .u32 for int.
  const bool is_untyped = parameter.ptx_type.starts_with('b');
  const bool wants_float = parameter.ptx_type.starts_with('f');
  if (!argument.by_value) {
    return parameter.size == pointer_size && !wants_float;
  }
  return parameter.size == argument.count * size_of(argument.type) &&
         (is_untyped || wants_float == is_float(argument.type));
}

std::string misfit(const std::vector<BufferSpec>& arguments, const Kernel& kernel) {
  const std::string name = source_name(kernel.symbol);
  const std::vector<ParameterLayout> layouts = lay_out_parameters(arguments);
  if (layouts.size() != kernel.parameters.size()) {
    return fmt::format("kernel '{}' takes {}, but 'args' lists {}", name,
                       counted(kernel.parameters.size(), "parameter"), layouts.size());
  }
  for (std::size_t index = 0; index < layouts.size(); ++index) {
    const ParameterLayout& layout = layouts[index];
    const BufferSpec& argument = arguments[layout.first];
    const Parameter& parameter = kernel.parameters[index];
    if (layout.is_struct ? layout.size != parameter.size : !fits(argument, parameter)) {
      return fmt::format(
          "args[{}] '{}' is {}, but kernel '{}' takes {} there", layout.first, argument.name,
          layout.is_struct ? "in a struct of " + counted(layout.size, "byte") : describe(argument),
          name, describe(parameter));
    }
  }
  return {};
}

}  // namespace

std::string source_name(const std::string& symbol) {
  return without_tags(tagged_name(symbol));
}

KernelChoice choose_kernel(const Case& test_case, const std::vector<Kernel>& kernels,
                           std::string_view entry) {
  if (kernels.empty()) {
    return {.problem = fmt::format(
                "the source has no kernel to launch; {}",
                test_case.source().language == Language::nvvm_ir
                    ? "IR names one in !nvvm.annotations, and for the lto route in @llvm.used too"
                    : "a template needs an instantiation, or its arguments in 'kernel'")};
  }
  std::vector<Kernel> named;
  std::ranges::copy_if(kernels, std::back_inserter(named), [&](const Kernel& kernel) {
    if (!entry.empty()) {
      return kernel.symbol == entry;
    }
    return test_case.kernel.empty() || kernel.symbol == test_case.kernel ||
           without_spaces(source_name(kernel.symbol)) == without_spaces(test_case.kernel) ||
           without_spaces(tagged_name(kernel.symbol)) == without_spaces(test_case.kernel);
  });
  if (named.empty()) {
    return {.problem = fmt::format("there is no kernel '{}'; the source has {}", test_case.kernel,
                                   names_of_all(kernels, false))};
  }
  if (named.size() > 1) {
    const bool overloaded = !test_case.kernel.empty();
    return {.problem = "'kernel' must name one of " + names_of_all(named, overloaded)};
  }
  return {named[0].symbol, misfit(test_case.buffers, named[0])};
}

}  // namespace kerndiff
