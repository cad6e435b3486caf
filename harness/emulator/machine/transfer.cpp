#include "harness/emulator/machine/transfer.hpp"

#include <algorithm>
#include <cstring>

#include "harness/emulator/machine/operation.hpp"

namespace kerndiff::emulator {
namespace {

using Kind = Access::Kind;
using Pattern = Places::Pattern;

template <class T, Kind kind>
void move_one(std::byte* place, Word& word) {
  auto value = static_cast<T>(word);
  if constexpr (kind == Kind::read) {
    std::memcpy(&value, place, sizeof value);
    word = to_bits(value);
  } else {
    std::memcpy(place, &value, sizeof value);
  }
}

template <class T, Kind kind>
void move_warp(Pattern pattern, std::byte* base, const Word* offsets, Word* __restrict words) {
  Group group;
  if (pattern == Pattern::consecutive && sizeof(T) == sizeof(Word)) {
    for (Lane first = 0; first < warp_size; first += group_size) {
      void* const in_memory = base + offsets[first];
      void* const in_row = words + first;
      std::memcpy(&group, kind == Kind::read ? in_memory : in_row, sizeof group);
      std::memcpy(kind == Kind::read ? in_row : in_memory, &group, sizeof group);
    }
  } else if (pattern == Pattern::same && kind == Kind::read) {
    for (Lane first = 0; first < warp_size; first += group_size) {
      Word word = 0;
      move_one<T, kind>(base + offsets[first], word);
      group = Group{} + word;
      std::memcpy(words + first, &group, sizeof group);
    }
  } else {
#pragma GCC unroll 8
    for (Lane lane = 0; lane < warp_size; ++lane) {
      move_one<T, kind>(base + offsets[lane], words[lane]);
    }
  }
}

template <class T, Kind kind>
void move_row(const Places& places, std::size_t offset, Word* row) {
  std::byte* const base = places.base + offset;
  places.lanes.for_each_warp([&, pattern = places.pattern](std::size_t warp, Word lanes) {
    const Word* const offsets = &places.offsets[warp * warp_size];
    Word* const words = row + warp * warp_size;
    if (lanes == ~Word{0}) {
      move_warp<T, kind>(pattern, base, offsets, words);
    } else {
      for_each_bit(lanes, [&](Lane lane) { move_one<T, kind>(base + offsets[lane], words[lane]); });
    }
  });
}

template <class Unsigned>
MoveRow* mover_of_size(Kind kind, bool is_signed, SimdTarget target) {
  if (kind == Kind::write) {
    return simd_versions<move_row<Unsigned, Kind::write>>[target];
  }
  return is_signed ? simd_versions<move_row<std::make_signed_t<Unsigned>, Kind::read>>[target]
                   : simd_versions<move_row<Unsigned, Kind::read>>[target];
}

void move_rows(const Transfer& transfer, Batch& batch, const Access& access, const Places& places) {
  const bool is_watched = batch.watch && access.found_in() == Space::shared;
  const bool may_race = is_watched && !transfer.synchronizes;
  for (std::size_t offset = 0; const Register which : transfer.rows) {
    Word* const row = batch.registers.row(which);
    if (may_race && transfer.kind == Kind::write) {
      access.watch_writes(places, offset, transfer.bytes_per_row, row);
    }
    transfer.move(places, offset, row);
    offset += transfer.bytes_per_row;
  }
  if (may_race && transfer.kind == Kind::read) {
    // A word that has changed since the start has been written.
    const bool is_written =
        transfer.bytes_per_row == sizeof(Word) &&
        batch.registers.lanes_holding(transfer.rows.front(), unwritten_word, places.lanes).empty();
    access.watch_reads(places, is_written);
  } else if (is_watched && transfer.synchronizes) {
    places.lanes.for_each([&](Lane lane) { access.watch_synchronized(places.of(lane)); });
  }
}

}  // namespace

MoveRow* mover_of(Kind kind, Type type, SimdTarget target) {
  switch (type.bits) {
    case 8:
      return mover_of_size<std::uint8_t>(kind, type.is_signed(), target);
    case 16:
      return mover_of_size<std::uint16_t>(kind, type.is_signed(), target);
    default:
      return mover_of_size<Word>(kind, false, target);
  }
}

void Transfer::operator()(Batch& batch) const {
  Access access(batch, memory.space, rows.size() * bytes_per_row, kind);
  Places places;
  LaneSet pending = batch.active().set;
  places.lanes = batch.active();
  while (true) {
    if (access.locate_together(memory, places)) {
      move_rows(*this, batch, access, places);
    }
    pending -= places.lanes.set;
    if (pending.empty()) {
      return;
    }
    places.lanes = ActiveLanes::of(pending);
  }
}

void Broadcast::operator()(Batch& batch) const {
  const ActiveLanes& active = batch.active();
  Access access(batch, load.memory.space, load.rows.size() * sizeof(Word), Kind::read);
  const std::byte* place = access.locate(active.leader(), load.memory.offset);
  if (place == nullptr) {
    // The other lanes will fault too, and each is counted.
    return active.for_each([&](Lane lane) { access.locate(lane, load.memory.offset); });
  }
  for (const Register row : load.rows) {
    Word value = 0;
    std::memcpy(&value, place, sizeof value);
    batch.registers.fill(row, value, active);
    place += sizeof value;
  }
}

}  // namespace kerndiff::emulator
