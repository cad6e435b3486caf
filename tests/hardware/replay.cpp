#include <algorithm>
#include <cmath>
#include <map>

#include "harness/judge/distance.hpp"
#include "harness/ptx/architecture.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "tests/hardware/comparison.hpp"

namespace kerndiff::hardware {
namespace {

/// A prime, so that the sample meets every pattern of low bits.
constexpr std::size_t sweep_sample_step = 61;

/// A limit is measured from the true value, which the emulator's result may miss by one step.
bool is_within(const Rule& rule, ScalarType type, Bits got, Bits want) {
  const std::optional<std::uint64_t> steps = ulp_distance(type, got, want);
  if (!steps || static_cast<double>(*steps) <= rule.ulps + 1) {
    return steps.has_value();
  }
  const double value = to_double(type, want);
  const double step = std::abs(to_double(type, want ^ 1) - value);
  return std::abs(to_double(type, got) - value) <=
         std::max(rule.absolute, rule.relative * std::abs(value)) + step;
}

std::optional<Cause> judge(const Rule& rule, ScalarType type, Bits got, Bits want) {
  if (got == want) {
    return std::nullopt;
  }
  if (is_nan(type, got) && is_nan(type, want)) {
    return Cause::nan_payload;
  }
  if (!rule.is_approximate()) {
    return Cause::bits;
  }
  return is_within(rule, type, got, want) ? std::nullopt : std::optional(Cause::beyond_limit);
}

/// "a_f32=0x3f800000": what one thread's register held.
std::string describe(const Operand& operand, std::size_t thread, std::size_t threads) {
  const Buffer& values = operand.values;
  const std::size_t elements = values.size() / threads;
  std::string text = operand.name + "=0x";
  for (std::size_t element = elements; element-- > 0;) {
    text += to_hex(values.type, values[thread * elements + element]).substr(2);
  }
  return text;
}

/// One disagreement for each cause, with the first thread that shows it.
void compare_output(const Probe& probe, const Operand& got, const Operand& want,
                    Comparison& comparison) {
  std::map<Cause, std::vector<std::size_t>> elements;
  for (std::size_t index = 0; index < want.values.size(); ++index) {
    if (const auto cause =
            judge(probe.rule, want.values.type, got.values[index], want.values[index])) {
      elements[*cause].push_back(index);
    }
  }
  for (const auto& [cause, indices] : elements) {
    const std::size_t thread = indices[0] * probe.threads / want.values.size();
    std::string detail =
        fmt::format("{} of {} values; in thread {}", indices.size(), want.values.size(), thread);
    for (const Operand& input : probe.inputs) {
      detail += " " + describe(input, thread, probe.threads);
    }
    detail +=
        fmt::format(", the driver has {} and the emulator {}", describe(got, thread, probe.threads),
                    describe(want, thread, probe.threads));
    comparison.disagreements.push_back({cause, probe.name, detail});
  }
}

void compare(const Probe& probe, const Observation& got, const Observation& want,
             Comparison& comparison) {
  ++(probe.rule.is_open ? comparison.passed_over : comparison.compared);
  if (!got.failure.empty() || !want.failure.empty()) {
    comparison.disagreements.push_back(
        {Cause::failure, probe.name,
         got.failure.empty() ? "the emulator: " + want.failure : "the driver: " + got.failure});
    return;
  }
  for (std::size_t index = 0; index < want.outputs.size() && !probe.rule.is_open; ++index) {
    compare_output(probe, got.outputs.at(index), want.outputs[index], comparison);
  }
}

/// Whether the driver has the functions that the case is about.
bool was_played(const Transcript& transcript) {
  return std::ranges::all_of(transcript.calls, [](const Call& call) {
    return call.status || call.name.ends_with(afterwards);
  });
}

/// The first call that differs is the cause, and what follows it only the effect.
std::optional<std::string> first_difference(const Transcript& got, const Transcript& want) {
  for (const Call& call : got.calls) {
    const auto twin = std::ranges::find(want.calls, call.name, &Call::name);
    if (twin != want.calls.end() && call.status && twin->status && call.status != twin->status) {
      return fmt::format("{} gives {} on the driver and {} on the emulator", call.name,
                         *call.status, *twin->status);
    }
  }
  if (!got.ending.empty() || !want.ending.empty()) {
    return got.ending.empty() ? "the emulator " + want.ending : "the driver " + got.ending;
  }
  return std::nullopt;
}

void replay_probes(const Recording& recording, const Driver& emulator, Comparison& comparison) {
  const std::vector<Observation> wanted = observe(emulator, recording.frame, recording.probes);
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    const Probe& probe = recording.probes[index];
    if (takes(recording.device, probe.target)) {
      compare(probe, recording.observations.at(index), wanted[index], comparison);
    } else {
      ++comparison.passed_over;
    }
  }
}

void replay_error_cases(const Recording& recording, const Driver& emulator,
                        Comparison& comparison) {
  const std::vector<Transcript> wanted = run_error_cases(emulator);
  for (const Transcript& got : recording.transcripts) {
    const auto want = std::ranges::find(wanted, got.case_name, &Transcript::case_name);
    if (want == wanted.end() || want->is_open || !was_played(got) || !was_played(*want)) {
      ++comparison.passed_over;
      continue;
    }
    ++comparison.compared;
    if (const auto difference = first_difference(got, *want)) {
      comparison.disagreements.push_back({Cause::error_code, got.case_name, *difference});
    }
  }
}

void replay_sweep(const RecordedSweep& recorded, const std::string& frame, const Driver& emulator,
                  Comparison& comparison) {
  const Probe sample = recorded.sweep.probe(sweep_sample_step);
  const Observation want = observe(emulator, frame, {&sample, 1})[0];
  Observation got{recorded.failure, want.outputs};
  if (got.failure.empty() && want.failure.empty()) {
    const Buffer outputs = unpack_smooth(recorded.packed_outputs);
    if (outputs.size() != recorded.sweep.count) {
      throw Error("{} has {} outputs", recorded.sweep.name, outputs.size());
    }
    for (std::size_t index = 0; index < sample.threads; ++index) {
      got.outputs[0].values.set(index, outputs[index * sweep_sample_step]);
    }
  }
  compare(sample, got, want, comparison);
}

}  // namespace

std::string describe(const Disagreement& disagreement) {
  return printable(fmt::format("{}: `{}`: {}", name_of(disagreement.cause), disagreement.subject,
                               disagreement.detail));
}

Comparison replay(const Recording& recording) {
  // The card decides the bits of a matrix product.
  const ptx::Architecture card = ptx::architecture_numbered(recording.device.arch);
  const Driver emulator =
      open_driver(card.has_clusters() ? fmt::format("emulator:{}", card.name) : "emulator");
  Comparison comparison;
  if (!recording.transcripts.empty()) {
    replay_error_cases(recording, emulator, comparison);
  }
  if (!recording.probes.empty()) {
    replay_probes(recording, emulator, comparison);
  }
  for (const RecordedSweep& recorded : recording.sweeps) {
    replay_sweep(recorded, recording.frame, emulator, comparison);
  }
  return comparison;
}

}  // namespace kerndiff::hardware
