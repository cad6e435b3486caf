#pragma once

// The first element that is wrong, or on which two sides differ, with what went into it.

#include <optional>
#include <string>
#include <vector>

#include "harness/execute/executor.hpp"

namespace kerndiff {

struct Difference {
  /// "out[3]", or a sweep's output.
  std::string element;
  /// "in[3] = 0.5 (0x3f000000)".
  std::vector<std::string> inputs;
  /// "7 (0x00000007)": got and want, or older and newer.
  std::string first_value;
  std::string second_value;
};

/// Nothing for a result without wrong values.
std::optional<Difference> first_wrong_value(const Case& test_case, const Verdict& verdict);

/// Launches both sides' code again, since a result keeps only digests. Nothing if they then agree.
std::optional<Difference> first_other_value(Executor& executor, const Case& test_case,
                                            const CaseRun& older, const CaseRun& newer);

/// "7 (0x00000007)".
std::string decimal_and_hex(ScalarType type, Bits bits);

}  // namespace kerndiff
