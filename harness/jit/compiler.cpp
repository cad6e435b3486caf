#include "harness/jit/compiler.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "harness/case/source.hpp"
#include "harness/jit/refusals.hpp"
#include "harness/jit/routes.hpp"
#include "harness/jit/signature.hpp"
#include "harness/model/steps.hpp"
#include "harness/ptx/interface.hpp"

namespace kerndiff {
namespace {

/// With no more for each thread, any card holds as many warps as it can.
constexpr std::uint64_t registers_at_full_occupancy = 32;

/// The first of libdevice's functions that the case's IR declares, or "".
std::string first_libdevice_function(const Case& test_case) {
  static const RE2 declaration(R"((?m)^\s*declare\b[^@\n]*@"?(__nv_\w+))", RE2::Latin1);
  std::string name;
  for (const Source& source : test_case.program.sources) {
    if (name.empty() && source.language == Language::nvvm_ir) {
      RE2::PartialMatch(source.text, declaration, &name);
    }
  }
  return name;
}

bool rejects_name_expression(const Compilation& compilation) {
  return compilation.failure && compilation.failure->cause &&
         compilation.failure->cause->file == "__nv_name_map";
}

}  // namespace

Compiler::Compiler(Toolkit toolkit)
    : toolkit_(std::move(toolkit)),
      server_(start_compiler(toolkit_)),
      nvrtc_(check_nvrtc(toolkit_, server_)) {}

const Checkup& Compiler::check(Part part) const {
  constexpr std::array checks{check_nvvm, check_libdevice, check_nvjitlink};
  const std::lock_guard lock(mutex_);
  if (!checkups_.contains(part)) {
    checkups_.emplace(part,
                      checks[static_cast<std::size_t>(part)](toolkit_, server_, usual_arch()));
  }
  return checkups_.at(part);
}

const NvccFacts& Compiler::nvcc() const {
  const std::lock_guard lock(mutex_);
  if (!nvcc_) {
    nvcc_ = check_nvcc(toolkit_, usual_arch());
  }
  return *nvcc_;
}

int Compiler::usual_arch() const {
  constexpr int ampere = 80;
  return std::clamp(ampere, nvrtc_.archs.front(), nvrtc_.archs.back());
}

std::vector<Checkup> Compiler::check_all() const {
  std::vector<Checkup> all{{.part = "NVRTC", .finding = toolkit_.nvrtc},
                           {.part = "builtins", .finding = toolkit_.builtins()},
                           check(Part::nvvm)};
  all[0].loaded_files = nvrtc_.loaded_files;
  if (all.back().health == Health::usable) {
    all.push_back(check(Part::libdevice));
  }
  all.push_back(check(Part::nvjitlink));
  if (!toolkit_.nvcc.empty()) {
    all.push_back(nvcc().checkup);
  }
  return all;
}

std::vector<std::string> Compiler::loaded_files() const {
  std::vector<std::string> files = nvrtc_.loaded_files;
  const std::lock_guard lock(mutex_);
  for (const auto& [part, checkup] : checkups_) {
    for (const std::string& file : checkup.loaded_files) {
      if (std::ranges::count(files, file) == 0) {
        files.push_back(file);
      }
    }
  }
  if (nvcc_) {
    std::ranges::copy(nvcc_->checkup.loaded_files, std::back_inserter(files));
  }
  return files;
}

void Compiler::require_libdevice(const Case& test_case) const {
  Checkup checkup = check(Part::libdevice);
  if (checkup.health == Health::usable) {
    return;
  }
  if (toolkit_.libdevice.empty()) {
    // IR that calls none of its functions does as well without it.
    const std::string function = first_libdevice_function(test_case);
    if (function.empty()) {
      return;
    }
    checkup.finding = fmt::format("unresolved function '{}' in case {}: {}", function,
                                  test_case.name, checkup.finding);
  }
  throw BrokenToolkit(toolkit_, checkup);
}

std::string Compiler::prepare(const Case& test_case, Route route) const {
  if (route == Route::lto && uses_only(test_case, Language::ptx)) {
    return "PTX has no IR to optimise at link time";
  }
  std::vector<Checkup> needed;
  if (test_case.program.uses_nvcc()) {
    refuse_shell_text(test_case);
    needed.push_back(nvcc().checkup);
  }
  for (const Component component : components_for(test_case, route)) {
    needed.push_back(check(component == Component::nvvm ? Part::nvvm : Part::nvjitlink));
  }
  for (const Checkup& checkup : needed) {
    if (checkup.health == Health::broken) {
      throw BrokenToolkit(toolkit_, checkup);
    }
    if (checkup.health != Health::usable) {
      const bool adds_remedy = checkup.health == Health::absent && !checkup.remedy.empty();
      return checkup.finding + (adds_remedy ? "; " + checkup.remedy : "");
    }
  }
  if (uses(test_case, Language::nvvm_ir) && !test_case.program.withholds_libdevice) {
    require_libdevice(test_case);
  }
  return {};
}

Compilation Compiler::compile(const Case& test_case, const Target& target, const Limits& limits,
                              Build build) const {
  if (std::string reason = prepare(test_case, target.route); !reason.empty()) {
    return {.failure =
                Failure{.kind = Failure::Kind::not_applicable, .message = std::move(reason)}};
  }
  const Order order{toolkit_, test_case, target, build,
                    test_case.program.uses_nvcc() ? nvcc().host_compiler : ""};
  const auto follow = [&](const std::vector<std::string>& name_expressions) {
    JitCalls steps(toolkit_, server_, limits);
    return follow_route(order, name_expressions, steps);
  };
  const std::vector<std::string> expressions = name_expressions_of(test_case);
  Compilation compilation = follow(expressions);
  if (rejects_name_expression(compilation)) {
    // A kernel that the source instantiates may go by a name that is no expression.
    Compilation plain = follow({});
    const std::vector<Kernel> kernels = kernels_in(plain.ptx);
    if (std::ranges::all_of(expressions, [&](const std::string& name) {
          return choose_kernel(name, kernels, plain).problem.empty();
        })) {
      compilation = std::move(plain);
    }
  }
  if (compilation.failure) {
    explain_if_unresolved(order, compilation);
    mark_if_lacking(order, nvrtc_.archs, *compilation.failure);
  }
  return compilation;
}

bool Compiler::has_linker() const {
  return check(Part::nvjitlink).health == Health::usable;
}

Compilation Compiler::assemble(const Case& test_case, const std::string& arch,
                               const Compilation& code, const Limits& limits) const {
  if (!unresolved_functions(code.ptx).empty()) {
    return {};  // The case is about a stage before the link.
  }
  const Case module{.program = {{{Path(test_case.source().path).replace_extension(".ptx"), code.ptx,
                                  Language::ptx}}}};
  // Without nvJitLink, the only ptxas is the one inside NVRTC.
  if (!has_linker() && !components_for(test_case, Route::cubin).empty()) {
    return {};
  }
  Compilation assembled = compile(has_linker() ? module : test_case, {arch, Route::cubin}, limits);
  if (assembled.failure && assembled.failure->kind == Failure::Kind::not_applicable) {
    return {};
  }
  if (!has_linker()) {
    // It has compiled the source a second time.
    assembled.usage.cpu_seconds =
        std::max(assembled.usage.cpu_seconds - code.usage.cpu_seconds, 0.0);
  } else if (components_for(test_case, Route::cubin).empty() &&
             std::ranges::any_of(assembled.resources, [](const auto& kernel) {
               return kernel.second.registers > registers_at_full_occupancy;
             })) {
    // nvJitLink makes relocatable code, whose registers are not those of a whole program.
    if (Compilation whole = compile(test_case, {arch, Route::cubin}, limits); !whole.failure) {
      assembled.resources = std::move(whole.resources);
    }
  }
  return assembled;
}

}  // namespace kerndiff
