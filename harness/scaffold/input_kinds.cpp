#include "harness/scaffold/input_kinds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "harness/case/inputs.hpp"
#include "harness/scaffold/guesses.hpp"
#include "harness/scaffold/roles.hpp"
#include "harness/scaffold/struct_parts.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// The generator for a number of this name and type, or nothing to leave it as it is.
using Recipe = std::function<std::optional<Generator>(const std::string&, ScalarType)>;

/// Null for what has a structure, such as offsets or the zeros of a counter.
const Generator* range_of(const BufferSpec& argument) {
  const auto* generator = std::get_if<Generator>(&argument.input);
  return generator != nullptr && generator->kind == Generator::Kind::uniform ? generator : nullptr;
}

std::optional<Input> input_from(const Slot& slot, const BufferSpec& argument,
                                const Recipe& recipe) {
  if (slot.fields.empty()) {
    const std::optional<Generator> generator =
        slot.is_flag || range_of(argument) == nullptr ? std::nullopt : recipe(slot.name, slot.type);
    return generator ? std::optional<Input>(*generator) : std::nullopt;
  }
  if (!argument.has_input()) {
    return std::nullopt;
  }
  const Buffer ordinary = input_of(argument);
  Buffer structs = ordinary;
  for (const Field& field : slot.fields) {
    const auto generator = recipe(fmt::format("{}{}", slot.name, field.offset), field.type);
    if (generator && !field.is_flag) {
      fill_member(slot, field, *generator, structs);
    }
  }
  return structs == ordinary ? std::nullopt : std::optional<Input>(std::move(structs));
}

Generator whole_numbers(const std::string& name, ScalarType type, double low, double high) {
  Generator generator = uniform_for(name, type, low, high);
  generator.kind = is_float(type) ? Generator::Kind::whole : generator.kind;
  return generator;
}

class Bolder {
 public:
  Bolder(const Slot& slot, const BufferSpec& argument, InputKind kind, Reach reach)
      : slot_(slot), range_(range_of(argument)), kind_(kind), reach_(reach) {}

  std::optional<Generator> for_floats(const std::string& name, ScalarType type) const {
    if (reach_ == Reach::full || (reach_ == Reach::full_floats && !slot_.fields.empty())) {
      return any_value(name);
    }
    if (reach_ == Reach::full_floats || (reach_ == Reach::moderate && kind_ == InputKind::edges)) {
      return std::nullopt;
    }
    const bool is_positive = range_ != nullptr && low() > 0;
    // The moderate ones keep an exponential finite.
    const bool is_narrow = largest_value(type) <= largest_value(ScalarType::f16);
    const double high =
        is_narrow ? (reach_ == Reach::large ? 100 : 8) : (reach_ == Reach::large ? 1000 : 30);
    return kind_ == InputKind::edges ? whole_numbers(name, type, is_positive ? 0 : -2, 2)
                                     : uniform_for(name, type, is_positive ? low() : -high, high);
  }

  std::optional<Generator> for_integers(const std::string& name, ScalarType type) const {
    if (reach_ == Reach::full) {
      const bool is_full = range_ != nullptr && high() - low() >= std::exp2(8 * size_of(type)) - 2;
      return is_full && kind_ == InputKind::wide ? std::nullopt : std::optional(any_value(name));
    }
    // What could not be widened before is an index, a count or a shift.
    if (reach_ == Reach::full_floats || range_ == nullptr || high() < 1000 ||
        holds_indices(slot_)) {
      return std::nullopt;
    }
    if (kind_ == InputKind::edges) {
      return reach_ == Reach::large && low() < 0 ? std::optional(whole_numbers(name, type, -2, 2))
                                                 : std::nullopt;
    }
    // These leave room for a sum of a thousand values, and for a product of two.
    const std::size_t width = 8 * size_of(type);
    const double limit = std::exp2(reach_ == Reach::large ? width * 3 / 4 + 1 : width / 2 - 1) - 1;
    return limit > high()
               ? std::optional(uniform_for(name, type, low() < 0 ? -limit : low(), limit))
               : std::nullopt;
  }

 private:
  double low() const { return to_double(slot_.type, range_->first); }
  double high() const { return to_double(slot_.type, range_->second); }

  Generator any_value(const std::string& name) const {
    return {.kind = kind_ == InputKind::edges ? Generator::Kind::edges : Generator::Kind::bits,
            .seed = short_digest(name)};
  }

  const Slot& slot_;
  const Generator* range_;
  InputKind kind_;
  Reach reach_;
};

