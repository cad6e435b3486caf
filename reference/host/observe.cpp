#include "reference/host/observe.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/model/ignored.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "harness/support/wire.hpp"

namespace kerndiff {
namespace {

using Indices = std::vector<std::size_t>;

/// The other threads may spin on a flag that the one that asserted was to set.
constexpr double seconds_after_assert = 5;

/// The arguments whose poison, and whose slack, a run complements.
struct Variation {
  Indices poison;
  Indices slack;
};

/// Each run has a process of its own, and so fresh globals.
HostResult run_worker(HostJob job, const Limits& limits, const Variation& variation) {
  for (const std::size_t index : variation.poison) {
    std::ranges::fill(job.script.buffers[index].contents.bytes, static_cast<char>(~poison_byte));
  }
  for (const std::size_t index : variation.slack) {
    job.treatments[index].other_slack = true;
  }
  Child worker(Command{{installed_path("libexec/kerndiff/kerndiff-host")}});
  Outcome outcome = worker.call(to_wire(job), limits);
  if (outcome.reply) {
    auto result = from_wire<HostResult>(std::move(*outcome.reply));
    if (result.is_provisional) {
      Outcome fuller = worker.receive({seconds_after_assert, limits.memory_bytes});
      return fuller.reply ? from_wire<HostResult>(std::move(*fuller.reply)) : result;
    }
    return result;
  }
  std::string cause = "the kernel's host build " + describe(outcome.ending);
  if (const std::string_view said = trim(outcome.err); !said.empty()) {
    cause += fmt::format(" ({})", printable(shortened(split(said, '\n').front(), 200)));
  }
  const bool is_late = outcome.ending.kind == Ending::Kind::timed_out;
  return {.problem = ReferenceProblem{
              is_late ? ReferenceProblem::Kind::timeout : ReferenceProblem::Kind::erratic, cause}};
}

/// Ignored bits come back as they went in, so that nothing that happens to them counts.
HostResult run(const HostJob& job, const Limits& limits, const Variation& variation) {
  HostResult result = run_worker(job, limits, variation);
  for (std::size_t index = 0; index < result.buffers.size(); ++index) {
    const ScriptBuffer& argument = job.script.buffers[index];
    result.buffers[index] = IgnoredBits(job.treatments[index].ignored)
                                .replaced_in(std::move(result.buffers[index]), argument.contents);
  }
  return result;
}

/// Whether two results differ only in bits that each kept from its poison, as after a write to a
/// bit-field. Arithmetic on a float can flip single bits too, so there only whole bytes count.
bool differs_by_kept_poison(const Buffer& first, const Buffer& second) {
  const bool whole_bytes = is_float(first.type);
  return std::ranges::equal(first.bytes, second.bytes, [&](unsigned char one, unsigned char other) {
    const int kept = one ^ other;
    return ((one ^ poison_byte) & kept) == 0 && (!whole_bytes || kept == 0 || kept == 0xff);
  });
}

/// Whether a variation did more than leave its poison where it was.
bool had_effect(const Variation& variation, const HostResult& first, const HostResult& varied) {
  if (!varied.completed()) {
    return true;
  }
  for (std::size_t index = 0; index < first.buffers.size(); ++index) {
    const Buffer& before = first.buffers[index];
    const Buffer& after = varied.buffers[index];
    const bool repoisoned = std::ranges::count(variation.poison, index) != 0;
    if (before != after && !(repoisoned && differs_by_kept_poison(before, after))) {
      return true;
    }
  }
  return false;
}

/// Finds the cause of a difference by varying one thing at a time.
struct Inquiry {
  const HostJob& job;
  const Limits& limits;
  const HostResult& first;

  bool matters(const Variation& variation) const {
    return had_effect(variation, first, run(job, limits, variation));
  }

  std::optional<Expectation> blame_poison(const Indices& poisoned) const {
    for (const std::size_t index : poisoned) {
      if (matters({.poison = {index}})) {
        return Expectation::none(
            ReferenceProblem::Kind::invalid_case,
            fmt::format("the kernel reads '{}' before it writes it; give that buffer an `input`",
                        job.script.buffers[index].name));
      }
    }
    return std::nullopt;
  }

