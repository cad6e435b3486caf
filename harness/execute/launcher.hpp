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

/// What a build without contraction should give, where the reference contracts too. It may be null.
using UncontractedReference = std::function<const Expectation*()>;

}  // namespace kerndiff
