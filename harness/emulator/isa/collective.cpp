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
    if (waits && !reduces && !has_count && batch.registers.uniform(name) &&
        batch.barriers.try_to_pass_together()) {
      return;
    }
    const LaneSet votes =
        reduces ? batch.registers.lanes_by_truth(vote, true, batch.active()) : LaneSet{};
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
    RegisterFile& registers = batch.registers;
    // A value of one word stands for its own high word, which keeps equal values equal.
    WarpMeetings::Offers offers{.answer = answer,
                                .low = registers.read(value),
                                .high = registers.read(value.slice(value.words - 1, 1)),
                                .source_lanes = registers.read(source_lane)};
    if (batch.active().exclusive && registers.uniform(members) == ~Word{0}) {
      return batch.warp_meetings.meet_at_once(batch.active(), offers);
    }
    offers.members = registers.read(members);
    if (batch.warp_meetings.offer(batch.active(), offers)) {
      batch.note_unspecified("a warp operation by a lane outside its own member mask");
    }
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

/// For an operation that gives all lanes one answer.
template <Word (*common)(const Meeting&)>
void answer_all(Meeting& meeting) {
  const Word answer = common(meeting);
  for_each_bit(meeting.present, [&](Lane lane) { meeting.answers[lane] = answer; });
}

template <class Predicate>
Word present_lanes_where(const Meeting& meeting, const Predicate& holds) {
  Word lanes = 0;
  for (Lane lane = 0; lane < warp_size; ++lane) {
    lanes |= lane_bits[lane] & (holds(lane) ? ~Word{0} : 0);
  }
  return lanes & meeting.present;
}

Word ballot(const Meeting& meeting) {
  return present_lanes_where(meeting, [&](Lane lane) { return meeting.values.low[lane] != 0; });
}

Word all_true(const Meeting& meeting) {
  return ballot(meeting) == meeting.present ? 1 : 0;
}

Word any_true(const Meeting& meeting) {
  return is_positive(ballot(meeting));
}

Word unanimous(const Meeting& meeting) {
  return all_true(meeting) | logical_not(any_true(meeting));
}

/// The lanes that have the same value as the lowest of `some`.
Word matching_lanes(const Meeting& meeting, Word some) {
  const WarpMeetings::Values& values = meeting.values;
  return present_lanes_where(meeting, [&, first = std::countr_zero(some)](Lane lane) {
    return ((values.low[lane] ^ values.low[first]) | (values.high[lane] ^ values.high[first])) == 0;
  });
}

void match_any(Meeting& meeting) {
  for (Word unanswered = meeting.present; unanswered != 0;) {
    const Word group = matching_lanes(meeting, unanswered);
    for_each_bit(group, [&](Lane lane) { meeting.answers[lane] = group; });
    unanswered &= ~group;
  }
}

