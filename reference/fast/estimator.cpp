#include "reference/fast/estimator.hpp"

#include <algorithm>
#include <cfloat>
#include <numbers>
#include <vector>

#include "reference/exact/expression.hpp"
#include "reference/exact/functions.hpp"
#include "reference/fast/loops.hpp"

namespace kerndiff {
namespace fast {
namespace {

using Kind = Expression::Kind;

/// A block of values and their radii, wherever they are kept.
struct View {
  const double* values;
  const double* radii;
};

constexpr std::array<double, estimate_block> zeros{};

/// A part of an expression, with the memory to evaluate it.
struct Node {
  Kind kind;
  std::size_t argument;
  Comparison comparison;
  /// Whether its value becomes the expression's, but for the sign.
  bool is_result;
  /// Whether it is an element or a literal that is known to be exact and tame.
  bool is_exact = false;
  const Formula* formula = nullptr;
  bool keeps_radius = false;
  std::vector<Node> operands;
  std::vector<const double*> operand_values;
  /// A literal's is filled once. An element has none.
  std::unique_ptr<Estimates> scratch;
  View view{};
};

const Formula* find_formula(std::string_view name) {
  for (const auto table : {arithmetic_formulas(), elementary_formulas(), special_formulas()}) {
    if (const auto row = std::ranges::find(table, name, &Formula::name); row != table.end()) {
      return &*row;
    }
  }
  return nullptr;
}

Estimate constant(const Expression& expression) {
  if (expression.kind == Kind::pi) {
    return {std::numbers::pi, std::numbers::pi * DBL_EPSILON};
  }
  Real number(DBL_MANT_DIG);
  const bool exact = mpfr_strtofr(number, expression.text.c_str(), nullptr, 0, MPFR_RNDN) == 0;
  const double value = mpfr_get_d(number, MPFR_RNDN);
  if (std::isnormal(value)) {
    return {value, exact ? 0 : value * DBL_EPSILON};
  }
  return {value, exact && mpfr_zero_p(number) ? 0 : infinity};
}

std::optional<Node> compile(const Expression& expression, bool is_result) {
  Node node{expression.kind, expression.argument, expression.comparison, is_result};
  if (node.kind == Kind::index) {
    return std::nullopt;
  }
  if (node.kind == Kind::element) {
    node.is_exact = true;
    return node;
  }
  node.scratch = std::make_unique<Estimates>();
  if (node.kind == Kind::literal || node.kind == Kind::pi) {
    const Estimate estimate = constant(expression);
    node.scratch->values.fill(estimate.value);
    node.scratch->radii.fill(estimate.radius);
    node.is_exact = estimate.radius == 0 && is_tame(estimate.value);
  } else if (node.kind == Kind::call) {
    const std::string_view name = expression.function->name;
    node.formula = find_formula(name);
    if (node.formula == nullptr) {
      return std::nullopt;
    }
    node.keeps_radius = name == "unary -" || name == "fabs" || name == "abs";
  }
  for (const Expression& operand : expression.operands) {
    const bool is_branch = node.kind == Kind::choice && !node.operands.empty();
    std::optional<Node> compiled = compile(operand, is_result && (node.keeps_radius || is_branch));
    if (!compiled) {
      return std::nullopt;
    }
    node.operands.push_back(std::move(*compiled));
  }
  node.operand_values.resize(node.operands.size());
  return node;
}

/// How far the exact value can be, whatever kind of radius says so.
double reach(double value, double radius) {
  return radius < 0 ? std::fabs(value) * DBL_EPSILON : radius;
}

void compare(Comparison comparison, View left, View right, std::size_t count, Estimates* result) {
  const double less = comparison.less;
  const double equal = comparison.equal;
  const double greater = comparison.greater;
  const double unordered = comparison.unordered;
  double* __restrict values = result->values.data();
  double* __restrict radii = result->radii.data();
  for (std::size_t index = 0; index < count; ++index) {
    const double x = left.values[index];
    const double y = right.values[index];
    const double doubt = reach(x, left.radii[index]) + reach(y, right.radii[index]);
    values[index] = (x < y ? less : 0) + (x == y ? equal : 0) + (x > y ? greater : 0) +
                    (std::isunordered(x, y) ? unordered : 0);
    // Doubling covers the rounding of this test itself.
    const bool close = (doubt > 0) & (std::fabs(x - y) <= 2 * doubt);
    radii[index] = close | (doubt == infinity) ? infinity : 0;
  }
}

void choose(View condition, View chosen, View other, std::size_t count, Estimates* result) {
  double* __restrict values = result->values.data();
  double* __restrict radii = result->radii.data();
  for (std::size_t index = 0; index < count; ++index) {
    const double test = condition.values[index];
    const double doubt = condition.radii[index];
    const Estimate first{chosen.values[index], chosen.radii[index]};
    const Estimate second{other.values[index], other.radii[index]};
    const double radius = test != 0 ? first.radius : second.radius;
    values[index] = test != 0 ? first.value : second.value;
    radii[index] = (doubt <= 0) | (std::fabs(test) > doubt) ? radius : infinity;
  }
}

void require_exact(View operand, std::size_t count, double* radii) {
  for (std::size_t index = 0; index < count; ++index) {
    const bool exact = (operand.radii[index] == 0) & is_tame(operand.values[index]);
    const double radius = radii[index];
    radii[index] = exact ? radius : infinity;
  }
}

/// A further step could bring a number from beyond double's range back into it.
void distrust_extremes(std::size_t count, Estimates* result) {
  for (std::size_t index = 0; index < count; ++index) {
    const double size = std::fabs(result->values[index]);
    const double radius = result->radii[index];
    result->radii[index] = (size == 0) | (size == infinity) ? infinity : radius;
  }
}

/// One pass over an expression.
struct Evaluation {
  ScalarType type;
  Instructions instructions;
  std::span<const double* const> arguments;
  std::size_t count;

