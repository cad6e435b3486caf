// Asynchronous copies, reductions, stores and fills by one thread.

#include <algorithm>

#include "harness/emulator/decode/function_scope.hpp"
#include "harness/emulator/isa/atomic.hpp"
#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/isa/transfer.hpp"

namespace kerndiff::emulator {
namespace {

using Kind = Access::Kind;

bool is_whole_units(Batch& batch, Lane lane, U64 bytes, U64 unit) {
  return is_multiple(batch, lane, "a bulk operation on {} bytes", static_cast<S64>(bytes),
                     static_cast<S64>(unit));
}

/// The step of a copy or a reduction.
struct BulkCopy {
  MemoryOperand to;
  MemoryOperand from;
  Register size;
  Delivery delivery;
  Reduction reduction;

  void operator()(Batch& batch) const {
    batch.active().for_each([&](Lane lane) {
      const Word bytes = batch.registers.read(size)[lane];
      if (is_whole_units(batch, lane, bytes, bulk_unit_bytes)) {
        delivery.deliver(batch, lane, address_in(batch, to, lane), bytes, [&](Address destination) {
          return move(batch, lane, destination, bytes);
        });
      }
    });
  }

  std::optional<AsynchronousCopy> move(Batch& batch, Lane lane, Address destination,
                                       Word bytes) const {
    const Address source = address_in(batch, from, lane);
    PieceMover transfer(batch, lane, to.space, from.space, bulk_unit_bytes, reduction);
    for (U64 offset = 0; offset < bytes; offset += bulk_unit_bytes) {
      if (!transfer.move(destination + offset, source + offset)) {
        return std::nullopt;
      }
    }
    const auto place_of = [&](Space space, Address address) {
      return bytes == 0 ? nullptr : Access(batch, space, 1, Kind::read).find(lane, address);
    };
    return AsynchronousCopy{lane, place_of(from.space, source), place_of(to.space, destination),
                            bytes, reduction.update != nullptr};
  }
};

template <Space to, Space from>
void copy_in_bulk(Decoder& decoder) {
  BulkCopy copy{decoder.memory(0, to), decoder.memory(1, from), decoder.input(2), {decoder, 3}};
  if (decoder.has("reduce")) {
    copy.reduction = {atomic_update_of(decoder), decoder.type().bytes()};
  }
  decoder.emit(std::move(copy));
}

constexpr auto reduce_in_bulk = copy_in_bulk<Space::global, Space::shared>;

/// The step of a store or a reduction from registers, whose end a barrier object learns of.
struct AsynchronousStore {
  MemoryOperand to;
  std::vector<Register> rows;
  Delivery delivery;
  Reduction reduction;