Word lanes_if_all_match(const Meeting& meeting) {
  return matching_lanes(meeting, meeting.present) == meeting.present ? meeting.present : 0;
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
Word reduction(const Meeting& meeting) {
  auto result = static_cast<T>(meeting.values.low[std::countr_zero(meeting.present)]);
  for_each_bit(meeting.present & (meeting.present - 1), [&](Lane lane) {
    result = Combine<T>{}(result, static_cast<T>(meeting.values.low[lane]));
  });
  return result;
}

template <bool is_maximum, bool nan_wins>
Word float_reduction(const Meeting& meeting) {
  Word result = canonical_nan;
  bool has_nan = false;
  for_each_bit(meeting.present, [&](Lane lane) {
    const auto value = from_bits<float>(meeting.values.low[lane]);
    result = plain_extremum<float, is_maximum>(from_bits<float>(result), value);
    has_nan |= std::isnan(value);
  });
  return nan_wins && has_nan ? canonical_nan : result;
}

U32 without_sign(U32 bits) {
  return bits & ~sign_bit<float>;
}

template <bool is_maximum>
void reduce_floats(Decoder& decoder) {
  const Register input = decoder.input(1);
  meet(decoder,
       decoder.has("NaN") ? answer_all<float_reduction<is_maximum, true>>
                          : answer_all<float_reduction<is_maximum, false>>,
       decoder.input(2),
       decoder.has("abs") ? decoder.computed(operation<without_sign>, {input}) : input);
  deliver(decoder, collective_result);
}

/// Decodes `d, a, membermask`.
template <WarpMeetings::Answer answer>
void across_warp(Decoder& decoder) {
  const unsigned words = decoder.type().words();
  meet(decoder, answer, members_from(decoder, 2), decoder.input(1, words));
  deliver(decoder, collective_result);
}

template <Word (*common)(const Meeting&)>
constexpr Decode for_whole_warp = across_warp<answer_all<common>>;

void no_answer(Meeting&) {}

Word lowest_present(const Meeting& meeting) {
  return std::countr_zero(meeting.present);
}

U32 is_same_lane(U32 left, U32 right) {
  return left == right ? 1 : 0;
}

/// PTX asks only that the same members always get the same leader.
void elect(Decoder& decoder) {
  if (decoder.operand(0).form != ptx::Operand::Form::pair) {
    decoder.refuse();
  }
  meet(decoder, answer_all<lowest_present>, decoder.input(1), decoder.constant(0));
  deliver(decoder,
          decoder.computed(operation<is_same_lane>, {collective_result, decoder.lane_in_warp()}));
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

void shuffled(Meeting& meeting) {
  const WarpMeetings::Values& values = meeting.values;
  const auto source_of = [&](Lane lane) {
    return values.source_lanes[lane] == out_of_range ? lane : values.source_lanes[lane];
  };
  if (meeting.present == ~Word{0}) {
    for (Lane lane = 0; lane < warp_size; ++lane) {
      meeting.answers[lane] = values.low[source_of(lane)];
    }
    return;
  }
  for_each_bit(meeting.present, [&](Lane lane) {
    if (const Lane source = source_of(lane); (meeting.present >> source & 1) != 0) {
      meeting.answers[lane] = values.low[source];
    } else {
      meeting.missed_a_lane = true;
      meeting.answers[lane] = static_cast<Word>(meeting.open_results.instead_of(unwritten_word));
    }
  });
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
    {"elect sync", elect},

    {"shfl sync? up b32", shuffle<Shuffle::up>},
    {"shfl sync? down b32", shuffle<Shuffle::down>},
    {"shfl sync? bfly b32", shuffle<Shuffle::butterfly>},
    {"shfl sync? idx b32", shuffle<Shuffle::index>},

    {"vote sync? ballot b32", for_whole_warp<ballot>},
    {"vote sync? all pred", for_whole_warp<all_true>},
    {"vote sync? any pred", for_whole_warp<any_true>},
    {"vote sync? uni pred", for_whole_warp<unanimous>},
    {"match sync any b32|b64", across_warp<match_any>},
    {"match sync all b32|b64", for_whole_warp<lanes_if_all_match>},

    {"redux sync add s32|u32", for_whole_warp<reduction<std::plus>>},
    {"redux sync min s32", for_whole_warp<reduction<Minimum, S32>>},
    {"redux sync min u32", for_whole_warp<reduction<Minimum>>},
    {"redux sync max s32", for_whole_warp<reduction<Maximum, S32>>},
    {"redux sync max u32", for_whole_warp<reduction<Maximum>>},
    {"redux sync min abs? NaN? f32", reduce_floats<false>},
    {"redux sync max abs? NaN? f32", reduce_floats<true>},
    {"redux sync and b32", for_whole_warp<reduction<std::bit_and>>},
    {"redux sync or b32", for_whole_warp<reduction<std::bit_or>>},
    {"redux sync xor b32", for_whole_warp<reduction<std::bit_xor>>},
});

}  // namespace

Forms collective_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
