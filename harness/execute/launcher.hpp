#pragma once

#include <functional>
#include <optional>
#include <string>

#include "harness/judge/verdict.hpp"
#include "harness/model/compilation.hpp"

namespace kerndiff {

/// Which code of a case to launch.
struct CodeVariant {
  Build build = Build::own;
  /// If set, what it makes of that build's PTX is launched in the place of the build.
  std::function<std::string(const std::string&)> rewrite;
};

/// Launches one variant of the kernel. Nothing if its build is not to be had, which never holds for
/// the case's own.
using Execute = std::function<std::optional<Execution>(const CodeVariant&, const Emulation&)>;

/// What a trial must know besides its case and reference.
struct TrialContext {
  bool is_emulator = false;
  /// Whether the setting's options, as against the manifest's own, ask for fast math.
  bool adds_fast_math = false;
  /// Whether all that is expected of the buffers comes from the host build.
  bool is_against_host = false;
  /// What a build without contraction should give, where the reference contracts too. It may give
  /// null.
  std::function<const Expectation*()> uncontracted_reference;
};

}  // namespace kerndiff
