#include "harness/judge/second_opinion.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/case/source.hpp"
#include "harness/judge/arrangement.hpp"
#include "harness/judge/distance.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {

bool may_be_rounding(const Trial& trial, const Verdict& verdict, bool widens_tolerances) {
  const bool misprints = verdict.printed && verdict.printed->is_wrong;
  if (verdict.status != Status::fail || uses_only(trial.test_case, Language::ptx) ||
      (misprints ? !trial.expectation.printed->has_floats : verdict.outputs.empty())) {
    return false;
  }
  return std::ranges::all_of(verdict.outputs, [&](const Output& output) {
    const BufferSpec& argument =
        *std::ranges::find(trial.test_case.buffers, output.name, &BufferSpec::name);
    return output.mismatches == 0 || (output.is_output && !output.worst->never_written &&
                                      (widens_tolerances || !argument.rule.allows_for_rounding()));
  });
}

Verdict excused(Verdict verdict, Excuse excuse) {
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
  verdict.excuse = excuse;
  const std::string what = differing > 0 ? counted(differing, "element") : "what is printed";
  verdict.reason =
      excuse == Excuse::contraction
          ? fmt::format("matches with --fmad=false; contraction rounds {} differently", what)
          : fmt::format("matches without fast math, whose documented error covers {}", what);
  return verdict;
}

std::vector<Emulation> other_legal_runs(const Execution& execution) {
  using enum Emulation::Bias;
  std::vector<Emulation> runs;
  for (const bool fused : {false, true}) {
    for (const Emulation::Bias bias : {nearest, low, high}) {
      const bool moved = bias != nearest;
      if ((moved || fused) && (!moved || execution.approximated) && (!fused || execution.fusable)) {
        runs.push_back({bias, fused});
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
    const BufferSpec& argument = trial.test_case.buffers[position];
    Buffer& values = best.buffers[position];
    values = arrange(argument, expected, std::move(values)).values;
    const Buffer offered = arrange(argument, expected, other.buffers[position]).values;
    for (std::size_t index = 0; index < values.size(); ++index) {
      const auto is_right = [&](Bits got) { return accepts(argument.rule, expected, index, got); };
      if (!is_right(values[index]) && is_right(offered[index])) {
        values.set(index, offered[index]);
      }
    }
  }
}

void forgive_unspecified(const Trial& trial, const Execution& first, const Execution& other,
                         Execution& best) {
  const std::optional<ExpectedPrintout>& printed = trial.expectation.printed;
  if (printed && other.printout != first.printout) {
    best.printout = printed->printout;
  }
  for (std::size_t position = 0; position < best.buffers.size(); ++position) {
    const Buffer& expected = trial.expectation.buffers[position].values;
    const Buffer& one = first.buffers[position];
    if (trial.test_case.buffers[position].rule.is_unordered()) {
      best.buffers[position] = one == other.buffers[position] ? best.buffers[position] : expected;
      continue;
    }
    for (std::size_t index = 0; index < one.size(); ++index) {
      if (one[index] != other.buffers[position][index]) {
        best.buffers[position].set(index, expected[index]);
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
      fmt::format("only a GPU can tell, as the result depends on {}: {}", freedom, verdict.reason);
  return verdict;
}

Verdict judge_undefined(Verdict verdict, const Expectation& expectation) {
  if (verdict.status == Status::fail && !verdict.error && !expectation.undefined.empty()) {
    verdict.status = Status::error;
    verdict.reason = fmt::format("the kernel is at fault: {}, which C++ leaves undefined; then {}",
                                 expectation.undefined, verdict.reason);
  }
  return verdict;
}

Verdict judge_hazard(Verdict verdict, const Execution& execution,
                     const std::optional<Execution>& unoptimised) {
  if (unoptimised && !unoptimised->hazard.empty()) {
    verdict.status = Status::error;
    verdict.reason = "the kernel is at fault: " + unoptimised->hazard;
  } else if (!unoptimised || unoptimised->failure) {
    verdict.status = Status::inconclusive;
    verdict.reason = execution.hazard +
                     "; no debug build could tell whether the kernel or the compiler causes it";
  } else if (verdict.status == Status::fail) {
    verdict.reason += "; only the optimised code has this: " + execution.hazard;
  }
  return verdict;
}

bool lacks_barriers(const Execution& unoptimised, const Expectation& expectation) {
  return !unoptimised.failure && unoptimised.barriers < expectation.barriers;
}

Verdict blame_lost_barriers(Verdict verdict, const Execution& unoptimised,
                            const Expectation& expectation) {
  verdict.reason += fmt::format("; the host build passes {} and the code {}, which leaves this: {}",
                                counted(expectation.barriers, "barrier"), unoptimised.barriers,
                                unoptimised.hazard);
  return verdict;
}

bool lacks_writes(const Trial& trial, const Execution& zeroed) {
  return !zeroed.failure && zeroed.hazard.empty() && !trial.expectation.fault &&
         judge_execution(trial, zeroed).status == Status::fail;
}

Verdict blame_lost_writes(Verdict verdict, const Execution& unoptimised) {
  verdict.reason +=
      "; the code may have lost a write to shared memory, as it has this: " + unoptimised.hazard;
  return verdict;
}

Verdict judge_overflow(Verdict verdict, const Execution& execution, bool is_deeper_than_source) {
  if (is_deeper_than_source) {
    verdict.reason =
        "the optimised code recurses deeper than the source does, and overflows its stack";
  } else {
    verdict.status = Status::error;
    verdict.reason = execution.failure.value().message;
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
