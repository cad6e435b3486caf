#include "harness/case/tables/replay.hpp"

#include <cmath>

#include "harness/case/tables/sweep_inputs.hpp"
#include "harness/case/tables/sweep_source.hpp"
#include "harness/model/numeral.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::uint64_t most_constants = 1024;

ValueRange read_range(ScalarType type, std::string_view text) {
  const auto read = [&](std::string_view end) {
    return parse_numeral(type, std::string(trim(end)));
  };
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) {
    return {read(text), read(text)};
  }
  const ValueRange range{read(text.substr(0, dots)), read(text.substr(dots + 2))};
  if (!is_ordered(type, range)) {
    throw Error("the two ends of a range must be numbers, and the low one first");
  }
  return range;
}

std::vector<ValueRange> read_input(const Sweep& sweep, std::string_view input) {
  const std::vector<std::string_view> items = split(input, ',');
  if (items.size() != sweep.operands.size()) {
    throw Error("it takes {}, not {}", counted(sweep.operands.size(), "operand"), items.size());
  }
  std::vector<ValueRange> ranges;
  for (const Operand& operand : sweep.operands) {
    ranges.push_back(read_range(operand.type, items[ranges.size()]));
  }
  return ranges;
}

}  // namespace

bool is_ordered(ScalarType type, const ValueRange& range) {
  if (!is_float(type)) {
    return to_integer(type, range.first) <= to_integer(type, range.last);
  }
  return to_double(type, range.first) <= to_double(type, range.last) &&
         (range.first != 0 || range.last != top_bit(type));
}

void replay_inputs(Case& test_case, std::span<const std::string> inputs) {
  if (!test_case.sweep) {
    throw Error("--input is for math functions, and {} has its inputs in {}", test_case.name,
                test_case.manifest.string());
  }
  Sweep sweep = *test_case.sweep;
  std::string spelled;
  for (const std::string& input : inputs) {
    try {
      sweep.replay.push_back(read_input(sweep, input));
      spelled += spell_ranges(sweep.operands, sweep.replay.back()) + '\n';
    } catch (const Error& error) {
      throw Error("--input {}: for {}, {}", shortened(input, 80), test_case.name, error.what());
    }
  }
  const std::uint64_t limit = sweep.is_constant ? most_constants : sweep_size_limit;
  if (SweepInputs(sweep, {}).count() > limit) {
    throw Error("--input: that is past the limit of {} inputs for {}", limit, test_case.name);
  }
  test_case.hash = digest(test_case.hash + spelled);
  test_case.sweep = std::make_shared<const Sweep>(std::move(sweep));
  write_sweep_source(test_case);
}

std::vector<std::string> replayed_inputs(const Case& test_case) {
  std::vector<std::string> inputs;
  if (const Sweep* sweep = test_case.sweep.get()) {
    for (const std::vector<ValueRange>& ranges : sweep->replay) {
      inputs.push_back(spell_ranges(sweep->operands, ranges));
    }
  }
  return inputs;
}

std::string spell_value(ScalarType type, Bits bits) {
  if (is_nan(type, bits)) {
    return to_hex(type, bits);
  }
  const double value = to_double(type, bits);
  return is_float(type) && std::isfinite(value) && value != 0 ? fmt::format("{:a}", value)
                                                              : to_decimal(type, bits);
}

std::string spell_ranges(std::span<const Operand> operands, std::span<const ValueRange> ranges) {
  std::vector<std::string> values;
  for (const auto [first, last] : ranges) {
    const ScalarType type = operands[values.size()].type;
    values.push_back(spell_value(type, first) +
                     (last == first ? "" : ".." + spell_value(type, last)));
  }
  return join(values, ",");
}

std::string spell_input(std::span<const Operand> operands, std::span<const Bits> input) {
  std::vector<ValueRange> ranges;
  for (const Bits bits : input) {
    ranges.push_back({bits, bits});
  }
  return spell_ranges(operands, ranges);
}

}  // namespace kerndiff
