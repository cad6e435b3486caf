// Loads, stores, copies, and conversions between address spaces.

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "harness/emulator/decode/function_scope.hpp"
#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/machine/transfer.hpp"

namespace kerndiff::emulator {
namespace {

using Kind = Access::Kind;

/// A function's parameters lie side by side in its frame, where an access that misses one could
/// pass for an access to its neighbour.
void fault_beyond_parameter(Decoder& decoder, const ptx::Operand& address) {
  const Symbol* const symbol = decoder.scope().find_symbol(address.name);
  if (symbol == nullptr || !symbol->in_frame || symbol->space != Space::parameter ||
      symbol->size == 0 || address.value < symbol->size) {
    return;
  }
  std::string cause = fmt::format("illegal access to offset {} of a {}-byte parameter",
                                  static_cast<std::int64_t>(address.value), symbol->size);
  decoder.emit([cause = std::move(cause)](Batch& batch) {
    batch.active().for_each([&](Lane lane) {
      batch.fault_at(lane, CUDA_ERROR_ILLEGAL_ADDRESS, [&] { return cause; });
    });
  });
}

template <Kind kind>
void load_or_store(Decoder& decoder) {
  const Type type = decoder.type();
  const std::size_t count = decoder.vector_length();
  if (count * type.bytes() > LocalMemory::chunk_size) {
    decoder.refuse();
  }
  const bool synchronizes = decoder.has("volatile") || decoder.has("relaxed") ||
                            decoder.has("acquire") || decoder.has("release");
  // Code from before PTX had a memory model, CUB's scans among it, hands data over past the cache.
  const bool bypasses_cache = decoder.has("cg") || decoder.has("cv") || decoder.has("wt");
  Transfer transfer{.kind = kind,
                    .memory = decoder.memory(kind == Kind::read ? 1 : 0, decoder.space()),
                    .move = mover_of(kind, type, decoder.settings().simd_target),
                    .bytes_per_row = type.bytes() / type.words(),
                    .is_strong = synchronizes || bypasses_cache};
  const bool is_watched_load = kind == Kind::read && decoder.settings().finds_hazards &&
                               decoder.space() != Space::parameter &&
                               decoder.space() != Space::local;
  std::vector<Register> elements;
  for (const ptx::Operand& operand : decoder.elements(kind == Kind::read ? 0 : 1, count)) {
    elements.push_back(kind == Kind::read ? decoder.output(operand, type.words())
                                          : decoder.input(operand, type.words()));
    transfer.may_decide |= is_watched_load && decoder.scope().may_decide(operand.name);
    for (unsigned word = 0; word < type.words(); ++word) {
      transfer.rows.push_back(elements.back().slice(word, 1));
    }
  }
  if (decoder.has("L2::cache_hint")) {
    decoder.operand(2);
  }
  if (synchronizes) {
    decoder.mark_synchronizing();
  }
  if (transfer.is_strong && kind == Kind::read) {
    decoder.mark_polling(transfer.memory.space);
  }
  if (decoder.releases()) {
    decoder.mark_fence(Scope::device);
  }
  fault_beyond_parameter(decoder, decoder.operand(kind == Kind::read ? 1 : 0).parts.front());
  decoder.emit(transfer);
  if (kind == Kind::write) {
    return;
  }
  for (const Register element : elements) {
    decoder.extend(element, type.words(), type.is_signed());
  }
}

/// A kernel's parameters do not change, so a whole one that is read by name is a preset.
void load_parameter(Decoder& decoder) {
  const Type type = decoder.type();
  const MemoryOperand memory = decoder.memory(1, Space::parameter);
  const U64 offset = memory.offset - first_parameter_address;
  const std::vector<Slot>& slots = decoder.scope().function().kernel_parameters;
  const auto slot = std::ranges::lower_bound(slots, offset, {}, &Slot::offset);
  const bool is_whole = slot != slots.end() && slot->offset == offset &&
                        slot->size == type.bytes() && offset % type.bytes() == 0;
  if (is_whole && memory.base == decoder.constant(0, 2) &&
      decoder.operand(0).form == ptx::Operand::Form::name &&
      decoder.output(0).words == type.words()) {
    return decoder.assign(decoder.scope().linker().parameter(offset, type.words()));
  }
  load_or_store<Kind::read>(decoder);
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
      std::array<Word, 4> words{};
      Access& reader = count == size ? whole_reader : byte_reader;
      for (U64 index = 0; index < count; index += reader.size()) {
        const std::byte* const place = reader.locate(lane, source + index);
        if (place == nullptr) {
          return;
        }
        std::memcpy(reinterpret_cast<std::byte*>(words.data()) + index, place, reader.size());
        reader.notify_of_load(lane, place);
      }
      if (std::byte* place = writer.locate(lane, to.at(batch.registers.view(to.base)[lane]))) {
        writer.store_words(lane, place, words.data());
        batch.observers.notify(&Observer::small_copy_started, lane, place, size);
      }
    });
  });
}

