#include "harness/emulator/machine/scheduler.hpp"

#include <algorithm>
#include <compare>
#include <limits>

namespace kerndiff::emulator {
namespace {

/// How many times lanes may loop before they step aside. That costs convergence, so it is rare
/// unless the loop looks as if it is waiting.
constexpr std::uint64_t patience = 4096;
constexpr std::uint64_t polling_cost = patience / 4;

/// Orders call chains as a dictionary orders words: a thread inside a call is ahead of one that is
/// about to make that call, and behind one that has returned from it.
std::strong_ordering compare(const Position& left, const Position& right) {
  if (left.frame == right.frame) {
    return left.step <=> right.step;
  }
  if (left.frame->depth < right.frame->depth) {
    return 0 <=> compare(right, left);
  }
  if (left.frame->depth > right.frame->depth) {
    const auto order = compare(left.frame->call_site, right);
    return std::is_eq(order) ? std::strong_ordering::greater : order;
  }
  const auto order = compare(left.frame->call_site, right.frame->call_site);
  return std::is_eq(order) ? left.step <=> right.step : order;
}

}  // namespace

void Scheduler::start(const LaneSet& lanes, Position position, ThreadOrder order) {
  order_ = order;
  live_ = lanes;
  stepped_aside_ = {};
  impatience_ = 0;
  enqueue(lanes, std::move(position));
}

bool Scheduler::switch_split() {
  enqueue(active_.set, std::move(position_));
  active_ = {};
  interrupted_ = false;
  if (activate_first_runnable()) {
    return true;
  }
  stepped_aside_ = {};
  return activate_first_runnable();
}

void Scheduler::branch(const LaneSet& lanes, std::size_t step) {
  if (lanes.empty()) {
    return;
  }
  if (step < position_.step) {
    ++loops_taken_;
    if (++impatience_ >= patience) {
      impatience_ = 0;
      stepped_aside_ |= lanes;
      interrupted_ = true;
    }
  }
  if (active_.is_everyone && !interrupted_ && lanes == active_.set) {
    position_.step = step;
    return;
  }
  transfer(lanes, {position_.frame, step});
}

void Scheduler::transfer(const LaneSet& lanes, Position position) {
  enqueue(lanes, std::move(position));
  active_.set -= lanes;
  interrupted_ = true;
}

void Scheduler::retire(const LaneSet& lanes) {
  live_ -= lanes;
  active_.set -= lanes;
  interrupted_ = true;
}

void Scheduler::block(std::size_t warp, Word lanes) {
  blocked_.warps[warp] |= lanes;
  interrupted_ = true;
}

void Scheduler::release(std::size_t warp, Word lanes) {
  blocked_.warps[warp] &= ~lanes;
}

void Scheduler::note_polling() {
  impatience_ += polling_cost;
}

void Scheduler::enqueue(const LaneSet& lanes, Position position) {
  if (lanes.empty()) {
    return;
  }
  const auto place = std::ranges::partition_point(
      splits_, [&](const Split& split) { return std::is_lt(compare(split.position, position)); });
  if (place != splits_.end() && std::is_eq(compare(place->position, position))) {
    place->lanes |= lanes;
  } else {
    splits_.insert(place, {std::move(position), lanes});
  }
}

LaneSet Scheduler::lanes_that_must_wait() const {
  LaneSet waiting = blocked_;
  waiting |= stepped_aside_;
  const LaneSet runnable = live_ - waiting;
  if (order_ == ThreadOrder::together || runnable.empty()) {
    return waiting;
  }
  const ActiveLanes lanes = ActiveLanes::of(runnable);
  const Lane highest =
      lanes.end_warp * warp_size - 1 - std::countl_zero(runnable.warps[lanes.end_warp - 1]);
  return live_ - LaneSet::of(order_ == ThreadOrder::upward ? lanes.leader() : highest);
}

bool Scheduler::activate_first_runnable() {
  const LaneSet waiting = lanes_that_must_wait();
  for (auto split = splits_.begin(); split != splits_.end(); ++split) {
    const LaneSet runnable = split->lanes - waiting;
    if (runnable.empty()) {
      continue;
    }
    const auto next = std::next(split);
    next_meeting_ = next == splits_.end() || next->position.step == split->position.step
                        ? std::numeric_limits<std::size_t>::max()
                        : next->position.step;
    position_ = split->position;
    split->lanes -= runnable;
    if (split->lanes.empty()) {
      splits_.erase(split);
    }
    activate(runnable);
    return true;
  }
  return false;
}

void Scheduler::activate(const LaneSet& lanes) {
  active_ = ActiveLanes::of(lanes);
  Word others = 0;
  Word idle = 0;
  for (std::size_t warp = active_.first_warp; warp < active_.end_warp; ++warp) {
    others |= lanes.warps[warp] ^ live_.warps[warp];
    idle |= ~lanes.warps[warp];
  }
  active_.exclusive = others == 0;
  active_.is_full = idle == 0;
  active_.is_everyone = splits_.empty();
}

}  // namespace kerndiff::emulator
