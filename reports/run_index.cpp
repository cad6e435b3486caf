#include "reports/run_index.hpp"

#include "harness/support/version.hpp"

namespace kerndiff {

RunIndex::RunIndex(const RunRecord& run) : run_(run) {
  for (const Result& result : run.results) {
    const Result*& place = entries_[result.key].result;
    place = place == nullptr ? &result : place;
    positions_.try_emplace(result.key.toolkit);
  }
  for (const Change& change : run.changes) {
    entries_[change.key].changes.push_back(&change);
    positions_.try_emplace(change.key.toolkit);
    if (change.kind == ChangeKind::fixed && !change.is_against_baseline) {
      ResultKey older = change.key;
      const auto driver = std::ranges::find_if(run.drivers, [&](const DriverRecord& one) {
        return one.version == change.from || one.name == change.from;
      });
      if (!change.is_between_drivers) {
        older.toolkit = change.from;
      } else if (driver != run.drivers.end()) {
        older.driver = driver->name;
        older.driver_version = driver->version;
      }
      entries_[older].fix = &change;
    }
  }
  for (const Decider& decider : run.deciders) {
    deciders_.emplace(decider.key, &decider);
  }
  for (const auto& [toolkit, position] : positions_) {
    toolkits_.push_back(toolkit);
  }
  std::ranges::sort(toolkits_, {}, [](const std::string& toolkit) {
    return std::pair(Version::parse(toolkit), toolkit);
  });
  for (std::size_t position = 0; position < toolkits_.size(); ++position) {
    positions_[toolkits_[position]] = position;
  }
}

const RunIndex::Entry& RunIndex::entry_at(const ResultKey& key) const {
  static const Entry none;
  const auto found = entries_.find(key);
  return found == entries_.end() ? none : found->second;
}

const Result* RunIndex::result_at(const ResultKey& key) const {
  return entry_at(key).result;
}

std::span<const Change* const> RunIndex::changes_to(const ResultKey& key) const {
  return entry_at(key).changes;
}

const Change* RunIndex::fix_of(const ResultKey& key) const {
  return entry_at(key).fix;
}

const Decider* RunIndex::decider_of(const Result& result) const {
  ResultKey key = result.key;
  key.case_name = result.stem();
  const auto found = deciders_.find(key);
  return found == deciders_.end() ? nullptr : found->second;
}

}  // namespace kerndiff
