#pragma once

#include <string>

#include "harness/results/assessment.hpp"

namespace kerndiff {

/// Adds one result for each letter, on toolkits 12.1, 12.2 and so on: pass, fail, crash, skip,
/// inconclusive, error, `k` for a known failure, `~` for a flake, and a space for none.
inline void add_results(StoredRun& run, const std::string& name, std::string_view letters,
                        const std::string& reason = "because") {
  const std::map<char, Status> statuses{
      {'p', Status::pass},         {'f', Status::fail},  {'c', Status::crash}, {'s', Status::skip},
      {'i', Status::inconclusive}, {'e', Status::error}, {'k', Status::fail},  {'~', Status::fail}};
  for (std::size_t index = 0; index < letters.size(); ++index) {
    const char letter = letters[index];
    if (letter == ' ') {
      continue;
    }
    Result& result = run.record.results.emplace_back();
    result.key = {name, "12." + std::to_string(index + 1), "emulator", "emulator", "sm_80"};
    result.verdict = {statuses.at(letter), letter == 'p' ? "" : reason};
    result.verdict.verified = letter == 's' ? std::nullopt : std::optional(Verified::run);
    result.repeat = {"kerndiff", "run", name};
    result.known = letter == 'k' ? "an old friend" : "";
    result.reruns.resize(letter == '~' ? 1 : 0, {.differs = true});
  }
}

/// A judged run of one case.
inline StoredRun run_of(std::string_view letters, const Expectations& expectations = {}) {
  StoredRun run{.folder = "night"};
  add_results(run, "case", letters);
  assess(run, expectations);
  return run;
}

}  // namespace kerndiff
