#include "harness/results/tally.hpp"

#include <fmt/core.h>

#include "harness/support/text.hpp"

namespace kerndiff {

Tally::Tally(std::span<const Result> results) {
  for (const Result& result : results) {
    add(result);
  }
}

void Tally::add(const Result& result) {
  const Verdict& verdict = result.verdict;
  if (is_failure(verdict.status) && !result.is_unexpected()) {
    ++(result.known.empty() ? as_in_baseline_ : known_);
  }
  flaky_ += result.is_flaky() ? 1 : 0;
  stale_ += result.stale.empty() ? 0 : 1;
  ++counts_[static_cast<std::size_t>(verdict.status)];
  ++total_;
  verified_ += verdict.verified ? 1 : 0;
  if (verdict.status == Status::pass) {
    weak_passes_ += is_weak(verdict.reference) ? 1 : 0;
    excused_passes_ += verdict.excuse ? 1 : 0;
  } else if (verdict.status == Status::skip) {
    ++skips_[verdict.reason];
  }
}

std::size_t Tally::failures() const {
  return count(Status::fail) + count(Status::crash) + count(Status::timeout);
}

Conclusion conclude(const Tally& tally, double inconclusive_limit) {
  if (const std::size_t errors = tally.count(Status::error); errors > 0) {
    return {ExitStatus::broken, counted(errors, "result") + " could not be judged"};
  }
  if (tally.verified() == 0) {
    return {ExitStatus::broken, "nothing was checked"};
  }
  if (tally.unexpected() > 0) {
    return {ExitStatus::unexpected, counted(tally.unexpected(), "unexpected result")};
  }
  const auto inconclusive = static_cast<double>(tally.count(Status::inconclusive));
  const auto tried = static_cast<double>(tally.total() - tally.count(Status::skip));
  if (100 * inconclusive > inconclusive_limit * tried) {
    return {ExitStatus::unexpected,
            fmt::format("{:.3g}% of the results are inconclusive, past the limit of {}%",
                        100 * inconclusive / tried, inconclusive_limit)};
  }
  return {ExitStatus::fine, "nothing unexpected"};
}

}  // namespace kerndiff
