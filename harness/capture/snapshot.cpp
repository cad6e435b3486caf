#include "harness/capture/snapshot.hpp"

#include <algorithm>

namespace kerndiff::capture {

Block Block::part(std::size_t offset, std::size_t size) const {
  return {address + offset, bytes.substr(offset, size), variable,
          after.empty() ? "" : after.substr(offset, size)};
}

Snapshot Snapshot::of(const RecordedLaunch& launch, const Recording& recording) {
  Snapshot snapshot{launch.launch, launch.parameters, {}, launch.limits};
  for (const RecordedMemory& memory : launch.memory) {
    snapshot.blocks.push_back({memory.address, recording.data(memory.before), memory.variable,
                               memory.after.empty() ? "" : recording.data(memory.after)});
  }
  return snapshot;
}

std::optional<std::size_t> Snapshot::block_at(std::uint64_t pointer) const {
  const auto next = std::ranges::upper_bound(blocks, pointer, {}, &Block::address);
  if (next == blocks.begin() || !std::prev(next)->holds(pointer)) {
    return std::nullopt;
  }
  return next - blocks.begin() - 1;
}

std::size_t Snapshot::bytes() const {
  std::size_t total = 0;
  for (const Block& block : blocks) {
    total += block.bytes.size();
  }
  return total;
}

}  // namespace kerndiff::capture
