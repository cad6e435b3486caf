// atom and red. Lanes and blocks take effect one after another, so each update is atomic and every
// memory order holds.

#include "harness/emulator/isa/atomic.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <cstring>
#include <span>

#include "harness/emulator/decode/function_scope.hpp"
#include "harness/emulator/isa/pairs.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/machine/access.hpp"
#include "harness/emulator/machine/turn.hpp"
#include "harness/emulator/numeric/float_format.hpp"

namespace kerndiff::emulator {
namespace {

// An update gets the old value, the instruction's two operands, and whether the memory is global.
enum Argument { old, operand, replacement, is_global };

struct IntegerUpdate {
  std::string_view name;
  U64 (*apply)(const Inputs&);
};

constexpr auto integer_updates = std::to_array<IntegerUpdate>({
    {"add", [](const Inputs& in) { return in[old] + in[operand]; }},
    {"and", [](const Inputs& in) { return in[old] & in[operand]; }},
    {"or", [](const Inputs& in) { return in[old] | in[operand]; }},
    {"xor", [](const Inputs& in) { return in[old] ^ in[operand]; }},
    {"min", [](const Inputs& in) { return std::min(in[old], in[operand]); }},
    {"max", [](const Inputs& in) { return std::max(in[old], in[operand]); }},
    {"exch", [](const Inputs& in) { return in[operand]; }},
    {"cas", [](const Inputs& in) { return in[old] == in[operand] ? in[replacement] : in[old]; }},
    {"inc", [](const Inputs& in) { return in[old] >= in[operand] ? 0 : in[old] + 1; }},
    {"dec",
     [](const Inputs& in) { return in[old] - 1 >= in[operand] ? in[operand] : in[old] - 1; }},
});

LaneFunction integer_update(const Decoder& decoder) {
  const auto apply = decoder.choose(integer_updates).apply;
  if (!decoder.type().is_signed() || decoder.has("add")) {
    return apply;
  }
  // Flipping the sign bit turns the signed order into the unsigned one.
  return [apply, sign = U64{1} << (decoder.type().bits - 1)](const Inputs& in) {
    return apply({in[old] ^ sign, in[operand] ^ sign}) ^ sign;
  };
}

/// It flushes subnormals in global memory, and only there.
U64 single_sum(const Inputs& in) {
  const auto flush = [&](U64 bits) { return in[is_global] != 0 ? float32.flush(bits) : bits; };
  const auto value = [&](U64 bits) { return std::bit_cast<float>(static_cast<U32>(flush(bits))); };
  const U64 sum = to_bits(value(in[old]) + value(in[operand]));
  return float32.is_nan(sum) ? float32.nan() : flush(sum);
}

LaneFunction float_sum(const Decoder& decoder) {
  if (decoder.has("f32")) {
    return single_sum;
  }
  return elementwise(decoder.type(), [format = format_of(decoder.type().name)](const Inputs& in) {
    const double a = format.decode(in[old]);
    const double b = format.decode(in[operand]);
    return format == float64 ? to_bits(a + b)
                             : format.encode(sum_to_odd(a, b), Rounding::nearest_even);
  });
}

template <bool is_maximum>
LaneFunction half_extremum(const Decoder& decoder) {
  return elementwise(decoder.type(), [format = format_of(decoder.type().name)](const Inputs& in) {
    const U64 chosen =
        plain_extremum<double, is_maximum>(format.decode(in[old]), format.decode(in[operand]));
    return format.encode(from_bits<double>(chosen), Rounding::nearest_even);
  });
}

struct Element {
  Register result;
  Register operand;
  Register replacement;
};

std::vector<Element> decode_elements(Decoder& decoder, std::size_t first_input) {
  const unsigned words = decoder.type().words();
  const std::size_t count = decoder.vector_length();
  std::vector<Element> elements(count);
  for (std::size_t index = 0; index < count; ++index) {
    elements[index] = {
        .result = decoder.opcode() == "atom"
                      ? decoder.output(decoder.elements(0, count)[index], words)
                      : decoder.temporary(words),
        .operand = decoder.input(decoder.elements(first_input, count)[index], words),
        .replacement = decoder.has("cas") ? decoder.input(first_input + 1, words) : Register{}};
  }
  if (decoder.has("L2::cache_hint")) {
    decoder.operand(first_input + 1);
  }
  return elements;
}

/// What observers are told of an instruction, unless a lane's turn comes to a read.
AtomicUpdate kind_of_update(Decoder& decoder) {
  constexpr std::array conditional{"cas", "exch", "min", "max", "and", "or"};
  const bool drops_result =
      decoder.opcode() == "red" || decoder.scope().is_unread(decoder.operand(0).name);
  return {.is_conditional =
              std::ranges::any_of(conditional, [&](auto name) { return decoder.has(name); }),
          .is_compare_and_swap = decoder.has("cas"),
          .returns_value = !drops_result};
}

void mark_ordering(Decoder& decoder, Space space, const AtomicUpdate& kind) {
  decoder.mark_synchronizing();
  if (kind.returns_value) {
    decoder.mark_polling(space);
  }
  if (decoder.releases()) {
    decoder.mark_fence(Scope::device);
  }
}

constexpr std::size_t max_elements = 8;

struct ElementRows {
  RegisterView result;
  RegisterView operand;
  RegisterView replacement;
};

/// The step of an atomic instruction.
struct Atomic {
  MemoryOperand memory;
  Type type;
  AtomicUpdate kind;
  std::vector<Element> elements;
  LaneFunction update;
  /// The same for one element in global memory, if the instruction can be deferred.
  Turn::Update deferred;

