#include "harness/scaffold/refinement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "harness/case/inputs.hpp"

namespace kerndiff {
namespace {

class Refiner {
 public:
  Refiner(Prober& prober, const Subject& subject, const Fit& fit, Draft& draft)
      : prober_(prober),
        subject_(subject),
        fit_(fit),
        draft_(draft),
        case_(draft.test_case),
        inputs_(make_inputs(case_)),
        outputs_(prober.run(case_, inputs_).buffers) {}

  void refine(bool keeps_inputs_small) {
    if (outputs_.size() != inputs_.size()) {
      return;
    }
    for (const auto step :
         {&Refiner::avoid_nans, &Refiner::widen, &Refiner::raise, &Refiner::find_direction}) {
      for (std::size_t position = 0; position < inputs_.size(); ++position) {
        if (subject_.slots[position].is_buffer &&
            (!keeps_inputs_small || step != &Refiner::widen)) {
          (this->*step)(position);
        }
      }
    }
  }

 private:
  /// Null if the input is not ours to change.
  const Generator* generator_at(std::size_t position, Generator::Kind kind) const {
    const auto* generator = std::get_if<Generator>(&case_.buffers[position].input);
    const bool is_ours = !subject_.overrides.arguments[position].has_input();
    return is_ours && generator != nullptr && generator->kind == kind ? generator : nullptr;
  }

  /// Keeps the change if the kernel still runs well, and the outputs are to the caller's liking.
  bool adopt(Case changed,
             const std::function<bool(const std::vector<Buffer>& inputs,
                                      const std::vector<Buffer>& outputs)>& is_better) {
    std::vector<Buffer> inputs = make_inputs(changed);
    Execution execution = prober_.run(changed, inputs);
    if (!trouble_in(execution).empty() || !is_better(inputs, execution.buffers) ||
        !prober_.race_in(changed).empty()) {
      return false;
    }
    case_ = std::move(changed);
    inputs_ = std::move(inputs);
    outputs_ = std::move(execution.buffers);
    return true;
  }

  Case with(std::size_t position, const Generator& generator) const {
    Case changed = case_;
    changed.buffers[position].input = generator;
    return changed;
  }

  std::size_t count_not_finite(const std::vector<Buffer>& buffers) const {
    std::size_t count = 0;
    for (std::size_t position = 0; position < buffers.size(); ++position) {
      const Buffer& buffer = buffers[position];
      for (std::size_t index = 0; subject_.slots[position].fields.empty() && index < buffer.size();
           ++index) {
        count += std::isfinite(to_double(buffer.type, buffer[index])) ? 0 : 1;
      }
    }
    return count;
  }

  static std::size_t count_changes(const std::vector<Buffer>& inputs,
                                   const std::vector<Buffer>& outputs) {
    std::size_t count = 0;
    for (std::size_t position = 0; position < inputs.size(); ++position) {
      for (std::size_t index = 0; index < inputs[position].size(); ++index) {
        count += inputs[position][index] != outputs[position][index] ? 1 : 0;
      }
    }
    return count;
  }

  /// All NaNs are alike, so an output that is full of them would check nothing.
  void avoid_nans(std::size_t position) {
    const std::size_t before = count_not_finite(outputs_);
    const Slot& slot = subject_.slots[position];
    if (before == 0 || !is_float(slot.type) ||
        generator_at(position, Generator::Kind::uniform) == nullptr) {
      return;
    }
    const auto has_fewer = [&](const auto& /*inputs*/, const std::vector<Buffer>& outputs) {
      return count_not_finite(outputs) < before;
    };
    if (adopt(with(position, uniform_for(slot.name, slot.type, 0.125, 1)), has_fewer)) {
      draft_.annotations[position].reasons.emplace_back(
          "Positive, since negative values lead to NaNs.");
    }
  }

  /// Integers that serve as no index can be larger, and negative.
  void widen(std::size_t position) {
    const Slot& slot = subject_.slots[position];
    const bool is_distinct = fit_.filling == Filling::distinct && !holds_indices(slot) &&
                             generator_at(position, Generator::Kind::iota) != nullptr;
    const Generator* current = generator_at(position, Generator::Kind::uniform);
    const bool is_truth =
        current != nullptr && current->second == 1 && fit_.filling != Filling::binary;
    if ((current == nullptr && !is_distinct) || is_float(slot.type) || is_truth || slot.is_flag) {
      return;
    }
    std::vector<std::pair<double, double>> ranges;
    if (!holds_indices(slot)) {
      // An unsigned number cannot overflow.
      const auto highest = static_cast<double>(highest_integer(slot.type));
      ranges = {is_signed_integer(slot.type) ? std::pair(-1000.0, 1000.0) : std::pair(0.0, highest),
                {1, std::min(1000.0, highest)},
                {0, 255}};
    }
    for (const Quantity& size : fit_.sizes) {
      ranges.emplace_back(0, static_cast<double>(size.value) - 1);
    }
    std::ranges::sort(ranges, std::greater(),
                      [](auto range) { return range.second - range.first; });
    const double width =
        is_distinct ? 0
                    : to_double(slot.type, current->second) - to_double(slot.type, current->first);
    const std::size_t changes = count_changes(inputs_, outputs_);
    // A kernel that skips bad indices would be left with little to do.
    const auto does_as_much = [&](const auto& inputs, const auto& outputs) {
      return count_changes(inputs, outputs) * 5 >= changes * 2;
    };
    for (const auto& [low, high] : ranges) {
      if (high - low <= width + 1 ||
          adopt(with(position, uniform_for(slot.name, slot.type, low, high)), does_as_much)) {
        return;
      }
    }
  }

