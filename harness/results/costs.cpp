#include "harness/results/costs.hpp"

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// Where both sides did the very same work, any difference in time is the machine's.
bool is_comparable(Measure measure, const Result& older, const Result& newer) {
  const MeasureTraits& traits = traits_of(measure);
  const bool is_same_driver = older.key.driver_version == newer.key.driver_version;
  const bool is_same_case = older.case_hash == newer.case_hash && older.headers == newer.headers;
  if (traits.needs_launch && (older.depth != newer.depth || older.key.device != newer.key.device)) {
    return false;
  }
  const bool is_same_work =
      older.key.toolkit == newer.key.toolkit ||
      (traits.needs_launch && !older.code_digest.empty() && older.code_digest == newer.code_digest);
  return traits.is_exact || !(is_same_driver && is_same_case && is_same_work);
}

bool crosses_threshold(const CostChange& change, const Result& older, const Result& newer) {
  switch (traits_of(change.measure).threshold) {
    case MeasureTraits::Threshold::occupancy: {
      const CostChange warps{Measure::resident_warps,
                             older.measurements.find(Measure::resident_warps).value_or(0),
                             newer.measurements.find(Measure::resident_warps).value_or(0)};
      return warps.from != warps.to && warps.is_costlier() == change.is_costlier();
    }
    case MeasureTraits::Threshold::ratio_or_zero:
      return change.from == 0 || change.to == 0 || is_large(change);
    default:
      return is_large(change);
  }
}

std::vector<CostChange> crossings(const Result& older, const Result& newer) {
  std::vector<CostChange> changes;
  for (const auto& [measure, to] : newer.measurements.values) {
    const CostChange change{measure, older.measurements.find(measure).value_or(to), to};
    if (change.from != to && is_comparable(measure, older, newer) &&
        crosses_threshold(change, older, newer)) {
      changes.push_back(change);
    }
  }
  // Another size of block moves the occupancy too, and is no cost of the code's.
  if (std::ranges::none_of(changes, [](const CostChange& one) {
        return one.measure == Measure::registers || one.measure == Measure::shared_bytes;
      })) {
    std::erase_if(changes,
                  [](const CostChange& one) { return one.measure == Measure::resident_warps; });
  }
  return changes;
}

/// Null if the change is beyond doubt.
const Result* doubtful_side(const CostChange& change, const Result& older, const Result& newer) {
  const Result& costlier = change.is_costlier() ? newer : older;
  return traits_of(change.measure).is_exact ||
                 costlier.measurements.repeated.contains(change.measure)
             ? nullptr
             : &costlier;
}

}  // namespace

bool is_large(const CostChange& change) {
  const MeasureTraits& traits = traits_of(change.measure);
  const auto [less, more] = std::minmax(change.from, change.to);
  return more >= less * traits.ratio && more >= less + traits.step;
}

std::vector<CostChange> cost_changes(const Result& older, const Result& newer) {
  std::vector<CostChange> changes = crossings(older, newer);
  std::erase_if(changes,
                [&](const CostChange& one) { return doubtful_side(one, older, newer) != nullptr; });
  return changes;
}

std::vector<Doubt> doubts_about(const Result& older, const Result& newer) {
  std::vector<Doubt> doubts;
  for (const CostChange& change : crossings(older, newer)) {
    if (const Result* side = doubtful_side(change, older, newer)) {
      doubts.push_back({side, change.measure});
    }
  }
  return doubts;
}

std::string describe(std::span<const CostChange> changes) {
  std::vector<std::string> parts;
  for (const CostChange& change : changes) {
    parts.push_back(describe(change));
  }
  return join(parts, ", ");
}

bool has_same_ptx_but_other_code(const Result& older, const Result& newer) {
  return older.ptx_digest == newer.ptx_digest && !older.code_digest.empty() &&
         !newer.code_digest.empty() && older.code_digest != newer.code_digest;
}

}  // namespace kerndiff
