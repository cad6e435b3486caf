#include "harness/emulator/machine/whole_warps.hpp"

#include <algorithm>

#include "harness/emulator/machine/batch.hpp"

namespace kerndiff::emulator {

/// Threads that come to another instruction than the first of their warp did wait forever.
bool WholeWarps::arrive(Batch& batch, const Team& team) {
  Scheduler& scheduler = batch.scheduler;
  const Arrivals here{0, scheduler.position().step, scheduler.frame().first_row};
  bool is_complete = true;
  for (std::size_t warp = team.first_warp; warp < team.end_warp; ++warp) {
    Arrivals& arrivals = arrivals_[warp];
    if (arrivals.lanes == 0) {
      arrivals = here;
    }
    const bool is_here = arrivals.step == here.step && arrivals.first_row == here.first_row;
    arrivals.lanes |= is_here ? batch.active().set.warps[warp] : 0;
    is_complete = is_complete && is_here && (scheduler.live().warps[warp] & ~arrivals.lanes) == 0;
  }
  for (std::size_t warp = team.first_warp; warp < team.end_warp; ++warp) {
    if (is_complete) {
      scheduler.release(warp, std::exchange(arrivals_[warp].lanes, 0));
    } else {
      scheduler.block(warp, batch.active().set.warps[warp]);
    }
  }
  return is_complete;
}

void WholeWarps::gather(Batch& batch, std::size_t warps,
                        const std::function<void(const Team&)>& work) {
  const std::size_t warps_per_block = batch.lanes_per_block() / warp_size;
  const ActiveLanes active = batch.active();
  for (std::size_t warp = active.first_warp; warp < active.end_warp;) {
    const Word lanes = active.set.warps[warp];
    if (lanes == 0) {
      ++warp;
      continue;
    }
    const std::size_t first = warp - warp % warps_per_block % warps;
    const std::size_t end_of_block = (warp / warps_per_block + 1) * warps_per_block;
    const Team team{first, std::min(first + warps, end_of_block),
                    warp * warp_size + std::countr_zero(lanes)};
    warp = team.end_warp;
    if (!arrive(batch, team)) {
      continue;
    }
    if (batch.scheduler.live().count_in(first, team.end_warp - first) == warps * warp_size) {
      work(team);
    } else {
      // What a GPU does is undefined, and this way the kernel is blamed whatever its values are.
      const char* const what = warps == 1 ? "a matrix instruction in a warp that lacks some threads"
                                          : "a wgmma in a warpgroup that lacks some threads";
      batch.note_hazard(team.leader, what);
      batch.note_unspecified(what);
    }
  }
}

std::deque<std::vector<OperandChunk>>& WholeWarps::reads_of(const Team& team) {
  if (reads_.empty()) {
    reads_.assign(arrivals_.size(), std::deque<std::vector<OperandChunk>>(1));
  }
  return reads_[team.first_warp];
}

void WholeWarps::reset() {
  reads_.clear();
}

}  // namespace kerndiff::emulator
