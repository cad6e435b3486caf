#include "harness/results/known_bug.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "harness/case/source.hpp"
#include "harness/judge/fault.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

bool has_trace(const KnownFailure& bug, const Verdict& verdict, const Case& test_case,
               const std::string& ptx) {
  const auto has = [](const std::string& text, const std::string& pattern) {
    return RE2::PartialMatch(text, RE2(pattern, RE2::Latin1));
  };
  const BugTrace& trace = *bug.trace;
  const auto is_zero_sign = [](const Output& one) {
    return one.mismatches == 0 || one.max_ulp == 0;
  };
  return bug.signature.starts_with(fault_of(verdict).kind.text() + ' ') &&
         (!trace.is_zero_sign || std::ranges::all_of(verdict.outputs, is_zero_sign)) &&
         has(verdict.error ? verdict.error->message : "", trace.error) && has(ptx, trace.ptx) &&
         std::ranges::any_of(test_case.program.sources,
                             [&](const Source& source) { return has(source.text, trace.source); });
}

std::string describe_bug(const KnownFailure& bug, const std::string& name) {
  std::vector<std::string> releases;
  std::ranges::transform(bug.scope.toolkits, std::back_inserter(releases), &ReleaseRange::text);
  for (const ReleaseRange& versions : bug.scope.driver_versions) {
    releases.push_back("driver " + versions.text());
  }
  return fmt::format(
      "{} ({}): {}; {}", name, join(releases, ", "), bug.reason,
      bug.workaround.empty() ? "no workaround is known" : "workaround: " + bug.workaround);
}

}  // namespace

std::string describe_known_bug(const Result& result, const Case& test_case, const std::string& ptx,
                               std::span<const KnownFailure> bugs) {
  if (!is_failure(result.verdict.status)) {
    return {};
  }
  const std::string signature = signature_of(result.verdict);
  std::vector<std::string> resembled;
  for (const KnownFailure& bug : bugs) {
    const auto covers = [&](const Scope& scope) {
      return scope.covers(result.key, result.depth, "");
    };
    if (bug.signature == signature && covers({.cases = bug.scope.cases,
                                              .toolkits = bug.scope.toolkits,
                                              .driver_versions = bug.scope.driver_versions})) {
      return describe_bug(bug, result.key.case_name);
    }
    // A refusal in the compiler's own words is the same on every arch.
    if (bug.trace &&
        covers({.toolkits = bug.scope.toolkits,
                .archs = bug.trace->error.empty() ? bug.scope.archs : std::vector<std::string>{},
                .driver_versions = bug.scope.driver_versions}) &&
        has_trace(bug, result.verdict, test_case, ptx)) {
      resembled.push_back(describe_bug(bug, bug.scope.cases[0]));
    }
  }
  return resembled.empty() ? "" : "resembles " + join(resembled, "; or ");
}

}  // namespace kerndiff
