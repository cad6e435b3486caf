#pragma once

// Decides whether a smaller case may stand for the original.

#include <functional>
#include <set>

#include "harness/triage/blame/examination.hpp"

namespace kerndiff {

/// What became of a candidate. The rejections are in the order of their cost.
enum class CandidateResult { malformed, failure_gone, control_fails, unsound, accepted, abandoned };

constexpr auto names_of(CandidateResult /*tag*/) {
  return std::to_array<std::string_view>({"did not compile", "lost the failure",
                                          "failed the control", "were unsound", "were accepted",
                                          "were abandoned"});
}

/// Whether some element of each is wrong in the same way: with equal wrong and right values.
bool shares_wrong_values(const Verdict& one, const Verdict& other);

/// Several threads may use it at once.
class InterestingnessTest {
 public:
  /// `control` is a setting in which the original passes. A candidate must pass there too, and must
  /// get through each check of its soundness that the original gets through. With
  /// `keeps_values` it must also share wrong values with the original. With `cost` it must keep
  /// that rise from the control, in the place of a failure.
  InterestingnessTest(Executor& executor, Suspect original, std::optional<Setting> control,
                      Driver emulator, bool keeps_values = false,
                      std::optional<CostChange> cost = {});

  /// `is_wanted` is asked between the steps.
  CandidateResult judge(const Case& candidate, const std::function<bool()>& is_wanted) const;

 private:
  using Filter = CandidateResult (InterestingnessTest::*)(const Case&) const;

  CandidateResult compile(const Case& candidate) const;
  CandidateResult run_without_reference(const Case& candidate) const;
  CandidateResult show_failure(const Case& candidate) const;
  CandidateResult show_cost(const Case& candidate) const;
  CandidateResult pass_control(const Case& candidate) const;
  CandidateResult pass_lint(const Case& candidate) const;
  CandidateResult pass_examination(const Case& candidate) const;

  Executor& executor_;
  Suspect original_;
  std::optional<Setting> control_;
  Driver emulator_;
  bool keeps_values_;
  std::optional<CostChange> cost_;
  std::vector<Filter> steps_;

  /// What is known of the original.
  bool suits_host_ = false;
  std::optional<std::set<std::string>> signs_;
  std::vector<Check> checks_;
};

}  // namespace kerndiff
