#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <span>
#include <string>

#include "harness/model/result.hpp"

namespace kerndiff {

/// The counts of a run.
class Tally {
 public:
  Tally() = default;
  explicit Tally(std::span<const Result> results);

  void add(const Result& result);

  std::size_t count(Status status) const { return counts_[static_cast<std::size_t>(status)]; }
  std::size_t total() const { return total_; }
  std::size_t failures() const;
  /// Of the failures, those that fail a run and those that do not. A flake is also unexpected.
  std::size_t unexpected() const { return failures() - known_ - as_in_baseline_; }
  std::size_t known() const { return known_; }
  std::size_t as_in_baseline() const { return as_in_baseline_; }
  std::size_t flaky() const { return flaky_; }
  /// The results that a known failure was expected of in vain.
  std::size_t stale() const { return stale_; }
  /// The results for which at least the compile was judged.
  std::size_t verified() const { return verified_; }
  /// The passes against a weak reference, and those that rounding excuses.
  std::size_t weak_passes() const { return weak_passes_; }
  std::size_t excused_passes() const { return excused_passes_; }
  const std::map<std::string, std::size_t>& skips_by_reason() const { return skips_; }

 private:
  std::array<std::size_t, names_of(Status{}).size()> counts_{};
  std::size_t total_ = 0;
  std::size_t verified_ = 0;
  std::size_t known_ = 0;
  std::size_t as_in_baseline_ = 0;
  std::size_t flaky_ = 0;
  std::size_t stale_ = 0;
  std::size_t weak_passes_ = 0;
  std::size_t excused_passes_ = 0;
  std::map<std::string, std::size_t> skips_;
};

enum class ExitStatus { fine = 0, unexpected = 1, broken = 2 };

struct Conclusion {
  ExitStatus exit_status = ExitStatus::fine;
  /// Why, in a few words.
  std::string reason;
};

/// What a run comes to. `inconclusive_limit` is a percentage of the results that are no skips.
Conclusion conclude(const Tally& tally, double inconclusive_limit);

}  // namespace kerndiff
