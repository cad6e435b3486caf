#pragma once

// Decides whether a smaller case may stand for the original.

#include <functional>
#include <set>

#include "harness/triage/blame/examination.hpp"

namespace kerndiff {

/// What became of a candidate. The rejections are in the order of their cost.
enum class CandidateResult { malformed, fault_gone, control_fails, unsound, accepted, abandoned };

constexpr auto names_of(CandidateResult /*tag*/) {
  return std::to_array<std::string_view>({"did not compile", "lost the fault", "failed the control",
                                          "were unsound", "were accepted", "were abandoned"});
}

/// Several threads may use it at once, each with its own bench.
class InterestingnessTest {
 public:
  /// `control` is a setting in which the original passes. A candidate must pass there too, and must
  /// get through each check of its soundness that the original gets through.
  InterestingnessTest(Bench& bench, Suspect original, std::optional<Setting> control,
                      Driver emulator);

  /// `is_wanted` is asked between the steps.
  CandidateResult judge(Bench& bench, const Case& candidate,
                        const std::function<bool()>& is_wanted) const;

 private:
  using Filter = CandidateResult (InterestingnessTest::*)(Bench&, const Case&) const;

  CandidateResult compile(Bench& bench, const Case& candidate) const;
  CandidateResult run_without_reference(Bench& bench, const Case& candidate) const;
  CandidateResult show_fault(Bench& bench, const Case& candidate) const;
  CandidateResult pass_control(Bench& bench, const Case& candidate) const;
  CandidateResult pass_lint(Bench& bench, const Case& candidate) const;
  CandidateResult pass_examination(Bench& bench, const Case& candidate) const;

  Suspect original_;
  std::optional<Setting> control_;
  Driver emulator_;
  std::vector<Filter> steps_;

  /// What is known of the original.
  bool suits_host_ = false;
  std::optional<std::set<std::string>> signs_;
  std::vector<Check> checks_;
};

}  // namespace kerndiff
