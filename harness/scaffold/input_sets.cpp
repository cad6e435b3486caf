#include "harness/scaffold/input_sets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <set>

#include "harness/case/inputs.hpp"
#include "harness/scaffold/guesses.hpp"
#include "harness/scaffold/input_kinds.hpp"
#include "harness/scaffold/rule_choice.hpp"
#include "harness/scaffold/struct_parts.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// A launch that takes this many times as long as the ordinary one is taken never to end.
constexpr double longest_slowdown = 20;
constexpr double least_trial_seconds = 3;
constexpr unsigned most_attempts = 40;

/// How much the outputs of a launch have to tell.
struct Yield {
  /// The elements that it changed to a finite value, and how many values those have.
  std::size_t finite = 0;
  std::size_t distinct = 0;
};

Yield yield_of(std::span<const Buffer> inputs, std::span<const Buffer> outputs) {
  Yield yield;
  for (std::size_t position = 0; position < outputs.size(); ++position) {
    const Buffer& output = outputs[position];
    std::vector<Bits> values;
    for (std::size_t index = 0; index < output.size(); ++index) {
      if (output[index] != inputs[position][index] &&
          std::isfinite(to_double(output.type, output[index]))) {
        values.push_back(output[index]);
      }
    }
    std::ranges::sort(values);
    yield.finite += values.size();
    yield.distinct += values.size() - std::ranges::unique(values).size();
  }
  return yield;
}

bool has_any_value(const Input& input) {
  const auto* generator = std::get_if<Generator>(&input);
  return generator != nullptr &&
         (generator->kind == Generator::Kind::bits || generator->kind == Generator::Kind::edges);
}

/// A float that is narrower than its buffer's type is held to its bits, and those of a NaN are
/// open.
bool has_exact_nan(const Slot& slot, Buffer output) {
  bool has_one = false;
  for_each_number(slot, output, [&](const Field& field, Bits bits) {
    has_one = has_one || (field.type != slot.type && is_nan(field.type, bits));
    return bits;
  });
  return has_one;
}

class InputSearch {
 public:
  InputSearch(InputKind kind, Prober& prober, const Draft& ordinary)
      : kind_(kind),
        prober_(prober),
        subject_(prober.subject()),
        ordinary_(ordinary),
        usual_seconds_(prober.seconds()) {
    const std::vector<Buffer> inputs = make_inputs(ordinary.test_case);
    const auto start = std::chrono::steady_clock::now();
    yield_ = yield_of(inputs, prober.run(ordinary.test_case, inputs).buffers);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    prober.set_seconds(
        std::min(usual_seconds_, std::max(least_trial_seconds, longest_slowdown * taken.count())));
  }
  InputSearch(const InputSearch&) = delete;
  InputSearch& operator=(const InputSearch&) = delete;
  ~InputSearch() { prober_.set_seconds(usual_seconds_); }

  /// Data goes first, and all at once. What may steer the kernel follows, if the data still counts.
  std::optional<Draft> bolder() {
    for (const bool steers : {false, true}) {
      for (const Reach reach : all_reaches) {
        const Changes offers = offers_of(reach, steers);
        if (offers.size() > 1 && !steers && adopt(offers)) {
          continue;
        }
        for (const auto& offer : offers) {
          adopt({offer});
        }
      }
    }
    return std::move(best_);
  }

  Draft just(const Changes& changes) { return attempt(changes, subject_.survey.may_contract); }

  /// Zero comes last, since a term that is zero can be lost unnoticed.
  std::optional<Draft> whole() {
    for (const auto& [low, high] : {std::pair{1, 8}, {1, 2}, {-1, 1}}) {
      Changes changes;
      for (const std::size_t position : open_positions()) {
        if (auto input = whole_input(subject_.slots[position], argument_at(position), low, high)) {
          changes[position] = std::move(*input);
        }
      }
      if (changes.empty() || has_timed_out_) {
        break;
      }
      Draft draft = attempt(changes, false);
      if (draft.problem.empty() && is_exact(draft, false)) {
        return draft;
      }
      // The sums may be exact, though another output is not.
      if (draft.problem.empty() && is_exact(draft, true)) {
        draft = attempt(changes, true);
        return draft.problem.empty() ? std::optional(std::move(draft)) : std::nullopt;
      }
    }
    return std::nullopt;
  }

 private:
  const BufferSpec& argument_at(std::size_t position) const {
    return ordinary_.test_case.buffers[position];
  }

