#include "harness/emulator/checks/copy_check.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <limits>

#include "harness/emulator/machine/access.hpp"

namespace kerndiff::emulator {
namespace {

/// Each access is held against all leases, so beyond so many the oldest is forgotten.
constexpr std::size_t max_leases = 256;

std::uintptr_t number_of_byte(const std::byte* byte) {
  return reinterpret_cast<std::uintptr_t>(byte);
}

bool have_lane_in_common(const LaneSet& left, const LaneSet& right) {
  return left - right != left;
}

}  // namespace

void CopyCheck::loaded(const Accesses& accesses, const Load&) {
  check(accesses, Use::read, "a read from");
  if (accesses.is_strong) {
    acquire(accesses.lanes.set);
  }
}

void CopyCheck::stored(const Accesses& accesses, const LaneSet& changed) {
  // As for races, a store of the value that is there already does no harm.
  if (!leases_.empty() && !changed.empty()) {
    const ActiveLanes changers = ActiveLanes::of(changed);
    check({changers, accesses.space, accesses.region, accesses.size, accesses.is_strong,
           accesses.start, accesses.offsets},
          Use::write, "a write to");
  }
  if (accesses.is_strong) {
    publish(accesses.lanes.set);
  }
}

void CopyCheck::updated(const Accesses& accesses, const AtomicUpdate& update) {
  check(accesses, Use::atomic, "an atomic operation on");
  if (update.returns_value) {
    acquire(accesses.lanes.set);
  }
  if (!update.only_read) {
    publish(accesses.lanes.set);
  }
}

void CopyCheck::barrier_opened(const ActiveLanes& arrived, const LaneSet& waiting) {
  if (leases_.empty()) {
    return;
  }
  // The barrier has also waited for the threads of its block that have exited.
  const std::size_t warps = batch_.lanes_per_block() / warp_size;
  const std::size_t first_warp = arrived.first_warp / warps * warps;
  LaneSet senders = arrived.set;
  for (std::size_t warp = first_warp; warp < first_warp + warps; ++warp) {
    senders.warps[warp] |= ~batch_.scheduler.live().warps[warp];
  }
  inform(senders, waiting);
}

void CopyCheck::warp_met(std::size_t warp, Word lanes) {
  for (Lease& lease : leases_) {
    Word& informed = lease.informed.warps[warp];
    informed |= (informed & (lanes | ~batch_.scheduler.live().warps[warp])) != 0 ? lanes : 0;
  }
}

void CopyCheck::copy_started(const AsynchronousCopy& copy) {
  const auto lease_of = [&](const std::byte* place, Use use) {
    return Lease{number_of_byte(place), number_of_byte(place) + copy.bytes, use, copy.lane,
                 copy.barrier};
  };
  if (copy.source != nullptr) {
    add(lease_of(copy.source, Use::read));
  }
  if (copy.destination != nullptr) {
    add(lease_of(copy.destination, copy.reduces ? Use::atomic : Use::write));
  }
}

void CopyCheck::add(const Lease& lease) {
  // Whoever waits for a later write of the same bytes has waited for the earlier copy too.
  std::erase_if(leases_, [&](const Lease& earlier) {
    return lease.use == Use::write && earlier.first >= lease.first && earlier.end <= lease.end &&
           earlier.informed.contains(lease.issuer);
  });
  if (leases_.size() == max_leases) {
    leases_.erase(leases_.begin());
  }
  leases_.push_back(lease);
}

void CopyCheck::copies_committed(const ActiveLanes& lanes) {
  for (Lease& lease : leases_) {
    lease.commits += lease.barrier == nullptr && lanes.set.contains(lease.issuer) ? 1 : 0;
  }
}

void CopyCheck::groups_awaited(const ActiveLanes& lanes, const GroupWait& wait) {
  for (Lease& lease : leases_) {
    if (lanes.set.contains(lease.issuer) && lease.commits > wait.groups_left &&
        (lease.use == Use::read || !wait.only_for_reads)) {
      lease.informed.insert(lease.issuer);
    }
  }
}

void CopyCheck::phase_completed(const std::byte* barrier) {
  for (Lease& lease : leases_) {
    lease.is_phase_over |= lease.barrier == barrier;
  }
}

void CopyCheck::phase_awaited(Lane lane, const std::byte* barrier) {
  for (Lease& lease : leases_) {
    if (lease.barrier == barrier && lease.is_phase_over) {
      lease.informed.insert(lane);
    }
  }
}

void CopyCheck::publish(const LaneSet& writers) {
  for (Lease& lease : leases_) {
    lease.is_published = lease.is_published || have_lane_in_common(lease.informed, writers);
  }
}

void CopyCheck::acquire(const LaneSet& readers) {
  for (Lease& lease : leases_) {
    if (lease.is_published) {
      lease.informed |= readers;
    }
  }
}

void CopyCheck::inform(const LaneSet& senders, const LaneSet& receivers) {
  for (Lease& lease : leases_) {
    if (have_lane_in_common(lease.informed, senders)) {
      lease.informed |= receivers;
    }
  }
}

void CopyCheck::check(const Accesses& accesses, Use use, std::string_view kind) {
  if (leases_.empty()) {
    return;
  }
  const auto start_of = [&](Lane lane) {
    return number_of_byte(accesses.region.data) + accesses.offset_of(lane);
  };
  std::uintptr_t lowest = std::numeric_limits<std::uintptr_t>::max();
  std::uintptr_t highest = 0;
  accesses.lanes.for_each([&](Lane lane) {
    lowest = std::min(lowest, start_of(lane));
    highest = std::max(highest, start_of(lane));
  });
  for (const Lease& lease : leases_) {
    const auto overlaps = [&](std::uintptr_t first, std::uintptr_t last) {
      return first < lease.end && last + accesses.size > lease.first;
    };
    if (!overlaps(lowest, highest) || (use == lease.use && use != Use::write)) {
      continue;
    }
    accesses.lanes.for_each([&](Lane lane) {
      if (!lease.informed.contains(lane) && overlaps(start_of(lane), start_of(lane)) &&
          !is_done()) {
        report(accesses, lane, kind, lease);
      }
    });
  }
}

void CopyCheck::report(const Accesses& accesses, Lane lane, std::string_view kind,
                       const Lease& lease) {
  batch_.note_hazard(lane, fmt::format("{} {}, does not wait for the bulk copy of {}", kind,
                                       describe_access(batch_, accesses, lane),
                                       batch_.describe_thread(lease.issuer)));
}

}  // namespace kerndiff::emulator
