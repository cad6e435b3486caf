#pragma once

#include <span>
#include <string>

#include "harness/jit/protocol.hpp"

namespace kerndiff {

struct JoinedPtx {
  std::string ptx;
  /// Or why they do not go together.
  std::string problem;
};

/// Makes one module of several, as a linker would, and changes no instruction. Private symbols get
/// new names where they clash, a weak definition gives way, and of debug data only lines are kept.
/// What none of them defines stays external.
JoinedPtx join_ptx(std::span<const Module> modules);

}  // namespace kerndiff
