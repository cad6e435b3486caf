#pragma once

// A case whose reference is what another release's code gives on the same device.

#include "harness/device/device_pool.hpp"
#include "harness/run/reference_cache.hpp"

namespace kerndiff {

/// Why a release is skipped that would only be compared with itself.
inline constexpr std::string_view own_reference_reason =
    "the toolkit is the case's reference, so there is nothing to compare";

/// The case's `reference_toolkit`: one of `at_hand`, or else an installed one. Throws, saying what
/// to run, if there is none.
Toolkit find_reference_toolkit(const Case& test_case, std::span<const Toolkit> at_hand);

/// One job's view of that reference.
struct ToolkitReference {
  const Case& test_case;
  const Job& job;
  const Supplier& supplier;
  ReferenceCache& cache;
  Limits limits;

  /// Runs one build of it, once for all the toolkits that it is compared with.
  const Prepared& on(DevicePool& devices, Build build) const;

  /// Asks the supplier for all that `on` may need.
  void rehearse() const;
};

}  // namespace kerndiff
