#include "harness/emulator/machine/shared_memory_watch.hpp"

#include <algorithm>

namespace kerndiff::emulator {
namespace {

constexpr std::size_t max_postponed_offsets = 1 << 17;

}  // namespace

void SharedMemoryWatch::listen(const ActiveLanes& lanes) {
  lanes.for_each_warp([&](std::size_t warp, Word) {
    if (block_synchronized_[warp] != latest_signal_) {
      std::fill_n(&block_synchronized_[warp - warp % warps_per_block_], warps_per_block_,
                  latest_signal_);
    }
  });
  const auto is_past = [&](const PostponedReads& reads) {
    return are_ordered_after(reads.time, reads.lanes);
  };
  if (std::ranges::all_of(postponed_, is_past)) {
    postponed_.clear();
    postponed_offsets_.clear();
  }
}

bool SharedMemoryWatch::is_settled(const ActiveLanes& lanes) const {
  return are_ordered_after(latest_write_, lanes);
}

bool SharedMemoryWatch::are_ordered_after(Time time, const ActiveLanes& lanes) const {
  for (std::size_t warp = lanes.first_warp; warp < lanes.end_warp; warp += warps_per_block_) {
    if (block_synchronized_[warp] <= time) {
      return false;
    }
  }
  return block_synchronized_[lanes.end_warp - 1] > time;
}

void SharedMemoryWatch::postpone_reads(const ActiveLanes& lanes, std::size_t start,
                                       const Word* offsets, std::size_t size) {
  if (postponed_offsets_.size() >= max_postponed_offsets) {
    record_postponed_reads();
  }
  postponed_.push_back({lanes, time_, start, size});
  postponed_offsets_.insert(postponed_offsets_.end(), offsets + lanes.first_lane(),
                            offsets + lanes.end_warp * warp_size);
}

void SharedMemoryWatch::prepare(std::size_t size) {
  record_postponed_reads();
  if (size < sizeof(Word) && part_shift_ != 0) {
    std::vector<History> by_byte;
    for (const History& word : history_) {
      by_byte.insert(by_byte.end(), sizeof(Word), word);
    }
    history_ = std::move(by_byte);
    part_shift_ = 0;
  }
}

std::optional<SharedMemoryWatch::Finding> SharedMemoryWatch::read(Lane lane, std::size_t offset,
                                                                  std::size_t size) {
  bool any_written = false;
  for (std::size_t part = part_at(offset); part < part_at(offset + size); ++part) {
    const Touch write = history_[part].write;
    if (races(write, lane)) {
      return Finding{write.lane()};
    }
    any_written |= write.time() != never;
  }
  record_read({time_, lane}, offset, size);
  return any_written ? std::nullopt : std::optional(Finding{});
}

void SharedMemoryWatch::mark_written(std::size_t offset, std::size_t size) {
  for (std::size_t part = part_at(offset); part < part_at(offset + size); ++part) {
    history_[part].write = {long_ago, 0};
  }
}

void SharedMemoryWatch::record_read(Touch touch, std::size_t offset, std::size_t size) {
  for (std::size_t part = part_at(offset); part < part_at(offset + size); ++part) {
    // A write must not hide behind its own thread's read, so two different readers are kept.
    auto& reads = history_[part].reads;
    reads[races(reads[0], touch.lane()) ? 1 : 0] = touch;
  }
}

void SharedMemoryWatch::record_postponed_reads() {
  const Word* offsets = postponed_offsets_.data();
  for (const PostponedReads& reads : postponed_) {
    reads.lanes.for_each([&](Lane lane) {
      record_read({reads.time, lane}, reads.start + offsets[lane - reads.lanes.first_lane()],
                  reads.size);
    });
    offsets += reads.lanes.warp_count() * warp_size;
  }
  postponed_.clear();
  postponed_offsets_.clear();
}

}  // namespace kerndiff::emulator
