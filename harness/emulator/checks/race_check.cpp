#include "harness/emulator/checks/race_check.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "harness/emulator/machine/access.hpp"

namespace kerndiff::emulator {
namespace {

/// The log of a screen may take so much more than the histories would.
constexpr std::size_t spare_log_bytes = 8 << 20;
constexpr std::size_t history_bytes_per_byte = 3 * sizeof(Touch) / sizeof(Word);

/// A buffer that has had so many loads and no write is most likely an input. Its loads are most of
/// what a heavy kernel does, so no more of them are kept unless a write comes after all.
constexpr std::uint64_t max_early_loads = 1 << 20;

Touch::Kind kind_of(const Load& load) {
  return load.may_decide ? Touch::Kind::possible_guess : Touch::Kind::load;
}

}  // namespace

RaceCheck::Watched::Watched(std::size_t bytes, SimdTarget target)
    : screen(bytes, spare_log_bytes + history_bytes_per_byte * bytes, target), shadow(bytes) {}

RaceCheck::RaceCheck(Batch& batch)
    : batch_(batch),
      order_(batch.registers.lanes(), batch.lanes_per_block()),
      shared_(batch.shared_size(), batch.program().settings.simd_target) {}

void RaceCheck::blocks_started() {
  order_.start_batch(batch_.first_block());
  shared_.shadow.clear();
  shared_.screen.forget_writes_too();
  shared_.is_screened = true;
}

RaceCheck::Histories RaceCheck::histories_of(const Accesses& accesses) {
  const Region& region = accesses.region;
  if (accesses.space == Space::global) {
    const SimdTarget target = batch_.program().settings.simd_target;
    return {buffers_.try_emplace(region.address, region.size, target).first->second, 0};
  }
  last_shared_access_ = order_.now();
  return {shared_, batch_.shared_index(region.data)};
}

bool RaceCheck::passes_screen(const Histories& histories, const Accesses& accesses,
                              LoggedAccess access, bool may_pass) {
  Watched& memory = histories.memory;
  if (!memory.is_screened) {
    return false;
  }
  access.lanes = accesses.lanes.view();
  access.leader = accesses.lanes.leader();
  access.time = order_.now();
  access.size = accesses.size;
  access.start = histories.start + accesses.start;
  access.offsets = accesses.offsets;
  if (!may_pass || !memory.screen.admit(access, order_.batch_start())) {
    leave_screen(memory);
  }
  return memory.is_screened;
}

[[gnu::flatten]] void RaceCheck::leave_screen(Watched& memory) {
  for (const LoggedAccess& access : memory.screen.log()) {
    access.lanes.for_each([&](Lane lane) {
      RaceRules rules(order_, lane, access.time);
      memory.shadow.for_each_cell(access.start + access.offsets[lane], access.size,
                                  [&](ShadowPage& page, std::size_t cell) {
                                    if (access.kind == Touch::Kind::strong) {
                                      rules.write_strongly(page, cell, access.update, no_time);
                                    } else if (access.kind != Touch::Kind::store) {
                                      rules.load(page, cell, access.kind);
                                    } else if (access.changed.contains(lane)) {
                                      rules.store(page, cell);
                                    } else {
                                      rules.store_again(page, cell);
                                    }
                                  });
    });
  }
  memory.screen.forget_accesses();
  memory.is_screened = false;
}

bool RaceCheck::may_be_unwritten(const Histories& histories, const Accesses& accesses,
                                 const Load& load) {
  // A word that has changed since the start has been written.
  if (load.values && accesses.size >= sizeof(Word) &&
      !batch_.registers.some_lane_holds(*load.values, unwritten_word, accesses.lanes)) {
    return false;
  }
  bool is_all_written = true;
  accesses.lanes.for_each([&](Lane lane) {
    is_all_written &= shared_.screen.has_written(histories.start + accesses.offset_of(lane));
  });
  return !is_all_written;
}

void RaceCheck::loaded(const Accesses& accesses, const Load& load) {
  const Histories histories = histories_of(accesses);
  Watched& memory = histories.memory;
  const bool is_shared = accesses.space == Space::shared;
  if (!is_shared && !accesses.is_strong && !memory.is_written) {
    memory.early_loads += memory.early_loads > max_early_loads ? 0 : accesses.lanes.count();
    if (memory.early_loads > max_early_loads) {
      return;
    }
  }
  const bool may_pass = memory.is_screened && !accesses.is_strong &&
                        !(is_shared && may_be_unwritten(histories, accesses, load));
  if (!passes_screen(histories, accesses, {.kind = kind_of(load)}, may_pass)) {
    check_loads(histories, accesses, load);
  }
}

[[gnu::flatten]] void RaceCheck::check_loads(const Histories& histories, const Accesses& accesses,
                                             const Load& load) {
  accesses.lanes.for_each([&](Lane lane) {
    RaceRules rules(order_, lane);
    histories.for_each_cell(accesses, lane, [&](ShadowPage& page, std::size_t cell) {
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
    } else if (accesses.space == Space::shared && !rules.found_written()) {
      bool was_written = false;
      for (std::size_t byte = 0; byte < accesses.size; ++byte) {
        was_written |=
            shared_.screen.has_written(histories.start + accesses.offset_of(lane) + byte);
      }
      if (!was_written && !batch_.program().settings.zeroes_shared) {
        report(accesses, lane, "a read from", "comes before any write");
      }
    }
  });
}

void RaceCheck::stored(const Accesses& accesses, const LaneSet& changed) {
  const Histories histories = histories_of(accesses);
  histories.memory.is_written = true;
  if (!passes_screen(histories, accesses,
                     {.changed = accesses.lanes.view_of(changed), .kind = Touch::Kind::store},
                     !accesses.is_strong)) {
    check_stores(histories, accesses, changed);
  }
}

[[gnu::flatten]] void RaceCheck::check_stores(const Histories& histories, const Accesses& accesses,
                                              const LaneSet& changed) {
  accesses.lanes.for_each([&](Lane lane) {
    const Time stamp = accesses.is_strong ? order_.publish(lane) : no_time;
    RaceRules rules(order_, lane);
    const bool changes = changed.contains(lane);
    if (accesses.is_strong) {
      histories.for_each_cell(accesses, lane, [&](ShadowPage& page, std::size_t cell) {
        if (changes) {
          rules.write_strongly(page, cell, {.returns_value = false}, stamp);
        } else {
          rules.write_strongly_again(page, cell, stamp);
        }
      });
    } else if (changes) {
      histories.for_each_cell(accesses, lane,
                              [&](ShadowPage& page, std::size_t cell) { rules.store(page, cell); });
    } else {
      histories.for_each_cell(accesses, lane, [&](ShadowPage& page, std::size_t cell) {
        rules.store_again(page, cell);
      });
    }
    if (rules.rival()) {
      report_race(accesses, lane, "a write to", rules.rival());
    }
  });
}

void RaceCheck::updated(const Accesses& accesses, const AtomicUpdate& update) {
  const Histories histories = histories_of(accesses);
  histories.memory.is_written = true;
  const bool may_be_guessed =
      histories.memory.early_loads > max_early_loads && update.is_conditional;
  // One that returns its value comes lane by lane, and may acquire.
  const bool may_pass = !order_.has_hand_offs() && !update.returns_value && !may_be_guessed;
  if (passes_screen(histories, accesses, {.kind = Touch::Kind::strong, .update = update},
                    may_pass)) {
    return;
  }
  accesses.lanes.for_each([&](Lane lane) {
    const Time stamp = order_.publish(lane);
    RaceRules rules(order_, lane);
    histories.for_each_cell(accesses, lane, [&](ShadowPage& page, std::size_t cell) {
      if (may_be_guessed) {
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
  const LaneSet& live = batch_.scheduler.live();
  order_.open_barrier(arrived, waiting, live);
  // A block's barrier says nothing of what the rest of its cluster does.
  if (batch_.blocks_per_cluster() == 1 && order_.passed_barrier_since(last_shared_access_, live)) {
    shared_.screen.forget_accesses();
    shared_.is_screened = true;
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
