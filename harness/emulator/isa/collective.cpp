// Barriers and warp operations. Each is a step that blocks, and then steps that read the answer.

#include <algorithm>

#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/machine/batch.hpp"

namespace kerndiff::emulator {
namespace {

using Meeting = WarpMeetings::Meeting;

U32 is_positive(U32 count) {
  return count != 0 ? 1 : 0;
}

/// `.and` is true when nobody votes against, so every reduction is a count.
void barrier(Decoder& decoder) {
  const bool reduces = decoder.has("red");
  const std::size_t first = reduces ? 1 : 0;
  const bool has_count = decoder.operand_count() > (reduces ? 3 : 1);
  const Register name = decoder.input(first);
  const Register count = has_count ? decoder.input(first + 1) : decoder.constant(0);
  Register vote = reduces ? decoder.input(has_count ? 3 : 2) : decoder.constant(0);
  if (decoder.has("and")) {
    vote = decoder.computed(operation<logical_not>, {vote});
  }
  const bool must_converge = !has_count && (decoder.opcode() == "bar" || decoder.has("aligned"));
  decoder.emit([=, waits = !decoder.has("arrive")](Batch& batch) {
    const LaneSet votes = reduces ? batch.registers.true_lanes(vote, batch.active()) : LaneSet{};
    batch.active().for_each_warp([&](std::size_t warp, Word lanes) {
      const Lane leader = warp * warp_size + std::countr_zero(lanes);
      const Barriers::Arrival arrival{
          .barrier = batch.registers.read(name)[leader] % Barriers::per_block,
          .expected_threads = batch.registers.read(count)[leader],
          .lanes = lanes,
          .votes = votes.warps[warp],
          .waits = waits};
      if (must_converge) {
        batch.observers.notify(&Observer::reached_aligned_barrier, leader, arrival.barrier);
      }
      batch.barriers.arrive(warp, arrival);
    });
  });
  if (decoder.has("popc")) {
    decoder.copy(decoder.output(0), collective_result);
  } else if (reduces) {
    decoder.compute(decoder.has("and") ? operation<logical_not> : operation<is_positive>,
                    decoder.output(0), {collective_result});
  }
}

void write_active_mask(Decoder& decoder, Register result) {
  decoder.emit([result](Batch& batch) {
    const RegisterView masks = batch.registers.view(result);
    batch.active().for_each(
        [&](Lane lane) { masks.set(lane, batch.active().set.warps[lane / warp_size]); });
  });
}

void active_mask(Decoder& decoder) {
  write_active_mask(decoder, decoder.output(0));
}

/// The member mask is the operand at `index`. The forms without `.sync` take whoever is active.
Register members_from(Decoder& decoder, std::size_t index) {
  if (decoder.has("sync")) {
    return decoder.input(index);
  }
  const Register members = decoder.temporary();
  write_active_mask(decoder, members);
  return members;
}

void meet(Decoder& decoder, WarpMeetings::Answer answer, Register members, Register value,
          Register source_lane = {}) {
  decoder.emit([=](Batch& batch) {
    const Word* const masks = batch.registers.read(members);
    const Word* const sources = batch.registers.read(source_lane);
    const RegisterView values = batch.registers.view(value);
    batch.active().for_each([&](Lane lane) {
      const Word own_bit = Word{1} << (lane % warp_size);
      const bool is_outsider = (masks[lane] & own_bit) == 0;
      if (is_outsider) {
        batch.note_unspecified("a warp operation by a lane outside its own member mask");
      }
      batch.warp_meetings.offer(
          lane, {masks[lane] | own_bit, answer, values[lane], sources[lane], is_outsider});
    });
  });
}

/// Writes the answer to `d`, and for `d|p` writes `truth` to `p`.
void deliver(Decoder& decoder, Register truth) {
  const ptx::Operand& results = decoder.operand(0);
  if (results.form != ptx::Operand::Form::pair) {
    return decoder.copy(decoder.output(0), collective_result);
  }
  decoder.copy(decoder.output(results.parts[0]), collective_result);
  decoder.copy(decoder.output(results.parts[1]), truth);
}

template <class Predicate>
Word lanes_where(const Meeting& meeting, const Predicate& holds) {
  Word lanes = 0;
  for_each_bit(meeting.present, [&](std::size_t lane) {
    lanes |= holds(meeting.offers[lane].value) ? Word{1} << lane : 0;
  });
  return lanes;
}

Word ballot(Meeting& meeting, std::size_t) {
  return lanes_where(meeting, [](U64 value) { return value != 0; });
}

Word all_true(Meeting& meeting, std::size_t lane) {
  return ballot(meeting, lane) == meeting.present ? 1 : 0;
}

Word any_true(Meeting& meeting, std::size_t lane) {
  return is_positive(ballot(meeting, lane));
}

Word unanimous(Meeting& meeting, std::size_t lane) {
  return all_true(meeting, lane) | logical_not(any_true(meeting, lane));
}

Word matching_lanes(Meeting& meeting, std::size_t lane) {
  return lanes_where(meeting, [&](U64 value) { return value == meeting.offers[lane].value; });
}

Word lanes_if_all_match(Meeting& meeting, std::size_t lane) {
  return matching_lanes(meeting, lane) == meeting.present ? meeting.present : 0;
}

template <class T>
struct Minimum {
  T operator()(T a, T b) const { return std::min(a, b); }
};

template <class T>
struct Maximum {
  T operator()(T a, T b) const { return std::max(a, b); }
};

template <template <class> class Combine, class T = U32>
Word reduction(Meeting& meeting, std::size_t own_lane) {
  auto result = static_cast<T>(meeting.offers[own_lane].value);
  for_each_bit(meeting.present & ~(Word{1} << own_lane), [&](std::size_t lane) {
    result = Combine<T>{}(result, static_cast<T>(meeting.offers[lane].value));
  });
  return result;
}

/// Decodes `d, a, membermask`.
template <WarpMeetings::Answer answer>
void across_warp(Decoder& decoder) {
  const unsigned words = decoder.type().words();
  meet(decoder, answer, members_from(decoder, 2), decoder.input(1, words));
  deliver(decoder, collective_result);
}

Word no_answer(Meeting&, std::size_t) {
  return 0;
}

void warp_barrier(Decoder& decoder) {
  meet(decoder, no_answer, decoder.input(0), decoder.constant(0));
}

enum class Shuffle { up, down, butterfly, index };

constexpr U32 out_of_range = ~U32{0};

template <Shuffle mode>
U32 source_lane(S32 lane, S32 argument, S32 control) {
  const S32 step = argument & 31;
  const S32 segment_mask = control >> 8 & 31;
  const S32 base = lane & segment_mask;
  const S32 limit = base | (control & 31 & ~segment_mask);
  if constexpr (mode == Shuffle::up) {
    return lane - step >= limit ? lane - step : out_of_range;
  } else if constexpr (mode == Shuffle::down) {
    return lane + step <= limit ? lane + step : out_of_range;
  } else {
    const S32 source = mode == Shuffle::butterfly ? lane ^ step : base | (step & ~segment_mask);
    return source <= limit ? source : out_of_range;
  }
}

Word shuffled(Meeting& meeting, std::size_t lane) {
  const Word source = meeting.offers[lane].source_lane;
  if (source == out_of_range) {
    return static_cast<Word>(meeting.offers[lane].value);
  }
  if ((meeting.present >> source & 1) == 0) {
    meeting.missed_a_lane = true;
    return static_cast<Word>(meeting.open_results.instead_of(unwritten_word));
  }
  return static_cast<Word>(meeting.offers[source].value);
}

template <Shuffle mode>
void shuffle(Decoder& decoder) {
  const Register source = decoder.computed(
      operation<source_lane<mode>>, {decoder.lane_in_warp(), decoder.input(2), decoder.input(3)});
  meet(decoder, shuffled, members_from(decoder, 4), decoder.input(1), source);
  // Only `out_of_range` has a complement of zero.
  deliver(decoder, decoder.computed(operation<complement<U32>>, {source}));
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"bar|barrier cta? sync|arrive aligned?", barrier},
    {"bar|barrier cta? red popc aligned? u32", barrier},
    {"bar|barrier cta? red and|or aligned? pred", barrier},
    {"bar warp sync", warp_barrier},
    {"activemask b32", active_mask},

