#pragma once

// Tries many programs in one compile, and says of each what went wrong.

#include "harness/execute/executor.hpp"
#include "harness/fuzz/program.hpp"
#include "harness/judge/fault.hpp"

namespace kerndiff {

/// What a program should leave in its slice of the output.
struct Answer {
  std::string bytes;
  /// Why there are none, or empty.
  std::string problem;
};

/// How a program fared in one setting.
struct Symptom {
  FaultKind kind;
  /// What symptom_of() makes of its fault. Empty if it did not fail.
  std::string label;
  /// Why it has neither passed nor failed, or empty.
  std::string doubt;
};

class Screen {
 public:
  /// `limits` are for the host build. Each setting has its own.
  Screen(Executor& executor, std::uint64_t input_seed, const StageLimits& limits = {})
      : executor_(executor), input_seed_(input_seed), limits_(limits) {}

  std::vector<Answer> answers_of_host(std::span<const Program> programs);

  /// Those of a setting that is trusted for the moment, which is quicker than a host build.
  std::vector<Answer> answers_of(std::span<const Program> programs, const Setting& control);

  /// Where a whole batch stops, as in a crash, it tries its parts. If none stops, all of the
  /// batch has the failure. `forms` gets those of each program's PTX, unless it is empty.
  std::vector<Symptom> symptoms(std::span<const Program> programs, std::span<const Answer> answers,
                                const Setting& setting, std::span<Names> forms = {});

  Executor& executor() const { return executor_; }
  std::uint64_t input_seed() const { return input_seed_; }

 private:
  Executor& executor_;
  std::uint64_t input_seed_;
  StageLimits limits_;
};

/// Makes the programs' answers the expected output of their case, and returns that.
const Buffer& expect_answers(std::span<const Answer> answers, Case& batch);

}  // namespace kerndiff
