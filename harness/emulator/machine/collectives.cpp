#include "harness/emulator/machine/collectives.hpp"

#include <cstring>
#include <utility>

namespace kerndiff::emulator {
namespace {

void copy_lanes(std::array<Word, warp_size>& to, const Word* from, Word lanes) {
  if (lanes == ~Word{0}) {
    std::memcpy(to.data(), from, sizeof to);
  } else {
    for_each_bit(lanes, [&](Lane lane) { to[lane] = from[lane]; });
  }
}

template <class T>
Word lanes_with(const std::array<T, warp_size>& values, T value) {
  // Mostly all agree, which the C library finds out with the widest instructions that there are.
  const auto* const bytes = reinterpret_cast<const std::byte*>(values.data());
  if (values[0] == value && std::memcmp(bytes, bytes + sizeof(T), sizeof values - sizeof(T)) == 0) {
    return ~Word{0};
  }
  Word lanes = 0;
  for (Lane lane = 0; lane < warp_size; ++lane) {
    lanes |= values[lane] == value ? lane_bits[lane] : 0;
  }
  return lanes;
}

}  // namespace

Barriers::Barriers(Scheduler& scheduler, RegisterFile& registers, const Observers& observers,
                   std::size_t warps_per_block)
    : scheduler_(scheduler),
      registers_(registers),
      observers_(observers),
      warps_per_block_(warps_per_block) {}

void Barriers::arrive(std::size_t warp, const Arrival& arrival) {
  const std::size_t index = warp / warps_per_block_ * per_block + arrival.barrier;
  Barrier& barrier = in_use_[index];
  barrier.step = scheduler_.position().step;
  barrier.expected_threads = arrival.expected_threads;
  barrier.votes += static_cast<Word>(std::popcount(arrival.votes));
  barrier.arrived.warps[warp] |= arrival.lanes;
  if (arrival.waits) {
    barrier.waiting.warps[warp] |= arrival.lanes;
    scheduler_.block(warp, arrival.lanes);
  }
  open_if_complete(index);
}

bool Barriers::try_to_pass_together() {
  const ActiveLanes& active = scheduler_.active();
  if (!active.is_everyone || !in_use_.empty()) {
    return false;
  }
  std::size_t end_warp = 0;
  for (const std::size_t warp : scheduler_.active_warps()) {
    if (warp < end_warp) {
      continue;
    }
    const std::size_t first_warp = warp / warps_per_block_ * warps_per_block_;
    end_warp = first_warp + warps_per_block_;
    ++times_opened_;
    if (!observers_.empty()) {
      ActiveLanes arrived{.first_warp = first_warp, .end_warp = end_warp};
      for (std::size_t own = first_warp; own < end_warp; ++own) {
        arrived.set.warps[own] = active.set.warps[own];
      }
      observers_.notify(&Observer::barrier_opened, arrived, arrived.set);
    }
  }
  return true;
}

bool Barriers::is_awaited_elsewhere(std::size_t warp, std::size_t barrier) const {
  const auto found = in_use_.find(warp / warps_per_block_ * per_block + barrier);
  return found != in_use_.end() && found->second.step != scheduler_.position().step;
}

void Barriers::notice_exits() {
  for (auto next = in_use_.begin(); next != in_use_.end();) {
    open_if_complete(next++->first);
  }
}

void Barriers::open_if_complete(std::size_t index) {
  const Barrier& barrier = in_use_.at(index);
  const std::size_t first_warp = index / per_block * warps_per_block_;
  const std::size_t end_warp = first_warp + warps_per_block_;

  // A warp arrives as a whole, and counts as 32 threads however many it has.
  std::size_t arrived_threads = 0;
  bool anyone_missing = false;
  for (std::size_t warp = first_warp; warp < end_warp; ++warp) {
    const Word arrived = barrier.arrived.warps[warp];
    const bool is_missing = (scheduler_.live().warps[warp] & ~arrived) != 0;
    anyone_missing |= is_missing;
    arrived_threads += arrived != 0 && !is_missing ? warp_size : 0;
  }
  if (barrier.expected_threads == 0 ? anyone_missing : arrived_threads < barrier.expected_threads) {
    return;
  }
  ++times_opened_;
  observers_.notify(&Observer::barrier_opened, ActiveLanes{barrier.arrived, first_warp, end_warp},
                    barrier.waiting);
  registers_.fill(collective_result, barrier.votes, {barrier.waiting, first_warp, end_warp});
  for (std::size_t warp = first_warp; warp < end_warp; ++warp) {
    scheduler_.release(warp, barrier.waiting.warps[warp]);
  }
  in_use_.erase(index);
}

WarpMeetings::WarpMeetings(Scheduler& scheduler, RegisterFile& registers,
                           const Observers& observers, OpenResults& open_results)
    : scheduler_(scheduler),
      registers_(registers),
      observers_(observers),
      open_results_(open_results) {}

bool WarpMeetings::offer(const ActiveLanes& lanes, const Offers& offers) {
  tables_.resize(registers_.lanes() / warp_size);
  Word any_outsiders = 0;
  lanes.for_each_warp([&](std::size_t warp, Word bits) {
    Table& table = tables_[warp];
    const Lane first = warp * warp_size;
    copy_lanes(table.low, offers.low + first, bits);
    copy_lanes(table.high, offers.high + first, bits);
    copy_lanes(table.source_lanes, offers.source_lanes + first, bits);
    copy_lanes(table.members, offers.members + first, bits);
    Word insiders = 0;
    for (Lane lane = 0; lane < warp_size; ++lane) {
      insiders |= table.members[lane] & lane_bits[lane];
      table.members[lane] |= lane_bits[lane];
    }
    if (bits == ~Word{0}) {
      table.answers.fill(offers.answer);
    } else {
      for_each_bit(bits, [&](Lane lane) { table.answers[lane] = offers.answer; });
    }
    table.outsiders = (table.outsiders & ~bits) | (bits & ~insiders);
    any_outsiders |= bits & ~insiders;
    waiting_.warps[warp] |= bits;
    scheduler_.block(warp, bits);
  });
  return any_outsiders != 0;
}

void WarpMeetings::meet_at_once(const ActiveLanes& lanes, const Offers& offers) {
  Word* const results = registers_.overwrite(collective_result, lanes);
  lanes.for_each_warp([&](std::size_t warp, Word bits) {
    const Lane first = warp * warp_size;
    Meeting meeting{{offers.low + first, offers.high + first, offers.source_lanes + first},
                    open_results_,
                    bits,
                    results + first};
    offers.answer(meeting);
    observers_.notify(&Observer::warp_met, warp, bits);
    missed_a_lane_ |= meeting.missed_a_lane;
  });
}

void WarpMeetings::hold_meetings() {
  if (waiting_.empty()) {
    return;
  }
  for (std::size_t warp = 0; warp < tables_.size(); ++warp) {
    if (waiting_.warps[warp] != 0) {
      hold_meetings(warp);
    }
  }
}

void WarpMeetings::hold_meetings(std::size_t warp) {
  const Table& table = tables_[warp];
  Word* const results = registers_.row(collective_result) + warp * warp_size;
  for (Word unseen = waiting_.warps[warp]; unseen != 0;) {
    const Word members = table.members[std::countr_zero(unseen)];
    const Answer answer = table.answers[std::countr_zero(unseen)];
    Meeting meeting{{table.low.data(), table.high.data(), table.source_lanes.data()},
                    open_results_,
                    unseen & lanes_with(table.members, members) & lanes_with(table.answers, answer),
                    results};
    unseen &= ~meeting.present;
    if ((members & scheduler_.live().warps[warp] & ~meeting.present) == 0) {
      answer(meeting);
      for_each_bit(meeting.present & table.outsiders, [&](Lane lane) {
        results[lane] = static_cast<Word>(open_results_.instead_of(results[lane]));
      });
      observers_.notify(&Observer::warp_met, warp, meeting.present);
      missed_a_lane_ |= meeting.missed_a_lane;
      waiting_.warps[warp] &= ~meeting.present;
      scheduler_.release(warp, meeting.present);
    }
  }
}

}  // namespace kerndiff::emulator