    {"shfl sync? up b32", shuffle<Shuffle::up>},
    {"shfl sync? down b32", shuffle<Shuffle::down>},
    {"shfl sync? bfly b32", shuffle<Shuffle::butterfly>},
    {"shfl sync? idx b32", shuffle<Shuffle::index>},

    {"vote sync? ballot b32", across_warp<ballot>},
    {"vote sync? all pred", across_warp<all_true>},
    {"vote sync? any pred", across_warp<any_true>},
    {"vote sync? uni pred", across_warp<unanimous>},
    {"match sync any b32|b64", across_warp<matching_lanes>},
    {"match sync all b32|b64", across_warp<lanes_if_all_match>},

    {"redux sync add s32|u32", across_warp<reduction<std::plus>>},
    {"redux sync min s32", across_warp<reduction<Minimum, S32>>},
    {"redux sync min u32", across_warp<reduction<Minimum>>},
    {"redux sync max s32", across_warp<reduction<Maximum, S32>>},
    {"redux sync max u32", across_warp<reduction<Maximum>>},
    {"redux sync and b32", across_warp<reduction<std::bit_and>>},
    {"redux sync or b32", across_warp<reduction<std::bit_or>>},
    {"redux sync xor b32", across_warp<reduction<std::bit_xor>>},
});

}  // namespace

Forms collective_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
