#include "harness/triage/bisect/difference.hpp"

#include "harness/case/inputs.hpp"
#include "harness/judge/arrangement.hpp"
#include "harness/judge/distance.hpp"
#include "harness/judge/output.hpp"
#include "harness/model/accuracy.hpp"
#include "harness/support/text.hpp"
#include "harness/sweep/sweep.hpp"

namespace kerndiff {
namespace {

constexpr std::uint64_t slice_size = 1 << 18;

std::vector<std::string> inputs_of(const Case& test_case, std::size_t index, std::size_t count) {
  std::vector<std::string> lines;
  for (const InputExcerpt& input : inputs_at(test_case, make_inputs(test_case), index, count)) {
    std::vector<std::string> decimal;
    for (std::size_t position = 0; position < input.values.size(); ++position) {
      decimal.push_back(to_decimal(input.values.type, input.values[position]));
    }
    lines.push_back(input.label + " = " +
                    (decimal.size() == 1 ? decimal_and_hex(input.values.type, input.values[0])
                                         : join(decimal, " ")));
  }
  return lines;
}

void locate(const Case& test_case, const BufferSpec& argument, std::size_t index,
            Difference& difference) {
  const bool is_ordered = !argument.rule.is_unordered();
  difference.element =
      is_ordered ? fmt::format("{}[{}]", argument.name, index) : "an element of " + argument.name;
  difference.inputs =
      inputs_of(test_case, index, argument.rule.is_elementwise() ? argument.count : 0);
}

struct Place {
  std::size_t argument = 0;
  std::size_t index = 0;
  Difference difference;
};

std::optional<Place> compare_launches(Executor& executor, const Case& test_case,
                                      const CaseRun& older, const CaseRun& newer) {
  const std::vector<Buffer> inputs = make_inputs(test_case);
  // Each is empty after a device fault.
  std::vector<Buffer> before =
      executor.execute(test_case, older.setting, older.code, inputs, {}).buffers;
  std::vector<Buffer> after =
      executor.execute(test_case, newer.setting, newer.code, inputs, {}).buffers;
  for (std::size_t argument = 0; argument < std::min(before.size(), after.size()); ++argument) {
    const BufferSpec& rules = test_case.buffers[argument];
    // Its last bits are no drift.
    if (rules.rule.has_terms()) {
      continue;
    }
    before[argument] = canonical_contents(rules, std::move(before[argument]));
    after[argument] = canonical_contents(rules, std::move(after[argument]));
    const ScalarType type = rules.type;
    for (std::size_t index = 0; index < before[argument].size(); ++index) {
      if (!same_value(type, before[argument][index], after[argument][index])) {
        return Place{argument,
                     index,
                     {.element = test_case.buffers[argument].name,
                      .first_value = decimal_and_hex(type, before[argument][index]),
                      .second_value = decimal_and_hex(type, after[argument][index])}};
      }
    }
  }
  return std::nullopt;
}

std::optional<Difference> compare_sweeps(Executor& executor, const Case& test_case,
                                         const CaseRun& older, const CaseRun& newer) {
  const std::vector<Output>& outputs = newer.result.verdict.outputs;
  // A result that may be anything is no drift, and only the judge knows which those are.
  if (std::ranges::any_of(outputs, [](const Output& one) { return one.accuracy->undefined > 0; })) {
    return std::nullopt;
  }
  const std::uint64_t count = outputs.at(0).accuracy->inputs;
  for (std::uint64_t first = 0; first < count; first += slice_size) {
    const Case slice = as_case(test_case, outputs[0], first, std::min(slice_size, count - first));
    if (std::optional<Place> place = compare_launches(executor, slice, older, newer)) {
      place->difference.inputs = {describe_input(test_case, outputs[0], first + place->index)};
      return place->difference;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string decimal_and_hex(ScalarType type, Bits bits) {
  return fmt::format("{} ({})", to_decimal(type, bits), to_hex(type, bits));
}

std::optional<Difference> first_wrong_value(const Case& test_case, const Verdict& verdict) {
  const auto output = std::ranges::find_if(
      verdict.outputs, [](const Output& one) { return !one.first_mismatches.empty(); });
  if (!is_failure(verdict.status) || output == verdict.outputs.end()) {
    return std::nullopt;
  }
  const Element& element = output->first_mismatches[0];
  Difference difference{.element = output->name,
                        .first_value = decimal_and_hex(output->type, element.got) +
                                       (element.never_written ? ", never written" : ""),
                        .second_value = decimal_and_hex(output->type, element.want)};
  if (const Accuracy* figures = output->accuracy.get()) {
    difference.inputs = {describe_input(*figures, figures->inputs_of_mismatches.at(0))};
  } else {
    const auto argument = std::ranges::find(test_case.buffers, output->name, &BufferSpec::name);
    locate(test_case, *argument, element.index, difference);
  }
  return difference;
}

std::optional<Difference> first_other_value(Executor& executor, const Case& test_case,
                                            const CaseRun& older, const CaseRun& newer) {
  if (older.result.verdict.outputs.empty() || newer.result.verdict.outputs.empty()) {
    return std::nullopt;
  }
  if (test_case.sweep) {
    return compare_sweeps(executor, test_case, older, newer);
  }
  std::optional<Place> place = compare_launches(executor, test_case, older, newer);
  if (!place) {
    return std::nullopt;
  }
  locate(test_case, test_case.buffers[place->argument], place->index, place->difference);
  return place->difference;
}

}  // namespace kerndiff
