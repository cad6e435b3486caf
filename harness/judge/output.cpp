#include "harness/judge/output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "harness/judge/arrangement.hpp"
#include "harness/judge/distance.hpp"
#include "harness/judge/rounding.hpp"
#include "harness/model/accuracy.hpp"
#include "harness/model/ignored.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t mismatches_kept = 8;
constexpr std::size_t short_buffer = 8;
constexpr std::size_t fields_shown = 16;

/// A sum's last bits may differ from one launch to the next, so only its being right counts.
std::string digest_of(const BufferSpec& argument, const ExpectedBuffer& expected, Buffer values) {
  for (std::size_t index = 0; index < expected.allowed.size(); ++index) {
    const bool is_right = accepts(argument.rule, expected, index, values[index]);
    values.set(index, expected.values[index] ^ (is_right ? 0 : top_bit(values.type)));
  }
  return digest(canonical_contents(argument, std::move(values)).bytes);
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
  if (!is_float(output.type) || !worst.ulp || output.rule.is_exact_at(worst.index)) {
    return "";
  }
  if (worst.allowed) {
    return fmt::format(" ({:.3g} off, where its terms allow {:.3g})",
                       absolute_error(output.type, worst.got, worst.want), *worst.allowed);
  }
  if (*worst.ulp == 0) {
    return " (the sign of zero)";
  }
  return output.suggestion.empty() ? "" : fmt::format(" ({} ulp off)", *worst.ulp);
}

/// Names the records in the place of the worst element. What no one wrote is no record.
void name_strays(const BufferSpec& argument, const ExpectedBuffer& expected, const Buffer& arranged,
                 const Buffer& input, Output& output) {
  const std::size_t length = argument.rule.unordered_record;
  const std::size_t start = output.worst->index / length * length;
  const IgnoredBits ignored(argument);
  bool is_wanted = false;
  bool is_written = argument.has_input();
  Buffer missing = Buffer::filled(argument.type, length);
  Buffer surplus = missing;
  for (std::size_t index = start; index < start + length; ++index) {
    const Bits kept = ~ignored.at(index);
    missing.set(index - start, expected.values[index] & kept);
    surplus.set(index - start, arranged[index] & kept);
    is_wanted = is_wanted || (expected.is_written(index) && !ignored.covers(index));
    is_written = is_written || ((arranged[index] ^ input[index]) & kept) != 0;
  }
  output.missing = is_wanted ? missing : Buffer{};
  output.surplus = is_written ? surplus : Buffer{};
}

/// No tolerance would help there.
bool misses_exact_element(const Rule& rule, const Buffer& got, const Buffer& want) {
  for (std::size_t index = 0; !rule.exact.empty() && index < got.size(); ++index) {
    if (got[index] != want[index] && rule.is_exact_at(index)) {
      return true;
    }
  }
  return false;
}

void explain_worst(const Case& test_case, std::size_t position, const ExpectedBuffer& expected,
                   const Arrangement& arranged, std::span<const Buffer> inputs, Output& output) {
  const BufferSpec& argument = test_case.buffers[position];
  output.inputs_of_worst = inputs_at(test_case, inputs, output.worst->index,
                                     argument.rule.is_elementwise() ? arranged.values.size() : 0);
  if (output.mismatches > 0 && arranged.has_strays) {
    name_strays(argument, expected, arranged.values, inputs[position], output);
  }
  if (output.mismatches > 0 && expected.is_output && !output.worst->never_written &&
      !misses_exact_element(argument.rule, arranged.values, expected.values)) {
    output.suggestion = suggest_tolerance(argument.rule, arranged.values, expected);
  }
}

std::string describe_strays(const Output& output) {
  if (output.missing.bytes.empty()) {
    return fmt::format("{} has a surplus {}", output.name, spell_record(output.surplus));
  }
  return fmt::format("{} lacks {}{}", output.name, spell_record(output.missing),
                     output.surplus.bytes.empty()
                         ? ""
                         : fmt::format(", and has a surplus {}", spell_record(output.surplus)));
}

}  // namespace

std::string spell_record(const Buffer& record) {
  std::vector<std::string> fields;
  for (std::size_t index = 0; index < std::min(record.size(), fields_shown); ++index) {
    fields.push_back(to_decimal(record.type, record[index]));
  }
  return record.size() == 1 ? fields[0]
                            : fmt::format("({}{})", join(fields, ", "),
                                          record.size() > fields_shown ? ", ..." : "");
}

bool has_strays(const Output& output) {
  return !output.missing.bytes.empty() || !output.surplus.bytes.empty();
}

std::vector<InputExcerpt> inputs_at(const Case& test_case, std::span<const Buffer> inputs,
                                    std::size_t index, std::size_t count) {
  std::vector<InputExcerpt> excerpts;
  for (std::size_t position = 0; position < inputs.size(); ++position) {
    const BufferSpec& argument = test_case.buffers[position];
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
  const BufferSpec& argument = test_case.buffers[position];
  const ScalarType type = argument.type;
  Output output{.name = argument.name,
                .type = type,
                .is_output = expected.is_output,
                .rule = argument.rule,
                .digest = digest_of(argument, expected, got)};
  const IgnoredBits ignored(argument);
  const Arrangement arranged = arrange(argument, expected, got);
  for (std::size_t index = 0; index < got.size(); ++index) {
    const std::optional<double> allowed = expected.allowed_at(index);
    output.ignored += ignored.at(index) != 0 ? 1 : 0;
    if (ignored.covers(index) || std::isinf(allowed.value_or(0))) {
      continue;
    }
    const Bits have = arranged.values[index];
    const Bits want = expected.values[index];
    const ExactValue* exact = expected.exact_at(index);
    // What is exact, or should be left alone, gets no tolerance, not even for the kind of NaN.
    const bool is_computed =
        expected.is_output && expected.is_written(index) && !argument.rule.is_exact_at(index);
    output.checked += expected.is_written(index) ? 1 : 0;
    if (exact != nullptr && !is_nan(type, have) && !is_nan(type, want)) {
      output.max_ulp_exact =
          std::max(output.max_ulp_exact.value_or(0), exact_ulp_error(type, have, want, *exact));
    }
    if (is_computed ? !same_value(type, have, want) : have != want) {
      const bool never_written =
          !argument.has_input() && ((have ^ inputs[position][index]) & ~ignored.at(index)) == 0;
      record(output, {index, have, want, ulp_distance(type, have, want), never_written, allowed},
             !is_computed || !accepts(argument.rule, expected, index, have));
    }
  }
  if (output.worst) {
    explain_worst(test_case, position, expected, arranged, inputs, output);
  }
  return output;
}

std::string describe_mismatch(const Output& output) {
  const Element& worst = *output.worst;
  const std::string element = fmt::format("{}[{}]", output.name, worst.index);
  const auto spell = output.rule.is_exact_at(worst.index) ? to_hex : to_decimal;
  const std::string got = spell(output.type, worst.got);
  const std::string want = spell(output.type, worst.want);
  std::string text;
  if (!output.is_output) {
    text = fmt::format("{} is no output, but was changed from {} to {}", element, want, got);
  } else if (has_strays(output)) {
    text = describe_strays(output);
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
  return output.is_output ? describe(output.rule) : "unchanged";
}

}  // namespace kerndiff
