#include <algorithm>
#include <memory>
#include <numeric>

#include "harness/case/tables/replay.hpp"
#include "harness/case/tables/sweep_inputs.hpp"
#include "harness/case/tables/sweep_source.hpp"
#include "harness/model/accuracy.hpp"
#include "harness/sweep/sweep.hpp"

namespace kerndiff {
namespace {

/// Starts with the inputs that gave `output`, in their order.
SweepInputs inputs_behind(const Sweep& sweep, const Output& output) {
  // A larger sample starts with the inputs of a smaller one.
  const Accuracy& figures = *output.accuracy;
  return {sweep, {figures.is_complete ? figures.inputs : 0, figures.inputs}};
}

/// Only a wrong sign of zero needs equal bits. Elsewhere those would pass for a missing tolerance.
Tolerance tolerance_of(const Output& wrong) {
  if (wrong.worst->ulp == 0) {
    return {};
  }
  const double limit = wrong.accuracy->broken_limit;
  switch (wrong.accuracy->broken_kind) {
    case Bound::Kind::absolute:
      return Tolerance::within(limit);
    case Bound::Kind::relative:
      return Tolerance::within(0, limit);
    default:
      return Tolerance::in_ulp(limit > 0 ? static_cast<std::uint64_t>(std::min(limit, 0x1p63)) : 0);
  }
}

/// A sweep of constants has its inputs in its source, so fewer of them need another source.
void keep_only_constants(Case& test_case, const SweepInputs& inputs, std::uint64_t first,
                         std::size_t count) {
  Sweep narrowed = *test_case.sweep;
  narrowed.replay.clear();
  for (std::uint64_t number = first; number < first + count; ++number) {
    std::vector<ValueRange>& ranges = narrowed.replay.emplace_back();
    for (const Bits bits : inputs.at(number)) {
      ranges.push_back({bits, bits});
    }
  }
  test_case.sweep = std::make_shared<const Sweep>(std::move(narrowed));
  write_sweep_source(test_case);
}

void add_operands(Case& test_case, const Sweep& sweep, const SweepInputs& inputs,
                  std::uint64_t first, std::size_t count) {
  std::vector<Buffer> contents;
  std::vector<Column> columns;
  contents.reserve(sweep.operands.size());
  for (const Operand& operand : sweep.operands) {
    Buffer& values = contents.emplace_back(Buffer::filled(operand.type, count));
    columns.push_back({operand.type, reinterpret_cast<std::byte*>(values.bytes.data())});
  }
  inputs.fill(first, count, columns);
  for (std::size_t position = 0; position < contents.size(); ++position) {
    test_case.buffers.push_back({.name = sweep.operands[position].name,
                                 .type = contents[position].type,
                                 .count = count,
                                 .input = contents[position]});
  }
}

}  // namespace

Case as_case(const Case& test_case, const Output& output, std::uint64_t first, std::size_t count) {
  const Sweep& sweep = *test_case.sweep;
  const SweepInputs inputs = inputs_behind(sweep, output);
  Case plain = test_case;
  for (const SweepOutput& one : sweep.outputs) {
    const bool is_wrong = one.name == output.name && output.mismatches > 0;
    const Rule rule{is_wrong ? tolerance_of(output) : Tolerance::in_ulp(all_bits(one.type))};
    plain.buffers.push_back({.name = one.name, .type = one.type, .count = count, .rule = rule});
  }
  Launch launch;
  if (sweep.is_constant) {
    keep_only_constants(plain, inputs, first, count);
  } else {
    add_operands(plain, sweep, inputs, first, count);
    // The kernel does not check its index.
    const auto threads = static_cast<std::uint32_t>(count);
    launch.block[0] = std::gcd(threads, 256U);
    launch.grid[0] = threads / launch.block[0];
  }
  plain.sweep.reset();
  plain.kernel = sweep_kernel;
  plain.steps = {{launch}};
  return plain;
}

std::string describe_input(const Case& test_case, const Output& output, std::uint64_t number) {
  const Sweep& sweep = *test_case.sweep;
  return describe_input(*output.accuracy,
                        spell_input(sweep.operands, inputs_behind(sweep, output).at(number)));
}

}  // namespace kerndiff
