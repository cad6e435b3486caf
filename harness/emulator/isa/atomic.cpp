// atom, red and mbarrier. Lanes and blocks take effect one after another, so each update is atomic
// and every memory order holds.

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

LaneFunction float_update(const Decoder& decoder) {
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
      decoder.opcode() == "red" ||
      (decoder.opcode() == "atom" && decoder.scope().is_unread(decoder.operand(0).name));
  return {.is_conditional =
              std::ranges::any_of(conditional, [&](auto name) { return decoder.has(name); }),
          .is_compare_and_swap = decoder.has("cas"),
          .returns_value = !drops_result,
          .only_read = decoder.has("test_wait") || decoder.has("try_wait")};
}

void mark_ordering(Decoder& decoder, Space space, const AtomicUpdate& kind) {
  const bool is_barrier = decoder.opcode() != "atom" && decoder.opcode() != "red";
  const bool arrives = decoder.has("arrive") || decoder.has("arrive_drop");
  decoder.mark_synchronizing();
  if (kind.returns_value && !is_barrier) {
    decoder.mark_polling(space);
  }
  if (decoder.releases() || (arrives && !decoder.has("relaxed"))) {
    decoder.mark_fence(is_barrier ? Scope::block : Scope::device);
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
      done.only_read |= only_read;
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

void emit_update(Decoder& decoder, const MemoryOperand& memory, Type type,
                 std::vector<Element> elements, const LaneFunction& update) {
  if (elements.size() * type.bytes() > LocalMemory::chunk_size) {
    decoder.refuse();
  }
  const AtomicUpdate kind = kind_of_update(decoder);
  mark_ordering(decoder, memory.space, kind);
  decoder.emit(
      Atomic{memory, type, kind, std::move(elements), update, deferred_form(update, type, kind)});
}

template <LaneFunction (*make_update)(const Decoder&)>
void atomic(Decoder& decoder) {
  const std::size_t address = decoder.opcode() == "atom" ? 1 : 0;
  emit_update(decoder, decoder.memory(address, decoder.space()), decoder.type(),
              decode_elements(decoder, address + 1), make_update(decoder));
}

/// A barrier in shared memory. PTX leaves its layout open, and that of the token for an arrival,
/// which here is the state just before.
struct MemoryBarrier {
  U32 pending;
  /// Twice the arrivals that each phase takes, plus the parity of the current one.
  U32 expected_and_phase;
};

U64 initialized(const Inputs& in) {
  const auto count = static_cast<U32>(in[operand]);
  return std::bit_cast<U64>(MemoryBarrier{count, count * 2});
}

template <bool drops>
U64 after_arrival(const Inputs& in) {
  auto barrier = std::bit_cast<MemoryBarrier>(in[old]);
  const auto count = static_cast<U32>(in[operand]);
  barrier.expected_and_phase -= drops ? count * 2 : 0;
  barrier.pending -= count;
  if (barrier.pending == 0) {
    barrier = {barrier.expected_and_phase / 2, barrier.expected_and_phase ^ 1};
  }
  return std::bit_cast<U64>(barrier);
}

U32 pending_count(U64 token) {
  return std::bit_cast<MemoryBarrier>(token).pending;
}

U32 phase_of(U64 state) {
  return std::bit_cast<MemoryBarrier>(state).expected_and_phase & 1;
}

U32 phase_is_over(U64 state, U32 parity) {
  return phase_of(state) ^ (parity & 1);
}

void update_barrier(Decoder& decoder, std::size_t address, Register token, Register count,
                    U64 (*update)(const Inputs&)) {
  emit_update(decoder, decoder.memory(address, decoder.space()), decoder.type(), {{token, count}},
              update);
}

void initialize_barrier(Decoder& decoder) {
  update_barrier(decoder, 0, decoder.temporary(2), decoder.input(1), initialized);
}

template <bool drops>
void arrive(Decoder& decoder) {
  const Register count = decoder.operand_count() > 2 ? decoder.input(2) : decoder.constant(1);
  update_barrier(decoder, 1, decoder.output(0, 2), count, after_arrival<drops>);
}

/// The copies that it would wait for are done already.
void arrive_after_copies(Decoder& decoder) {
  update_barrier(decoder, 0, decoder.temporary(2), decoder.constant(1), after_arrival<false>);
}

/// Never blocks, which PTX allows `try_wait` too.
void test_barrier(Decoder& decoder) {
  const Register parity = decoder.has("parity")
                              ? decoder.input(2)
                              : decoder.computed(operation<phase_of>, {decoder.input(2, 2)});
  const Register state = decoder.temporary(2);
  update_barrier(decoder, 1, state, {}, [](const Inputs& in) { return in[old]; });
  decoder.compute(operation<phase_is_over>, decoder.output(0), {state, parity});
  no_effect(decoder);  // A time limit may follow.
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"atom|red <order>? <scope>? global|<shared>? add|min|max|inc|dec|and|or|xor|exch|cas "
     "L2::cache_hint? b16|b32|s32|u32|b64|s64|u64",
     atomic<integer_update>},
    {"atom|red <order>? <scope>? global|<shared>? add L2::cache_hint? v2|v4? f32|f64",
     atomic<float_update>},
    {"atom|red <order>? <scope>? global|<shared>? add noftz L2::cache_hint? v2|v4|v8? <half>",
     atomic<float_update>},

    {"mbarrier init <shared>? b64", initialize_barrier},
    {"mbarrier inval <shared>? b64", no_effect},
    {"mbarrier arrive noComplete? <order>? <scope>? <shared>? b64", arrive<false>},
    {"mbarrier arrive_drop noComplete? <order>? <scope>? <shared>? b64", arrive<true>},
    {"mbarrier test_wait|try_wait parity? <order>? <scope>? <shared>? b64", test_barrier},
    {"mbarrier pending_count b64", scalar<pending_count>},
    {"cp async mbarrier arrive <shared>? b64", no_effect},
    {"cp async mbarrier arrive noinc <shared>? b64", arrive_after_copies},
});

}  // namespace

Forms atomic_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
