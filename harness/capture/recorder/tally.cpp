#include "harness/capture/recorder/tally.hpp"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <exception>
#include <map>
#include <utility>

#include "harness/capture/format/variables.hpp"
#include "harness/capture/recorder/selection.hpp"
#include "harness/capture/recorder/state.hpp"
#include "harness/support/files.hpp"

namespace kerndiff::capture {
namespace {

/// Process numbers come round again.
std::string new_process_name() {
  return fmt::format("{} {}", getpid(),
                     std::chrono::system_clock::now().time_since_epoch().count());
}

struct Tallies {
  std::string process = new_process_name();
  /// By the names of the code and of the kernel.
  std::map<std::pair<std::string, std::string>, KernelTally> kernels;
  bool is_exiting = false;
};

Obstacle prepare(Function& function) {
  Module* const module = function.module.get();
  const std::optional<std::string> globs = environment(variable::kernels);
  const bool is_wanted = !globs || is_selected(function.symbol, *globs);
  if (module == nullptr || !module->code) {
    return is_wanted ? Obstacle::unknown_code : Obstacle::not_selected;
  }
  try {
    if (module->recorded_name.empty()) {
      module->recorded_name = current_recording()->add_code(*module->code);
    }
  } catch (const std::exception&) {
    return Obstacle::cannot_write;
  }
  if (!is_wanted) {
    return Obstacle::not_selected;
  }
  if (!module->outline) {
    module->outline.emplace(module->code->ptx);
  }
  function.outline = module->outline->kernel(function.symbol);
  return function.outline ? Obstacle::none : Obstacle::unknown_code;
}

/// The launches so far are the parent's.
void restart_in_child() {
  auto& tallies = lasting<Tallies>();
  tallies.process = new_process_name();
  for (auto& [names, tally] : tallies.kernels) {
    tally.seen.launches = 0;
    tally.written.reset();
  }
}

[[gnu::constructor]] void watch_for_fork() {
  pthread_atfork(nullptr, nullptr, restart_in_child);
}

[[gnu::destructor]] void write_at_exit() {
  // A signal handler may call exit in the thread that holds the lock.
  if (const std::unique_lock lock(state_mutex(), std::try_to_lock); lock) {
    auto& tallies = lasting<Tallies>();
    tallies.is_exiting = true;
    for (auto& [names, tally] : tallies.kernels) {
      write_tally(tally);
    }
  }
}

}  // namespace

const Recording* current_recording() {
  static const Recording* const recording = []() -> const Recording* {
    const std::optional<std::string> folder = environment(variable::recording);
    return folder ? new Recording(*folder) : nullptr;
  }();
  return recording;
}

KernelTally& tally_of(Function& function) {
  if (function.tally == nullptr) {
    const Obstacle obstacle = prepare(function);
    const bool has_code = function.module != nullptr && obstacle != Obstacle::unknown_code;
    const std::string code = has_code ? function.module->recorded_name : "";
    function.tally = &lasting<Tallies>()
                          .kernels
                          .try_emplace({code, function.symbol},
                                       KernelTally{{code, function.symbol, 0, obstacle}, obstacle})
                          .first->second;
  }
  return *function.tally;
}

void write_tally(KernelTally& tally) {
  const auto& tallies = lasting<Tallies>();
  const auto now = std::chrono::steady_clock::now();
  const bool is_time = tallies.is_exiting || now - tally.written_at > std::chrono::seconds(1);
  const bool is_due = tally.written
                          ? tally.written->obstacle != tally.seen.obstacle ||
                                (tally.written->launches != tally.seen.launches && is_time)
                          : tally.seen.launches > 0;
  if (!is_due) {
    return;
  }
  tally.written = tally.seen;
  tally.written_at = now;
  try {
    current_recording()->put_seen(tallies.process, tally.seen);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // There is nowhere else to say it, since the program's output is its own.
  }
}

}  // namespace kerndiff::capture
