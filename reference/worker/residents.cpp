#include "reference/worker/residents.hpp"

#include <deque>
#include <semaphore>
#include <thread>
#include <vector>

namespace kerndiff {
namespace {

struct Ring {
  std::deque<std::binary_semaphore> turns;
  std::size_t stride = 0;
  std::size_t running = 0;

  void hand_on() {
    running = (running + stride) % turns.size();
    turns[running].release();
  }
};

Ring ring;

}  // namespace

void run_residents(std::size_t count, std::size_t stride, const std::function<void()>& work) {
  ring = {.stride = stride};
  while (ring.turns.size() < count) {
    ring.turns.emplace_back(0);
  }
  {
    std::vector<std::jthread> others;
    for (std::size_t rank = 1; rank < count; ++rank) {
      others.emplace_back([&work, rank] {
        ring.turns[rank].acquire();
        work();
        ring.hand_on();
      });
    }
    work();
    ring.hand_on();
  }
  ring.running = 0;
}

std::size_t resident_rank() {
  return ring.running;
}

void pass_turn() {
  if (ring.turns.size() > 1) {
    std::binary_semaphore& own = ring.turns[ring.running];
    ring.hand_on();
    own.acquire();
  }
}

std::uint64_t SplitBarrier::arrive() {
  const std::uint64_t token = phase_;
  ++arrived_;
  open_if_complete();
  return token;
}

void SplitBarrier::leave(std::uint64_t token) {
  arrived_ -= is_open(token) ? 0 : 1;
  --members_;
  open_if_complete();
}

void SplitBarrier::open_if_complete() {
  if (arrived_ == members_) {
    arrived_ = 0;
    ++phase_;
  }
}

}  // namespace kerndiff
