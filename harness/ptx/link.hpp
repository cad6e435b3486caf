#pragma once

#include <span>
#include <string>
#include <string_view>

namespace kerndiff {

struct NamedPtx {
  /// What a message calls it.
  std::string_view file;
  std::string_view text;
};

struct JoinedPtx {
  std::string ptx;
  /// Or why they do not go together.
  std::string problem;
};

/// Makes one module of several, as a linker would, and changes no instruction. Private symbols get
/// new names where they clash, a weak definition gives way, and of debug data only lines are kept.
/// What none of them defines stays external, and a declaration's parameters are not compared with
/// the definition's.
JoinedPtx join_ptx(std::span<const NamedPtx> modules);

}  // namespace kerndiff
