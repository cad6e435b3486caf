#pragma once

#include <functional>
#include <mutex>
#include <set>
#include <vector>

#include "harness/results/costs.hpp"
#include "harness/results/known.hpp"
#include "harness/run/journal.hpp"
#include "harness/run/runner.hpp"

namespace kerndiff {

/// Where a campaign's results come from.
struct ResultSource {
  /// As run_jobs.
  std::function<void(std::span<const Job>, const RunListener&)> run;
  /// Empty if the job's compile makes none.
  std::function<std::string(const Job&)> ptx_of;
  /// Measures the job anew on each of its drivers. With the flag it launches too.
  std::function<std::vector<Measurements>(const Job&, bool)> measure;
};

/// The real one. Its arguments must outlive it.
ResultSource results_from(Executor& executor, const Matrix& matrix);

/// Takes a plan to its results in such a way that no finished work is lost.
class Campaign {
 public:
  struct Settings {
    unsigned threads = 1;
    /// Whether the code of a pass is kept too.
    bool keeps_all_code = false;
    /// What a failure is compared with, so that its result can name the bug.
    std::vector<KnownFailure> known_bugs;
  };

  /// Hears from one thread at a time.
  struct Listener {
    std::function<void(const Result&)> finished;
    std::function<void(const SweepProgress&)> advanced;
  };

  /// Gives `results` a place for each of the plan's, and fills those that the journal has.
  Campaign(const Matrix& matrix, ResultSource source, const OutputFolder& folder, Journal& journal,
           std::vector<Result>& results, Settings settings);

  std::size_t count_missing() const;
  void run_missing(const Listener& listener);

  /// The results that are unexpected, and have ended alike in up to `retries` tries.
  std::size_t count_unconfirmed(unsigned retries) const;
  /// Tries each of those once more.
  void rerun_unconfirmed(unsigned retries, const Listener& listener);

  /// Measures the jobs of these results a second time, unless it has. Returns how many it did.
  std::size_t measure_again(std::span<const Doubt> doubts);

  /// Gives each failure that has PTX, and no other code to compare it with, that of the nearest
  /// toolkit that passes.
  void keep_passing_code();

 private:
  using Take = std::function<void(std::size_t job, std::vector<CaseRun>)>;

  std::span<Result> results_of(std::size_t job) const;
  std::size_t job_of(const Result* result) const;
  std::vector<std::size_t> missing_jobs() const;
  void adopt(std::vector<Result> earlier);
  void run(const std::vector<std::size_t>& jobs, const char* round, const Listener& listener,
           const Take& take);
  /// Names the known bug that the run shows, and sets aside the files that its result needs.
  void add_evidence(const Case& test_case, CaseRun& run) const;
  void record(Result result, const Verdict& latest, const Listener& listener);

  const Matrix& matrix_;
  ResultSource source_;
  const OutputFolder& folder_;
  Journal& journal_;
  std::vector<Result>& results_;
  Settings settings_;
  std::vector<Job> jobs_;
  /// The position of each job's first result.
  std::vector<std::size_t> starts_;
  std::vector<bool> is_there_;
  /// Each job, and whether it was launched too.
  std::set<std::pair<std::size_t, bool>> measured_again_;
  std::mutex listening_;
};

}  // namespace kerndiff
