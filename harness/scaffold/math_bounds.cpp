#include "harness/scaffold/math_bounds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/case/manifest.hpp"
#include "harness/case/suite.hpp"
#include "harness/case/tables/table.hpp"
#include "harness/model/sweep.hpp"
#include "harness/support/text.hpp"
#include "reference/exact/expression.hpp"

namespace kerndiff {
namespace {

std::vector<Case> math_rows() {
  std::vector<Case> rows;
  for (const char* name : {"math/f32.json", "math/f64.json"}) {
    const Path path = built_in_suite() / name;
    const JsonFile file(path, manifest_size_limit);
    std::ranges::move(read_table(file.root(), path), std::back_inserter(rows));
  }
  return rows;
}

double value_at(const Formula& formula, const Sweep& row, std::span<const double> operands) {
  std::vector<BufferSpec> arguments;
  std::vector<Buffer> inputs;
  for (const Operand& operand : row.operands) {
    inputs.push_back(Buffer::filled(ScalarType::f64, 1));
    inputs.back().set(0, from_double(ScalarType::f64, operands[arguments.size()]));
    arguments.push_back({operand.name, ScalarType::f64, true, 1, inputs.back()});
  }
  const Expression expression = parse_expression(formula.text, arguments, 1);
  return to_double(ScalarType::f64,
                   evaluate_expression(expression, inputs, ScalarType::f64, 1).values[0]);
}

/// False if the row sets no limit at these operands.
bool widen_to(const Sweep& row, std::span<const double> operands, MathBound& widest) {
  for (const Bound& bound : row.outputs[0].bounds) {
    if (!bound.where.text.empty() && value_at(bound.where, row, operands) == 0) {
      continue;
    }
    if (bound.kind == Bound::Kind::none || bound.kind == Bound::Kind::undefined) {
      return false;
    }
    const double limit = value_at(bound.limit, row, operands);
    if (bound.kind == Bound::Kind::ulp) {
      widest.ulp = std::max(widest.ulp, static_cast<std::uint64_t>(std::min(limit, 0x1p40)));
    } else {
      double& margin = bound.kind == Bound::Kind::absolute ? widest.absolute : widest.relative;
      margin = std::max(margin, limit);
    }
    if (bound.before.empty()) {
      return true;
    }
  }
  return false;
}

}  // namespace

DocumentedBounds documented_bounds(std::span<const MathUse> uses, bool is_fast_math) {
  DocumentedBounds found;
  for (const MathUse& use : uses) {
    static const std::vector<Case> rows = math_rows();
    const std::string ending = '/' + use.function + (is_fast_math ? "+fast" : "");
    const auto row =
        std::ranges::find_if(rows, [&](const Case& one) { return one.name.ends_with(ending); });
    MathBound widest{use.function};
    bool is_bounded = true;
    for (const std::vector<double>& operands : use.extremes) {
      is_bounded = row != rows.end() && row->sweep->operands.size() == operands.size() &&
                   widen_to(*row->sweep, operands, widest) && is_bounded;
    }
    if (widest.ulp != 0 || widest.absolute != 0 || widest.relative != 0) {
      found.bounds.push_back(widest);
    }
    if (!is_bounded) {
      found.unbounded.push_back(use.function);
    }
  }
  return found;
}

std::string describe(const MathBound& bound) {
  std::vector<std::string> limits;
  if (bound.ulp != 0) {
    limits.push_back(fmt::format("{} ulp", bound.ulp));
  }
  if (bound.absolute != 0) {
    limits.push_back(fmt::format("{:.2g}", bound.absolute));
  }
  if (bound.relative != 0) {
    limits.push_back(fmt::format("{:.2g} of its value", bound.relative));
  }
  return fmt::format("{} by {}", bound.function, join(limits, " or "));
}

}  // namespace kerndiff
