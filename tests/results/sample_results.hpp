#pragma once

#include "harness/results/assessment.hpp"

namespace kerndiff {

/// One result for each letter: pass, drifted pass, wrong values, other wrong values, more of them,
/// crash, skip, inconclusive, or a flake. A dash is none.
inline std::optional<Result> sample_result(char letter, const std::string& toolkit = "13.0.88") {
  constexpr std::string_view letters = "pdfgmcsik";
  constexpr std::array statuses{Status::pass, Status::pass,         Status::fail,
                                Status::fail, Status::fail,         Status::crash,
                                Status::skip, Status::inconclusive, Status::fail};
  if (letter == '-') {
    return std::nullopt;
  }
  Result result{.key = {"a", toolkit, "emulator", "emulator", "sm_80"},
                .verdict = {statuses.at(letters.find(letter)), "because"}};
  Verdict& verdict = result.verdict;
  verdict.verified = letter == 's' ? std::nullopt : std::optional(Verified::run);
  if (letter == 'c') {
    verdict.error = {.kind = Failure::Kind::crash};
  } else if (letter != 's') {
    const std::uint64_t wrong = verdict.status != Status::fail ? 0 : letter == 'm' ? 2 : 1;
    verdict.outputs = {{.name = "out", .mismatches = wrong, .digest = {letter}}};
  }
  if (letter == 'k') {
    result.reruns = {{Status::pass, "", true}};
  }
  return result;
}

/// A row of them, on the toolkits 12.0, 12.1 and so on.
inline StoredRun sample_row(std::string_view letters) {
  StoredRun run{"new"};
  for (const char letter : letters) {
    run.record.results.push_back(
        sample_result(letter, "12." + std::to_string(run.record.results.size())).value());
  }
  return run;
}

}  // namespace kerndiff