  void operator()(Batch& batch) const {
    const auto bytes = static_cast<Word>(rows.size() * sizeof(Word));
    batch.active().for_each([&](Lane lane) {
      std::array<Word, bulk_unit_bytes / sizeof(Word)> words{};
      std::ranges::transform(rows, words.begin(),
                             [&](Register row) { return batch.registers.read(row)[lane]; });
      const auto store = [&](Address destination) -> std::optional<AsynchronousCopy> {
        const std::byte* const place =
            PieceMover(batch, lane, to.space, to.space, bytes, reduction).put(destination, words);
        if (place == nullptr) {
          return std::nullopt;
        }
        return AsynchronousCopy{lane, nullptr, place, bytes, reduction.update != nullptr};
      };
      delivery.deliver(batch, lane, address_in(batch, to, lane), bytes, store);
    });
  }
};

template <bool reduces>
void store_asynchronously(Decoder& decoder) {
  const Type type = decoder.type();
  AsynchronousStore store{decoder.memory(0, decoder.space()), {}, {decoder, 2}};
  const std::size_t count = decoder.has("v4") ? 4 : decoder.has("v2") ? 2 : 1;
  if (count * type.bytes() > bulk_unit_bytes) {
    decoder.reject("it stores at most 16 bytes");
  }
  for (const ptx::Operand& element : decoder.elements(1, count)) {
    const Register value = decoder.input(element, type.words());
    for (unsigned word = 0; word < type.words(); ++word) {
      store.rows.push_back(value.slice(word, 1));
    }
  }
  if (reduces) {
    store.reduction = {atomic_update_of(decoder), type.bytes()};
  }
  decoder.emit(std::move(store));
}

void commit_group(Decoder& decoder) {
  decoder.emit(
      [](Batch& batch) { batch.observers.notify(&Observer::copies_committed, batch.active()); });
}

void wait_for_groups(Decoder& decoder) {
  decoder.emit([wait = GroupWait{decoder.operand(0).value, decoder.has("read")}](Batch& batch) {
    batch.observers.notify(&Observer::groups_awaited, batch.active(), wait);
  });
}

void clear_in_bulk(Decoder& decoder) {
  const ptx::Operand& count = decoder.operand(1);
  const bool is_long =
      count.form == ptx::Operand::Form::integer || decoder.scope().type_of(count.name).bits == 64;
  if (const ptx::Operand& value = decoder.operand(2);
      value.form != ptx::Operand::Form::integer || value.value != 0) {
    decoder.reject("the value must be 0");
  }
  // A generic address must be one of shared memory.
  MemoryOperand memory = decoder.memory(0, decoder.space());
  memory.offset -= memory.space == Space::generic ? window_of(Space::shared) : 0;
  decoder.emit([memory, size = decoder.input(count, is_long ? 2 : 1)](Batch& batch) {
    constexpr std::array<Word, 2> zeros{};
    Access writer(batch, Space::shared, sizeof zeros, Kind::write);
    batch.active().for_each([&](Lane lane) {
      const U64 bytes = batch.registers.view(size)[lane];
      if (!is_whole_units(batch, lane, bytes, sizeof zeros)) {
        return;
      }
      const Address start = address_in(batch, memory, lane);
      for (U64 offset = 0; offset < bytes; offset += sizeof zeros) {
        std::byte* const place = writer.locate(lane, start + offset);
        if (place == nullptr) {
          return;
        }
        writer.store_words(lane, place, zeros.data());
      }
    });
  });
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"cp async bulk <shared> global mbarrier::complete_tx::bytes multicast::cluster? "
     "L2::cache_hint?",
     copy_in_bulk<Space::shared, Space::global>},
    {"cp async bulk shared::cluster shared::cta mbarrier::complete_tx::bytes",
     copy_in_bulk<Space::shared, Space::shared>},
    {"cp reduce async bulk shared::cluster shared::cta mbarrier::complete_tx::bytes "
     "add|min|max|inc|dec|and|or|xor b32|s32|u32|u64",
     copy_in_bulk<Space::shared, Space::shared>},
    {"cp async bulk global <shared> bulk_group L2::cache_hint?",
     copy_in_bulk<Space::global, Space::shared>},
    {"cp reduce async bulk global <shared> bulk_group L2::cache_hint? "
     "add|min|max|inc|dec|and|or|xor b32|s32|u32|b64|s64|u64",
     reduce_in_bulk},
    {"cp reduce async bulk global <shared> bulk_group L2::cache_hint? add noftz? <float>",
     reduce_in_bulk},
    {"cp reduce async bulk global <shared> bulk_group L2::cache_hint? min|max f16|bf16",
     reduce_in_bulk},
    {"cp async bulk commit_group", commit_group},
    {"cp async bulk wait_group read?", wait_for_groups},
    {"cp async bulk prefetch L2 global L2::cache_hint?", no_effect},
    {"st async weak? cluster? shared::cluster? mbarrier::complete_tx::bytes v2|v4? "
     "b32|s32|u32|f32|b64|s64|u64|f64",
     store_asynchronously<false>},
    {"red async relaxed cluster shared::cluster? mbarrier::complete_tx::bytes "
     "add|min|max|inc|dec|and|or|xor b32|s32|u32|u64",
     store_asynchronously<true>},
    {"st bulk weak? <shared>?", clear_in_bulk},
});

}  // namespace

Forms bulk_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
