#include "reports/trend.hpp"

namespace kerndiff {

RunSummary summarise(const StoredRun& run) {
  const Tally tally(run.record.results);
  const Path folder = std::filesystem::absolute(run.folder / "").lexically_normal().parent_path();
  return {.name = folder.filename().string(),
          .started = run.record.started,
          .conclusion = run.record.conclusion,
          .results = tally.total(),
          .passes = tally.count(Status::pass),
          .unexpected = tally.unexpected() + tally.count(Status::error),
          .accepted = tally.known() + tally.as_in_baseline(),
          .flaky = tally.flaky(),
          .inconclusive = tally.count(Status::inconclusive),
          .skips = tally.count(Status::skip)};
}

}  // namespace kerndiff
