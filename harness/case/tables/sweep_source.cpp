#include "harness/case/tables/sweep_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/case/tables/sweep_inputs.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// A literal where the language has one, so that the front end may fold it too.
std::string constant(ScalarType type, Bits bits) {
  const std::string hex = to_hex(type, bits);
  const double value = to_double(type, bits);
  switch (type) {
    case ScalarType::f16:
      return fmt::format("__ushort_as_half({})", hex);
    case ScalarType::bf16:
      return fmt::format("__ushort_as_bfloat16({})", hex);
    case ScalarType::f32:
      return std::isfinite(value) ? fmt::format("{:.8e}f", value)
                                  : fmt::format("__uint_as_float({}u)", hex);
    case ScalarType::f64:
      return std::isfinite(value) ? fmt::format("{:.16e}", value)
                                  : fmt::format("__longlong_as_double((long long){}ull)", hex);
    default:
      return fmt::format("({}){}ull", cuda_name(type), hex);
  }
}

std::string includes(const Sweep& sweep) {
  std::string text;
  for (const ScalarTraits& row : scalar_types) {
    if (!row.cuda_header.empty() &&
        (std::ranges::count(sweep.operands, row.type, &Operand::type) > 0 ||
         std::ranges::count(sweep.outputs, row.type, &SweepOutput::type) > 0)) {
      text += fmt::format("#include <{}>\n", row.cuda_header);
    }
  }
  return text + sweep.prelude;
}

/// One line that gives the operands `values`, and stores the outputs at `index`.
std::string one_input(const Sweep& sweep, std::span<const std::string> values,
                      std::string_view index) {
  std::string line = "  {";
  for (std::size_t position = 0; position < values.size(); ++position) {
    const Operand& operand = sweep.operands[position];
    line +=
        fmt::format(" const {} {} = {};", cuda_name(operand.type), operand.name, values[position]);
  }
  for (const SweepOutput& output : sweep.outputs) {
    line += fmt::format(" {} {};", cuda_name(output.type), output.name);
  }
  line += fmt::format(" {};", sweep.statement);
  for (const SweepOutput& output : sweep.outputs) {
    line += fmt::format(" kerndiff_{0}[{1}] = {0};", output.name, index);
  }
  return line + " }\n";
}

std::string constant_body(const Sweep& sweep) {
  const SweepInputs inputs(sweep, {});
  std::string body;
  for (std::uint64_t index = 0; index < inputs.count(); ++index) {
    std::vector<std::string> values;
    for (const Bits bits : inputs.at(index)) {
      values.push_back(constant(sweep.operands[values.size()].type, bits));
    }
    body += one_input(sweep, values, std::to_string(index));
  }
  return body;
}

}  // namespace

void write_sweep_source(Case& test_case) {
  const Sweep& sweep = *test_case.sweep;
  std::vector<std::string> parameters;
  for (const SweepOutput& output : sweep.outputs) {
    parameters.push_back(fmt::format("{}* kerndiff_{}", cuda_name(output.type), output.name));
  }
  std::string body;
  if (sweep.is_constant) {
    body = constant_body(sweep);
  } else {
    std::vector<std::string> loads;
    for (const Operand& operand : sweep.operands) {
      parameters.push_back(
          fmt::format("const {}* kerndiff_{}", cuda_name(operand.type), operand.name));
      loads.push_back(fmt::format("kerndiff_{}[kerndiff]", operand.name));
    }
    body = "  const unsigned kerndiff = blockIdx.x * blockDim.x + threadIdx.x;\n" +
           one_input(sweep, loads, "kerndiff");
  }
  test_case.source().text =
      fmt::format("{}extern \"C\" __global__ void {}({}) {{\n{}}}\n", includes(sweep), sweep_kernel,
                  join(parameters, ", "), body);
  test_case.hash = digest(test_case.hash + test_case.source().text);
}

}  // namespace kerndiff
