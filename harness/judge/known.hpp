#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/judge/run_record.hpp"
#include "harness/judge/scope.hpp"

namespace kerndiff {

/// A fault that is accepted where it is expected, as long as it stays that very fault.
struct KnownFailure {
  Scope scope;
  std::string signature;
  std::string reason;
  /// Where it is written: "known.json: failures[3]".
  std::string place;
};

/// Sets `known` and `stale` in each result.
void mark_known(RunRecord& run, std::span<const KnownFailure> failures);

/// Entries that would make just the run's faults known, other than flakes and those that already
/// are, by their marks or by `present`. Toolkits with one signature share an entry.
std::vector<KnownFailure> propose_known(const RunRecord& run,
                                        std::span<const KnownFailure> present);

}  // namespace kerndiff
