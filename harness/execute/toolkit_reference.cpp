#include "harness/execute/toolkit_reference.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <utility>

#include "harness/case/inputs.hpp"
#include "harness/execute/device_job.hpp"
#include "harness/judge/distance.hpp"
#include "harness/judge/poison.hpp"
#include "harness/judge/verdict.hpp"
#include "harness/model/ignored.hpp"
#include "reference/reference.hpp"

namespace kerndiff {
namespace {

TestVector stopped_by(Status status, const std::string& cause) {
  return {.obstacle = Verdict{status, cause}};
}

/// A failure of the reference says nothing against the toolkit under test.
TestVector stopped_by(const Case& test_case, const Failure& failure) {
  const Verdict verdict = judge_failure(test_case, failure);
  TestVector stopped =
      stopped_by(is_failure(verdict.status) ? Status::error : verdict.status, verdict.reason);
  if (failure.kind == Failure::Kind::reported && failure.stage == Stage::execute) {
    stopped.inputs = make_inputs(test_case);
    stopped.expectation = {.fault = failure.error_class,
                           .fault_message = failure.message,
                           .is_from_device = true,
                           .fault_step = failure.step};
  }
  return stopped;
}

std::vector<Buffer> with_other_poison(const Case& test_case, std::vector<Buffer> inputs) {
  for (std::size_t position = 0; position < inputs.size(); ++position) {
    if (!test_case.buffers[position].has_input()) {
      std::ranges::fill(inputs[position].bytes, static_cast<char>(~poison_byte));
    }
  }
  return inputs;
}

/// From two launches, the second with the poison's complement. Nothing if they disagree.
std::optional<ExpectedBuffer> expected_from(const BufferSpec& argument, const Buffer& input,
                                            const Buffer& first, const Buffer& second) {
  const IgnoredBits ignored(argument);
  ExpectedBuffer expected{ignored.replaced_in(first, input)};
  const Buffer again = ignored.replaced_in(second, input);
  expected.is_output =
      !argument.has_input() || argument.rule.marks_output() || expected.values != input;
  for (std::size_t index = 0; index < input.size(); ++index) {
    const Bits moved = expected.values[index] ^ again[index];
    const bool is_poison =
        !argument.has_input() && moved != 0 && ((first[index] ^ input[index]) & moved) == 0;
    // Arithmetic on a float may leave its poison as it is, so there only a whole element counts.
    const bool is_partly_poison = is_poison && !is_float(argument.type);
    if (is_poison && (moved | ignored.at(index)) == all_bits(argument.type)) {
      expected.unwritten.resize(input.size());
      expected.unwritten[index] = true;
    } else if (!is_partly_poison && !argument.rule.is_unordered() &&
               !accepts(argument.rule, expected, index, again[index])) {
      return std::nullopt;
    }
  }
  return expected;
}

ExpectedPrintout printout_from(const Printout& first, const Printout& second) {
  return {.printout = first,
          .is_in_pieces = first.line_digest != second.line_digest,
          .has_floats = true,
          .varies = first.byte_digest != second.byte_digest,
          .calls = first.line_count};
}

/// Buffers that state their result keep it.
TestVector vector_from(const ToolkitReference& reference, TestVector vector, const Execution& first,
                       const Execution& second) {
  const Case& test_case = reference.test_case;
  Expectation& expectation = vector.expectation;
  if (!needs_host_build(test_case)) {
    expectation = reference.cache.stated(test_case, reference.setting, vector.inputs);
    if (expectation.problem) {
      return stopped_by(Status::error, expectation.problem->with_advice());
    }
  }
  expectation.is_from_device = true;
  expectation.buffers.resize(test_case.buffers.size());
  for (std::size_t position = 0; position < test_case.buffers.size(); ++position) {
    const BufferSpec& argument = test_case.buffers[position];
    if (argument.states_result()) {
      continue;
    }
    std::optional<ExpectedBuffer> expected = expected_from(
        argument, vector.inputs[position], first.buffers[position], second.buffers[position]);
    if (!expected && !first.unspecified.empty()) {
      return stopped_by(Status::inconclusive, first.unspecified);
    }
    if (!expected) {
      return stopped_by(Status::error,
                        fmt::format("'{}' differs between two launches; give an `input` to each "
                                    "buffer that the kernel reads, and a rule to each that varies",
                                    argument.name));
    }
    expectation.buffers[position] = std::move(*expected);
  }
  expectation.printed = printout_from(first.printout, second.printout);
  apply_stated_prints(test_case, expectation);
  make_poison_wrong(test_case, expectation, vector.inputs);
  return vector;
}

TestVector run_reference(const ToolkitReference& reference, DevicePool& devices,
                         const Compilation* code) {
  const Case& test_case = reference.test_case;
  if (code == nullptr) {
    return stopped_by(Status::error, "its code is not at hand");
  }
  if (code->failure) {
    return stopped_by(test_case, *code->failure);
  }
  const Binding binding = bind_symbols(test_case, *code);
  if (!binding.problem.empty()) {
    return stopped_by(Status::error, binding.problem);
  }
  const std::string& image = code->image_for(devices.driver().device.is_emulator);
  const auto launch = [&](const std::vector<Buffer>& inputs, const Emulation& emulation) {
    const DeviceJob job(test_case, reference.setting, binding.symbols, inputs);
    return devices.use([&](Device& device) { return job.run(device, image, emulation); });
  };
  TestVector vector{make_inputs(test_case)};
  const Execution first = launch(vector.inputs, {});
  if (first.failure) {
    return stopped_by(test_case, *first.failure);
  }
  const Execution second = launch(with_other_poison(test_case, vector.inputs), {.open = 1});
  return second.failure ? stopped_by(test_case, *second.failure)
                        : vector_from(reference, std::move(vector), first, second);
}

/// For another release than the one under test, whose cubin the driver may not take.
TestVector run_release(const ToolkitReference& reference, DevicePool& devices,
                       const Compilation* code, const std::string& release) {
  const Target& target = reference.setting.target;
  const std::optional<Failure> refusal = refusal_of(
      target.arch, target.route, Version::parse(release).value(), devices.driver().device);
  return refusal ? stopped_by(reference.test_case, *refusal)
                 : run_reference(reference, devices, code);
}

}  // namespace

ReferenceCache::Shared ToolkitReference::on(DevicePool& devices, Build build) const {
  const std::string detail =
      fmt::format("toolkit {} {} {} {} {}", setting.target.arch, name_of(setting.target.route),
                  static_cast<int>(build), setting.driver.name, setting.driver.device.name);
  return cache.get(reference_key(test_case, setting, detail), [&] {
    const Compilation code = compilers.compile_reference(test_case, setting, build);
    TestVector vector = run_release(*this, devices, &code, test_case.reference_toolkit);
    if (vector.obstacle) {
      vector.obstacle->reason = fmt::format("the reference toolkit {} gives no result: {}",
                                            test_case.reference_toolkit, vector.obstacle->reason);
    }
    return vector;
  });
}

FallbackReference ToolkitReference::in_place_of_host(DevicePool& devices, const Compilation* debug,
                                                     const TestVector& on_host) const {
  FallbackReference chosen{run_reference(*this, devices, debug)};
  const std::optional<OtherRelease> other =
      chosen.vector.obstacle ? compilers.compile_elsewhere(test_case, setting) : std::nullopt;
  if (other) {
    TestVector second = run_release(*this, devices, &other->code, other->version);
    if (!second.obstacle || debug == nullptr) {
      chosen = {std::move(second), other->version};
    }
  }
  TestVector& vector = chosen.vector;
  const std::optional<Verdict> obstacle = std::exchange(vector.obstacle, std::nullopt);
  if (obstacle && !vector.expectation.fault) {
    // The launch may still fail by itself, and that needs no reference.
    chosen = {on_host};
    const std::string aside = debug == nullptr && !other
                                  ? "no release at hand has an unoptimised build to compare with"
                                  : "an unoptimised build gives none: " + obstacle->reason;
    vector.expectation =
        Expectation::none(ReferenceProblem::Kind::cannot_run,
                          fmt::format("{} ({})", vector.expectation.problem->with_advice(), aside));
  }
  return chosen;
}

void ToolkitReference::prefetch() const {
  compilers.compile_reference(test_case, setting, Build::own);
  compilers.compile_reference(test_case, setting, Build::uncontracted);
  if (!needs_host_build(test_case)) {
    cache.stated(test_case, setting, make_inputs(test_case));
  }
}

}  // namespace kerndiff
