#include "harness/judge/verdict.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "harness/judge/asserting.hpp"
#include "harness/judge/output.hpp"
#include "harness/judge/printing.hpp"
#include "harness/model/ignored.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

bool has_message(const Failure& failure, const std::string& pattern) {
  const RE2 regex(pattern);
  const auto matches = [&](const std::string& text) {
    return RE2::PartialMatch(without_controls(text), regex);
  };
  return matches(failure.message) || matches(failure.code_name) ||
         std::ranges::any_of(failure.further_messages, matches);
}

bool is_expected(const Case& test_case, const Failure& failure) {
  return test_case.expect && test_case.expect->error_class == failure.error_class &&
         has_message(failure, test_case.expect->message);
}

/// A missing arch must not satisfy a case that expects some other error of the same class. So it
/// takes a message that names it, or a source that states its PTX version itself.
bool expects_refusal(const Case& test_case, const Failure& failure) {
  return failure.code != 0 && is_expected(test_case, failure) &&
         (!test_case.expect->message.empty() || test_case.source().language == Language::ptx);
}

std::string describe(const ExpectedError& expect) {
  return fmt::format("error '{}'{}", name_of(expect.error_class),
                     expect.message.empty() ? "" : fmt::format(" matching /{}/", expect.message));
}

std::string describe(const Failure& failure) {
  const std::string repeats =
      failure.count == 1 ? ""
                         : fmt::format(" ({} {})", failure.count,
                                       failure.stage == Stage::execute ? "threads" : "times");
  // A compiler's line says by itself that it is an error, and the emulator's that it is a trap.
  return failure.stage == Stage::compile || failure.message.starts_with("trap;")
             ? failure.message + repeats
             : fmt::format("{}: {}{}", name_of(failure.error_class), failure.message, repeats);
}

Verdict missing_error(const ExpectedError& expect, Verified verified) {
  return {Status::fail, fmt::format("expected {}, but there was none", describe(expect)), verified};
}

Verdict judge_reported(const Case& test_case, const Failure& failure) {
  if (is_expected(test_case, failure)) {
    return {Status::pass, "as expected: " + describe(failure)};
  }
  const std::string instead =
      test_case.expect ? fmt::format("; expected {}", describe(*test_case.expect)) : "";
  return {Status::fail, describe(failure) + instead};
}

Verdict judge_skipped(const Case& test_case, const Failure& failure) {
  Verdict verdict{Status::skip, failure.message};
  if (failure.stage == Stage::load && test_case.source().language != Language::ptx) {
    verdict.verified = Verified::compile;
  }
  if (failure.code != 0) {
    verdict.error = failure;
  }
  return verdict;
}

/// Compares how the kernel ended on the device with how it ended in the reference, where it
/// faulted.
Verdict judge_against_fault(const Expectation& expectation, const std::optional<Failure>& failure) {
  const ErrorClass fault = *expectation.fault;
  const bool agree =
      failure && failure->error_class == fault &&
      (!failure->step || !expectation.fault_step || failure->step == expectation.fault_step);
  const char* reference = expectation.is_from_device ? "the unoptimised build" : "the host build";
  Verdict verdict{.verified = Verified::run,
                  .error = failure,
                  .is_on_host_too = agree && !expectation.is_from_device};
  if (fault != ErrorClass::assertion && fault != ErrorClass::trap) {
    // Such a kernel has no defined result for a toolkit to get wrong.
    verdict.reason =
        agree ? fmt::format("{}; the kernel is at fault, as {} makes a bad access too",
                            describe(*failure), reference)
              : fmt::format("{} makes a bad access: {}", reference, expectation.fault_message);
  } else if (agree) {
    verdict.status = Status::pass;
    verdict.reason = fmt::format("ends as {} does: {}", reference, describe(*failure));
  } else {
    verdict.status = Status::fail;
    verdict.reason = fmt::format("{}, but {} ends with {}: {}",
                                 failure ? describe(*failure) : "the kernel ran to its end",
                                 reference, name_of(fault), expectation.fault_message);
  }
  return verdict;
}

void add_note(Verdict& verdict, const std::string& note) {
  verdict.reason += (verdict.reason.empty() ? "" : "; ") + note;
}

/// What a pass has left unchecked.
struct Gaps {
  /// Where the reference ran, such as "on the host".
  const char* place;
  /// Gaps that the manifest expects do not count, such as the tail of an unordered buffer.
  std::uint64_t unwritten = 0;
  std::uint64_t coarse_sums = 0;
  bool has_ignored = false;

  void add(const BufferSpec& argument, const ExpectedBuffer& expected) {
    if (!argument.expects_gaps()) {
      unwritten += std::ranges::count(expected.unwritten, true);
    }
    coarse_sums += expected.coarse_sums;
    has_ignored = has_ignored || !argument.rule.ignored.empty();
  }

  std::string why_nothing_was_checked() const {
    return coarse_sums > 0 ? "the sums may overflow, or have so many terms that any value is right"
           : has_ignored
               ? "the case ignores all that the kernel writes"
               : "the kernel writes to none of its buffers, here or " + std::string(place);
  }

