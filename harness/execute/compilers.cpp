#include "harness/execute/compilers.hpp"

#include <algorithm>
#include <map>

#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "harness/toolkit/selection.hpp"

namespace kerndiff {
namespace {

/// Enough for all the builds of a case in two settings.
constexpr std::size_t compilations_for_each_thread = 8;

}  // namespace

Compilers::Compilers(const ExecutorOptions& options)
    : options_(options),
      code_(options.keeps_everything ? unlimited : compilations_for_each_thread * options.threads) {
}

const Compiler& Compilers::of(const Toolkit& toolkit) {
  return **compilers_.get(toolkit.nvrtc, [&] { return std::make_unique<const Compiler>(toolkit); });
}

Toolkit Compilers::reference_toolkit(const Case& test_case, const Toolkit& under_test) const {
  const std::string& version = test_case.reference_toolkit;
  const auto is_it = [&](const Toolkit& toolkit) { return toolkit.version.text() == version; };
  if (const auto found = std::ranges::find_if(options_.toolkits, is_it);
      found != options_.toolkits.end()) {
    return *found;
  }
  try {
    return is_it(under_test) ? under_test
                             : select_toolkits(version, built_in_catalogue(), ToolkitCache()).at(0);
  } catch (const Error& error) {
    throw Error("{}: reference_toolkit: {}", test_case.manifest.string(), error.what());
  }
}

Compilation Compilers::cached(const std::string& key, const std::function<Compilation()>& make) {
  return *code_.get(key, [&] { return options_.disk.get(key, make); });
}

Compilation Compilers::compile_with(const Toolkit& toolkit, const Case& test_case,
                                    const Setting& setting, Build build) {
  return of(toolkit).compile(with_options(test_case, setting.option_set), setting.target,
                             setting.limits.for_compile(test_case), build);
}

Compilation Compilers::compile(const Case& test_case, const Setting& setting, Build build) {
  Compilation code = cached(code_key(test_case, setting, build), [&] {
    return compile_with(setting.toolkit, test_case, setting, build);
  });
  if (options_.alter_code) {
    options_.alter_code(build, code);
  }
  return code;
}

Compilation Compilers::assemble(const Case& test_case, const Setting& setting,
                                const Compilation& code, Assembler assembler) {
  if (assembler == Assembler::none) {
    return {};
  }
  const std::string key =
      code_key(test_case, setting, Build::own) + ".assembled-" + digest(code.ptx);
  const Limits limits = setting.limits.for_compile(test_case);
  if (assembler == Assembler::toolkit) {
    // A staged run's code is for no particular GPU.
    const Setting portable{.driver = {.device = {.is_emulator = true}}, .target = setting.target};
    return cached(key, [&] {
      return of(setting.toolkit)
          .assemble(with_options(test_case, setting.option_set), machine_arch(portable, code), code,
                    limits);
    });
  }
  if (!expects(test_case, ErrorClass::load) && !unresolved_functions(code.ptx).empty()) {
    return {};  // The case is about a stage before the link.
  }
  const std::string& library = setting.driver.device.jit_file;
  const std::string arch = machine_arch(setting, code);
  return *code_.get(fmt::format("{} {} {}", key, arch, library), [&] {
    const auto jit =
        driver_jits_.get(library, [&] { return std::make_unique<const DriverJit>(library); });
    return (*jit)->assemble(code.ptx, arch, limits);
  });
}

Compilation Compilers::compile_reference(const Case& test_case, const Setting& setting,
                                         Build build) {
  // The toolkits under test share it. Only what it gives on a device is worth keeping in memory.
  const Setting shared{.target = setting.target, .limits = setting.limits};
  return options_.disk.get<Compilation>(code_key(test_case, shared, build) + ".reference", [&] {
    return of(reference_toolkit(test_case, setting.toolkit))
        .compile(test_case, setting.target, setting.limits.for_compile(test_case), build);
  });
}

std::optional<OtherRelease> Compilers::compile_elsewhere(const Case& test_case,
                                                         const Setting& setting) {
  const auto try_newest_first = [&]() -> std::optional<OtherRelease> {
    std::map<Version, Toolkit, std::greater<>> others;
    for (const std::vector<Toolkit>& toolkits : {options_.toolkits, ToolkitCache().list()}) {
      for (const Toolkit& toolkit : toolkits) {
        others.emplace(toolkit.version, toolkit);
      }
    }
    others.erase(setting.toolkit.version);
    for (const auto& [version, toolkit] : others) {
      try {
        Compilation code = compile_with(toolkit, test_case, setting, Build::debug);
        if (!code.failure) {
          return OtherRelease{version.text(), std::move(code)};
        }
      } catch (const BrokenToolkit&) {
        continue;  // Nobody asked to use it.
      }
    }
    return std::nullopt;
  };
  return options_.disk.get<std::optional<OtherRelease>>(
      code_key(test_case, setting, Build::debug) + ".elsewhere", try_newest_first);
}

}  // namespace kerndiff
