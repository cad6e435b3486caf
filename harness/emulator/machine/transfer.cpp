#include "harness/emulator/machine/transfer.hpp"

#include <algorithm>
#include <cstring>

#include "harness/emulator/machine/operation.hpp"

namespace kerndiff::emulator {
namespace {

using Kind = Access::Kind;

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

template <class T, Kind kind, Word step>
void move_pieces(const Places& places, std::size_t offset, Word* row) {
  const auto in_warp = [row, base = places.base + offset](std::size_t warp, auto each_piece) {
    each_piece([=]<std::size_t size>(Word from, Lane first, PieceSize<size>) {
      std::byte* const place = base + from;
      Word* const words = row + warp * warp_size + first;
      for_lanes_in_simd<size>(
          [=](Lane lane) { move_one<T, kind>(place + lane * step, words[lane]); });
    });
  };
  for_each_piece(places.lanes.view(), places.offsets, step, in_warp);
}

template <class T, Kind kind>
void move_row(const Places& places, std::size_t offset, Word* row) {
  if constexpr (kind == Kind::read) {
    // Vectors and pixels have up to four parts.
    switch (places.offsets.step.value_or(sizeof(T))) {
      case 0:
        return move_pieces<T, kind, 0>(places, offset, row);
      case 2 * sizeof(T):
        return move_pieces<T, kind, 2 * sizeof(T)>(places, offset, row);
      case 3 * sizeof(T):
        return move_pieces<T, kind, 3 * sizeof(T)>(places, offset, row);
      case 4 * sizeof(T):
        return move_pieces<T, kind, 4 * sizeof(T)>(places, offset, row);
      default:
        break;
    }
  }
  move_pieces<T, kind, sizeof(T)>(places, offset, row);
}

/// Returns a bit for each lane that did not find its value there.
template <class T, std::size_t size>
Word replace_piece(std::byte* place, const Word* words) {
  Word changed = 0;
#pragma omp simd reduction(| : changed)
  for (Lane lane = 0; lane < size; ++lane) {
    const auto value = static_cast<T>(words[lane]);
    T before;
    std::memcpy(&before, place + lane * sizeof(T), sizeof(T));
    std::memcpy(place + lane * sizeof(T), &value, sizeof(T));
    changed |= lane_bits[lane] & (before != value ? ~Word{0} : 0);
  }
  return changed;
}

template <class T>
LaneSet replace_row(const Places& places, std::size_t offset, const Word* row) {
  LaneSet set;
  const auto in_warp = [row, base = places.base + offset,
                        warps = set.warps.up_to(places.lanes.end_warp)](std::size_t warp,
                                                                        auto each_piece) {
    Word changed = 0;
    each_piece([&]<std::size_t size>(Word from, Lane first, PieceSize<size>) {
      changed |= replace_piece<T, size>(base + from, row + warp * warp_size + first) << first;
    });
    warps[warp] = changed;
  };
  for_each_piece(places.lanes.view(), places.offsets, sizeof(T), in_warp);
  return set;
}

template <class T, Kind kind>
Mover mover_for(SimdTarget target) {
  return {simd_versions<move_row<T, kind>>[target],
          simd_versions<replace_row<std::make_unsigned_t<T>>>[target], move_one<T, kind>};
}

template <class Unsigned>
Mover mover_of_size(Kind kind, bool is_signed, SimdTarget target) {
  if (kind == Kind::write) {
    return mover_for<Unsigned, Kind::write>(target);
  }
  return is_signed ? mover_for<std::make_signed_t<Unsigned>, Kind::read>(target)
                   : mover_for<Unsigned, Kind::read>(target);
}

/// A load from one address gives a uniform row, unless each block or thread has its own memory
/// there. False if the transfer is still to be done, perhaps without a first lane that has faulted.
bool try_broadcast(const Transfer& transfer, Batch& batch, Access& access) {
  RegisterFile& registers = batch.registers;
  const Register base = transfer.memory.base;
  const std::optional<Word> low = registers.uniform(base);
  const std::optional<Word> high = base.words > 1 ? registers.uniform(base.slice(1, 1)) : 0;
  if (!low || !high || !registers.lattice().has_groups()) {
    return false;
  }
  const ActiveLanes& active = batch.active();
  const bool is_one_block = registers.lanes() == batch.lanes_per_block();
  std::byte* const place =
      access.find(active.leader(), transfer.memory.at(*low | Address{*high} << 32));
  if (place == nullptr || access.found_in() == Space::local ||
      (access.found_in() == Space::shared && !is_one_block)) {
    return false;
  }
  access.claim(place);
  for (std::size_t offset = 0; const Register which : transfer.rows) {
    Word value = 0;
    transfer.move.move_one(place + offset, value);
    registers.fill(which, value, active);
    offset += transfer.bytes_per_row;
  }
  if (access.is_observed()) {
    Accesses loads = access.describe(active, place, transfer.is_strong);
    loads.offsets = batch.offset_patterns.find(registers.lattice(), {});
    batch.observers.notify(&Observer::loaded, loads,
                           Load{transfer.rows.front(), transfer.may_decide});
  }
  return true;
}

void load_rows(const Transfer& transfer, Batch& batch, const Access& access, const Places& places) {
  // Lanes that come later may still need their addresses, which may be in these rows.
  const bool has_all = places.lanes.set == batch.active().set;
  for (std::size_t offset = 0; const Register which : transfer.rows) {
    Word* const row =
        has_all ? batch.registers.overwrite(which, batch.active()) : batch.registers.row(which);
    transfer.move.move(places, access.spread(offset), row);
    offset += transfer.bytes_per_row;
  }
  if (access.is_observed()) {
    batch.observers.notify(&Observer::loaded, access.describe(places, transfer.is_strong),
                           Load{transfer.rows.front(), transfer.may_decide});
  }
}

void store_rows(const Transfer& transfer, Batch& batch, const Access& access,
                const Places& places) {
  for (std::size_t offset = 0; const Register which : transfer.rows) {
    Word* const row = batch.registers.read(which);
    if (access.is_observed()) {
      Accesses stores = access.describe(places, transfer.is_strong);
      stores.start += offset;
      stores.size = transfer.bytes_per_row;
      batch.observers.notify(&Observer::stored, stores, transfer.move.replace(places, offset, row));
    } else {
      transfer.move.move(places, access.spread(offset), row);
    }
    offset += transfer.bytes_per_row;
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
  if (kind == Kind::read && try_broadcast(*this, batch, access)) {
    return;
  }
  access.for_each_region(memory, [&](const Places& places) {
    (kind == Kind::read ? load_rows : store_rows)(*this, batch, access, places);
  });
}

}  // namespace kerndiff::emulator
