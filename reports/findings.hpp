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
  /// The same result on other versions of the driver, where all the above is the same too.
  std::vector<const Result*> on_other_drivers;
};

/// As describe_setting, for results that differ only in their driver.
std::string describe_settings(const Result& first, std::span<const Result* const> on_other_drivers);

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