  /// Those that the user has left to us, and that have no new input yet.
  std::vector<std::size_t> open_positions() const {
    std::vector<std::size_t> positions;
    for (std::size_t position = 0; position < subject_.slots.size(); ++position) {
      if (!subject_.overrides.arguments[position].has_input() && !adopted_.contains(position)) {
        positions.push_back(position);
      }
    }
    return positions;
  }

  Changes offers_of(Reach reach, bool steers) const {
    // Neither the host build nor a tolerance follows these to the ends of a float's range.
    const bool varies_floats = !subject_.survey.prints && !loosens_floats(ordinary_.test_case);
    Changes offers;
    for (const std::size_t position : open_positions()) {
      const Slot& slot = subject_.slots[position];
      const bool may_steer = !slot.is_buffer || (!is_float(slot.type) && holds_indices(slot));
      if (may_steer != steers ||
          (kind_ == InputKind::wide && !is_float(slot.type) && endless_.contains(position))) {
        continue;
      }
      if (auto input = bolder_input(slot, argument_at(position), kind_, reach, varies_floats)) {
        offers[position] = std::move(*input);
      }
    }
    return offers;
  }

  bool adopt(const Changes& offers) {
    if (++attempts_ > most_attempts) {
      return false;
    }
    Changes changes = adopted_;
    changes.insert(offers.begin(), offers.end());
    // Where a product overflows or cancels, fusing it can make any difference at all.
    Draft draft = attempt(changes, subject_.survey.may_contract);
    const bool will_do = draft.problem.empty();
    if (will_do) {
      adopted_ = std::move(changes);
    } else if (has_timed_out_ && offers.size() == 1) {
      endless_.insert(offers.begin()->first);
    }
    if (will_do || !best_) {
      best_ = std::move(draft);
    }
    return will_do;
  }

  Draft attempt(const Changes& changes, bool is_uncontracted) {
    Draft draft{ordinary_.test_case};
    for (BufferSpec& argument : draft.test_case.buffers) {
      argument.rule = {.unordered_record = argument.rule.unordered_record,
                       .ignored = argument.rule.ignored};
      draft.annotations.push_back({ordinary_.annotations[draft.annotations.size()].direction});
    }
    for (const auto& [position, input] : changes) {
      draft.test_case.buffers[position].input = input;
    }
    if (is_uncontracted) {
      forbid_contraction(draft.test_case);
    }
    draft.problem = trouble_in_launch(changes, draft);
    if (draft.problem.empty()) {
      draft.problem = trouble_in_source(changes, draft.test_case);
    }
    if (draft.problem.empty()) {
      const Evaluations evaluations = choose_rules(prober_, draft);
      draft.problem = weakness_of_rules(changes, evaluations, draft);
    }
    return draft;
  }

  /// It also notes the buffers that only these inputs make outputs.
  std::string trouble_in_launch(const Changes& changes, Draft& draft) {
    const std::vector<Buffer> inputs = make_inputs(draft.test_case);
    const Execution execution = prober_.run(draft.test_case, inputs);
    has_timed_out_ = execution.failure && execution.failure->kind == Failure::Kind::timeout;
    if (std::string trouble = trouble_in(execution); !trouble.empty()) {
      return has_timed_out_ ? "it runs too long" : trouble;
    }
    for (std::size_t position = 0; position < inputs.size(); ++position) {
      if (has_exact_nan(subject_.slots[position], execution.buffers[position])) {
        return "a struct's narrower floats come out as NaNs, whose bits are open";
      }
      Annotation& annotation = draft.annotations[position];
      if (!annotation.is_output() && inputs[position] != execution.buffers[position]) {
        annotation.direction = DataFlow::input_and_output;
      }
    }
    const Yield yield = yield_of(inputs, execution.buffers);
    if (yield.finite * 8 < yield_.finite || ((kind_ == InputKind::wide || is_unbounded(changes)) &&
                                             yield.distinct * 64 < yield_.distinct)) {
      return "too few outputs come out finite and different";
    }
    return "";
  }

  std::string trouble_in_source(const Changes& changes, const Case& test_case) {
    const bool suspects_overflow = std::ranges::any_of(
        changes, [&](const auto& change) { return may_overflow(subject_.slots[change.first]); });
    std::string trouble = prober_.race_in(test_case);
    if (trouble.empty()) {
      trouble = prober_.undefined_behaviour_in(test_case, suspects_overflow).reason;
    }
    if (trouble.empty()) {
      trouble = prober_.host_trouble_in(test_case);
    }
    return trouble.empty() && prober_.shows_own_nans(test_case)
               ? "its outputs show the sign or the payload of a NaN, which are open"
               : trouble;
  }

