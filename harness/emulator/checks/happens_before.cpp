#include "harness/emulator/checks/happens_before.hpp"

#include <algorithm>

namespace kerndiff::emulator {
namespace {

/// After so many, a batch that ends is given one run, so that memory does not grow with each
/// thread.
constexpr std::size_t max_runs_kept = 1 << 20;

constexpr std::size_t index_of(Scope scope) {
  return static_cast<std::size_t>(scope);
}

}  // namespace

Time HappensBefore::Publication::extend(Time until, Time now) {
  if (until > covered_) {
    covered_before_ = covered_;
    covered_ = until;
    first_at_ = first_at_ == no_time ? now : first_at_;
    last_at_ = now;
  }
  return until == no_time ? no_time : last_at_;
}

void HappensBefore::Knowledge::join(const Knowledge& other) {
  acquired = std::max(acquired, other.acquired);
  fenced = {std::max(fenced[0], other.fenced[0]), std::max(fenced[1], other.fenced[1])};
}

HappensBefore::HappensBefore(std::size_t lanes, std::size_t lanes_per_block)
    : warps_per_block_(lanes_per_block / warp_size),
      threads_(lanes),
      warps_(lanes / warp_size),
      blocks_(lanes / lanes_per_block) {
  for (std::size_t warp = 0; warp < warps_.size(); ++warp) {
    block_of_warp_.push_back(warp / warps_per_block_);
  }
}

void HappensBefore::start_batch(std::uint64_t first_block) {
  if (has_hand_offs_) {
    record_publications();
    std::ranges::fill(threads_, Thread{});
    std::ranges::fill(warps_, Warp{});
    std::ranges::fill(blocks_, Block{});
    has_hand_offs_ = false;
  }
  batch_start_ = ++now_;
  batches_.push_back({batch_start_, first_block});
}

void HappensBefore::record_publications() {
  std::vector<Run>& runs = batches_.back().runs;
  for (Lane lane = 0; lane < threads_.size(); ++lane) {
    Run run{lane + 1, no_time, now_};
    for (const Publication* publication : publications_of(lane, Scope::device)) {
      if (publication->covered() > batch_start_) {
        run.covered = std::max(run.covered, publication->covered());
        run.published_at = std::min(run.published_at, publication->first_at());
      }
    }
    if (runs.empty() || (runs.back().covered != run.covered && runs_kept_ < max_runs_kept)) {
      runs.push_back(run);
      ++runs_kept_;
    } else {
      runs.back() = {run.end, std::max(runs.back().covered, run.covered),
                     std::min(runs.back().published_at, run.published_at)};
    }
  }
}

HappensBefore::Knowledge HappensBefore::knowledge_of(Lane lane) const {
  Knowledge knowledge = threads_[lane].knowledge;
  knowledge.join(blocks_[block_number(lane)].common);
  return knowledge;
}

void HappensBefore::learn(Lane lane, const Knowledge& knowledge) {
  has_hand_offs_ = true;
  threads_[lane].knowledge.join(knowledge);
  blocks_[block_number(lane)].joined.join(knowledge);
}

void HappensBefore::fence(const ActiveLanes& lanes, Scope scope) {
  ++now_;
  const Knowledge knowledge{.fenced = {now_, scope == Scope::device ? now_ : no_time}};
  lanes.for_each([&](Lane lane) { learn(lane, knowledge); });
}

void HappensBefore::acquire(Lane lane, Time stamp) {
  if (stamp != no_time) {
    learn(lane, {.acquired = stamp});
  }
}

Time HappensBefore::publish(Lane lane) {
  if (!has_hand_offs_) {
    return no_time;
  }
  ++now_;
  const Knowledge knowledge = knowledge_of(lane);
  Warp& warp = warps_[lane / warp_size];
  Block& block = blocks_[block_number(lane)];
  Time stamp = knowledge.acquired;
  for (const Scope scope : {Scope::block, Scope::device}) {
    // A fence also covers the accesses of others that are ordered before it. Those that were handed
    // over within the block are already published there, but not yet to the device.
    const std::size_t index = index_of(scope);
    const Time fenced = knowledge.fenced[index];
    const Time in_block =
        std::max(block.last_barrier, scope == Scope::device ? knowledge.acquired : no_time);
    stamp = std::max({stamp, threads_[lane].published[index].extend(fenced, now_),
                      warp.published[index].extend(std::min(fenced, warp.last_meeting), now_),
                      block.published[index].extend(std::min(fenced, in_block), now_)});
  }
  return stamp;
}

void HappensBefore::open_barrier(const ActiveLanes& arrived, const LaneSet& waiting,
                                 const LaneSet& live) {
  Word others = 0;
  for (std::size_t warp = arrived.first_warp; warp < arrived.end_warp; ++warp) {
    others |= live.warps[warp] & ~waiting.warps[warp];
  }
  if (others == 0) {
    Block& block = blocks_[block_of_warp_[arrived.first_warp]];
    block.last_barrier = ++now_;
    block.common = block.joined;
    return;
  }
  // A barrier of some warps is a hand-off from all their threads, even those that have exited.
  ActiveLanes senders = arrived;
  arrived.for_each_warp([&](std::size_t warp, Word) { senders.set.warps[warp] = ~Word{0}; });
  fence(senders, Scope::block);
  Time stamp = no_time;
  senders.for_each([&](Lane lane) { stamp = std::max(stamp, publish(lane)); });
  ActiveLanes{waiting, arrived.first_warp, arrived.end_warp}.for_each(
      [&](Lane lane) { acquire(lane, stamp); });
}

void HappensBefore::meet(std::size_t warp, Word lanes, Word live) {
  const Lane first = warp * warp_size;
  warps_[warp].last_meeting = ++now_;
  if (has_hand_offs_) {
    Knowledge joined;
    for_each_bit(lanes | ~live, [&](Lane lane) { joined.join(threads_[first + lane].knowledge); });
    for_each_bit(lanes, [&](Lane lane) { threads_[first + lane].knowledge = joined; });
  }
  if (lanes == live) {
    warps_[warp].last_whole_meeting = now_;
    return;
  }
  warp_clocks_.resize(threads_.size());
  WarpClock joined{};
  for_each_bit(lanes, [&](Lane lane) {
    std::ranges::transform(joined, warp_clocks_[first + lane], joined.begin(),
                           [](Time left, Time right) { return std::max(left, right); });
  });
  for_each_bit(lanes | ~live, [&](Lane lane) { joined[lane] = now_; });
  for_each_bit(lanes, [&](Lane lane) { warp_clocks_[first + lane] = joined; });
}

std::array<const HappensBefore::Publication*, 3> HappensBefore::publications_of(Lane lane,
                                                                                Scope scope) const {
  const std::size_t index = index_of(scope);
  return {&threads_[lane].published[index], &warps_[lane / warp_size].published[index],
          &blocks_[block_number(lane)].published[index]};
}

const HappensBefore::BatchRecord& HappensBefore::batch_at(Time time) const {
  return *std::prev(std::ranges::upper_bound(batches_, time, {}, &BatchRecord::start));
}

bool HappensBefore::orders_without_barrier(Time time, Lane earlier, Lane lane) const {
  if (time >= batch_start_ && earlier / warp_size == lane / warp_size &&
      (time < warps_[lane / warp_size].last_whole_meeting ||
       (!warp_clocks_.empty() && time < warp_clocks_[lane][earlier % warp_size]))) {
    return true;
  }
  const Time acquired = has_hand_offs_ ? knowledge_of(lane).acquired : no_time;
  if (acquired <= time) {
    return false;
  }
  if (time < batch_start_) {
    const std::vector<Run>& runs = batch_at(time).runs;
    const auto run = std::ranges::upper_bound(runs, earlier, {}, &Run::end);
    return run != runs.end() && time < run->covered && run->published_at <= acquired;
  }
  const Scope scope = block_number(earlier) == block_number(lane) ? Scope::block : Scope::device;
  return std::ranges::any_of(publications_of(earlier, scope), [&](const Publication* publication) {
    return publication->reaches(time, acquired);
  });
}

bool HappensBefore::passed_barrier_since(Time time, const LaneSet& live) const {
  for (std::size_t warp = block_of_warp_.size(); warp-- > 0;) {
    if (live.warps[warp] != 0 && blocks_[block_of_warp_[warp]].last_barrier <= time) {
      return false;
    }
  }
  return true;
}

bool HappensBefore::may_follow(Time time, Word warps, Word lanes, Lane lane) const {
  const std::size_t warp = lane / warp_size;
  if ((warps >> warp % max_block_warps & 1) != 0 &&
      ((lanes >> lane % warp_size & 1) != 0 || warps_[warp].last_meeting > time)) {
    return true;
  }
  const Word own_warps = std::rotl(~Word{0} >> (max_block_warps - warps_per_block_),
                                   static_cast<int>(block_number(lane) * warps_per_block_));
  return ((warps & own_warps) != 0 && last_barrier(lane) > time) ||
         (warps != 0 && knowledge_of(lane).acquired > time);
}

}  // namespace kerndiff::emulator