void commit_copies(Decoder& decoder) {
  decoder.emit([](Batch& batch) {
    batch.observers.notify(&Observer::small_copies_committed, batch.active());
  });
}

void wait_for_copies(Decoder& decoder) {
  const auto left =
      decoder.has("wait_all") ? std::nullopt : std::optional(decoder.operand(0).value);
  decoder.emit([left](Batch& batch) {
    batch.observers.notify(&Observer::small_copies_awaited, batch.active(), left);
  });
}

/// Accesses take effect in one order for all threads, so only observers have work to do.
void fence(Decoder& decoder) {
  decoder.mark_synchronizing();
  if (!decoder.has("acquire")) {
    decoder.mark_fence(Scope::device);
  }
}

/// A policy is an opaque hint, and the emulator has no cache.
void create_policy(Decoder& decoder) {
  decoder.copy(decoder.output(0, 2), decoder.constant(0, 2));
  no_effect(decoder);
}

void convert_address(Decoder& decoder) {
  const Address window = window_of(decoder.space());
  const Register result = decoder.output(0, 2);
  if (window == 0) {
    return decoder.assign(decoder.input(1, 2));
  }
  decoder.compute(address_sum, result,
                  {decoder.input(1, 2), decoder.constant(decoder.has("to") ? -window : window, 2)});
}

void test_address(Decoder& decoder) {
  const bool is_own_only = decoder.space() == Space::shared && !decoder.has("shared::cluster");
  const auto is_in_space = [space = decoder.space(), is_own_only](const Inputs& inputs) -> U64 {
    const bool is_anothers = inputs[1] > 1 && inputs[0] % window_size >= rank_spacing;
    return space_of(inputs[0]) == space && !(is_own_only && is_anothers) ? 1 : 0;
  };
  const Register ranks = *decoder.scope().linker().special_register("%cluster_nctarank");
  decoder.compute_each(is_in_space, decoder.output(0), {decoder.input(1, 2), ranks});
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"ld param|param::entry b32|s32|u32|f32|<long>", load_parameter},
    {"ld|ldu mmio? <order>? <scope>? <space>? nc? <caching>? <L1>? <L2>? L2::cache_hint? "
     "<prefetch>? "
     "v2|v4|v8? <data>",
     load_or_store<Kind::read>},
    {"st mmio? <order>? <scope>? <space>? <caching>? <L1>? <L2>? L2::cache_hint? v2|v4|v8? <data>",
     load_or_store<Kind::write>},
    {"cvta to? <space> u64", convert_address},
    {"isspacep <space>", test_address},

    {"cp async ca|cg <shared> global L2::cache_hint? <prefetch>?", copy_asynchronously},
    {"cp async commit_group", commit_copies},
    {"cp async wait_group|wait_all", wait_for_copies},

    {"membar cta|gl|sys", fence},
    {"fence <order>? <scope>", fence},
    {"fence proxy alias|async global|<shared>?", no_effect},
    {"fence mbarrier_init release cluster", fence},

    {"prefetch|prefetchu global|local? L1|L2|<L2>", no_effect},
    {"applypriority global? L2::evict_normal", no_effect},
    {"discard global? L2", no_effect},
    {"createpolicy fractional|range? global? <eviction> <eviction>? b64", create_policy},
    {"createpolicy cvt L2 b64", create_policy},
});

}  // namespace

Forms memory_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
