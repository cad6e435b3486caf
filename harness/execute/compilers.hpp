#pragma once

#include <memory>
#include <optional>
#include <string>

#include "harness/execute/assembly.hpp"
#include "harness/execute/executor_options.hpp"
#include "harness/execute/memo.hpp"
#include "harness/jit/compiler.hpp"
#include "harness/jit/driver_jit.hpp"

namespace kerndiff {

/// An executor's compilers, and the code that they have made. Several threads may use it at once.
class Compilers {
 public:
  /// `options` must outlive it.
  explicit Compilers(const ExecutorOptions& options);

  /// It starts on first use, and then stays. Throws BrokenToolkit.
  const Compiler& of(const Toolkit& toolkit);

  /// The case's `reference_toolkit`. Throws, saying what to run, if that is not installed.
  Toolkit reference_toolkit(const Case& test_case, const Toolkit& under_test) const;

  Compilation compile(const Case& test_case, const Setting& setting, Build build);

  /// What that assembler makes of the case's own code. It is empty if none takes it.
  Compilation assemble(const Case& test_case, const Setting& setting, const Compilation& code,
                       Assembler assembler);

  /// With the case's `reference_toolkit`, and without the setting's option set.
  Compilation compile_reference(const Case& test_case, const Setting& setting, Build build);

  /// The unoptimised build of the newest other release that can make one.
  std::optional<OtherRelease> compile_elsewhere(const Case& test_case, const Setting& setting);

  /// Drops the code whose keys start so.
  void forget(const std::string& prefix) { code_.forget(prefix); }

 private:
  Compilation compile_with(const Toolkit& toolkit, const Case& test_case, const Setting& setting,
                           Build build);
  Compilation cached(const std::string& key, const std::function<Compilation()>& make);

  const ExecutorOptions& options_;
  Memo<std::unique_ptr<const Compiler>> compilers_;
  Memo<std::unique_ptr<const DriverJit>> driver_jits_;
  Memo<Compilation> code_;
};

}  // namespace kerndiff
