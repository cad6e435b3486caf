#include "harness/emulator/machine/pacing.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <ctime>
#include <string_view>

#include "harness/emulator/error.hpp"
#include "harness/emulator/extension.hpp"

namespace kerndiff::emulator {
namespace {

using namespace std::chrono_literals;
using Duration = std::chrono::duration<double>;

constexpr std::size_t max_threads = 1024;

/// Several times what it costs to start a thread and give it a machine.
constexpr Duration least_work_for_a_thread = 1ms;
/// Turns end one after another, so the more threads there are, the longer a turn must be.
constexpr Duration shortest_turn = 400us;
constexpr Duration turn_for_each_thread = 40us;
/// So that threads run out of work at about the same time.
constexpr std::uint64_t least_turns_for_a_thread = 4;

/// Threads stay only if they take at most this share of one core's time. They do not if blocks
/// depend on each other, or if other processes fill the cores.
constexpr double worthwhile_share = 0.85;
constexpr Duration shortest_trial = 5ms;
/// After a loss the process does without threads for so many times as long, which bounds the cost.
constexpr double rest_for_a_loss = 32;
constexpr Duration longest_rest = 4s;

std::atomic<Duration> rests_until{};

Duration time_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::size_t allowed_cores() {
  cpu_set_t cores;
  // The call fails where there are more cores than the set can hold.
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

}  // namespace

std::optional<std::size_t> requested_threads() {
  const char* const value = std::getenv(variable::threads);
  const std::string_view text = value == nullptr ? "" : value;
  if (text.empty()) {
    return std::nullopt;
  }
  std::size_t count = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), text.data() + text.size(), count).ptr != end || count == 0 ||
      count > max_threads) {
    throw Error(CUDA_ERROR_INVALID_VALUE, fmt::format("{} is {}, and must be a number from 1 to {}",
                                                      variable::threads, text, max_threads));
  }
  return count;
}

void Pacing::start_alone() {
  alone_since_ = time_on(CLOCK_THREAD_CPUTIME_ID);
}

void Pacing::end_alone(std::uint64_t batches, std::uint64_t steps) {
  const Seconds time = std::max<Seconds>(time_on(CLOCK_THREAD_CPUTIME_ID) - alone_since_, 1ns);
  per_batch_ = time / batches;
  per_step_ = time / steps;
  is_measured_ = time >= shortest_turn / 2;
}

Pacing::Plan Pacing::plan(std::uint64_t batches_left) {
  together_since_ = time_on(CLOCK_MONOTONIC);
  double threads = 1;
  if (requested_) {
    threads = static_cast<double>(*requested_);
  } else if (is_measured_ && together_since_ >= rests_until.load()) {
    threads = std::clamp(per_batch_ * batches_left / least_work_for_a_thread, 1.0,
                         static_cast<double>(allowed_cores()));
  }
  Plan plan{.threads = std::min(static_cast<std::uint64_t>(threads), batches_left)};
  const Seconds turn = std::max(shortest_turn, turn_for_each_thread * plan.threads);
  const std::uint64_t fair_share = batches_left / plan.threads / least_turns_for_a_thread;
  plan.batches_per_turn = std::max<std::uint64_t>(
      std::min(static_cast<std::uint64_t>(turn / per_batch_), fair_share), 1);
  trial_ = std::max(shortest_trial, per_batch_ * plan.batches_per_turn * least_turns_for_a_thread);
  return plan;
}

Pacing::Seconds Pacing::loss(std::uint64_t steps) const {
  return time_on(CLOCK_MONOTONIC) - together_since_ - per_step_ * steps * worthwhile_share;
}

bool Pacing::is_losing(std::uint64_t steps) const {
  return !requested_ && time_on(CLOCK_MONOTONIC) - together_since_ > trial_ && loss(steps) > 0s;
}

void Pacing::end_together(std::uint64_t steps) const {
  if (const Seconds lost = loss(steps); !requested_ && lost > 0s) {
    rests_until = time_on(CLOCK_MONOTONIC) + std::min(lost * rest_for_a_loss, longest_rest);
  }
}

}  // namespace kerndiff::emulator
