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

void Scheduler::start(const LaneSet& lanes, Position position) {
  live_ = lanes;
  stepped_aside_ = {};
  impatience_ = 0;
  enqueue(lanes, std::move(position));
}

bool Scheduler::switch_split() {
  enqueue(active_.set, std::move(position_));
  active_.set = {};
  interrupted_ = false;
  if (splits_.empty()) {
    return false;
  }
  if (activate_first_runnable()) {
    return true;
  }
  stepped_aside_ = {};
  return activate_first_runnable();
}

void Scheduler::note_loop(const LaneSet& lanes, std::size_t step) {
  if (step + 1 == position_.step) [[unlikely]] {
    stuck_ |= lanes;
    blocked_ |= lanes;
    interrupted_ = true;
  }
  ++loops_taken_;
  if (++impatience_ >= patience) {
    impatience_ = 0;
    stepped_aside_ |= lanes;
    interrupted_ = true;
  }
}

void Scheduler::branch_all(std::size_t step) {
  if (step < position_.step) {
    note_loop(active_.set, step);
  }
  position_.step = step;
  interrupted_ |= step >= lead_;
}

void Scheduler::branch(const LaneSet& lanes, std::size_t step) {
  if (lanes.empty()) {
    return;
  }
  if (lanes == active_.set) {
    return branch_all(step);
  }
  if (step < position_.step) {
    note_loop(lanes, step);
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
  if (order_ == ThreadOrder::together && blocked_.empty() && stepped_aside_.empty()) {
    active_.set = std::exchange(splits_.front().lanes, {});
    activate(splits_.begin());
    return true;
  }
  const LaneSet waiting = lanes_that_must_wait();
  for (auto split = splits_.begin(); split != splits_.end(); ++split) {
    active_.set = split->lanes - waiting;
    if (!active_.set.empty()) {
      split->lanes -= active_.set;
      activate(split);
      return true;
    }
  }
  return false;
}

/// The active lanes have been taken from the split.
void Scheduler::activate(std::vector<Split>::iterator split) {
  constexpr std::size_t never = std::numeric_limits<std::size_t>::max();
  const auto next = std::next(split);
  const bool is_last = next == splits_.end();
  next_meeting_ =
      is_last || next->position.step == split->position.step ? never : next->position.step;
  lead_ = 0;
  if (!split->lanes.empty()) {
    position_ = split->position;
  } else {
    if (split == splits_.begin() && (is_last || next->position.frame == split->position.frame)) {
      lead_ = next_meeting_;
    }
    position_ = std::move(split->position);
    splits_.erase(split);
  }
  simd_versions<sum_up_active>[target_](*this);
  active_.is_everyone = splits_.empty();
}

void Scheduler::sum_up_active(Scheduler& scheduler) {
  ActiveLanes& active = scheduler.active_;
  const std::size_t end = scheduler.warps_.size();
  const Word* const lanes = active.set.warps.up_to(end);
  const Word* const live = scheduler.live_.warps.up_to(end);
  WarpNumber* const warps = scheduler.warps_.data();
  Word in_all_warps = ~Word{0};
  Word others = 0;
  for (std::size_t warp = 0; warp < end; ++warp) {
    in_all_warps &= lanes[warp];
    others |= (lanes[warp] ^ live[warp]) & (lanes[warp] != 0 ? ~Word{0} : 0);
    warps[warp] = static_cast<WarpNumber>(warp);
  }
  std::size_t count = end;
  std::size_t threads = end * warp_size;
  if (in_all_warps != ~Word{0}) {
    count = 0;
    threads = 0;
    for (std::size_t warp = 0; warp < end; ++warp) {
      warps[count] = static_cast<WarpNumber>(warp);
      count += lanes[warp] != 0 ? 1 : 0;
      threads += std::popcount(lanes[warp]);
    }
  }
  scheduler.warp_count_ = count;
  scheduler.active_count_ = threads;
  active.first_warp = warps[0];
  active.end_warp = warps[count - 1] + 1;
  active.exclusive = others == 0;
  active.is_full = threads == active.warp_count() * warp_size;
}

}  // namespace kerndiff::emulator
