#include "harness/scaffold/rehearsal.hpp"

#include <re2/re2.h>

#include "harness/case/inputs.hpp"
#include "harness/execute/pipeline.hpp"

namespace kerndiff {

Rehearsal::Rehearsal(const Driver& emulator, std::string ptx, std::string entry, double seconds)
    : emulator_(emulator),
      device_(emulator.make_device()),
      ptx_(std::move(ptx)),
      entry_(std::move(entry)),
      limits_{seconds} {}

Execution Rehearsal::launch(const std::string& ptx, const Case& test_case,
                            std::span<const Buffer> inputs, const Emulation& emulation) {
  Execution execution =
      device_.run({ptx, entry_, emulation}, launch_of(test_case, inputs, emulator_), limits_);
  if (const std::optional<Failure>& failure = execution.failure) {
    timeouts_ += failure->kind == Failure::Kind::timeout ? 1 : 0;
    is_unsupported_ = failure->kind == Failure::Kind::unsupported || failure->stage == Stage::load;
  }
  return execution;
}

Execution Rehearsal::run(const Case& test_case, std::span<const Buffer> inputs,
                         const Emulation& emulation) {
  return launch(ptx_, test_case, inputs, emulation);
}

Execution Rehearsal::run(const Case& test_case) {
  return run(test_case, make_inputs(test_case));
}

Execution Rehearsal::run_backward(const Case& test_case, std::span<const Buffer> inputs) {
  static const RE2 read(R"(mov\.[bsu]32\s+([%\w]+),\s*%ctaid\.([xyz]);)", RE2::Latin1);
  std::string mirrored = ptx_;
  RE2::GlobalReplace(&mirrored, read,
                     R"({ .reg .b32 %mirror; mov.u32 %mirror, %nctaid.\2; mov.u32 \1, %ctaid.\2; )"
                     R"(not.b32 \1, \1; add.s32 \1, \1, %mirror; })");
  return launch(mirrored, test_case, inputs, {});
}

bool Rehearsal::is_hopeless() const {
  return is_unsupported_ || timeouts_ >= 3;
}

std::string trouble_in(const Execution& execution) {
  if (execution.failure) {
    return execution.failure->message;
  }
  return execution.hazard.empty() ? execution.unspecified : execution.hazard;
}

}  // namespace kerndiff
