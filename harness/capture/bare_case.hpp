#pragma once

// The program and the kernel of a recorded launch, as a case that does not launch yet.

#include "harness/capture/report.hpp"
#include "harness/execute/executor.hpp"

namespace kerndiff::capture {

struct BareCase {
  /// The units that the kernel needs, with its own first.
  Code code;
  Case test_case;
  Setting setting;
};

/// Writes the sources below `folder`, and compiles them. `setting` lacks only its arch.
std::variant<BareCase, Omission> bare_case_of(Executor& executor, Setting setting, const Code& code,
                                              const std::string& symbol, const Path& folder);

}  // namespace kerndiff::capture
