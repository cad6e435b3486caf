#include "harness/judge/output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "harness/judge/accuracy.hpp"
#include "harness/judge/distance.hpp"
#include "harness/judge/rounding.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t mismatches_kept = 8;
constexpr std::size_t short_buffer = 8;

/// Equal for buffers that differ only in which NaNs they hold.
std::string digest_of(Buffer values) {
  for (std::size_t index = 0; is_float(values.type) && index < values.size(); ++index) {
    if (is_nan(values.type, values[index])) {
      values.set(index, all_bits(values.type));
    }
  }
  return digest(values.bytes);
}

std::uint64_t badness(const Element& element) {
  return element.ulp.value_or(std::numeric_limits<std::uint64_t>::max());
}

/// Takes an element that differs from its expected value into the output's figures.
void record(Output& output, const Element& element, bool is_mismatch) {
  if (output.max_ulp) {
    output.max_ulp = element.ulp ? std::max(output.max_ulp, element.ulp) : std::nullopt;
  }
  const bool is_first_mismatch = is_mismatch && output.mismatches == 0;
  const bool competes = is_mismatch || output.mismatches == 0;
  if (!output.worst || is_first_mismatch ||
      (competes && badness(element) > badness(*output.worst))) {
    output.worst = element;
  }
  if (is_mismatch && output.mismatches++ < mismatches_kept) {
    output.first_mismatches.push_back(element);
  }
}

std::string describe_gap(const Output& output) {
  const Element& worst = *output.worst;
  if (!is_float(output.type) || !worst.ulp) {
    return "";
  }
  if (*worst.ulp == 0) {
    return " (the sign of zero)";
  }
  return output.suggestion.empty() ? "" : fmt::format(" ({} ulp off)", *worst.ulp);
}

}  // namespace

std::vector<InputExcerpt> inputs_at(const Case& test_case, std::span<const Buffer> inputs,
                                    std::size_t index, std::size_t count) {
  std::vector<InputExcerpt> excerpts;
  for (std::size_t position = 0; position < inputs.size(); ++position) {
    const Argument& argument = test_case.arguments[position];
    if (!argument.has_input()) {
      continue;
    }
    if (argument.count <= short_buffer) {
      excerpts.push_back({argument.name, inputs[position]});
    } else if (argument.count == count) {
      Buffer element = Buffer::filled(argument.type, 1);
      element.set(0, inputs[position][index]);
      excerpts.push_back({fmt::format("{}[{}]", argument.name, index), std::move(element)});
    }
  }
  return excerpts;
}

Output judge_output(const Case& test_case, std::size_t position, const ExpectedBuffer& expected,
                    const Buffer& got, std::span<const Buffer> inputs) {
  const Argument& argument = test_case.arguments[position];
  const ScalarType type = argument.type;
  Output output{.name = argument.name,
                .type = type,
                .is_output = expected.is_output,
                .rule = argument.tolerance,
                .digest = digest_of(got)};
  for (std::size_t index = 0; index < got.size(); ++index) {
    const Bits have = got[index];
    const Bits want = expected.values[index];
    const ExactValue* exact = expected.exact_at(index);
    // What the kernel should leave alone gets no tolerance, not even for the kind of NaN.
    const bool is_computed = expected.is_output && expected.is_written(index);
    output.checked += expected.is_written(index) ? 1 : 0;
    if (exact != nullptr && !is_nan(type, have) && !is_nan(type, want)) {
      output.max_ulp_exact =
          std::max(output.max_ulp_exact.value_or(0), exact_ulp_error(type, have, want, *exact));
    }
    if (is_computed ? !same_value(type, have, want) : have != want) {
      const bool never_written = !argument.has_input() && have == inputs[position][index];
      record(output, {index, have, want, ulp_distance(type, have, want), never_written},
             !is_computed || !accepts(argument.tolerance, type, have, want, exact));
    }
  }
  if (output.worst) {
    output.inputs_of_worst = inputs_at(test_case, inputs, output.worst->index, got.size());
  }
  if (output.mismatches > 0 && expected.is_output && !output.worst->never_written) {
    output.suggestion = suggest_tolerance(got, expected);
  }
  return output;
}

std::string describe_mismatch(const Output& output) {
  const Element& worst = *output.worst;
  const std::string element = fmt::format("{}[{}]", output.name, worst.index);
  const std::string got = to_decimal(output.type, worst.got);
  const std::string want = to_decimal(output.type, worst.want);
  std::string text;
  if (!output.is_output) {
    text = fmt::format("{} is no output, but was changed from {} to {}", element, want, got);
  } else if (worst.never_written) {
    text = fmt::format("{} was never written, and should be {}", element, want);
  } else {
    text = fmt::format("{} is {}, not {}{}", element, got, want, describe_gap(output));
  }
  if (output.mismatches > 1) {
    text += fmt::format("; {} elements are wrong", output.mismatches);
  }
  if (!output.suggestion.empty()) {
    text += fmt::format("; if that is close enough, write \"tolerance\": {}", output.suggestion);
  }
  return text;
}

std::string describe_rule(const Output& output) {
  if (output.accuracy) {
    std::vector<std::string> rules;
    for (const BoundFigures& bound : output.accuracy->bounds) {
      rules.push_back(bound.rule + (bound.where.empty() ? "" : " where " + bound.where));
    }
    return join(rules, "; else ");
  }
  if (!output.is_output) {
    return "unchanged";
  }
  const Tolerance& rule = output.rule;
  switch (rule.kind) {
    case Tolerance::Kind::equal_bits:
      return "equal bits";
    case Tolerance::Kind::ulp:
      return fmt::format("{} ulp", rule.ulp);
    case Tolerance::Kind::absolute_relative:
      return fmt::format("abs {} + rel {}", rule.absolute, rule.relative);
    case Tolerance::Kind::sum:
      return "sum in any order";
  }
  return {};
}

}  // namespace kerndiff
