#include "harness/device/device.hpp"

#include <algorithm>

#include "harness/emulator/extension.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "harness/support/wire.hpp"
#include "harness/support/worker_main.hpp"

namespace kerndiff {
namespace {

constexpr Limits start_limits{.seconds = 120};

/// A GPU's driver has only a code for an assert, and prints a line for each thread.
void adopt_assert_lines(Failure& failure, std::string_view printed) {
  std::vector<std::string_view> lines = split(printed, '\n');
  std::erase_if(lines, [](std::string_view line) {
    return line.find("] Assertion `") == std::string_view::npos;
  });
  if (!lines.empty() && failure.message.find("Assertion `") == std::string::npos) {
    failure.message = lines[0];
    failure.count = lines.size();
  }
}

}  // namespace

DeviceDescription Device::start() {
  // With eager loading, whatever the driver's compiler objects to surfaces at the load.
  worker_ = std::make_unique<Child>(
      Command{{installed_path("libexec/kerndiff/kerndiff-device"), library_},
              {"CUDA_CACHE_DISABLE=1", "CUDA_MODULE_LOADING=EAGER", "CUDA_LAUNCH_BLOCKING=0",
               fmt::format("{}={}", emulator::variable::driver, emulated_release_)}});
  Outcome greeting = worker_->receive(start_limits);
  if (!greeting.reply) {
    worker_.reset();
    const std::string ended = "while starting, the driver " + describe(greeting.ending);
    throw Error("{}", worker_complaint(greeting).value_or(ended));
  }
  return from_wire<DeviceDescription>(std::move(*greeting.reply));
}

Execution Device::call(const std::string& request, Stage stage, const Limits& limits) {
  if (!worker_) {
    start();
  }
  Outcome outcome = worker_->call(request, limits);
  if (!outcome.reply) {
    worker_.reset();
    if (const auto cause = worker_complaint(outcome)) {
      throw Error("{}", *cause);
    }
    const bool is_endless =
        stage == Stage::execute && outcome.ending.kind == Ending::Kind::timed_out;
    return {.failure = failure_of(outcome.ending, stage, is_endless ? "the kernel" : "the driver",
                                  shortened(split(trim(outcome.err), '\n').back(), 300))};
  }
  auto execution = from_wire<Execution>(std::move(*outcome.reply));
  if (execution.failure && stage != Stage::load) {
    worker_.reset();
    if (execution.failure->error_class == ErrorClass::assertion) {
      adopt_assert_lines(*execution.failure, outcome.err);
    }
  }
  return execution;
}

Execution Device::load(const std::string& image, const Limits& limits) {
  return call(to_wire(ModuleLoad{image}), Stage::load, limits);
}

Execution Device::run(const ModuleLoad& code, const KernelLaunch& launch, const Limits& limits) {
  Execution loaded = call(to_wire(code), Stage::load, limits);
  return loaded.failure ? loaded : call(to_wire(launch), Stage::execute, limits);
}

}  // namespace kerndiff
