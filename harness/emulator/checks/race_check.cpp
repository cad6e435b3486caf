#include "harness/emulator/checks/race_check.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "harness/emulator/machine/access.hpp"

namespace kerndiff::emulator {
namespace {

constexpr std::size_t max_postponed_offsets = 1 << 17;

/// A buffer that has had so many loads and no write is most likely an input. Its loads are most of
/// what a heavy kernel does, so no more of them are kept unless a write comes after all.
constexpr std::uint64_t max_early_loads = 1 << 20;

Touch::Kind kind_of(const Load& load) {
  return load.may_decide ? Touch::Kind::possible_guess : Touch::Kind::load;
}

}  // namespace

RaceCheck::RaceCheck(Batch& batch)
    : batch_(batch),
      order_(batch.registers.lanes(), batch.lanes_per_block()),
      shared_(batch.shared_size()) {}

void RaceCheck::blocks_started() {
  order_.start_batch(batch_.first_block());
  shared_.clear();
  last_shared_write_ = order_.now();
  postponed_.clear();
  postponed_offsets_.clear();
}

RaceCheck::WatchedBuffer& RaceCheck::buffer_of(const Region& region) {
  auto found = buffers_.find(region.address);
  if (found == buffers_.end()) {
    found = buffers_.emplace(region.address, WatchedBuffer{ShadowMemory(region.size)}).first;
  }
  return found->second;
}

RaceCheck::Histories RaceCheck::histories_of(const Accesses& accesses, bool writes) {
  if (accesses.space == Space::global) {
    WatchedBuffer& buffer = buffer_of(accesses.region);
    buffer.is_written |= writes;
    return {buffer.shadow, 0, buffer.early_loads > max_early_loads};
  }
  if (writes) {
    record_postponed_loads();
    last_shared_write_ = order_.now();
  }
  return {shared_, batch_.shared_index(accesses.region.data), false};
}

bool RaceCheck::can_skip_loads(const Accesses& accesses) {
  WatchedBuffer& buffer = buffer_of(accesses.region);
  if (buffer.is_written) {
    return false;
  }
  buffer.early_loads += accesses.lanes.count();
  return buffer.early_loads > max_early_loads;
}

bool RaceCheck::try_to_postpone_loads(const Accesses& accesses, const Load& load) {
  const ActiveLanes& lanes = accesses.lanes;
  // A word that has changed since the start has been written. A block's barrier says nothing of
  // what the rest of its cluster does.
  if (!load.values || batch_.blocks_per_cluster() > 1 || accesses.offsets == nullptr ||
      accesses.size < sizeof(Word) || !order_.passed_barrier_since(last_shared_write_, lanes) ||
      !batch_.registers.lanes_holding(*load.values, unwritten_word, lanes).empty()) {
    return false;
  }
  if (postponed_offsets_.size() >= max_postponed_offsets) {
    record_postponed_loads();
  }
  postponed_.push_back({lanes, order_.now(),
                        batch_.shared_index(accesses.region.data) + accesses.start, accesses.size,
                        kind_of(load)});
  postponed_offsets_.insert(postponed_offsets_.end(), accesses.offsets + lanes.first_lane(),
                            accesses.offsets + lanes.end_warp * warp_size);
  return true;
}

void RaceCheck::record_postponed_loads() {
  const Word* offsets = postponed_offsets_.data();
  for (const PostponedLoads& loads : postponed_) {
    loads.lanes.for_each([&](Lane lane) {
      const RaceRules rules(order_, lane);
      shared_.for_each_cell(loads.start + offsets[lane - loads.lanes.first_lane()], loads.size,
                            [&](ShadowPage& page, std::size_t cell) {
                              rules.add_read(page, cell, {loads.time, lane, loads.kind});
                            });
    });
    offsets += loads.lanes.warp_count() * warp_size;
  }
  postponed_.clear();
  postponed_offsets_.clear();
}

[[gnu::flatten]] void RaceCheck::loaded(const Accesses& accesses, const Load& load) {
  const bool is_shared = accesses.space == Space::shared;
  if (!accesses.is_strong &&
      (is_shared ? try_to_postpone_loads(accesses, load) : can_skip_loads(accesses))) {
    return;
  }
  const Histories histories = histories_of(accesses, false);
  accesses.lanes.for_each([&](Lane lane) {
    RaceRules rules(order_, lane);
    histories.shadow.for_each_cell(histories.start + accesses.offset_of(lane), accesses.size,
                                   [&](ShadowPage& page, std::size_t cell) {
                                     if (accesses.is_strong) {
                                       rules.read_strongly(page, cell);
                                     } else {
                                       rules.load(page, cell, kind_of(load));
                                     }
                                   });
    if (rules.rival()) {
      report_race(accesses, lane, "a read from", rules.rival());
    } else if (accesses.is_strong) {
      order_.acquire(lane, rules.stamp_found());
    } else if (is_shared && !rules.found_written()) {
      report(accesses, lane, "a read from", "comes before any write");
    }
  });
}

[[gnu::flatten]] void RaceCheck::stored(const Accesses& accesses, const LaneSet& changed) {
  const Histories histories = histories_of(accesses, true);
  accesses.lanes.for_each([&](Lane lane) {
    RaceRules rules(order_, lane);
    const auto for_each_cell = [&](const auto& visit) {
      histories.shadow.for_each_cell(histories.start + accesses.offset_of(lane), accesses.size,
                                     visit);
    };
    const bool changes = changed.contains(lane);
    if (accesses.is_strong) {
      for_each_cell([&, stamp = order_.publish(lane)](ShadowPage& page, std::size_t cell) {
        if (changes) {
          rules.write_strongly(page, cell, {.returns_value = false}, stamp);
        } else {
          rules.write_strongly_again(page, cell, stamp);
        }
      });
    } else if (changes) {
      for_each_cell([&](ShadowPage& page, std::size_t cell) { rules.store(page, cell); });
    } else {
      for_each_cell([&](ShadowPage& page, std::size_t cell) { rules.store_again(page, cell); });
    }
    if (rules.rival()) {
      report_race(accesses, lane, "a write to", rules.rival());
    }
  });
}

void RaceCheck::updated(const Accesses& accesses, const AtomicUpdate& update) {
  const Histories histories = histories_of(accesses, true);
  accesses.lanes.for_each([&](Lane lane) {
    RaceRules rules(order_, lane);
    const Time stamp = order_.publish(lane);
    histories.shadow.for_each_cell(histories.start + accesses.offset_of(lane), accesses.size,
                                   [&](ShadowPage& page, std::size_t cell) {
                                     if (histories.lack_loads && update.is_conditional) {
                                       page.contention(cell).is_guessed_at = true;
                                     }
                                     if (update.only_read) {
                                       rules.update_in_vain(page, cell, update, stamp);
                                     } else {
                                       rules.write_strongly(page, cell, update, stamp);
                                     }
                                   });
    if (rules.rival()) {
      report_race(accesses, lane, "an atomic operation on", rules.rival());
    } else if (update.returns_value) {
      order_.acquire(lane, rules.stamp_found());
    }
  });
}

void RaceCheck::barrier_opened(const ActiveLanes& arrived, const LaneSet& waiting) {
  order_.open_barrier(arrived, waiting, batch_.scheduler.live());
  const auto is_past = [&](const PostponedLoads& loads) {
    return order_.passed_barrier_since(loads.time, loads.lanes);
  };
  if (std::ranges::all_of(postponed_, is_past)) {
    postponed_.clear();
    postponed_offsets_.clear();
  }
}

void RaceCheck::warp_met(std::size_t warp, Word lanes) {
  order_.meet(warp, lanes, batch_.scheduler.live().warps[warp]);
}

void RaceCheck::arrived_in_cluster(const ActiveLanes& lanes) {
  lanes.for_each(
      [&](Lane lane) { cluster_stamp_ = std::max(cluster_stamp_, order_.publish(lane)); });
}

void RaceCheck::waited_in_cluster(const ActiveLanes& lanes) {
  lanes.for_each([&](Lane lane) { order_.acquire(lane, cluster_stamp_); });
}

[[gnu::noinline]] void RaceCheck::report_race(const Accesses& accesses, Lane lane,
                                              std::string_view kind, Touch rival) {
  if (!is_done()) {
    report(
        accesses, lane, kind,
        "races with " + batch_.describe_thread(rival.lane(), order_.first_block_at(rival.time())));
  }
}

[[gnu::noinline]] void RaceCheck::report(const Accesses& accesses, Lane lane, std::string_view kind,
                                         std::string_view finding) {
  batch_.note_hazard(
      lane, fmt::format("{} {}, {}", kind, describe_access(batch_, accesses, lane), finding));
}

}  // namespace kerndiff::emulator
