#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/model/result.hpp"

namespace kerndiff {

/// A result, with all the others that would only repeat it.
struct SharedResult {
  const Result* result = nullptr;
  /// "12.0.76..12.4.127, 13.0.88".
  std::string toolkits;
  /// The other combinations of its manifest that share its cause on those toolkits, and the cases
  /// beside it that have the same error in their source.
  std::vector<const Result*> alike;
  /// The toolkits with their setting, and those of other drivers that gave the same.
  std::vector<std::string> places;
};

/// What a key shares with those of other versions of the driver.
ResultKey common_to_drivers(const ResultKey& key);

/// As describe_setting, for keys that have that in common.
std::string describe_settings(std::span<const ResultKey> keys);

/// The toolkits that showed something on one driver.
struct Sighting {
  ResultKey key;
  std::string toolkits;
};

/// "12.2.140 (sm_80, ptx, drivers 535.216.03, 550.163.01 on emulator)", for each set of toolkits.
std::vector<std::string> describe_places(std::span<const Sighting> sightings);

/// Among the results that are wanted, in their order.
std::vector<SharedResult> findings_in(std::span<const Result> results,
                                      bool (*is_wanted)(const Result&));

/// Equal for results of one manifest that go wrong for what is taken to be one cause: the same
/// error, or wrong values in the same outputs.
std::string cause_of(const Result& result);

/// Names the toolkits that are marked, with runs of three or more as ranges.
std::string name_toolkits(std::span<const Result* const> row, const std::vector<bool>& marks);
std::string name_toolkits(std::span<const std::string> row, const std::vector<bool>& marks);

/// The first few, and how many more there are.
std::string name_some(std::vector<std::string> names);

/// For each build that stood in for a reference: "toolkit 12.9.86 for a, b".
std::vector<std::string> describe_weak_references(std::span<const Result> results);

}  // namespace kerndiff
