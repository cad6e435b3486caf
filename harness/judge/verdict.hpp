#pragma once

#include <span>

#include "harness/model/execution.hpp"
#include "harness/model/expectation.hpp"
#include "harness/model/result.hpp"

namespace kerndiff {

/// For a case that was stopped before its kernel could start.
Verdict judge_failure(const Case& test_case, const Failure& failure);

/// For a case without a launch, which got through all the stages that it has.
Verdict judge_compiled(const Case& test_case);

/// Everything that a launch is judged against.
struct Trial {
  const Case& test_case;
  /// The contents of each argument at launch.
  std::span<const Buffer> inputs;
  const Expectation& expectation;
};

Verdict judge_execution(const Trial& trial, const Execution& execution);

}  // namespace kerndiff