  void note_in(Verdict& verdict) const {
    if (unwritten > 0) {
      add_note(verdict, counted(unwritten, "element") + " went unwritten, " + place + " too");
    }
    if (coarse_sums > 0) {
      add_note(verdict, fmt::format("a lost term could go unnoticed in {}; use fewer terms, or "
                                    "small whole numbers",
                                    counted(coarse_sums, "sum")));
    }
  }
};

Verdict judge_buffers(const Trial& trial, const Execution& execution) {
  Verdict verdict{.status = Status::pass, .verified = Verified::run};
  std::uint64_t checked = 0;
  Gaps gaps{trial.expectation.is_from_device ? "in the reference" : "on the host"};
  for (std::size_t position = 0; position < execution.buffers.size(); ++position) {
    const ExpectedBuffer& expected = trial.expectation.buffers[position];
    const Buffer& got = execution.buffers[position];
    const BufferSpec& argument = trial.test_case.buffers[position];
    if (expected.is_scratch) {
      continue;
    }
    gaps.add(argument, expected);
    if (!expected.is_output &&
        IgnoredBits(argument).replaced_in(got, expected.values) == expected.values) {
      continue;
    }
    const Output& output = verdict.outputs.emplace_back(
        judge_output(trial.test_case, position, expected, got, trial.inputs));
    checked += output.checked;
    if (output.mismatches > 0 && verdict.status == Status::pass) {
      verdict.status = Status::fail;
      verdict.reason = describe_mismatch(output);
    }
  }
  judge_printing(trial, execution, verdict);
  if (verdict.status == Status::fail && !execution.unspecified.empty()) {
    verdict.status = Status::inconclusive;
    verdict.reason = fmt::format("{}, and then {}", execution.unspecified, verdict.reason);
  } else if (verdict.status == Status::pass && checked == 0 &&
             !(verdict.printed && verdict.printed->is_checked)) {
    verdict.status = Status::error;
    verdict.reason = "nothing was checked: " + gaps.why_nothing_was_checked();
  } else if (verdict.status == Status::pass) {
    gaps.note_in(verdict);
  }
  return verdict;
}

/// The manifest decides a case that expects an error, and the host build adds what it can.
void add_host_opinion(const Expectation& expectation, Verdict& verdict) {
  if (expectation.problem) {
    return;
  }
  verdict.is_on_host_too = expectation.fault == verdict.error->error_class;
  verdict.reason += verdict.is_on_host_too ? "; on the host too"
                    : expectation.fault
                        ? fmt::format("; the host build ends with {}", name_of(*expectation.fault))
                        : "; the host build runs to its end";
}

Verdict judge_ending(const Trial& trial, const Execution& execution) {
  const std::optional<Failure>& failure = execution.failure;
  const bool faulted =
      failure && failure->kind == Failure::Kind::reported && failure->stage == Stage::execute;
  if (faulted && trial.expectation.fault == ErrorClass::assertion &&
      failure->error_class == ErrorClass::assertion && !trial.expectation.is_from_device) {
    if (const std::string other =
            contradiction(trial.test_case, execution.assertions, trial.expectation.assertions);
        !other.empty()) {
      return {Status::fail, fmt::format("{}, but the host build {}", describe(*failure), other),
              Verified::run, false, failure};
    }
  }
  if (!trial.test_case.expect && trial.expectation.fault && (faulted || !failure)) {
    return judge_against_fault(trial.expectation, failure);
  }
  if (failure) {
    Verdict verdict = judge_failure(trial.test_case, *failure);
    if (faulted && verdict.status == Status::pass) {
      add_host_opinion(trial.expectation, verdict);
    }
    return verdict;
  }
  if (trial.test_case.expect) {
    return missing_error(*trial.test_case.expect, Verified::run);
  }
  if (trial.expectation.problem) {
    return {Status::error, trial.expectation.problem->with_advice(), Verified::compile};
  }
  return judge_buffers(trial, execution);
}

}  // namespace

Verdict judge_failure(const Case& test_case, const Failure& failure) {
  Verdict verdict{.reason = failure.message};
  switch (failure.kind) {
    case Failure::Kind::reported:
      verdict = judge_reported(test_case, failure);
      break;
    case Failure::Kind::crash:
      verdict.status = is_killed(failure) ? Status::error : Status::crash;
      verdict.reason += is_killed(failure) ? ", a signal that comes from outside it" : "";
      break;
    case Failure::Kind::timeout:
      verdict.status = Status::timeout;
      break;
    case Failure::Kind::unsupported:
      return {Status::inconclusive, failure.message, Verified::compile};
    case Failure::Kind::not_applicable:
      if (!expects_refusal(test_case, failure)) {
        return judge_skipped(test_case, failure);
      }
      verdict = judge_reported(test_case, failure);
      break;
  }
  verdict.verified = failure.stage >= Stage::launch ? Verified::run : Verified::compile;
  verdict.error = failure;
  return verdict;
}

Verdict judge_compiled(const Case& test_case) {
  return test_case.expect ? missing_error(*test_case.expect, Verified::compile)
                          : Verdict{.status = Status::pass, .verified = Verified::compile};
}

Verdict judge_execution(const Trial& trial, const Execution& execution) {
  Verdict verdict = judge_ending(trial, execution);
  verdict.approximated = execution.approximated;
  if (!verdict.printed) {
    verdict.printed = summarise(execution.printout);
  }
  return verdict;
}

}  // namespace kerndiff
