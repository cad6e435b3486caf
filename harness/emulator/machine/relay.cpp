#include "harness/emulator/machine/relay.hpp"

#include <algorithm>
#include <thread>

namespace kerndiff::emulator {
namespace {

/// Neighbouring turns mostly end closer together than a sleeping thread can be woken.
constexpr int yields_before_sleep = 100;

}  // namespace

std::optional<Stretch> Relay::start_turn() {
  const std::lock_guard lock(mutex_);
  if (left_.first == left_.end || is_cancelled_) {
    return std::nullopt;
  }
  wakers_.emplace_back();
  ++open_turns_;
  const Stretch turn{left_.first, std::min(left_.first + batches_per_turn_, left_.end)};
  left_.first = turn.end;
  return turn;
}

void Relay::finish_turn(Stretch turn) {
  const std::lock_guard lock(mutex_);
  --open_turns_;
  oldest_ = turn.end;
  wakers_.pop_front();
  if (!wakers_.empty()) {
    wakers_.front().notify_one();
  }
}

void Relay::abandon_turn() {
  const std::lock_guard lock(mutex_);
  --open_turns_;
  wakers_.front().notify_one();
}

void Relay::close() {
  const std::lock_guard lock(mutex_);
  left_.end = left_.first;
}

void Relay::wait_until_oldest(Stretch turn) {
  const auto is_over = [&] { return oldest_ == turn.first || is_cancelled_; };
  for (int round = 0; round < yields_before_sleep && !is_over(); ++round) {
    std::this_thread::yield();
  }
  if (!is_over()) {
    std::unique_lock lock(mutex_);
    wakers_[(turn.first - oldest_) / batches_per_turn_].wait(lock, is_over);
  }
  if (is_cancelled_) {
    throw Cancelled{};
  }
}

void Relay::cancel_later_turns() {
  std::unique_lock lock(mutex_);
  is_cancelled_ = true;
  for (std::condition_variable& waker : wakers_) {
    waker.notify_one();
  }
  wakers_.front().wait(lock, [&] { return open_turns_ == 1; });
}

}  // namespace kerndiff::emulator
