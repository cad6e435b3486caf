#pragma once

#include <memory>
#include <optional>
#include <span>

#include "harness/device/device_pool.hpp"
#include "harness/execute/case_run.hpp"
#include "harness/execute/compilers.hpp"
#include "harness/execute/launch_cache.hpp"
#include "harness/execute/reference_cache.hpp"

namespace kerndiff {

/// The one way to compile, run and judge a case in a setting. Every command that tries a case uses
/// it, so a verdict means the same in `run`, `bisect`, `blame`, `reduce`, `fuzz` and `new`.
///
/// It starts compilers and device workers when they are first needed and keeps them. It also keeps
/// code, so that one compile serves all drivers, and references, so that one serves all toolkits.
/// Several threads may use it at once. Sweeps are run on top of it, by `run_sweep`.
///
///     Executor executor;
///     const Verdict verdict = executor.judge(test_case, {toolkit, driver, {"sm_80"}});
class Executor {
 public:
  explicit Executor(ExecutorOptions options = {});

  /// Starts the compilers that the case needs there, so that trouble shows before any work is done.
  /// Throws BrokenToolkit, or an Error for a missing reference toolkit.
  void check(const Case& test_case, const Setting& setting);

  Compilation compile(const Case& test_case, const Setting& setting, Build build = Build::own);

  /// Runs one build, watching for hazards, and compares it with nothing. Returns nothing if there
  /// is no code or no kernel to launch.
  std::optional<Execution> execute(const Case& test_case, const Setting& setting,
                                   Build build = Build::own);

  /// The same with code and inputs of the caller's.
  Execution execute(const Case& test_case, const Setting& setting, const Compilation& code,
                    std::span<const Buffer> inputs, const Emulation& emulation);

  /// Compares the case with its reference. It throws for the machine's trouble, such as a device
  /// without memory.
  Verdict judge(const Case& test_case, const Setting& setting);

  /// As `judge`, with all that a run records. Once the case is compiled, the machine's trouble
  /// becomes the status `error`. Toolkits that make the same PTX share one emulated launch.
  CaseRun run(const Case& test_case, const Setting& setting);

  /// The part of `run` that needs no launch, which a sweep has too.
  CaseBuild build(const Case& test_case, const Setting& setting);

  /// Compiles the case anew, and with `launches` runs it too. What cannot be measured again is left
  /// out, as a staged run's compiles are. Code that was made since `forget_code` counts as new.
  Measurements measure_again(const Case& test_case, const Setting& setting, bool launches);

  /// Puts all that `judge` may need into the caches, for any driver, and uses no device.
  void prefetch(const Case& test_case, const Setting& setting);

  /// Nothing if there is no code, or if the case does not fit it.
  std::optional<HostSettings> host_settings(const Case& test_case, const Setting& setting);

  /// The host build's result, even for a case that has another reference.
  Expectation on_host(const Case& test_case, const Setting& setting);

  /// Frees the case's code for the setting's toolkit and target.
  void forget_code(const Case& test_case, const Setting& setting);
  /// Frees all its code and references for the setting's option set.
  void forget(const Case& test_case, const Setting& setting);
  /// Empties the caches in memory and ends the device workers, so that a further try shares nothing
  /// with an earlier one. No other call may be in progress.
  void reset();

  unsigned threads() const { return options_.threads; }
  Compilers& compilers() { return compilers_; }
  /// Valid until `reset`.
  DevicePool& devices(const Driver& driver);

 private:
  /// A skip, or nothing if the case is to be launched.
  std::optional<Verdict> skip_if_unchanged(const Result& result) const;

  ExecutorOptions options_;
  Compilers compilers_;
  ReferenceCache references_;
  LaunchCache launches_;
  Memo<std::unique_ptr<DevicePool>> devices_;
};

}  // namespace kerndiff
