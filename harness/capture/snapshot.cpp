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
  for (const RecordedView& view : launch.views) {
    snapshot.possible_views.push_back({.bytes = recording.data(view.data), .view = view});
  }
  return snapshot;
}

Snapshot Snapshot::with_views(const std::vector<Slot>& members) const {
  // No device has such addresses, and no data is likely to look like them.
  constexpr std::uint64_t first_address = 0x7e57'0000'0000'0000;
  Snapshot chosen{launch, parameters, blocks, limits};
  for (const Block& block : possible_views) {
    const RecordedView& view = block.view.value();
    const auto is_its_handle = [&](const Slot& member) {
      return member.parameter == view.parameter && member.offset == view.offset &&
             member.handle == (view.texture->is_surface ? Handle::surface : Handle::texture);
    };
    if (view.tensor_map || std::ranges::any_of(members, is_its_handle)) {
      const std::uint64_t address = first_address + chosen.blocks.size() * 2 * max_launch_bytes;
      std::memcpy(&chosen.parameters[view.parameter][view.offset], &address, pointer_size);
      chosen.blocks.emplace_back(block).address = address;
    }
  }
  return chosen;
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
