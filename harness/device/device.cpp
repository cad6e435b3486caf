#include "harness/device/device.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <thread>

#include "harness/emulator/extension.hpp"
#include "harness/ptx/statements.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "harness/support/wire.hpp"
#include "harness/support/worker_main.hpp"

namespace kerndiff {
namespace {

constexpr Limits start_limits{.seconds = 120};
/// A driver may still be releasing the context of a worker that has just ended.
constexpr int further_starts = 4;
constexpr std::chrono::milliseconds pause_between_starts{200};

DriverProblem wedged_driver() {
  return {DriverProblem::Kind::unusable_gpu, "the driver has stopped answering",
          "check nvidia-smi and the kernel's log"};
}

/// A driver has only a code for an assert, and prints a line for each thread. The emulator also
/// counts them, which holds when there are more lines than are captured.
void adopt_assert_lines(Execution& execution, std::string_view printed) {
  Assertions& assertions = execution.assertions;
  Failure& failure = *execution.failure;
  for (const std::string_view line : split(printed, '\n')) {
    assertions.read(line);
  }
  failure.count = assertions.threads = std::max(assertions.threads, failure.count);
  failure.message = shortened(without_controls(shortened(failure.message, 1000)), 1000);
  for (const FailedAssertion& assertion : assertions.failed) {
    if (&assertion == assertions.failed.data()) {
      failure.message = assertion.message;
      failure.assertion = assertion;
    } else {
      failure.further_messages.push_back(
          fmt::format("{} ({})", assertion.message, counted(assertion.threads, "thread")));
    }
  }
}

}  // namespace

std::string library_path_for(const std::string& library) {
  std::vector<std::string> folders{environment("LD_LIBRARY_PATH").value_or("")};
  if (Path(library).has_parent_path()) {
    folders.insert(folders.begin(), std::filesystem::weakly_canonical(library).parent_path());
  }
  std::erase(folders, "");
  return join(folders, ":");
}

/// What the Devices on one GPU share, whichever their driver.
struct Device::Gpu {
  static std::shared_ptr<Gpu> numbered(int ordinal) {
    static std::mutex mutex;
    static std::map<int, std::shared_ptr<Gpu>> all;
    const std::lock_guard lock(mutex);
    return all.try_emplace(ordinal, std::make_shared<Gpu>()).first->second;
  }

