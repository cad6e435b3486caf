#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "harness/device/driver.hpp"
#include "harness/execute/option_set.hpp"
#include "harness/model/compilation.hpp"
#include "harness/model/result.hpp"
#include "harness/toolkit/toolkit.hpp"

namespace kerndiff {

inline constexpr double default_timeout_seconds = 60;
inline constexpr std::size_t default_compile_mebibytes = 4096;

/// What each compile, load, launch and host run of a case may take.
struct StageLimits {
  /// For a case that sets no time limit of its own.
  double seconds = default_timeout_seconds;
  std::size_t compile_mebibytes = default_compile_mebibytes;
  /// These override even a case's own limit. A search sets them so that an endless loop costs
  /// little.
  std::optional<double> compile_seconds;
  std::optional<double> run_seconds;

  Limits for_compile(const Case& test_case) const;
  Limits for_run(const Case& test_case) const;
};

/// Where and how a case is tried: everything besides the case itself that decides a result.
///
/// It is a plain value that holds no process, so a variation is a copy with one field changed:
///
///     Setting newer = setting;
///     newer.target.arch = "sm_100";
///     const bool helps = executor.judge(test_case, newer).status == Status::pass;
struct Setting {
  Toolkit toolkit;
  Driver driver;
  Target target;
  /// The toolkit under test and the host build get these options. A reference toolkit does not.
  OptionSet option_set;
  StageLimits limits;
  /// How many inputs a sweep takes.
  Depth depth = Depth::quick;

  std::string release() const { return toolkit.version.text(); }
  /// "13.0.88 (sm_80, ptx, emulator)".
  std::string label() const;
  /// The same on the emulator, which runs no cubin.
  Setting emulated(const Driver& emulator) const;
  /// The same with one more option in its set.
  Setting with_option(const std::string& option) const;
};

ResultKey key_of(const Case& test_case, const Setting& setting);

/// A result with all that is known before the case runs, such as its key and its repeat command.
Result blank_result(const Case& test_case, const Setting& setting);

}  // namespace kerndiff
