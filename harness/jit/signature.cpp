#include "harness/jit/signature.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/model/steps.hpp"
#include "harness/model/symbol_names.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

std::string without_spaces(std::string name) {
  std::erase(name, ' ');
  return name;
}

bool goes_by(const std::string& symbol, const std::string& name) {
  const std::string wanted = without_spaces(name);
  return symbol == name || without_spaces(source_name(symbol)) == wanted ||
         without_spaces(tagged_name(symbol)) == wanted;
}

/// A name may leave out made-up namespaces, unless it is another's whole name. A symbol from
/// another folder or release may have other ones.
template <class Named>
std::vector<Named> all_named(const std::vector<Named>& all, const std::string& name) {
  std::vector<Named> exact;
  std::vector<Named> shortened_names;
  const std::string wanted = without_spaces(spoken_signature(name));
  for (const Named& one : all) {
    if (name.empty() || goes_by(one.symbol, name)) {
      exact.push_back(one);
    } else if (without_spaces(spoken_name(one.symbol)) == wanted ||
               without_spaces(spoken_signature(one.symbol)) == wanted) {
      shortened_names.push_back(one);
    }
  }
  return exact.empty() ? shortened_names : exact;
}

template <class Named>
std::string names_of_all(const std::vector<Named>& all, bool as_symbols = false) {
  std::vector<std::string> names;
  for (const Named& one : all) {
    names.push_back(as_symbols ? one.symbol : source_name(one.symbol));
  }
  return names.empty() ? "none" : shortened(join(names, ", "), 300);
}

std::string describe(const Parameter& parameter) {
  if (parameter.is_pointer) {
    return "a pointer";
  }
  return parameter.ptx_type == "b8"
             ? "a struct of " + counted(parameter.size, "byte")
             : fmt::format("a .{} of {}", parameter.ptx_type, counted(parameter.size, "byte"));
}

bool fits(const PackedArgument& argument, const Parameter& parameter) {
  // A .b type may be anything. Signs are not compared, since compilers write .u32 for int.
  const bool is_untyped = parameter.ptx_type.starts_with('b');
  const bool wants_float = parameter.ptx_type.starts_with('f');
  return parameter.size == argument.contents.bytes.size() &&
         (argument.kind == PackedArgument::Kind::structure || is_untyped ||
          wants_float == is_float(argument.contents.type));
}

std::string misfit(const Case& test_case, std::size_t step, const Kernel& kernel) {
  const std::string name = source_name(kernel.symbol);
  if (const std::size_t count = arguments_of(test_case, step).size();
      count != kernel.parameters.size()) {
    return fmt::format("kernel '{}' takes {}, but 'args' lists {}", name,
                       counted(kernel.parameters.size(), "parameter"), count);
  }
  auto parameter = kernel.parameters.begin();
  for (const PackedArgument& argument : pack_arguments(test_case, step)) {
    if (!fits(argument, *parameter)) {
      return fmt::format("{} is {}, but kernel '{}' takes {} there", argument.label,
                         argument.describe(), name, describe(*parameter));
    }
    ++parameter;
  }
  return {};
}

std::string bind_variable(const Case& test_case, const BufferSpec& buffer,
                          const std::vector<ModuleVariable>& variables, Symbols& symbols) {
  const std::vector<ModuleVariable> named = all_named(variables, buffer.variable);
  if (named.size() > 1) {
    return "it must name one of " + names_of_all(named, true);
  }
  const auto found = named.begin();
  if (named.empty()) {
    return fmt::format("there is no __device__ or __constant__ variable '{}'; the source has {}",
                       buffer.variable, names_of_all(variables));
  }
  if (const std::size_t size = buffer.count * size_of(buffer.type); size > found->size) {
    return fmt::format("'{}' has {}, but the buffer has {}", buffer.variable,
                       counted(found->size, "byte"), size);
  }
  if (found->space == ptx::Space::constant && referenced_buffers(test_case).contains(buffer.name)) {
    return fmt::format("'{}' is __constant__, so a kernel cannot take its address from the host",
                       buffer.variable);
  }
  symbols.variables[buffer.variable] = found->symbol;
  return {};
}

}  // namespace

KernelChoice choose_kernel(const std::string& name, const std::vector<Kernel>& kernels,
                           const Compilation& code) {
  const auto instantiated = code.instantiations.find(name);
  const std::vector<Kernel> named =
      all_named(kernels, instantiated != code.instantiations.end() ? instantiated->second : name);
  if (named.empty()) {
    return {.problem = fmt::format("there is no kernel '{}'; the source has {}", name,
                                   names_of_all(kernels))};
  }
  if (named.size() > 1) {
    return {.problem = "'kernel' must name one of " + names_of_all(named, !name.empty())};
  }
  return {named[0].symbol};
}

Binding bind_symbols(const Case& test_case, const Compilation& code) {
  const std::vector<Kernel> kernels = kernels_in(code.ptx);
  if (kernels.empty()) {
    return {.problem = fmt::format(
                "the source has no kernel to launch; {}",
                test_case.source().language == Language::nvvm_ir
                    ? "IR names one in !nvvm.annotations, and for the lto route in @llvm.used too"
                    : "a template needs an instantiation, or its arguments in 'kernel'")};
  }
  Binding binding;
  for (std::size_t step = 0; step < test_case.steps.size(); ++step) {
    auto [symbol, problem] = choose_kernel(kernel_of(test_case, step), kernels, code);
    if (problem.empty()) {
      problem = misfit(test_case, step, *std::ranges::find(kernels, symbol, &Kernel::symbol));
    }
    if (!problem.empty()) {
      const bool is_listed = test_case.steps.size() > 1 || !test_case.steps[0].kernel.empty();
      return {.problem = (is_listed ? fmt::format("steps[{}]: ", step) : "") + problem};
    }
    if (const auto cluster = std::ranges::find(kernels, symbol, &Kernel::symbol)->cluster) {
      binding.symbols.clusters[symbol] = *cluster;
    }
    binding.symbols.kernels.push_back(std::move(symbol));
  }
  std::optional<std::vector<ModuleVariable>> variables;
  for (const BufferSpec& buffer : test_case.buffers) {
    if (buffer.variable.empty()) {
      continue;
    }
    if (!variables) {
      variables = variables_in(code.ptx);
    }
    if (const std::string problem = bind_variable(test_case, buffer, *variables, binding.symbols);
        !problem.empty()) {
      return {.problem = fmt::format("{}.variable: {}", buffer.place, problem)};
    }
  }
  return binding;
}

}  // namespace kerndiff
