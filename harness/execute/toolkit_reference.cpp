#include "harness/execute/toolkit_reference.hpp"

#include <algorithm>
#include <map>

#include "harness/case/inputs.hpp"
#include "harness/execute/pipeline.hpp"
#include "harness/jit/compiler.hpp"
#include "harness/jit/signature.hpp"
#include "harness/judge/distance.hpp"
#include "harness/judge/poison.hpp"
#include "harness/model/ignored.hpp"
#include "harness/support/error.hpp"
#include "harness/toolkit/selection.hpp"
#include "reference/reference.hpp"

namespace kerndiff {
namespace {

Prepared stopped_by(Status status, const std::string& cause) {
  return {.obstacle = Verdict{status, cause}};
}

/// A fault of the reference says nothing against the toolkit under test.
Prepared stopped_by(const Case& test_case, const Failure& failure) {
  const Verdict verdict = judge_failure(test_case, failure);
  Prepared stopped =
      stopped_by(is_failure(verdict.status) ? Status::error : verdict.status, verdict.reason);
  if (failure.kind == Failure::Kind::reported && failure.stage == Stage::execute) {
    stopped.inputs = make_inputs(test_case);
    stopped.expectation = {
        .fault = failure.error_class, .fault_message = failure.message, .is_from_device = true};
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
  expected.is_output = !argument.has_input() || argument.unordered_record != 0 ||
                       argument.tolerance.kind != Tolerance::Kind::equal_bits ||
                       expected.values != input;
  for (std::size_t index = 0; index < input.size(); ++index) {
    const Bits moved = expected.values[index] ^ again[index];
    const bool is_poison =
        !argument.has_input() && moved != 0 && ((first[index] ^ input[index]) & moved) == 0;
    // Arithmetic on a float may leave its poison as it is, so there only a whole element counts.
    const bool is_partly_poison = is_poison && !is_float(argument.type);
    if (is_poison && (moved | ignored.at(index)) == all_bits(argument.type)) {
      expected.unwritten.resize(input.size());
      expected.unwritten[index] = true;
    } else if (!is_partly_poison && argument.unordered_record == 0 &&
               !accepts(argument.tolerance, expected, index, again[index])) {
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
Prepared prepare_from(const ToolkitReference& reference, Prepared prepared, const Execution& first,
                      const Execution& second) {
  const Case& test_case = reference.test_case;
  Expectation& expectation = prepared.expectation;
  if (!needs_host_build(test_case)) {
    expectation = reference.supplier.expect(reference.job, "", prepared.inputs);
    if (!expectation.problem.empty()) {
      return stopped_by(Status::error, expectation.problem);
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
        argument, prepared.inputs[position], first.buffers[position], second.buffers[position]);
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
  make_poison_wrong(test_case, expectation, prepared.inputs);
  return prepared;
}

Prepared run_reference(const ToolkitReference& reference, DevicePool& devices,
                       const Compilation* code) {
  const Case& test_case = reference.test_case;
  if (code == nullptr) {
    return stopped_by(Status::error, "its code is not at hand");
  }
  if (code->failure) {
    return stopped_by(test_case, *code->failure);
  }
  const KernelChoice kernel = choose_kernel(test_case, kernels_in(code->ptx), code->entry);
  if (!kernel.problem.empty()) {
    return stopped_by(Status::error, kernel.problem);
  }
  const Driver& driver = devices.driver();
  const auto launch = [&](const std::vector<Buffer>& inputs, const Emulation& emulation) {
    return devices.use([&](Device& device) {
      return device.run({code->image_for(driver.device.is_emulator), kernel.symbol, emulation},
                        launch_of(test_case, inputs, driver), reference.limits);
    });
  };
  Prepared prepared{make_inputs(test_case)};
  const Execution first = launch(prepared.inputs, {});
  if (first.failure) {
    return stopped_by(test_case, *first.failure);
  }
  const Execution second = launch(with_other_poison(test_case, prepared.inputs), {.open = 1});
  return second.failure ? stopped_by(test_case, *second.failure)
                        : prepare_from(reference, std::move(prepared), first, second);
}

/// For another release than the job's, whose cubin the driver may not take.
Prepared run_release(const ToolkitReference& reference, DevicePool& devices,
                     const Compilation* code, const std::string& release) {
  const Target& target = reference.job.target;
  const std::optional<Failure> refusal = refusal_of(
      target.arch, target.route, Version::parse(release).value(), devices.driver().device);
  return refusal ? stopped_by(reference.test_case, *refusal)
                 : run_reference(reference, devices, code);
}

std::string key_for(const Job& job, std::string_view use) {
  return fmt::format("toolkit {} {} {}", job.target.arch, name_of(job.target.route), use);
}

}  // namespace

Toolkit find_reference_toolkit(const Case& test_case, std::span<const Toolkit> at_hand) {
  const std::string& version = test_case.reference_toolkit;
  const auto found =
      std::ranges::find(at_hand, version, [](const Toolkit& one) { return one.version.text(); });
  try {
    return found != at_hand.end()
               ? *found
               : select_toolkits(version, built_in_catalogue(), ToolkitCache()).at(0);
  } catch (const Error& error) {
    throw Error("{}: reference_toolkit: {}", test_case.manifest.string(), error.what());
  }
}

std::optional<OtherRelease> unoptimised_elsewhere(const Case& test_case, const Target& target,
                                                  const Limits& limits, const Version& own,
                                                  std::span<const Toolkit> at_hand) {
  std::map<Version, Toolkit, std::greater<>> others;
  for (const Toolkit& toolkit : at_hand) {
    others.emplace(toolkit.version, toolkit);
  }
  for (const Toolkit& toolkit : ToolkitCache().list()) {
    others.emplace(toolkit.version, toolkit);
  }
  others.erase(own);
  for (const auto& [version, toolkit] : others) {
    try {
      Compilation code = Compiler(toolkit).compile(test_case, target, limits, Build::debug);
      if (!code.failure) {
        return OtherRelease{version.text(), std::move(code)};
      }
    } catch (const BrokenToolkit&) {
      continue;  // The run was not asked to use it.
    }
  }
  return std::nullopt;
}

const Prepared& ToolkitReference::on(DevicePool& devices, Build build) const {
  const Driver& driver = devices.driver();
  const std::string use =
      fmt::format("{} {} {}", static_cast<int>(build), driver.name, driver.device.name);
  return cache.get(key_for(job, use), [&] {
    const std::optional<Compilation> code = supplier.compile_reference(job, build);
    Prepared prepared =
        run_release(*this, devices, code ? &*code : nullptr, test_case.reference_toolkit);
    if (prepared.obstacle) {
      prepared.obstacle->reason =
          fmt::format("the reference toolkit {} gives no result: {}", test_case.reference_toolkit,
                      prepared.obstacle->reason);
    }
    return prepared;
  });
}

FallbackReference ToolkitReference::in_place_of_host(DevicePool& devices, const Compilation* debug,
                                                     const Prepared& on_host) const {
  FallbackReference chosen{run_reference(*this, devices, debug)};
  const std::optional<OtherRelease> other =
      chosen.prepared.obstacle ? supplier.compile_elsewhere(job) : std::nullopt;
  if (other) {
    Prepared second = run_release(*this, devices, &other->code, other->version);
    if (!second.obstacle || debug == nullptr) {
      chosen = {std::move(second), other->version};
    }
  }
  Prepared& prepared = chosen.prepared;
  const std::optional<Verdict> obstacle = std::exchange(prepared.obstacle, std::nullopt);
  if (obstacle && !prepared.expectation.fault) {
    // The launch may still fail by itself, and that needs no reference.
    chosen = {on_host};
    prepared.expectation.problem +=
        debug == nullptr && !other
            ? " (no release at hand has an unoptimised build to compare with)"
            : " (an unoptimised build gives none: " + obstacle->reason + ")";
  }
  return chosen;
}

void ToolkitReference::rehearse() const {
  cache.get(key_for(job, "rehearsal"), [&] {
    supplier.compile_reference(job, Build::own);
    supplier.compile_reference(job, Build::uncontracted);
    if (!needs_host_build(test_case)) {
      supplier.expect(job, "", make_inputs(test_case));
    }
    return Prepared{};
  });
}

}  // namespace kerndiff
