#include "harness/sweep/drift_tally.hpp"

#include <algorithm>

#include "harness/judge/distance.hpp"

namespace kerndiff {
namespace {

/// Orders results by how far they are from the truth.
auto remoteness(const Finding& finding) {
  return std::tuple(!finding.ulp, finding.ulp_exact, finding.ulp, finding.is_wrong());
}

}  // namespace

void DriftTally::add(const ChunkJudge& judge, const ChunkPlace& place, Column before,
                     Column after) {
  for (std::size_t first = 0; first < place.count; first += sweep_block) {
    const std::size_t count = std::min(sweep_block, place.count - first);
    if (std::memcmp(before.from(first).data, after.from(first).data, count * size_of(after.type)) ==
        0) {
      continue;
    }
    for (std::size_t index = first; index < first + count; ++index) {
      if (before[index] == after[index]) {
        continue;
      }
      const auto order = remoteness(judge.judge(index, after[index])) <=>
                         remoteness(judge.judge(index, before[index]));
      merge({{.changed = 1,
              .closer = std::is_lt(order) ? 1U : 0U,
              .further = std::is_gt(order) ? 1U : 0U,
              .max_ulp = ulp_distance(after.type, before[index], after[index]),
              .before = before[index],
              .after = after[index]},
             place.first + index});
    }
  }
}

void DriftTally::merge(const DriftTally& other) {
  const auto size = [](const DriftTally& tally) {
    return std::tuple(tally.drift.changed > 0, tally.drift.max_ulp.value_or(~Bits{0}),
                      ~tally.example);
  };
  if (size(other) > size(*this)) {
    example = other.example;
    drift.max_ulp = other.drift.max_ulp;
    drift.before = other.drift.before;
    drift.after = other.drift.after;
  }
  drift.changed += other.drift.changed;
  drift.closer += other.drift.closer;
  drift.further += other.drift.further;
}

}  // namespace kerndiff