  /// Whether the values may be of any size, so that there is no usual one for an `abs` to go by.
  bool is_unbounded(const Changes& changes) const {
    return std::ranges::any_of(changes, [&](const auto& change) {
      const Slot& slot = subject_.slots[change.first];
      if (slot.fields.empty()) {
        return has_any_value(change.second);
      }
      Buffer structs = std::get<Buffer>(change.second);
      double largest = 0;
      for_each_number(slot, structs, [&](const Field& field, Bits bits) {
        largest = std::max(largest, std::abs(to_double(field.type, bits)));
        return bits;
      });
      return largest > 1e4;
    });
  }

  std::string weakness_of_rules(const Changes& changes, const Evaluations& evaluations,
                                const Draft& draft) const {
    const bool has_any_size = is_unbounded(changes);
    if (evaluations.is_open || (has_any_size && evaluations.has_fast_intrinsics)) {
      return "CUDA documents no bound for all that it then computes";
    }
    // No option keeps an assembler from fusing 16-bit floats, and it may fuse other pairs than
    // these.
    const auto is_fused = [](const LegalEvaluation& one) {
      return one.freedom == Freedom::contraction && one.plain != one.varied;
    };
    bool is_loose =
        !draft.problem.empty() || (has_any_size && std::ranges::any_of(evaluations.all, is_fused));
    for (std::size_t position = 0; position < subject_.slots.size(); ++position) {
      const Rule& rule = draft.test_case.buffers[position].rule;
      // A few orders of threads say too little about a sum of values of any size.
      is_loose =
          is_loose || (has_any_size && rule.tolerance.is_absolute_relative()) ||
          (!rule.has_terms() && draft.annotations[position].rounds_by_order) ||
          (has_any_size && !rule.has_terms() && ordinary_.annotations[position].rounds_by_order);
    }
    return is_loose ? "legal evaluations then differ too much for any rule" : "";
  }

  /// Whether all legal evaluations agree on the outputs, or on those that atomics add up.
  bool is_exact(const Draft& draft, bool only_sums) {
    const std::vector<Buffer> outputs = prober_.run(draft.test_case).buffers;
    bool has_sums = false;
    for (std::size_t position = 0; position < outputs.size(); ++position) {
      const bool is_sum = ordinary_.annotations[position].rounds_by_order;
      has_sums = has_sums || is_sum;
      if (((is_sum || !only_sums) && draft.annotations[position].spreads) ||
          (is_sum && has_stalled(subject_.slots[position], outputs[position]))) {
        return false;
      }
    }
    return has_sums || !only_sums;
  }

  /// A sum that has outgrown its type's digits stops growing, in every order alike.
  static bool has_stalled(const Slot& slot, Buffer sums) {
    bool is_past = false;
    for_each_number(slot, sums, [&](const Field& field, Bits bits) {
      is_past = is_past ||
                (is_float(field.type) && std::abs(to_double(field.type, bits)) >=
                                             std::exp2(format_of(field.type).fraction_bits + 1));
      return bits;
    });
    return is_past;
  }

  InputKind kind_;
  Prober& prober_;
  const Subject& subject_;
  const Draft& ordinary_;
  double usual_seconds_;
  Yield yield_;
  Changes adopted_;
  /// The last attempt that will do, or else the first.
  std::optional<Draft> best_;
  /// The arguments whose large values keep a loop going.
  std::set<std::size_t> endless_;
  bool has_timed_out_ = false;
  unsigned attempts_ = 0;
};

}  // namespace

bool may_overflow(const Slot& slot) {
  return std::ranges::any_of(fields_of(slot), [](const Field& field) {
    return !is_float(field.type) && (is_signed_integer(field.type) || size_of(field.type) < 4);
  });
}

Draft with_changes(const Changes& changes, Prober& prober, const Draft& ordinary) {
  return InputSearch(InputKind::branches, prober, ordinary).just(changes);
}

std::optional<Draft> with_inputs(InputKind kind, Prober& prober, const Draft& ordinary) {
  if (kind != InputKind::whole) {
    return InputSearch(kind, prober, ordinary).bolder();
  }
  const bool is_loose = std::ranges::any_of(ordinary.annotations, &Annotation::spreads);
  return is_loose ? InputSearch(kind, prober, ordinary).whole() : std::nullopt;
}

}  // namespace kerndiff