  void into(Node& node, Estimates& result) const {
    for (Node& operand : node.operands) {
      operand.view = view_of(operand);
    }
    const std::vector<Node>& operands = node.operands;
    if (node.kind == Kind::call) {
      call(node, result);
    } else if (node.kind == Kind::compare) {
      run_on<compare>(instructions, node.comparison, operands[0].view, operands[1].view, count,
                      &result);
    } else if (node.kind == Kind::choice) {
      run_on<choose>(instructions, operands[0].view, operands[1].view, operands[2].view, count,
                     &result);
    } else {
      const View leaf = view_of(node);
      std::copy_n(leaf.values, count, result.values.begin());
      std::copy_n(leaf.radii, count, result.radii.begin());
    }
  }

  View view_of(Node& node) const {
    if (node.kind == Kind::element) {
      return {arguments[node.argument], zeros.data()};
    }
    if (!node.operands.empty()) {
      into(node, *node.scratch);
    }
    return {node.scratch->values.data(), node.scratch->radii.data()};
  }

  void call(Node& node, Estimates& result) const {
    std::ranges::transform(node.operands, node.operand_values.begin(),
                           [](const Node& operand) { return operand.view.values; });
    node.formula->kernels[static_cast<std::size_t>(instructions)](
        {node.operand_values, count, result.values.data(), result.radii.data(), type,
         node.is_result});
    if (node.formula->saturates && !node.is_result) {
      run_on<distrust_extremes>(instructions, count, &result);
    }
    for (const Node& operand : node.operands) {
      if (node.keeps_radius) {
        std::copy_n(operand.view.radii, count, result.radii.begin());
      } else if (!operand.is_exact) {
        run_on<require_exact>(instructions, operand.view, count, result.radii.data());
      }
    }
  }
};

std::size_t arguments_of(const Node& node) {
  std::size_t count = node.kind == Kind::element ? node.argument + 1 : 0;
  for (const Node& operand : node.operands) {
    count = std::max(count, arguments_of(operand));
  }
  return count;
}

}  // namespace
}  // namespace fast

struct Estimator::State {
  fast::Node root;
  ScalarType type;
  Instructions instructions;
  std::vector<const double*> run_arguments;
  alignas(64) std::array<double, estimate_block> run_values;
};

Instructions best_instructions() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return Instructions::avx2;
  }
#endif
  return Instructions::portable;
}

std::optional<Estimator> Estimator::of(const Expression& expression, ScalarType type,
                                       Instructions instructions) {
  std::optional<fast::Node> root = fast::compile(expression, /*is_result=*/true);
  if (!root) {
    return std::nullopt;
  }
  auto state = std::make_unique<State>(std::move(*root), is_float(type) ? type : ScalarType::f64,
                                       instructions);
  state->run_arguments.assign(fast::arguments_of(state->root), state->run_values.data());
  return Estimator(std::move(state));
}

Estimator::Estimator(std::unique_ptr<State> state) : state_(std::move(state)) {}
Estimator::Estimator(Estimator&&) noexcept = default;
Estimator& Estimator::operator=(Estimator&&) noexcept = default;
Estimator::~Estimator() = default;

void Estimator::estimate(std::span<const double* const> operands, std::size_t count,
                         Estimates& result) {
  fast::Evaluation{state_->type, state_->instructions, operands, count}.into(state_->root, result);
}

void Estimator::estimate_run(double first, double step, std::size_t count, Estimates& result) {
  for (int index = 0; index < static_cast<int>(count); ++index) {
    state_->run_values[index] = first + index * step;
  }
  state_->run_values[0] = first;
  estimate(state_->run_arguments, count, result);
}

}  // namespace kerndiff
