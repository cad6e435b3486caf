#pragma once

// A case whose reference is what other code of NVIDIA's compiler gives on the same device.

#include "harness/device/device_pool.hpp"
#include "harness/execute/reference_cache.hpp"

namespace kerndiff {

/// Why a release is skipped that would only be compared with itself.
inline constexpr std::string_view own_reference_reason =
    "the toolkit is the case's reference, so there is nothing to compare";

/// The case's `reference_toolkit`: one of `at_hand`, or else an installed one. Throws, saying what
/// to run, if there is none.
Toolkit find_reference_toolkit(const Case& test_case, std::span<const Toolkit> at_hand);

/// Tries the releases other than `own`, those `at_hand` and the installed ones, newest first.
std::optional<OtherRelease> unoptimised_elsewhere(const Case& test_case, const Target& target,
                                                  const Limits& limits, const Version& own,
                                                  std::span<const Toolkit> at_hand);

/// What stands in for a host build that cannot be made.
struct FallbackReference {
  /// Its expectation has a problem if no unoptimised build gave a result either.
  Prepared prepared;
  /// Empty if the job's own release made the code.
  std::string release;
};

/// One job's view of such a reference.
struct ToolkitReference {
  const Case& test_case;
  const Job& job;
  const Supplier& supplier;
  ReferenceCache& cache;
  Limits limits;

  /// Runs one build of the case's `reference_toolkit`, once for all the toolkits that it is
  /// compared with.
  const Prepared& on(DevicePool& devices, Build build) const;

  /// Asks the supplier for all that `on` may need.
  void rehearse() const;

  /// Runs `debug`, the job's own unoptimised build, which may be null. If that gives no clean
  /// result, it runs another release's. `on_host` says why the host has none.
  FallbackReference in_place_of_host(DevicePool& devices, const Compilation* debug,
                                     const Prepared& on_host) const;
};

}  // namespace kerndiff
