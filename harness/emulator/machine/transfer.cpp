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

template <class One>
void for_each_scattered_place(const Places& places, std::size_t offset, const One one) {
  std::byte* const base = places.base + offset;
  const Word* const values = places.values;
  places.lanes.for_each_warp([&](std::size_t warp, Word lanes) {
    const Lane first = warp * warp_size;
    if (lanes != ~Word{0}) {
      return for_each_bit(lanes,
                          [&](Lane lane) { one(base + values[first + lane], first + lane); });
    }
#pragma GCC unroll 8
    for (Lane lane = 0; lane < warp_size; ++lane) {
      one(base + values[first + lane], first + lane);
    }
  });
}

template <class Whole>
void for_each_whole_group(const Places& places, std::size_t offset, const Whole whole) {
  std::byte* const base = places.base + offset;
  const Word* const values = places.values;
  const std::ptrdiff_t ahead = places.ahead;
  for (std::size_t warp = places.lanes.first_warp, end = places.lanes.end_warp; warp < end;
       ++warp) {
    for (std::size_t index = 0; index < warp_size / group_size; ++index) {
      const std::size_t group = warp * (warp_size / group_size) + index;
      if (ahead != 0 && index % 2 == 0) {
        const auto place = reinterpret_cast<std::uintptr_t>(base + values[group]);
        __builtin_prefetch(reinterpret_cast<const void*>(place + ahead), 0, 2);
      }
      whole(base + values[group], group * group_size);
    }
  }
}

/// Calls `one(place, lane)` for each lane, except that a whole group whose lanes are `wanted_step`
/// apart gets one call of `whole(place, first_lane)`.
template <class One, class Whole>
void for_each_place(const Places& places, std::size_t offset, Word wanted_step, const One one,
                    const Whole whole) {
  std::byte* const base = places.base + offset;
  const Word* const values = places.values;
  if (places.lanes.is_full && places.step == wanted_step) {
    return for_each_whole_group(places, offset, whole);
  }
  if (!places.step) {
    return for_each_scattered_place(places, offset, one);
  }
  places.lanes.for_each_warp([&, step = *places.step](std::size_t warp, Word lanes) {
    const Word* const groups = values + warp * (warp_size / group_size);
    const Lane first = warp * warp_size;
    if (lanes == ~Word{0} && step == wanted_step) {
      for (std::size_t group = 0; group < warp_size / group_size; ++group) {
        whole(base + groups[group], first + group * group_size);
      }
      return;
    }
    for (std::size_t group = 0; lanes != 0; ++group, lanes >>= group_size) {
      const Lane start = first + group * group_size;
      const auto one_of_group = [&, value = groups[group]](Lane lane) {
        one(base + static_cast<Word>(value + lane * step), start + lane);
      };
      if ((lanes & whole_group) != whole_group) {
        for_each_bit(lanes & whole_group, one_of_group);
      } else if (step == wanted_step) {
        whole(base + groups[group], start);
      } else {
        for (Lane lane = 0; lane < group_size; ++lane) {
          one_of_group(lane);
        }
      }
    }
  });
}

template <class T>
using Elements [[gnu::vector_size(group_size * sizeof(T))]] = T;

template <class T, Kind kind>
void move_row(const Places& places, std::size_t offset, Word* row) {
  const auto one = [row](std::byte* place, Lane lane) { move_one<T, kind>(place, row[lane]); };
  if (kind == Kind::read && places.step == 0U) {
    return for_each_place(places, offset, 0, one, [row](std::byte* place, Lane first) {
      Word word = 0;
      move_one<T, kind>(place, word);
      std::fill_n(row + first, group_size, word);
    });
  }
  for_each_place(places, offset, sizeof(T), one, [row](std::byte* place, Lane first) {
    Elements<T> elements;
    if constexpr (kind == Kind::read) {
      std::memcpy(&elements, place, sizeof elements);
      store_group(row + first, __builtin_convertvector(elements, Group));
    } else {
      Group words;
      load_group(words, row + first);
      elements = __builtin_convertvector(words, Elements<T>);
      std::memcpy(place, &elements, sizeof elements);
    }
  });
}

template <class T>
LaneSet replace_row(const Places& places, std::size_t offset, const Word* row, Word* differences) {
  const auto one = [=](std::byte* place, Lane lane) {
    const auto value = static_cast<T>(row[lane]);
    T before;
    std::memcpy(&before, place, sizeof before);
    std::memcpy(place, &value, sizeof value);
    differences[lane] = before ^ value;
  };
  for_each_place(places, offset, sizeof(T), one, [=](std::byte* place, Lane first) {
    Group words;
    load_group(words, row + first);
    const auto elements = __builtin_convertvector(words, Elements<T>);
    Elements<T> before;
    std::memcpy(&before, place, sizeof before);
    std::memcpy(place, &elements, sizeof elements);
    store_group(differences + first, __builtin_convertvector(before ^ elements, Group));
  });
  return lanes_where(places.lanes, [=](Lane lane) { return differences[lane] != 0; });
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
    batch.offset_patterns.apply(registers.lattice(), {}, batch.places);
    Accesses loads = access.describe(active, place, transfer.is_strong);
    loads.offsets = batch.places.offsets();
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
      Word* const scratch = batch.registers.overwrite(unmasked_result, batch.active());
      Accesses stores = access.describe(places, transfer.is_strong);
      stores.start += offset;
      stores.size = transfer.bytes_per_row;
      batch.observers.notify(&Observer::stored, stores,
                             transfer.move.replace(places, offset, row, scratch));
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
