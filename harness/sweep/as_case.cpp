#include "harness/sweep/as_case.hpp"

#include <numeric>

#include "harness/case/tables/sweep_source.hpp"

namespace kerndiff {

SweepInputs inputs_behind(const Sweep& sweep, const Accuracy& figures) {
  // A larger sample starts with the inputs of a smaller one.
  return {sweep, {figures.is_complete ? figures.inputs : 0, figures.inputs}};
}

Case slice_of_sweep(const Case& test_case, const Accuracy& figures, std::uint64_t first,
                    std::size_t count) {
  const Sweep& sweep = *test_case.sweep;
  const SweepInputs inputs = inputs_behind(sweep, figures);
  Case slice = test_case;
  slice.sweep.reset();
  slice.kernel = sweep_kernel;
  slice.steps = {{Launch{}}};
  for (const SweepOutput& output : sweep.outputs) {
    slice.buffers.push_back({.name = output.name,
                             .type = output.type,
                             .count = sweep.is_constant ? inputs.count() : count});
  }
  if (sweep.is_constant) {
    return slice;
  }
  // The kernel does not check its index.
  const auto threads = static_cast<std::uint32_t>(count);
  slice.steps[0].launch.block[0] = std::gcd(threads, 256U);
  slice.steps[0].launch.grid[0] = threads / slice.steps[0].launch.block[0];
  std::vector<Buffer> operands;
  for (const Operand& operand : sweep.operands) {
    operands.push_back(Buffer::filled(operand.type, count));
  }
  std::vector<Column> columns;
  for (Buffer& operand : operands) {
    columns.push_back({operand.type, reinterpret_cast<std::byte*>(operand.bytes.data())});
  }
  inputs.fill(first, count, columns);
  for (std::size_t position = 0; position < operands.size(); ++position) {
    slice.buffers.push_back({.name = sweep.operands[position].name,
                             .type = operands[position].type,
                             .count = count,
                             .input = operands[position]});
  }
  return slice;
}

}  // namespace kerndiff
