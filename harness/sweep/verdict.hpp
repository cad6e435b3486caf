#pragma once

#include <functional>

#include "harness/case/tables/sweep_inputs.hpp"
#include "harness/model/result.hpp"
#include "harness/sweep/drift_tally.hpp"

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

}  // namespace kerndiff
