#pragma once

// A case whose reference is what other code of NVIDIA's compiler gives on the same device.

#include <string>
#include <string_view>

#include "harness/device/device_pool.hpp"
#include "harness/execute/compilers.hpp"
#include "harness/execute/reference_cache.hpp"

namespace kerndiff {

/// What stands in for a host build that cannot be made.
struct FallbackReference {
  /// Its expectation has a problem if no unoptimised build gave a result either.
  TestVector vector;
  /// Empty if the release under test made the code.
  std::string release;
};

/// Such a reference, seen from one setting.
struct ToolkitReference {
  /// Without the setting's options.
  const Case& test_case;
  const Setting& setting;
  Compilers& compilers;
  ReferenceCache& cache;

  /// Runs one build of the case's `reference_toolkit`, once for all the toolkits that it is
  /// compared with.
  ReferenceCache::Shared on(DevicePool& devices, Build build) const;

  /// Asks the caches for all that `on` may need.
  void prefetch() const;

  /// Runs `debug`, the unoptimised build of the release under test, which may be null. If that
  /// gives no clean result, it runs another release's. `on_host` says why the host has none.
  FallbackReference in_place_of_host(DevicePool& devices, const Compilation* debug,
                                     const TestVector& on_host) const;
};

}  // namespace kerndiff
