#include "harness/case/axes.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// A case's name is also that of a folder.
constexpr std::size_t suffix_limit = 200;

struct Choice {
  std::string label;
  std::vector<std::string> options;
  std::optional<ScalarType> type;
};

struct Axis {
  JsonField field;
  std::string name;
  std::vector<Choice> choices;
};

struct WhenRule {
  JsonField field;
  /// The labels that each axis of its condition may have.
  std::map<std::string, std::set<std::string>> condition;

  bool applies_to(const std::vector<AxisValue>& parameters) const {
    return std::ranges::all_of(parameters, [&](const AxisValue& parameter) {
      const auto labels = condition.find(parameter.axis);
      return labels == condition.end() || labels->second.contains(parameter.value);
    });
  }
};

void add_choice(Axis& axis, const JsonField& field, Choice choice) {
  const std::string& label = choice.label;
  if (label.empty() || label.find_first_of(",/") != std::string::npos ||
      without_controls(label) != label) {
    field.fail(
        "it becomes part of a case's name, so it needs some text and no comma, slash or control "
        "character; an axis of 'options' can define any macro under a label");
  }
  if (std::ranges::count(axis.choices, label, &Choice::label) > 0) {
    field.fail("it is listed twice");
  }
  if (axis.choices.size() == combination_limit) {
    field.fail(fmt::format("past the limit of {} combinations", combination_limit));
  }
  axis.choices.push_back(std::move(choice));
}

Axis read_axis(const JsonField& field, ReadOptions read_options) {
  field.allow_keys({"name", "values", "types", "options"});
  Axis axis{field, field.at("name").text()};
  static const RE2 identifier(R"([A-Za-z_]\w*)");
  if (!RE2::FullMatch(axis.name, identifier)) {
    field.at("name").fail("a name is letters, digits and underscores, and starts with no digit");
  }
  if (field.keys().size() != 2) {
    field.fail("an axis has exactly one of values, types and options");
  }
  const auto macro = [&](std::string_view value) {
    return std::vector{fmt::format("-D{}={}", axis.name, value)};
  };
  if (const auto values = field.find("values")) {
    for (const JsonField& item : values->items()) {
      add_choice(axis, item, {item.numeral(), macro(item.numeral())});
    }
  } else if (const auto types = field.find("types")) {
    for (const JsonField& item : types->items()) {
      const auto type = item.named<ScalarType>();
      add_choice(axis, item, {item.text(), macro(cuda_name(type)), type});
    }
  } else {
    for (const std::string& label : field.at("options").keys()) {
      const JsonField options = field.at("options").at(label);
      add_choice(axis, options, {label, read_options(options)});
    }
  }
  if (axis.choices.empty()) {
    field.fail("the axis has no value, so the case would never run");
  }
  return axis;
}

std::vector<Axis> read_axes(const JsonField& list, ReadOptions read_options) {
  if (list.items().size() > axis_limit) {
    list.fail(fmt::format("past the limit of {} axes", axis_limit));
  }
  std::vector<Axis> axes;
  std::size_t count = 1;
  for (const JsonField& field : list.items()) {
    Axis axis = read_axis(field, read_options);
    if (std::ranges::count(axes, axis.name, &Axis::name) > 0) {
      field.at("name").fail(fmt::format("an earlier axis is named '{}' too", axis.name));
    }
    count *= axis.choices.size();
    if (count > combination_limit) {
      field.fail(fmt::format("the axes so far make {} combinations, past the limit of {}", count,
                             combination_limit));
    }
    axes.push_back(std::move(axis));
  }
  return axes;
}

WhenRule read_rule(const JsonField& field, const std::vector<Axis>& axes) {
  WhenRule rule{field};
  const JsonField condition = field.at("if");
  for (const std::string& name : condition.keys()) {
    const JsonField wanted = condition.at(name);
    const auto axis = std::ranges::find(axes, name, &Axis::name);
    if (axis == axes.end()) {
      wanted.fail("there is no axis of this name");
    }
    for (const JsonField& item : wanted.is_list() ? wanted.items() : std::vector{wanted}) {
      if (std::ranges::count(axis->choices, item.numeral(), &Choice::label) == 0) {
        item.fail(fmt::format("the axis has no value '{}'", item.numeral()));
      }
      rule.condition[name].insert(item.numeral());
    }
    if (!rule.condition.contains(name)) {
      wanted.fail("the list is empty, so the rule would never apply");
    }
  }
  if (rule.condition.empty()) {
    condition.fail("must name an axis");
  }
  return rule;
}

std::vector<Combination> extended(const std::vector<Combination>& combinations, const Axis& axis) {
  std::vector<Combination> longer;
  for (const Combination& start : combinations) {
    for (const Choice& choice : axis.choices) {
      Combination& next = longer.emplace_back(start);
      next.parameters.push_back({axis.name, choice.label});
      next.options.insert(next.options.end(), choice.options.begin(), choice.options.end());
      if (choice.type) {
        next.types["$" + axis.name] = *choice.type;
      }
      if (!axis.field.find("options")) {
        next.macro_axis = axis.field;
      }
    }
  }
  return longer;
}

void check_names(const JsonField& axes, const std::vector<Combination>& combinations) {
  std::set<std::string> suffixes;
  for (const Combination& combination : combinations) {
    const std::string suffix = name_suffix(combination.parameters);
    if (suffix.size() > suffix_limit) {
      axes.fail(fmt::format("'{}' is past the limit of {} bytes for a name's parameters",
                            shortened(suffix, 60), suffix_limit));
    }
    if (!suffixes.insert(suffix).second) {
      axes.fail(fmt::format("two combinations would both be named '{}'", suffix));
    }
  }
}

}  // namespace

std::vector<Combination> read_combinations(const JsonField& root, ReadOptions read_options) {
  std::vector<Combination> combinations{{Overlay(root)}};
  std::vector<Axis> axes;
  if (const auto field = root.find("axes")) {
    axes = read_axes(*field, read_options);
    for (const Axis& axis : axes) {
      combinations = extended(combinations, axis);
    }
    check_names(*field, combinations);
  }
  if (const auto rules = root.find("when")) {
    if (rules->items().size() > rule_limit) {
      rules->fail(fmt::format("past the limit of {} rules", rule_limit));
    }
    for (const JsonField& field : rules->items()) {
      const WhenRule rule = read_rule(field, axes);
      for (Combination& combination : combinations) {
        if (rule.applies_to(combination.parameters)) {
          combination.manifest.cover_with(field);
        }
      }
    }
  }
  return combinations;
}

std::string name_suffix(const std::vector<AxisValue>& parameters) {
  std::string suffix;
  for (const AxisValue& parameter : parameters) {
    suffix += fmt::format("+{}={}", parameter.axis, parameter.value);
  }
  return suffix;
}

}  // namespace kerndiff
