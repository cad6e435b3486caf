#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "harness/results/run_record.hpp"

namespace kerndiff {

/// Finds a run's records by their keys. The run must outlive it.
class RunIndex {
 public:
  explicit RunIndex(const RunRecord& run);

  const RunRecord& run() const { return run_; }
  /// Of all results, the missing ones too. The oldest is first.
  const std::vector<std::string>& toolkits() const { return toolkits_; }
  std::size_t position_of(const std::string& toolkit) const { return positions_.at(toolkit); }

  /// Null if it is missing.
  const Result* result_at(const ResultKey& key) const;
  /// Those in which the result is the newer side.
  std::span<const Change* const> changes_to(const ResultKey& key) const;
  /// The change in which the next toolkit or driver mends the result, or null.
  const Change* fix_of(const ResultKey& key) const;
  /// Null if the result's combination is not among some that fail while others pass.
  const Decider* decider_of(const Result& result) const;

 private:
  struct Entry {
    const Result* result = nullptr;
    std::vector<const Change*> changes;
    const Change* fix = nullptr;
  };

  const Entry& entry_at(const ResultKey& key) const;

  const RunRecord& run_;
  std::map<ResultKey, Entry> entries_;
  std::map<ResultKey, const Decider*> deciders_;
  std::vector<std::string> toolkits_;
  std::map<std::string, std::size_t> positions_;
};

}  // namespace kerndiff
