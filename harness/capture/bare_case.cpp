#include "harness/capture/bare_case.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "harness/capture/program_files.hpp"
#include "harness/case/arch.hpp"
#include "harness/case/source.hpp"
#include "harness/jit/signature.hpp"
#include "harness/model/symbol_names.hpp"
#include "harness/scaffold/kernels.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::capture {
namespace {

bool any_file(const Code& code, const std::function<bool(const RecordedFile&)>& holds) {
  return std::ranges::any_of(code.units, [&](const Unit& unit) {
    return holds(unit.source) || std::ranges::any_of(unit.headers, holds);
  });
}

/// Each release has its own version of these, with other parameters and other launch shapes. A
/// project's own copy of the library stays the same.
bool is_toolkit_kernel(const Code& code, const std::string& name) {
  const bool is_of_library = name.starts_with("cub::") || name.starts_with("thrust::");
  return is_of_library && !any_file(code, [](const RecordedFile& file) {
           return file.path.ends_with("cub/config.cuh");
         });
}

/// The host code was built for one arch, and may have sized the launch to suit it.
bool is_bound_to_arch(const Code& code) {
  return arch_number(code.arch) > arch_number(portable_arch) ||
         any_file(code, [](const RecordedFile& file) {
           return file.text.find("__CUDA_ARCH") != std::string::npos;
         });
}

/// "scale" for "ns::scale<float>".
std::string identifier_in(std::string name) {
  name.erase(std::min(name.find_first_of("<["), name.size()));
  return name.substr(name.rfind(':') + 1);
}

std::string without_blanks(std::string text) {
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '&'; });
  return text;
}

/// Under NVRTC no host code instantiates a template, so the manifest must ask for it.
std::string kernel_name(const Code& code, const std::string& symbol) {
  std::string spoken = spoken_name(symbol);
  for (const std::string& expression : code.units[0].name_expressions) {
    if (identifier_in(without_blanks(expression)) == identifier_in(spoken) &&
        spoken.ends_with('>')) {
      return spoken;
    }
  }
  std::vector<std::string> symbols;
  std::ranges::transform(kernels_in(code.ptx), std::back_inserter(symbols), &Kernel::symbol);
  return lasting_name(symbol, symbols);
}

/// Why the compile does not give the kernel, or "".
std::string obstacle_in(Executor& executor, const BareCase& bare) {
  const Compilation code = executor.compile(bare.test_case, bare.setting);
  if (code.failure) {
    // A compiler's crash or hang is worth a case, if the unoptimised build can be replayed.
    const bool is_finding = (code.failure->kind == Failure::Kind::crash ||
                             code.failure->kind == Failure::Kind::timeout) &&
                            !executor.compile(bare.test_case, bare.setting, Build::debug).failure;
    return is_finding ? "" : code.failure->message;
  }
  return choose_kernel(bare.test_case.kernel, kernels_in(code.ptx), code).problem;
}

/// Whether its module has an external variable, or an external function that is not the driver's.
/// The unoptimised build has every call that any release may keep.
bool needs_other_units(Executor& executor, const BareCase& bare) {
  const Compilation code = plainest_code(executor, bare.test_case, bare.setting);
  static const RE2 variable(R"(\.extern\s+\.(global|const))");
  static const RE2 function(R"(\.extern\s+\.func\s*(?:\([^)]*\)\s*)?([\w$]+))");
  static const RE2 of_driver("vprintf|malloc|free|__assertfail");
  re2::StringPiece rest(code.ptx);
  for (std::string name; RE2::FindAndConsume(&rest, function, &name);) {
    if (!RE2::FullMatch(name, of_driver)) {
      return true;
    }
  }
  return RE2::PartialMatch(code.ptx, variable);
}

}  // namespace

std::variant<BareCase, Omission> bare_case_of(Executor& executor, Setting setting, const Code& code,
                                              const std::string& symbol, const Path& folder) {
  const std::string name = spoken_name(symbol);
  if (is_toolkit_kernel(code, name)) {
    return Omission{Unsuitable::library_kernel};
  }
  const Code all = with_unit_first(code, identifier_in(name));
  const bool is_bound = is_bound_to_arch(code) && code.units[0].language != Language::ptx;
  setting.target.arch = is_bound ? code.arch : std::string(portable_arch);
  const auto bare_with = [&](std::size_t unit_count) {
    BareCase bare{all, {.name = "captured"}, setting};
    bare.code.units.resize(unit_count);
    Case& test_case = bare.test_case;
    test_case.program = write_program(bare.code, folder);
    test_case.selector = test_case.source().path.filename();
    test_case.kernel = kernel_name(all, symbol);
    test_case.archs = is_bound ? std::vector{code.arch} : std::vector<std::string>{};
    test_case.routes = code.is_lto ? std::vector{Route::ptx, Route::lto} : std::vector<Route>{};
    return bare;
  };
  // A kernel of a large library seldom needs its other units, but may share variables with them.
  BareCase bare = bare_with(1);
  std::string obstacle = obstacle_in(executor, bare);
  if (all.units.size() > 1 && (!obstacle.empty() || needs_other_units(executor, bare))) {
    if (all.units.size() > source_count_limit) {
      return Omission{Unsuitable::no_compile,
                      fmt::format("it links {} units, and a case may have {}", all.units.size(),
                                  source_count_limit)};
    }
    bare = bare_with(all.units.size());
    obstacle = obstacle_in(executor, bare);
  }
  const std::string text = executor.compile(bare.test_case, setting).ptx;
  if (RE2::PartialMatch(text, R"(\.extern\s+\.func\s*\([^)]*\)\s*(__cudaCDP2|cuda[A-Z]))")) {
    return Omission{Unsuitable::device_runtime};
  }
  if (!obstacle.empty()) {
    return Omission{Unsuitable::no_compile, obstacle};
  }
  return bare;
}

}  // namespace kerndiff::capture
