#include "harness/judge/second_opinion.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/case/source.hpp"
#include "harness/judge/distance.hpp"
#include "harness/judge/rounding.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {

bool may_be_contraction(const Trial& trial, const Execution& execution, const Verdict& verdict) {
  const bool misprints = verdict.printed && verdict.printed->is_wrong;
  if (verdict.status != Status::fail || uses_only(trial.test_case, Language::ptx) ||
      (misprints ? !trial.expectation.printed->has_floats : verdict.outputs.empty())) {
    return false;
  }
  const std::vector<Argument>& arguments = trial.test_case.arguments;
  std::vector<Buffer> given;
  for (std::size_t position = 0; position < arguments.size(); ++position) {
    if (arguments[position].has_input() && is_float(arguments[position].type)) {
      given.push_back(trial.inputs[position]);
    }
  }
  return std::ranges::all_of(verdict.outputs, [&](const Output& output) {
    const auto position =
        std::ranges::find(arguments, output.name, &Argument::name) - arguments.begin();
    return output.mismatches == 0 ||
           (output.is_output && output.rule.kind == Tolerance::Kind::equal_bits &&
            !output.worst->never_written &&
            is_off_by_rounding(execution.buffers[position], trial.expectation.buffers[position],
                               given));
  });
}

Verdict excuse_contraction(Verdict verdict) {
  std::uint64_t differing = 0;
  for (Output& output : verdict.outputs) {
    differing += std::exchange(output.mismatches, 0);
    output.first_mismatches.clear();
    output.suggestion.clear();
  }
  if (verdict.printed) {
    verdict.printed->is_wrong = false;
    verdict.printed->wrong_lines.clear();
  }
  verdict.status = Status::pass;
  verdict.reason = fmt::format("matches with --fmad=false; contraction rounds {} differently",
                               differing > 0 ? counted(differing, "element") : "what is printed");
  return verdict;
}

std::vector<Emulation> other_legal_runs(const Execution& execution) {
  using enum Emulation::Unit;
  std::vector<Emulation> runs;
  for (const bool fused : {false, true}) {
    for (const Emulation::Unit unit : {nearest, low, high}) {
      const bool moved = unit != nearest;
      if ((moved || fused) && (!moved || execution.approximated) && (!fused || execution.fusable)) {
        runs.push_back({unit, fused});
      }
    }
  }
  return runs;
}

void adopt_right_elements(const Trial& trial, Execution& best, const Execution& other) {
  if (other.failure) {
    return;
  }
  if (best.failure) {
    best = other;
    return;
  }
  if (const auto& printed = trial.expectation.printed;
      printed && other.printout.byte_digest == printed->printout.byte_digest) {
    best.printout = other.printout;
  }
  for (std::size_t position = 0; position < trial.expectation.buffers.size(); ++position) {
    const ExpectedBuffer& expected = trial.expectation.buffers[position];
    const Tolerance& rule = trial.test_case.arguments[position].tolerance;
    Buffer& values = best.buffers[position];
    for (std::size_t index = 0; index < values.size(); ++index) {
      const auto is_right = [&](Bits got) {
        return accepts(rule, values.type, got, expected.values[index], expected.exact_at(index));
      };
      if (!is_right(values[index]) && is_right(other.buffers[position][index])) {
        values.set(index, other.buffers[position][index]);
      }
    }
  }
}

Verdict leave_open(Verdict verdict, const Execution& execution) {
  const char* freedom = !execution.fusable ? "an approximate instruction's error"
                        : execution.approximated
                            ? "an approximate instruction's error, or on fusing"
                            : "whether ptxas fuses a multiply and an add";
  verdict.status = Status::inconclusive;
  verdict.reason =
      fmt::format("only a GPU can tell, as it hangs on {}: {}", freedom, verdict.reason);
  return verdict;
}

Verdict judge_hazard(Verdict verdict, const Execution& execution,
                     const std::optional<Execution>& unoptimised) {
  if (unoptimised && !unoptimised->hazard.empty()) {
    verdict.status = Status::error;
    verdict.reason = "the kernel is at fault: " + unoptimised->hazard;
  } else if (!unoptimised || unoptimised->failure) {
    verdict.status = Status::inconclusive;
    verdict.reason = execution.hazard + "; no debug build could tell whose fault that is";
  } else if (verdict.status == Status::fail) {
    verdict.reason += "; only the optimised code has this: " + execution.hazard;
  }
  return verdict;
}

}  // namespace kerndiff
