// Loads, stores, copies, and conversions between address spaces.

#include <algorithm>
#include <cstring>

#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/machine/access.hpp"

namespace kerndiff::emulator {
namespace {

using Kind = Access::Kind;

/// Moves a word, or less, between each lane's place and its part of a row.
using MoveRow = void (*)(const Places& places, std::size_t offset, Word* row);

template <class T, Kind kind>
void move_row(const Places& places, std::size_t offset, Word* __restrict row) {
  const auto move = [&](std::size_t lane) {
    std::byte* const place = places.of(lane) + offset;
    if constexpr (kind == Kind::read) {
      T value;
      std::memcpy(&value, place, sizeof value);
      row[lane] = to_bits(value);
    } else {
      const auto value = static_cast<T>(row[lane]);
      std::memcpy(place, &value, sizeof value);
    }
  };
  if (places.lanes != ~Word{0}) {
    for_each_bit(places.lanes, move);
  } else if (kind == Kind::read && places.pattern == Places::Pattern::same) {
    move(0);
    std::fill_n(row, warp_size, Word{row[0]});
  } else {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < warp_size; ++lane) {
      move(lane);
    }
  }
}

template <Kind kind>
MoveRow mover_of(Type type) {
  switch (type.bits) {
    case 8:
      return type.is_signed() ? move_row<S8, kind> : move_row<U8, kind>;
    case 16:
      return type.is_signed() ? move_row<S16, kind> : move_row<U16, kind>;
    default:
      return move_row<U32, kind>;
  }
}

/// A load or a store, of rows that lie one after another in memory.
struct Transfer {
  Kind kind;
  MemoryOperand memory;
  MoveRow move;
  std::size_t bytes_per_row;
  std::vector<Register> rows;
  bool synchronizes;

  void operator()(Batch& batch) const {
    Access access(batch, memory.space, rows.size() * bytes_per_row, kind);
    Places places;
    batch.active().for_each_warp([&](std::size_t warp, Word lanes) {
      for (; lanes != 0; lanes &= ~places.lanes) {
        access.locate_together(memory, warp, lanes, places);
        if (places.base != nullptr) {
          if (batch.watch) {
            watch(batch.registers, access, warp, places);
          }
          move_all(batch.registers, warp, places);
        }
      }
    });
  }

  void watch(RegisterFile& registers, const Access& access, std::size_t warp,
             const Places& places) const {
    for_each_bit(places.lanes, [&](std::size_t lane_in_warp) {
      const Lane lane = warp * warp_size + lane_in_warp;
      if (synchronizes) {
        return access.watch_synchronized(places.of(lane_in_warp));
      }
      if (kind == Kind::read) {
        return access.watch(lane, places.of(lane_in_warp), rows.size() * bytes_per_row, 0);
      }
      for (std::size_t index = 0; index < rows.size(); ++index) {
        std::byte* const place = places.of(lane_in_warp) + index * bytes_per_row;
        const Word value = registers.row(rows[index])[lane];
        access.watch(lane, place, bytes_per_row, value);
        // The next lane's value is compared with this one's.
        std::memcpy(place, &value, bytes_per_row);
      }
    });
  }

  void move_all(RegisterFile& registers, std::size_t warp, const Places& places) const {
    const bool is_one_word = rows.size() == 1 && bytes_per_row == sizeof(Word);
    for (std::size_t index = 0; index < rows.size(); ++index) {
      Word* const row = registers.row(rows[index]) + warp * warp_size;
      if (!is_one_word || places.pattern != Places::Pattern::consecutive) {
        move(places, index * bytes_per_row, row);
      } else if (kind == Kind::read) {
        std::memcpy(row, places.of(0), warp_size * sizeof(Word));
      } else {
        std::memcpy(places.of(0), row, warp_size * sizeof(Word));
      }
    }
  }
};

/// A load from a named kernel parameter or constant is the same for every lane.
struct Broadcast {
  Transfer load;

