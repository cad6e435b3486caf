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

/// The strides of arrays get loops of their own, which the compiler can vectorise.
template <class T, Kind kind>
void move_strided(std::byte* first, std::size_t stride, Word* __restrict words, std::size_t count) {
  const auto with_stride = [&](std::size_t bytes) {
    for (Lane lane = 0; lane < count; ++lane) {
      move_one<T, kind>(first + lane * bytes, words[lane]);
    }
  };
  if (stride == sizeof(T)) {
    with_stride(sizeof(T));
  } else if (stride == 2 * sizeof(T)) {
    with_stride(2 * sizeof(T));
  } else {
    with_stride(stride);
  }
}

template <class T, Kind kind>
Mover mover_for(SimdTarget target) {
  return {simd_versions<move_row<T, kind>>[target], simd_versions<move_strided<T, kind>>[target]};
}

template <class Unsigned>
Mover mover_of_size(Kind kind, bool is_signed, SimdTarget target) {
  if (kind == Kind::write) {
    return mover_for<Unsigned, Kind::write>(target);
  }
  return is_signed ? mover_for<std::make_signed_t<Unsigned>, Kind::read>(target)
                   : mover_for<Unsigned, Kind::read>(target);
}

/// If the addresses are affine, the first and the last tell whether all are allowed. False
/// if the transfer is still to be done, perhaps without a first lane that has faulted.
bool try_affine(const Transfer& transfer, Batch& batch, Access& access) {
  RegisterFile& registers = batch.registers;
  const ActiveLanes& active = batch.active();
  const Register base = transfer.memory.base;
  constexpr AffineRow zero;
  const AffineRow* const low = registers.affine(base);
  const AffineRow* const high = base.words > 1 ? registers.affine(base.slice(1, 1)) : &zero;
  if (low == nullptr || high == nullptr || high->step != 0) {
    return false;
  }
  const Lane leader = active.leader();
  const std::size_t count = active.warp_count() * warp_size;
  const std::size_t step = low->step;
  const Address address = transfer.memory.at((*low)[leader] | Address{high->first} << 32);
  std::byte* const place = access.find(leader, address);
  if (place == nullptr || access.found_in() == Space::shared) {
    return false;
  }
  const bool is_local = access.found_in() == Space::local;
  const bool is_read = transfer.kind == Kind::read;
  // Observers are told which lanes of a store changed something, so those go one by one.
  if (!is_read && access.is_observed()) {
    return false;
  }
  const bool is_broadcast = is_read && step == 0 && !is_local;
  const bool is_even = active.is_full && (step == 0 || !is_local) &&
                       access.reaches(address + step) &&
                       access.reaches(address + step * (count - 1));
  if (!is_broadcast && !is_even) {
    return false;
  }
  access.claim(place, step, count);
  for (std::size_t offset = 0; const Register which : transfer.rows) {
    if (is_broadcast) {
      Word value = 0;
      transfer.move.strided(place + offset, 0, &value, 1);
      registers.fill(which, value, active);
    } else {
      Word* const row = is_read ? registers.overwrite(which, active) : registers.read(which);
      transfer.move.strided(place + access.spread(offset), is_local ? sizeof(Word) : step,
                            row + leader, count);
    }
    offset += transfer.bytes_per_row;
  }
  if (is_read && access.is_observed()) {
    Accesses loads = access.describe(active, place, transfer.is_strong);
    loads.start -= leader * step;
    loads.stride = step;
    batch.observers.notify(&Observer::loaded, loads,
                           Load{transfer.rows.front(), transfer.may_decide});
  }
  return true;
}

void move_rows(const Transfer& transfer, Batch& batch, const Access& access, const Places& places) {
  const bool is_read = transfer.kind == Kind::read;
  for (std::size_t offset = 0; const Register which : transfer.rows) {
    Word* const row = is_read ? batch.registers.row(which) : batch.registers.read(which);
    if (!is_read && access.is_observed()) {
      access.store_observed(places, offset, transfer.bytes_per_row, row, transfer.is_strong);
    } else {
      transfer.move.anywhere(places, access.spread(offset), row);
    }
    offset += transfer.bytes_per_row;
  }
  if (is_read && access.is_observed()) {
    Accesses loads = access.describe(places.lanes, places.base, transfer.is_strong);
    loads.offsets = places.offsets.data();
    batch.observers.notify(&Observer::loaded, loads,
                           Load{transfer.rows.front(), transfer.may_decide});
  }
}

}  // namespace

Mover mover_of(Kind kind, Type type, SimdTarget target) {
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
  Access access(batch, memory.space, rows.size() * bytes_per_row, kind,
                is_strong && kind == Kind::read ? Access::Order::after_earlier_blocks
                                                : Access::Order::independent);
  if (try_affine(*this, batch, access)) {
    return;
  }
  Places& places = batch.places;
  for (LaneSet pending = batch.active().set; !pending.empty(); pending -= places.lanes.set) {
    places.lanes = ActiveLanes::of(pending);
    if (access.locate_together(memory, places)) {
      move_rows(*this, batch, access, places);
    }
  }
}

}  // namespace kerndiff::emulator
