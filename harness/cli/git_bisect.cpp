#include "harness/cli/git_bisect.hpp"

#include <re2/re2.h>

#include "harness/cli/matrix_flags.hpp"

namespace kerndiff {
namespace {

enum class Commit { good = 0, bad = 1, untestable = 125 };

struct Ruling {
  Commit commit = Commit::good;
  std::string why;
};

std::string line_of(const Result& result) {
  return fmt::format("{}: {}", name_of(result.verdict.status), result.verdict.reason);
}

/// As in any bisection, a commit that does not build says nothing about a wrong result.
bool does_not_build(const Verdict& verdict) {
  return verdict.status == Status::fail && verdict.error && verdict.error->stage <= Stage::link;
}

Ruling rule_on(const RunRecord& run, const RE2& symptom) {
  std::optional<Ruling> obstacle;
  for (const Result& result : run.results) {
    const Verdict& verdict = result.verdict;
    const std::string line = result.key.case_name + ": " + line_of(result);
    const bool is_followed = symptom.pattern().empty()
                                 ? !does_not_build(verdict)
                                 : RE2::PartialMatch(line_of(result), symptom);
    if (result.is_unexpected() && is_followed) {
      return {Commit::bad, line};
    }
    const bool hides_it = result.is_unexpected() || verdict.status == Status::error ||
                          (verdict.status == Status::inconclusive && !run.baseline);
    if (hides_it && !obstacle) {
      obstacle = {Commit::untestable, line};
    }
  }
  const auto is_followed_change = [&](const Change& change) {
    return change.is_worse &&
           (change.kind == ChangeKind::costlier || (change.kind >= ChangeKind::error_changed &&
                                                    change.kind <= ChangeKind::warnings_changed));
  };
  if (!obstacle && std::ranges::any_of(run.changes, is_followed_change)) {
    return {Commit::bad, run.conclusion.reason};
  }
  const bool is_fine = run.conclusion.exit_status == ExitStatus::fine;
  if (is_fine && Tally(run.results).count(Status::skip) == run.results.size()) {
    return {Commit::untestable, "every result is a skip"};
  }
  return obstacle.value_or(
      Ruling{is_fine ? Commit::good : Commit::untestable, run.conclusion.reason});
}

}  // namespace

int run_for_git_bisect(const std::function<RunRecord()>& run, const std::string& symptom) {
  const RE2 pattern(symptom, RE2::Quiet);
  if (!pattern.ok()) {
    throw Error("--symptom: {}", pattern.error());
  }
  Ruling ruling;
  try {
    ruling = rule_on(run(), pattern);
  } catch (const Untestable& error) {
    ruling = {Commit::untestable, error.what()};
  }
  const char* word = ruling.commit == Commit::good  ? "good"
                     : ruling.commit == Commit::bad ? "bad"
                                                    : "untestable";
  fmt::print("For git bisect this commit is {}: {}\n", word, printable(ruling.why));
  return static_cast<int>(ruling.commit);
}

}  // namespace kerndiff
