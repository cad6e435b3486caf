// Loads, stores, copies, and conversions between address spaces.

#include <cstring>

#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/machine/access.hpp"

namespace kerndiff::emulator {
namespace {

using Kind = Access::Kind;

/// Moves consecutive elements of type T between memory and one register each.
template <class T, Kind kind>
struct Transfer {
  MemoryOperand memory;
  std::vector<Register> elements;

  void operator()(Batch& batch) const {
    Access access(batch, memory.space, elements.size() * sizeof(T), kind);
    const RegisterView base = batch.registers.view(memory.base);
    batch.active().for_each_warp([&](std::size_t warp, Word lanes) {
      // All addresses come first, since a load may overwrite its own base.
      std::array<std::byte*, warp_size> places;
      const Lane first = warp * warp_size;
      for_each_bit(lanes, [&](std::size_t lane) {
        places[lane] = access.locate(first + lane, memory.at(base[first + lane]));
      });
      const Word survivors = batch.active().set.warps[warp];
      for (std::size_t index = 0; index < elements.size(); ++index) {
        const RegisterView element = batch.registers.view(elements[index]);
        for_each_bit(survivors, [&](std::size_t lane) {
          move(places[lane] + index * sizeof(T), element, first + lane);
        });
      }
    });
  }

  static void move(std::byte* place, RegisterView element, Lane lane) {
    if constexpr (kind == Kind::read) {
      T value;
      std::memcpy(&value, place, sizeof value);
      element.set(lane, static_cast<U64>(value));
    } else {
      const auto value = static_cast<T>(element[lane]);
      std::memcpy(place, &value, sizeof value);
    }
  }
};

template <class T, Kind kind>
Step transfer(bool is_signed, const MemoryOperand& memory, const std::vector<Register>& elements) {
  if (kind == Kind::read && is_signed) {
    return Transfer<std::make_signed_t<T>, Kind::read>{memory, elements};
  }
  return Transfer<T, kind>{memory, elements};
}

template <Kind kind>
Step transfer(Type type, const MemoryOperand& memory, const std::vector<Register>& elements) {
  switch (type.bits) {
    case 8:
      return transfer<U8, kind>(type.is_signed(), memory, elements);
    case 16:
      return transfer<U16, kind>(type.is_signed(), memory, elements);
    case 32:
      return transfer<U32, kind>(type.is_signed(), memory, elements);
    default:
      return Transfer<U64, kind>{memory, elements};
  }
}

template <Kind kind>
void load_or_store(Decoder& decoder) {
  const Type type = decoder.type();
  const std::size_t count = decoder.vector_length();
  if (count * type.bytes() > LocalMemory::chunk_size) {
    decoder.refuse();
  }
  const MemoryOperand memory = decoder.memory(kind == Kind::read ? 1 : 0, decoder.space());
  std::vector<Register> elements;
  for (const syntax::Operand& operand : decoder.elements(kind == Kind::read ? 0 : 1, count)) {
    const Register element = kind == Kind::read ? decoder.output(operand, type.words())
                                                : decoder.input(operand, type.words());
    if (type.bits == 128) {
      elements.insert(elements.end(), {element.slice(0, 2), element.slice(2, 2)});
    } else {
      elements.push_back(element);
    }
  }
  if (decoder.has("L2::cache_hint")) {
    decoder.operand(2);
  }
  if (kind == Kind::read &&
      (decoder.has("volatile") || decoder.has("relaxed") || decoder.has("acquire"))) {
    decoder.mark_polling();
  }
  decoder.emit(transfer<kind>(type, memory, elements));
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
        std::memcpy(place, bytes.data(), size);
      }
    });
  });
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

    {"membar cta|gl|sys", no_effect},
    {"fence <order>? <scope>", no_effect},
    {"prefetch|prefetchu global|local? L1|L2|<L2>", no_effect},
});

}  // namespace

Forms memory_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