/// The plainest first, and no two alike.
std::vector<double> values_near(const std::set<double>& thresholds, ScalarType type, double own) {
  constexpr std::size_t most_thresholds = 24;
  std::vector<double> centres(thresholds.begin(), thresholds.end());
  std::ranges::stable_sort(centres, {}, [](double value) { return std::abs(value); });
  centres.resize(std::min(centres.size(), most_thresholds));
  std::vector<double> wanted{0, 1, -own, own - 1, std::trunc(own / 2)};
  for (const double centre : centres) {
    const double step = is_float(type) && centre != 0 ? std::abs(centre) / 2 : 1;
    wanted.insert(wanted.end(), {centre, centre + step, centre - step});
  }
  std::vector<double> values;
  for (const double value : wanted) {
    const bool fits = is_float(type) ? std::abs(value) <= largest_value(type)
                                     : value == std::trunc(value) &&
                                           value >= static_cast<double>(lowest_integer(type)) &&
                                           value < static_cast<double>(highest_integer(type) + 1);
    if (fits && std::ranges::count(values, value) == 0) {
      values.push_back(value);
    }
  }
  return values;
}

}  // namespace

std::vector<Input> steering_inputs(const Slot& slot, const BufferSpec& argument,
                                   const std::set<double>& thresholds) {
  // Indices and counters have a structure that a range would lose.
  if (!argument.has_input() || !slot.fields.empty() || !argument.pointers.empty() ||
      slot.is_padding || slot.is_accumulator || (argument.by_value && argument.count > 1) ||
      (slot.is_buffer && !is_float(slot.type) && holds_indices(slot))) {
    return {};
  }
  const ScalarType type = argument.type;
  const double own = to_double(type, input_of(argument)[0]);
  std::vector<Input> inputs;
  for (const double value : values_near(thresholds, type, argument.by_value ? own : 1)) {
    if (slot.is_flag &&
        (value < 0 || (value > 1 && slot.declared.find("bool") != std::string::npos))) {
      continue;
    }
    if (argument.by_value && value != own) {
      const Bits bits = uniform_for(slot.name, type, value, value).first;
      inputs.emplace_back(generate({.first = bits}, type, 1));
    } else if (!argument.by_value && !slot.is_flag) {
      // Values on both sides, so that the threads diverge and the outputs differ.
      const double reach = is_float(type) && value != 0 ? std::abs(value) / 2 : 3;
      const double most = is_float(type) ? largest_value(type) : HUGE_VAL;
      inputs.emplace_back(uniform_for(slot.name, type, std::max(value - reach, -most),
                                      std::min(value + reach, most)));
    }
  }
  return inputs;
}

std::optional<Input> bolder_input(const Slot& slot, const BufferSpec& argument, InputKind kind,
                                  Reach reach, bool varies_floats) {
  if (!slot.is_buffer) {
    const bool is_plain_integer =
        !is_float(slot.type) && (rule_for(slot).role == Role::unknown || is_named(slot, "seed"));
    const Generator bits{.kind = Generator::Kind::bits, .seed = short_digest(slot.name)};
    return is_plain_integer && kind == InputKind::wide && reach == Reach::full
               ? std::optional<Input>(generate(bits, slot.type, slot.lanes))
               : std::nullopt;
  }
  const Bolder bolder(slot, argument, kind, reach);
  return input_from(slot, argument, [&](const std::string& name, ScalarType type) {
    return !is_float(type) ? bolder.for_integers(name, type)
           : varies_floats ? bolder.for_floats(name, type)
                           : std::nullopt;
  });
}

std::optional<Input> whole_input(const Slot& slot, const BufferSpec& argument, int low, int high) {
  if (slot.is_buffer) {
    return input_from(slot, argument, [&](const std::string& name, ScalarType type) {
      return is_float(type) ? std::optional(whole_numbers(name, type, low, high)) : std::nullopt;
    });
  }
  if (!is_float(slot.type)) {
    return std::nullopt;
  }
  // A factor of one would hide its own loss. A step or a threshold keeps its size.
  Buffer values = input_of(argument);
  const bool keeps_size = rule_for(slot).role == Role::constant;
  for (std::size_t lane = 0; lane < values.size(); ++lane) {
    const double value = to_double(slot.type, values[lane]);
    const double power = std::copysign(std::exp2(std::round(std::log2(std::abs(value)))), value);
    values.set(lane, from_double(slot.type, keeps_size ? power : value > 1 ? 3 : 2));
  }
  return values;
}

}  // namespace kerndiff