  void operator()(Batch& batch) const {
    Access access(batch, memory.space, elements.size() * type.bytes(), Access::Kind::write,
                  deferred ? Access::Order::deferrable : Access::Order::after_earlier_blocks);
    RegisterFile& registers = batch.registers;
    const RegisterView bases = registers.view(memory.base);
    boost::container::static_vector<ElementRows, max_elements> rows;
    for (const Element& element : elements) {
      rows.push_back({registers.view(element.result), registers.view(element.operand),
                      registers.view(element.replacement)});
    }
    batch.active().for_each([&](Lane lane) {
      std::byte* const place = access.locate(lane, memory.at(bases[lane]));
      if (place == nullptr) {
        return;
      }
      if (!access.is_deferred()) {
        return apply(access, {rows.data(), rows.size()}, lane, place);
      }
      for (std::size_t offset = 0; const ElementRows& element : rows) {
        batch.turn.defer(deferred, place + offset, element.operand[lane] & low_bits(type.bits));
        offset += type.bytes();
      }
    });
  }

  void apply(const Access& access, std::span<const ElementRows> rows, Lane lane,
             std::byte* place) const {
    // Code reads a word atomically by adding zero, or by a compare-and-swap that changes nothing.
    bool only_read = kind.returns_value;
    for (std::size_t offset = 0; const ElementRows& element : rows) {
      const U64 before = access.load(place + access.spread(offset), type.bytes());
      const U64 given = element.operand[lane] & low_bits(type.bits);
      const U64 after =
          update({before, given, element.replacement[lane], access.found_in() == Space::global});
      access.store(place + access.spread(offset), type.bytes(), after);
      only_read &= after == before && (kind.is_compare_and_swap || given == 0);
      element.result.set(lane, before);
      offset += type.bytes();
    }
    if (access.is_observed()) {
      AtomicUpdate done = kind;
      done.only_read = only_read;
      access.notify_of_update(lane, place, done);
    }
  }
};

template <class Bits>
Turn::Update in_global_memory(LaneFunction update) {
  return [update = std::move(update)](std::byte* place, U64 given) {
    Bits bits = 0;
    std::memcpy(&bits, place, sizeof bits);
    bits = static_cast<Bits>(update({bits, given, 0, 1}));
    std::memcpy(place, &bits, sizeof bits);
  };
}

Turn::Update deferred_form(const LaneFunction& update, Type type, const AtomicUpdate& kind) {
  if (kind.returns_value || kind.is_compare_and_swap) {
    return nullptr;
  }
  if (type.bytes() == sizeof(U64)) {
    return in_global_memory<U64>(update);
  }
  return type.bytes() == sizeof(U32) ? in_global_memory<U32>(update)
                                     : in_global_memory<std::uint16_t>(update);
}

/// The step of an update of words that gives no result, which counters and histograms are made of.
struct WordReduction {
  Atomic general;
  bool adds_integers;