  void operator()(Batch& batch) const {
    const ActiveLanes& active = batch.active();
    Access access(batch, load.memory.space, load.rows.size() * sizeof(Word), Kind::read);
    // If that lane faults then so will the rest, and each is counted.
    const std::byte* place = access.locate(active.leader(), load.memory.offset);
    if (place == nullptr) {
      return load(batch);
    }
    for (const Register row : load.rows) {
      Word value = 0;
      std::memcpy(&value, place, sizeof value);
      batch.registers.fill(row, value, active);
      place += sizeof value;
    }
  }
};

template <Kind kind>
void load_or_store(Decoder& decoder) {
  const Type type = decoder.type();
  const std::size_t count = decoder.vector_length();
  if (count * type.bytes() > LocalMemory::chunk_size) {
    decoder.refuse();
  }
  Transfer transfer{.kind = kind,
                    .memory = decoder.memory(kind == Kind::read ? 1 : 0, decoder.space()),
                    .move = mover_of<kind>(type),
                    .bytes_per_row = type.bytes() / type.words(),
                    .synchronizes = decoder.has("volatile") || decoder.has("relaxed") ||
                                    decoder.has("acquire") || decoder.has("release")};
  std::vector<Register> elements;
  for (const syntax::Operand& operand : decoder.elements(kind == Kind::read ? 0 : 1, count)) {
    elements.push_back(kind == Kind::read ? decoder.output(operand, type.words())
                                          : decoder.input(operand, type.words()));
    for (unsigned word = 0; word < type.words(); ++word) {
      transfer.rows.push_back(elements.back().slice(word, 1));
    }
  }
  if (decoder.has("L2::cache_hint")) {
    decoder.operand(2);
  }
  if (transfer.synchronizes) {
    decoder.mark_synchronizing();
  }
  if (kind == Kind::write) {
    return decoder.emit(transfer);
  }
  const bool is_uniform =
      transfer.memory.base.bank == Register::Bank::fixed &&
      (decoder.space() == Space::parameter || decoder.space() == Space::constant);
  decoder.emit(is_uniform && type.bits >= 32 ? Step(Broadcast{transfer}) : Step(transfer));
  for (const Register element : elements) {
    decoder.extend(element, type.words(), type.is_signed());
  }
}

/// The copy is done at once, which is one of the orders that PTX allows. What the source does not
/// fill is zero.
void copy_asynchronously(Decoder& decoder) {
  const MemoryOperand to = decoder.memory(0, Space::shared);
  const MemoryOperand from = decoder.memory(1, Space::global);
  const U64 size = decoder.operand(2).value;
  if (size != 4 && size != 8 && size != 16) {
    decoder.reject("the size must be 4, 8 or 16");
  }
  const std::size_t hints = decoder.has("L2::cache_hint") ? 1 : 0;
  Register source_size = decoder.constant(size);
  if (decoder.operand_count() == 4 + hints) {
    source_size = decoder.is_predicate(decoder.operand(3))
                      ? decoder.computed(operation<select<U32>>,
                                         {decoder.constant(0), source_size, decoder.input(3)})
                      : decoder.input(3);
  }
  no_effect(decoder);
  decoder.emit([=](Batch& batch) {
    Access writer(batch, to.space, size, Kind::write);
    Access whole_reader(batch, from.space, size, Kind::read);
    Access byte_reader(batch, from.space, 1, Kind::read);
    batch.active().for_each([&](Lane lane) {
      const U64 count = std::min(batch.registers.view(source_size)[lane], size);
      const Address source = from.at(batch.registers.view(from.base)[lane]);
      std::array<std::byte, 16> bytes{};
      for (U64 index = 0; index < count; ++index) {
        Access& reader = count == size && index == 0 ? whole_reader : byte_reader;
        const std::byte* byte = reader.locate(lane, source + index);
        if (byte == nullptr) {
          return;
        }
        bytes[index] = *byte;
      }
      if (std::byte* place = writer.locate(lane, to.at(batch.registers.view(to.base)[lane]))) {
        writer.watch_synchronized(place);
        std::memcpy(place, bytes.data(), size);
      }
    });
  });
}

/// One host thread needs no help to keep its accesses in order.
void fence(Decoder& decoder) {
  decoder.mark_synchronizing();
}

void convert_address(Decoder& decoder) {
  const Address window = window_of(decoder.space());
  const Register result = decoder.output(0, 2);
  if (window == 0) {
    return decoder.copy(result, decoder.input(1, 2));
  }
  decoder.compute(operation<add<U64>>, result,
                  {decoder.input(1, 2), decoder.constant(decoder.has("to") ? -window : window, 2)});
}

void test_address(Decoder& decoder) {
  const auto is_in_space = [space = decoder.space()](const Inputs& inputs) -> U64 {
    return space_of(inputs[0]) == space ? 1 : 0;
  };
  decoder.compute_each(is_in_space, decoder.output(0), {decoder.input(1, 2)});
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"ld|ldu <order>? <scope>? <space>? nc? <caching>? <L1>? <L2>? L2::cache_hint? <prefetch>? "
     "v2|v4|v8? <data>",
     load_or_store<Kind::read>},
    {"st <order>? <scope>? <space>? <caching>? <L1>? <L2>? L2::cache_hint? v2|v4|v8? <data>",
     load_or_store<Kind::write>},
    {"cvta to? <space> u64", convert_address},
    {"isspacep <space>", test_address},

    {"cp async ca|cg <shared> global L2::cache_hint? <prefetch>?", copy_asynchronously},
    {"cp async commit_group|wait_group|wait_all", no_effect},

    {"membar cta|gl|sys", fence},
    {"fence <order>? <scope>", fence},
    {"prefetch|prefetchu global|local? L1|L2|<L2>", no_effect},
});

}  // namespace

Forms memory_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