  std::atomic<bool> is_exclusive = false;
  /// Every further worker would only wait for its limit too.
  std::atomic<bool> is_wedged = false;
  /// Whether the latest start failed. If so, the next is not worth waiting for.
  std::atomic<bool> has_refused = false;
  std::recursive_mutex turn;
  /// Held while a case runs, so that its kernels are timed with none of another worker's beside
  /// them.
  std::mutex launching;
  /// The latest worker on an exclusive GPU.
  std::weak_ptr<Worker> holder;
};

Device::Device(std::string library, std::string emulated_release, std::optional<int> gpu)
    : library_(std::move(library)),
      emulated_release_(std::move(emulated_release)),
      ordinal_(gpu.value_or(0)),
      gpu_(gpu ? Gpu::numbered(*gpu) : std::make_shared<Gpu>()) {}

std::unique_lock<std::recursive_mutex> Device::take_turn() const {
  return gpu_->is_exclusive ? std::unique_lock(gpu_->turn)
                            : std::unique_lock<std::recursive_mutex>();
}

Greeting Device::start_worker() {
  if (gpu_->is_wedged) {
    throw CannotStart(wedged_driver());
  }
  *worker_ = std::make_unique<Child>(Command{
      {installed_path("libexec/kerndiff/kerndiff-device"), library_, std::to_string(ordinal_)},
      {fmt::format("{}={}", emulator::variable::driver, emulated_release_),
       "LD_LIBRARY_PATH=" + library_path_for(library_)}});
  Outcome outcome = (*worker_)->call(to_wire(set_up_), start_limits);
  if (outcome.reply) {
    return from_wire<Greeting>(std::move(*outcome.reply));
  }
  if (outcome.ending.kind == Ending::Kind::timed_out) {
    gpu_->is_wedged = true;
  }
  const std::string ended = "while starting, the driver " + describe(outcome.ending);
  return {.problem = DriverProblem{DriverProblem::Kind::broken_driver,
                                   worker_complaint(outcome).value_or(ended)}};
}

DeviceDescription Device::start(const WorkerSetUp& set_up) {
  const auto turn = take_turn();
  stop();
  if (turn) {
    if (const std::shared_ptr<Worker> other = std::exchange(gpu_->holder, worker_).lock()) {
      other->reset();
    }
  }
  set_up_ = set_up;
  kept_.clear();
  for (int attempt = 0;; ++attempt) {
    Greeting greeting = start_worker();
    if (!greeting.problem) {
      gpu_->is_exclusive = greeting.device.is_exclusive;
      gpu_->has_refused = false;
      return std::move(greeting.device);
    }
    stop();
    if (greeting.problem->kind != DriverProblem::Kind::gpu_in_use || attempt == further_starts ||
        gpu_->has_refused) {
      gpu_->has_refused = true;
      throw CannotStart(*greeting.problem);
    }
    std::this_thread::sleep_for(pause_between_starts);
  }
}

void Device::prepare() {
  const auto turn = take_turn();
  if (!*worker_) {
    start();
  }
}

void Device::stop() {
  const auto turn = take_turn();
  if (const Worker worker = std::move(*worker_); worker && !worker->end()) {
    gpu_->is_wedged = true;
  }
}

Execution Device::call(const std::string& request, Stage stage, const Limits& limits) {
  prepare();
  return conclude((*worker_)->call(request, limits), stage);
}

Execution Device::conclude(Outcome outcome, Stage stage) {
  if (!outcome.reply) {
    stop();
    if (const auto cause = worker_complaint(outcome)) {
      throw Error("{}", *cause);
    }
    if (gpu_->is_wedged) {
      throw wedged_driver().as_error();
    }
    const bool is_endless =
        stage == Stage::execute && outcome.ending.kind == Ending::Kind::timed_out;
    Failure failure = failure_of(outcome.ending, stage, is_endless ? "the kernel" : "the driver",
                                 printable(shortened(split(trim(outcome.err), '\n').back(), 300)));
    if (is_killed(failure)) {
      throw Error("the device's process was sent {}, by a scheduler or for want of memory perhaps",
                  failure.code_name);
    }
    return {.failure = std::move(failure)};
  }
  auto execution = from_wire<Execution>(std::move(*outcome.reply));
  if (execution.failure && execution.failure->stage != Stage::load) {
    stop();
    if (execution.failure->error_class == ErrorClass::assertion) {
      adopt_assert_lines(execution, outcome.err);
    }
  }
  return execution;
}

Execution Device::load(const std::string& image, const Limits& limits) {
  const auto turn = take_turn();
  return call(to_wire(DeviceRequest{ModuleLoad{image}}), Stage::load, limits);
}

Execution Device::run(const ModuleLoad& code, const Script& script, const Limits& limits) {
  const auto turn = take_turn();
  if (!*worker_ || set_up_.limits != script.limits ||
      (code.in_new_context && set_up_.has_primary_context)) {
    start({script.limits, !code.in_new_context});
  }
  Execution loaded = call(to_wire(DeviceRequest{code}), Stage::load, limits);
  if (loaded.failure) {
    return loaded;
  }
  const std::lock_guard alone(gpu_->launching);
  Execution execution = call(to_wire(DeviceRequest{script}), Stage::execute, limits);
  std::size_t step = 0;
  while (!execution.failure && ++step < script.steps.size()) {
    execution = conclude((*worker_)->receive(limits), Stage::execute);
  }
  if (execution.failure && execution.failure->kind != Failure::Kind::reported &&
      execution.failure->stage != Stage::load) {
    execution.failure->step = step;
  }
  // After a fault the emulator stops threads that loop for long, since they may wait for a dead
  // one.
  Assertions& assertions = execution.assertions;
  assertions.is_complete =
      assertions.is_complete && assertions.threads > 0 && !ptx::has_loop(code.image);
  return execution;
}

Execution Device::run_chunk(ChunkLaunch launch, const std::function<ModuleLoad()>& code,
                            const Limits& limits, const std::function<void()>& meanwhile) {
  const auto turn = take_turn();
  prepare();
  if (std::exchange(kept_family_, launch.family) != launch.family) {
    kept_.clear();
  }
  if (!kept_.contains(launch.identity)) {
    ChunkLaunch loading{.identity = launch.identity,
                        .kernel = launch.kernel,
                        .code = code(),
                        .forgets_other_code = kept_.empty()};
    Execution loaded = call(to_wire(DeviceRequest{std::move(loading)}), Stage::load, limits);
    if (loaded.failure) {
      return loaded;
    }
    kept_.insert(launch.identity);
  }
  // If the worker is gone, it is the wait for its answer that says how it ended.
  (*worker_)->channel().send(to_wire(DeviceRequest{std::move(launch)}));
  try {
    meanwhile();
  } catch (...) {
    stop();  // Or its answer would be taken for the next request's.
    throw;
  }
  return conclude((*worker_)->receive(limits), Stage::execute);
}

}  // namespace kerndiff
