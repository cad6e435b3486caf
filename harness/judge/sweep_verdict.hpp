#pragma once

#include <functional>

#include "harness/case/sweep_inputs.hpp"
#include "harness/judge/drift_tally.hpp"
#include "harness/model/result.hpp"

namespace kerndiff {

/// One output of a sweep that has seen all its inputs.
struct SweptOutput {
  const Sweep& sweep;
  const SweepOutput& output;
  const SweepInputs& inputs;
  const SweepTally& tally;
  /// The exact tier, for an input and whether its subnormals are read as zero.
  std::function<Rounded(const Tuple&, bool)> exactly;
};

/// The output's figures. The largest errors are settled by the exact tier.
Output sum_up(const SweptOutput& swept);

/// Adds to `after` how it differs from the same output of toolkit `from`, if it does.
void add_drift(Output& after, const Output& before, const std::string& from,
               const DriftTally& tally, const Sweep& sweep, const SweepInputs& inputs);

/// What a sweep with these outputs comes to.
Verdict judge_sweep(std::vector<Output> outputs);

/// "better", "worse" or "same": what became of the worst error.
std::string_view trend_of(const Drift& drift);

/// "x = 0x1.8p+1, n = 3".
std::string describe_input(const Accuracy& accuracy, std::string_view input);

}  // namespace kerndiff
