// mbarrier: a barrier object in shared memory, which counts arrivals and the bytes of asynchronous
// copies.

#include "harness/emulator/isa/memory_barrier.hpp"

#include <array>
#include <bit>

#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/machine/access.hpp"

namespace kerndiff::emulator {
namespace {

/// PTX leaves the layout open, and that of the token for an arrival, which here is the state just
/// before.
struct BarrierState {
  /// Enough for each count, and for the sign of the transactions.
  static constexpr unsigned field_bits = 21;
  static constexpr U64 field_mask = low_bits(field_bits);

  U64 pending = 0;
  /// The arrivals that each phase takes.
  U64 expected = 0;
  U64 transactions = 0;
  U64 parity = 0;

  static BarrierState of(U64 bits) {
    const auto field = [&](unsigned index) { return bits >> (index * field_bits) & field_mask; };
    return {field(0), field(1), field(2), field(3)};
  }

  U64 bits() const {
    const auto field = [](U64 value, unsigned index) {
      return (value & field_mask) << (index * field_bits);
    };
    return field(pending, 0) | field(expected, 1) | field(transactions, 2) | field(parity, 3);
  }

  bool is_complete() const { return ((pending | transactions) & field_mask) == 0; }
};

using Change = void (*)(BarrierState& state, U64 operand);

void expect(BarrierState& state, U64 bytes) {
  state.transactions += bytes;
}

void complete(BarrierState& state, U64 bytes) {
  state.transactions -= bytes;
}

template <bool drops>
void arrive(BarrierState& state, U64 count) {
  state.expected -= drops ? count : 0;
  state.pending -= count;
}

template <bool drops>
void expect_and_arrive(BarrierState& state, U64 bytes) {
  expect(state, bytes);
  arrive<drops>(state, 1);
}

Access barrier_access(Batch& batch, Space space) {
  return {batch, space, sizeof(U64), Access::Kind::write, Access::Order::after_earlier_blocks};
}

/// Returns the state before.
U64 change_barrier(Batch& batch, const Access& access, Lane lane, std::byte* place, Change change,
                   U64 operand, const AtomicUpdate& kind) {
  const U64 before = access.load(place, sizeof(U64));
  BarrierState state = BarrierState::of(before);
  change(state, operand);
  if (state.is_complete()) {
    state.pending = state.expected;
    state.parity ^= 1;
    batch.observers.notify(&Observer::phase_completed, place);
  }
  access.store(place, sizeof(U64), state.bits());
  access.notify_of_update(lane, place, kind);
  return before;
}

void emit_change(Decoder& decoder, std::size_t address, Register token, Register operand,
                 Change change) {
  const MemoryOperand memory = decoder.memory(address, decoder.space());
  decoder.mark_synchronizing();
  if ((decoder.has("arrive") || decoder.has("arrive_drop")) && !decoder.has("relaxed")) {
    decoder.mark_fence(Scope::block);
  }
  decoder.emit([=](Batch& batch) {
    Access access = barrier_access(batch, memory.space);
    const RegisterView bases = batch.registers.view(memory.base);
    const RegisterView operands = batch.registers.view(operand);
    const RegisterView tokens = batch.registers.view(token);
    batch.active().for_each([&](Lane lane) {
      if (std::byte* const place = access.locate(lane, memory.at(bases[lane]))) {
        tokens.set(lane, change_barrier(batch, access, lane, place, change, operands[lane], {}));
      }
    });
  });
}

/// It is a plain store, so other threads must synchronise before they use the barrier.
void initialize(Decoder& decoder) {
  const MemoryOperand memory = decoder.memory(0, decoder.space());
  decoder.emit([memory, count = decoder.input(1)](Batch& batch) {
    Access access = barrier_access(batch, memory.space);
    const RegisterView bases = batch.registers.view(memory.base);
    const RegisterView counts = batch.registers.view(count);
    batch.active().for_each([&](Lane lane) {
      if (std::byte* const place = access.locate(lane, memory.at(bases[lane]))) {
        const BarrierState state{.pending = counts[lane], .expected = counts[lane]};
        access.store_words(lane, place, std::bit_cast<std::array<Word, 2>>(state.bits()).data());
      }
    });
  });
}

/// Decodes `[barrier], operand`.
template <Change change>
void without_token(Decoder& decoder) {
  emit_change(decoder, 0, decoder.temporary(2), decoder.input(1), change);
}

/// Decodes `token, [barrier]`, and an operand that is 1 if it is absent.
template <Change change>
void with_token(Decoder& decoder) {
  const Register operand = decoder.operand_count() > 2 ? decoder.input(2) : decoder.constant(1);
  emit_change(decoder, 1, decoder.output(0, 2), operand, change);
}

/// The copies that it would wait for are done already. Without `noinc` it adds an arrival to wait
/// for, and so changes nothing.
void arrive_after_copies(Decoder& decoder) {
  decoder.emit([](Batch& batch) {
    batch.observers.notify(&Observer::small_copies_awaited, batch.active(), std::nullopt);
  });
  if (decoder.has("noinc")) {
    emit_change(decoder, 0, decoder.temporary(2), decoder.constant(1), arrive<false>);
  }
  no_effect(decoder);
}

U32 pending_count(U64 token) {
  return static_cast<U32>(BarrierState::of(token).pending);
}

U32 parity_of(U64 token) {
  return static_cast<U32>(BarrierState::of(token).parity);
}

/// Never blocks, which PTX allows `try_wait` too.
void test_barrier(Decoder& decoder) {
  const MemoryOperand memory = decoder.memory(1, decoder.space());
  const Register parity = decoder.has("parity")
                              ? decoder.input(2)
                              : decoder.computed(operation<parity_of>, {decoder.input(2, 2)});
  decoder.mark_synchronizing();
  decoder.emit([memory, parity, result = decoder.output(0)](Batch& batch) {
    Access access = barrier_access(batch, memory.space);
    const RegisterView bases = batch.registers.view(memory.base);
    const RegisterView parities = batch.registers.view(parity);
    const RegisterView results = batch.registers.view(result);
    batch.active().for_each([&](Lane lane) {
      const std::byte* const place = access.locate(lane, memory.at(bases[lane]));
      if (place == nullptr) {
        return;
      }
      const bool is_over = parity_of(access.load(place, sizeof(U64))) != parities[lane] % 2;
      access.notify_of_update(lane, place, {.only_read = true});
      if (is_over) {
        batch.observers.notify(&Observer::phase_awaited, lane, place);
      }
      results.set(lane, is_over ? 1 : 0);
    });
  });
  no_effect(decoder);  // A time limit may follow.
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"mbarrier init <shared>? b64", initialize},
    {"mbarrier inval <shared>? b64", no_effect},
    {"mbarrier expect_tx relaxed? <scope>? <shared>? b64", without_token<expect>},
    {"mbarrier complete_tx relaxed? <scope>? <shared>? b64", without_token<complete>},
    {"mbarrier arrive noComplete? <order>? <scope>? <shared>? b64", with_token<arrive<false>>},
    {"mbarrier arrive_drop noComplete? <order>? <scope>? <shared>? b64", with_token<arrive<true>>},
    {"mbarrier arrive expect_tx <order>? <scope>? <shared>? b64",
     with_token<expect_and_arrive<false>>},
    {"mbarrier arrive_drop expect_tx <order>? <scope>? <shared>? b64",
     with_token<expect_and_arrive<true>>},
    {"mbarrier test_wait|try_wait parity? <order>? <scope>? <shared>? b64", test_barrier},
    {"mbarrier pending_count b64", scalar<pending_count>},
    {"cp async mbarrier arrive noinc? <shared>? b64", arrive_after_copies},
});

}  // namespace

const std::byte* locate_barrier(Batch& batch, Lane lane, Address address) {
  return barrier_access(batch, Space::shared).locate(lane, address);
}

void complete_transactions(Batch& batch, Lane lane, Address barrier, Word bytes) {
  Access access = barrier_access(batch, Space::shared);
  if (std::byte* const place = access.locate(lane, barrier)) {
    batch.observers.notify(&Observer::fenced, ActiveLanes::of(lane),
                           batch.blocks_per_cluster() > 1 ? Scope::device : Scope::block);
    change_barrier(batch, access, lane, place, complete, bytes, {.returns_value = false});
  }
}

Forms memory_barrier_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