  /// An atomic minimum that starts at zero may never move.
  void raise(std::size_t position) {
    const ScalarType type = subject_.slots[position].type;
    if (generator_at(position, Generator::Kind::fill) != nullptr &&
        inputs_[position] == outputs_[position]) {
      const Bits high = is_float(type) ? from_double(type, std::min(1000.0, largest_value(type)))
                                       : from_integer(type, highest_integer(type));
      adopt(with(position, {.first = high}), [&](const auto& inputs, const auto& outputs) {
        return inputs[position] != outputs[position];
      });
    }
  }

  /// Whether other contents change anything but the bytes that the kernel leaves alone.
  bool is_read(std::size_t position, unsigned char other_byte) {
    std::vector<Buffer> inputs = inputs_;
    std::ranges::fill(inputs[position].bytes, static_cast<char>(other_byte));
    Execution execution = prober_.run(case_, inputs);
    if (execution.failure) {
      return true;
    }
    std::string& after = execution.buffers[position].bytes;
    for (std::size_t index = 0; index < after.size(); ++index) {
      const char usual = outputs_[position].bytes[index];
      if (after[index] == static_cast<char>(other_byte) &&
          usual == inputs_[position].bytes[index]) {
        after[index] = usual;
      }
    }
    return execution.buffers != outputs_;
  }

  bool is_all_nans(std::size_t position) const {
    const Buffer& output = outputs_[position];
    for (std::size_t index = 0; index < output.size(); ++index) {
      if (output[index] != inputs_[position][index] && !is_nan(output.type, output[index])) {
        return false;
      }
    }
    return output != inputs_[position] && subject_.slots[position].fields.empty();
  }

  void find_direction(std::size_t position) {
    const Slot& slot = subject_.slots[position];
    Annotation& annotation = draft_.annotations[position];
    if (inputs_[position] == outputs_[position]) {
      annotation.direction = slot.is_const ? DataFlow::input : DataFlow::unchanged_input;
    } else if (slot.is_accumulator || subject_.overrides.arguments[position].has_input() ||
               is_read(position, poison_byte) || is_read(position, poison_byte ^ 0xff)) {
      annotation.direction = DataFlow::input_and_output;
    } else {
      annotation = {.direction = DataFlow::output, .length = annotation.length};
      case_.buffers[position].input = {};
    }
    const Buffer& output = outputs_[position];
    if (is_all_nans(position)) {
      draft_.problem = fmt::format(
          "All that the kernel writes to {} are NaNs, which are all alike, so nothing would be "
          "checked. Give it inputs that avoid them, here or with --arg.",
          slot.name);
      return;
    }
    bool is_constant = output != inputs_[position] && output.size() > 4 && slot.fields.empty();
    for (std::size_t index = 1; is_constant && index < output.size(); ++index) {
      is_constant = to_double(output.type, output[index]) == to_double(output.type, output[0]);
    }
    if (is_constant) {
      annotation.reasons.push_back(fmt::format(
          "Every element comes out as {}, which tests little. Other inputs may tell more.",
          to_decimal(output.type, output[0])));
    }
  }

  Prober& prober_;
  const Subject& subject_;
  const Fit& fit_;
  Draft& draft_;
  Case& case_;
  std::vector<Buffer> inputs_;
  std::vector<Buffer> outputs_;
};

}  // namespace

Draft refine(Prober& prober, const Subject& subject, Fit fit, bool keeps_inputs_small) {
  const std::vector<Quantity> naturals = natural_lengths(subject, fit.sizes, fit.test_case.buffers);
  Draft draft{std::move(fit.test_case), std::vector<Annotation>(subject.slots.size())};
  for (std::size_t position = 0; position < subject.slots.size(); ++position) {
    const Slot& slot = subject.slots[position];
    const std::size_t items = draft.test_case.buffers[position].count / slot.lanes;
    if (const auto natural = std::ranges::find(naturals, items, &Quantity::value);
        slot.is_buffer && natural != naturals.end()) {
      draft.annotations[position].length = natural->name;
    }
  }
  if (fit.trouble.empty()) {
    Refiner(prober, subject, fit, draft).refine(keeps_inputs_small);
  }
  if (fit.filling == Filling::distinct && fit.trouble.empty()) {
    draft.notes.emplace_back("The indices are distinct, since repeated ones lead to a race.");
  }
  return draft;
}

}  // namespace kerndiff
