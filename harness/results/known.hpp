#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/results/run_record.hpp"
#include "harness/results/scope.hpp"

namespace kerndiff {

/// How a compiler bug shows in other kernels than the case that records it. Each pattern that is
/// not empty must be found.
struct BugTrace {
  std::string source;
  std::string ptx;
  /// In the compiler's or the driver's root cause.
  std::string error;
  /// Whether nothing may be wrong but the signs of zeros.
  bool is_zero_sign = false;
};

/// A failure that is accepted where it is expected, as long as it stays that very failure.
struct KnownFailure {
  Scope scope;
  std::string signature;
  std::string reason;
  /// Where it is written: "known.json: failures[3]".
  std::string place;
  /// Empty if none is known.
  std::string workaround;
  std::optional<BugTrace> trace;
};

/// Sets `known` and `stale` in each result.
void mark_known(RunRecord& run, std::span<const KnownFailure> failures);

/// Entries that would make just the run's failures known, other than flakes and those that already
/// are, by their marks or by `present`. Toolkits with one signature share an entry.
std::vector<KnownFailure> propose_known(const RunRecord& run,
                                        std::span<const KnownFailure> present);

}  // namespace kerndiff