  void operator()(Batch& batch) const {
    if (batch.turn.is_speculative()) {
      return general(batch);
    }
    Access access(batch, general.memory.space, sizeof(Word), Access::Kind::write,
                  Access::Order::deferrable);
    const Word* const operands = batch.registers.read(general.elements[0].operand);
    access.for_each_region(general.memory, [&](const Places& places) {
      const U64 is_in_global = access.found_in() == Space::global ? 1 : 0;
      places.lanes.for_each([&, base = places.base, offsets = places.offsets](Lane lane) {
        Word word = 0;
        std::memcpy(&word, base + offsets[lane], sizeof word);
        word = adds_integers
                   ? word + operands[lane]
                   : static_cast<Word>(general.update({word, operands[lane], 0, is_in_global}));
        std::memcpy(base + offsets[lane], &word, sizeof word);
      });
      if (access.is_observed()) {
        batch.observers.notify(&Observer::updated, access.describe(places, true), general.kind);
      }
    });
  }
};

void atomic(Decoder& decoder) {
  const std::size_t address = decoder.opcode() == "atom" ? 1 : 0;
  const MemoryOperand memory = decoder.memory(address, decoder.space());
  const Type type = decoder.type();
  std::vector<Element> elements = decode_elements(decoder, address + 1);
  if (elements.size() * type.bytes() > LocalMemory::chunk_size) {
    decoder.refuse();
  }
  const LaneFunction update = atomic_update_of(decoder);
  const AtomicUpdate kind = kind_of_update(decoder);
  mark_ordering(decoder, memory.space, kind);
  Atomic step{memory, type, kind, std::move(elements), update, deferred_form(update, type, kind)};
  if (step.deferred && step.elements.size() == 1 && type.bytes() == sizeof(Word)) {
    return decoder.emit(WordReduction{std::move(step), decoder.has("add") && type.is_integer()});
  }
  decoder.emit(std::move(step));
}

/// The step of an exchange or a compare-and-swap of 128 bits, which no lane function can hold.
struct WideSwap {
  static constexpr unsigned words = 4;
  using Value = std::array<Word, words>;

  MemoryOperand memory;
  AtomicUpdate kind;
  /// An exchange has its one operand as the replacement too.
  Element element;

  void operator()(Batch& batch) const {
    Access access(batch, memory.space, sizeof(Value), Access::Kind::write,
                  Access::Order::after_earlier_blocks);
    const RegisterView bases = batch.registers.view(memory.base);
    batch.active().for_each([&](Lane lane) {
      if (std::byte* const place = access.locate(lane, memory.at(bases[lane]))) {
        apply(batch.registers, access, lane, place);
      }
    });
  }

  void apply(RegisterFile& registers, const Access& access, Lane lane, std::byte* place) const {
    const auto place_of = [&](unsigned word) { return place + access.spread(word * sizeof(Word)); };
    Value before;
    Value given;
    Value replacement;
    for (unsigned word = 0; word < words; ++word) {
      before[word] = static_cast<Word>(access.load(place_of(word), sizeof(Word)));
      given[word] = registers.read(element.operand.slice(word, 1))[lane];
      replacement[word] = registers.read(element.replacement.slice(word, 1))[lane];
    }
    const Value& after = kind.is_compare_and_swap && before != given ? before : replacement;
    for (unsigned word = 0; word < words; ++word) {
      access.store(place_of(word), sizeof(Word), after[word]);
      registers.row(element.result.slice(word, 1))[lane] = before[word];
    }
    AtomicUpdate done = kind;
    done.only_read = kind.returns_value && kind.is_compare_and_swap && after == before;
    access.notify_of_update(lane, place, done);
  }
};

void wide_swap(Decoder& decoder) {
  const MemoryOperand memory = decoder.memory(1, decoder.space());
  const AtomicUpdate kind = kind_of_update(decoder);
  Element element = decode_elements(decoder, 2).front();
  if (!kind.is_compare_and_swap) {
    element.replacement = element.operand;
  }
  mark_ordering(decoder, memory.space, kind);
  decoder.emit(WideSwap{memory, kind, element});
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"atom|red <order>? <scope>? global|<shared>? add|min|max|inc|dec|and|or|xor|exch|cas "
     "L2::cache_hint? b16|b32|s32|u32|b64|s64|u64",
     atomic},
    {"atom|red <order>? <scope>? global|<shared>? add L2::cache_hint? v2|v4? f32|f64", atomic},
    {"atom|red <order>? <scope>? global|<shared>? add noftz L2::cache_hint? v2|v4|v8? <half>",
     atomic},
    {"atom|red <order>? <scope>? global? min|max noftz L2::cache_hint? v2|v4|v8 <half>", atomic},
    {"atom <order>? <scope>? global|<shared>? exch|cas L2::cache_hint? b128", wide_swap},
});

}  // namespace

LaneFunction atomic_update_of(const Decoder& decoder) {
  const Type type = decoder.type();
  if (!type.name.starts_with('f') && !type.name.starts_with("bf")) {
    return integer_update(decoder);
  }
  if (decoder.has("add")) {
    return float_sum(decoder);
  }
  return decoder.has("max") ? half_extremum<true>(decoder) : half_extremum<false>(decoder);
}

Forms atomic_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