  Expectation blame(const Variation& everything) const {
    if (matters({})) {
      return Expectation::none(ReferenceProblem::Kind::erratic,
                               "the result differs from run to run, as it does if it depends on an "
                               "address or an uninitialised variable");
    }
    for (const std::size_t index : everything.slack) {
      if (matters({.slack = {index}})) {
        const ScriptBuffer& argument = job.script.buffers[index];
        return {.fault = ErrorClass::illegal_address,
                .fault_message =
                    fmt::format("the kernel reads outside '{}', which has {}", argument.name,
                                counted(argument.contents.bytes.size(), "byte"))};
      }
    }
    return blame_poison(everything.poison)
        .value_or(Expectation::none(
            ReferenceProblem::Kind::invalid_case,
            "the kernel reads buffers before it writes them; give each of them an `input`"));
  }
};

std::vector<bool> find_unwritten(const Buffer& first, const Buffer& second,
                                 const IgnoredBits& ignored) {
  std::vector<bool> unwritten;
  for (std::size_t element = 0; element < first.size(); ++element) {
    if (!ignored.covers(element) &&
        ((first[element] ^ second[element]) | ignored.at(element)) == all_bits(first.type)) {
      unwritten.resize(first.size());
      unwritten[element] = true;
    }
  }
  return unwritten;
}

Variation vary_everything(const std::vector<BufferSpec>& arguments) {
  Variation everything;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    if (!arguments[index].has_input() && arguments[index].variable.empty()) {
      everything.poison.push_back(index);
    }
    if (!arguments[index].by_value) {
      everything.slack.push_back(index);
    }
  }
  return everything;
}

}  // namespace

HostJob job_of(const Case& test_case, std::span<const Buffer> inputs, const Symbols& symbols,
               const Path& library) {
  HostJob job{library, make_script(test_case, inputs, symbols)};
  for (ScriptStep& step : job.script.steps) {
    if (const auto fixed = symbols.clusters.find(step.kernel); fixed != symbols.clusters.end()) {
      step.launch.cluster = fixed->second;
    }
  }
  for (const BufferSpec& buffer : test_case.buffers) {
    job.treatments.push_back({.ignored = IgnoredBits(buffer).mask()});
    if (buffer.rule.has_atomic_terms()) {
      job.treatments.back().ulp_of_terms = buffer.rule.tolerance.ulp;
    }
  }
  return job;
}

HostResult run_once(const HostJob& job, const Limits& limits) {
  return run(job, limits, {});
}

Expectation observe(const Case& test_case, const HostJob& job, const Limits& limits) {
  const HostResult first = run(job, limits, {});
  if (!first.completed()) {
    return {.problem = first.problem,
            .fault = first.fault,
            .fault_message = first.fault_message,
            .assertions = first.assertions,
            .fault_step = first.fault_step};
  }
  const Variation everything = vary_everything(test_case.buffers);
  const HostResult second = run(job, limits, everything);
  if (second.problem) {
    return {second.problem};
  }
  const Inquiry inquiry{job, limits, first};
  if (had_effect(everything, first, second)) {
    return inquiry.blame(everything);
  }
  // Poison that is copied from one buffer to another looks as if it was left alone.
  if (everything.poison.size() > 1 && first.buffers != second.buffers) {
    if (const auto verdict = inquiry.blame_poison(everything.poison)) {
      return *verdict;
    }
  }

  Expectation expectation{
      .printed = first.printed, .undefined = first.undefined, .barriers = first.barriers};
  if (first.printed.printout != second.printed.printout) {
    expectation.printed->varies = true;
  }
  for (std::size_t index = 0; index < test_case.buffers.size(); ++index) {
    const BufferSpec& argument = test_case.buffers[index];
    const Buffer& values = first.buffers[index];
    const bool is_output = !argument.has_input() || argument.rule.marks_output() ||
                           values != job.script.buffers[index].contents;
    const SumBounds& sums = first.sums[index];
    if (job.treatments[index].ulp_of_terms && sums.allowed.empty()) {
      return Expectation::none(
          ReferenceProblem::Kind::invalid_case,
          fmt::format("no atomic addition of the host build leads to '{}'; state its terms, "
                      R"(as in "sum": {{"of": "x"}})",
                      argument.name));
    }
    expectation.buffers.push_back(
        {.values = values,
         .is_output = is_output && !argument.by_value,
         .unwritten = find_unwritten(values, second.buffers[index], IgnoredBits(argument)),
         .allowed = sums.allowed,
         .coarse_sums = sums.coarse_sums});
  }
  return expectation;
}

}  // namespace kerndiff
