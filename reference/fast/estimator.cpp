#include "reference/fast/estimator.hpp"

#include <algorithm>
#include <cfloat>

#include "reference/fast/loops.hpp"
#include "reference/fast/node.hpp"
#include "reference/fast/runs.hpp"

namespace kerndiff {
namespace fast {
namespace {

using Kind = Expression::Kind;

constexpr std::array<double, estimate_block> zeros{};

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
    radii[index] = (close | (doubt == infinity)) ? infinity : 0;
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
    radii[index] = ((doubt <= 0) | (std::fabs(test) > doubt)) ? radius : infinity;
  }
}

void require_exact(View operand, std::size_t count, double* radii) {
  for (std::size_t index = 0; index < count; ++index) {
    const bool exact = (operand.radii[index] == 0) & is_tame(operand.values[index]);
    const double radius = radii[index];
    radii[index] = exact ? radius : infinity;
  }
}

/// The sign of a NaN that was computed is the exact tier's to choose.
void require_number(View operand, std::size_t count, double* radii) {
  for (std::size_t index = 0; index < count; ++index) {
    const double radius = radii[index];
    radii[index] = std::isnan(operand.values[index]) ? infinity : radius;
  }
}

/// A further step could bring a number from beyond double's range back into it.
void distrust_extremes(std::size_t count, Estimates* result) {
  for (std::size_t index = 0; index < count; ++index) {
    const double size = std::fabs(result->values[index]);
    const double radius = result->radii[index];
    result->radii[index] = ((size == 0) | (size == infinity)) ? infinity : radius;
  }
}

/// The operand of a run, which is written out only if a step has no shortcut.
struct Sequence {
  double first;
  double step;
  double* values;
  bool is_written = false;
};

void write_out(Sequence sequence, int count) {
  for (int index = 0; index < count; ++index) {
    sequence.values[index] = sequence.first + index * sequence.step;
  }
  // The sum loses the sign of a zero.
  sequence.values[0] = sequence.first;
}

/// One pass over an expression.
struct Evaluation {
  ScalarType type;
  Instructions instructions;
  std::span<const double* const> arguments;
  std::size_t count;
  Sequence* sequence = nullptr;

  void into(Node& node, Estimates& result) const {
    result.is_uniform = false;
    if (take_shortcut(node, result)) {
      return;
    }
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

  bool take_shortcut(const Node& node, Estimates& result) const {
    const Shortcut shortcut = node.method ? node.method->formula->shortcut : nullptr;
    return shortcut != nullptr && sequence != nullptr && count == estimate_block &&
           node.is_result && node.operands[0].kind == Kind::element &&
           shortcut({sequence->first, sequence->step, *node.method, result});
  }

  View view_of(Node& node) const {
    if (node.kind == Kind::element) {
      if (sequence != nullptr && !std::exchange(sequence->is_written, true)) {
        run_on<write_out>(instructions, *sequence, static_cast<int>(count));
      }
      return {arguments[node.argument], zeros.data()};
    }
    if (!node.operands.empty()) {
      into(node, *node.scratch);
      node.scratch->spread();
    }
    return {node.scratch->values.data(), node.scratch->radii.data()};
  }

  void call(Node& node, Estimates& result) const {
    std::ranges::transform(node.operands, node.operand_values.begin(),
                           [](const Node& operand) { return operand.view.values; });
    (*node.method)({node.operand_values, count, result.values.data(), result.radii.data(), type,
                    node.is_result});
    if (node.method->formula->range == Range::saturating && !node.is_result) {
      run_on<distrust_extremes>(instructions, count, &result);
    }
    for (const Node& operand : node.operands) {
      if (node.keeps_radius) {
        std::copy_n(operand.view.radii, count, result.radii.begin());
      } else if (!operand.is_exact) {
        run_on<require_exact>(instructions, operand.view, count, result.radii.data());
      }
    }
    if (node.reads_sign && !node.operands.back().is_exact) {
      run_on<require_number>(instructions, node.operands.back().view, count, result.radii.data());
    }
  }
};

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
  std::optional<fast::Node> root = fast::compile(expression, instructions);
  if (!root) {
    return std::nullopt;
  }
  auto state = std::make_unique<State>(
      State{std::move(*root), is_float(type) ? type : ScalarType::f64, instructions});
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
  fast::Sequence sequence{first, step, state_->run_values.data()};
  fast::Evaluation{state_->type, state_->instructions, state_->run_arguments, count, &sequence}
      .into(state_->root, result);
}

}  // namespace kerndiff
