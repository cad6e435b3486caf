#include "harness/judge/second_opinion.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/case/source.hpp"
#include "harness/judge/arrangement.hpp"
#include "harness/judge/distance.hpp"
#include "harness/judge/rounding.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// Each element beside the expected one that it is closest to. Records are taken apart, since a
/// last bit can change their order.
Buffer beside(Argument argument, const ExpectedBuffer& expected, const Buffer& got) {
  argument.unordered_record = std::min<std::size_t>(argument.unordered_record, 1);
  return arrange(argument, expected, got).values;
}

}  // namespace

bool feels_contraction(const Argument& argument) {
  const Tolerance::Kind kind = argument.tolerance.kind;
  return !argument.by_value && is_float(argument.type) &&
         (kind == Tolerance::Kind::equal_bits || (kind == Tolerance::Kind::sum && !argument.terms));
}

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
    const ExpectedBuffer& expected = trial.expectation.buffers[position];
    return output.mismatches == 0 ||
           (output.is_output && feels_contraction(arguments[position]) &&
            !output.worst->never_written &&
            is_off_by_rounding(beside(arguments[position], expected, execution.buffers[position]),
                               expected, given));
  });
}

Verdict excuse_contraction(Verdict verdict) {
  std::uint64_t differing = 0;
  for (Output& output : verdict.outputs) {
    differing += std::exchange(output.mismatches, 0);
    output.first_mismatches.clear();
    output.suggestion.clear();
    output.missing = output.surplus = {};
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
    const Argument& argument = trial.test_case.arguments[position];
    Buffer& values = best.buffers[position];
    values = arrange(argument, expected, std::move(values)).values;
    const Buffer offered = arrange(argument, expected, other.buffers[position]).values;
    for (std::size_t index = 0; index < values.size(); ++index) {
      const auto is_right = [&](Bits got) {
        return accepts(argument.tolerance, expected, index, got);
      };
      if (!is_right(values[index]) && is_right(offered[index])) {
        values.set(index, offered[index]);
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

Verdict blame_order(Verdict verdict, const Execution& execution, Emulation::Order order) {
  verdict.reason +=
      fmt::format("; the {} thread ran first, and only the optimised code has this: {}",
                  order == Emulation::Order::upward ? "lowest" : "highest", execution.hazard);
  return verdict;
}

}  // namespace kerndiff
