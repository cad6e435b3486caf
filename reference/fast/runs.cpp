#include "reference/fast/runs.hpp"

#include <algorithm>
#include <bit>

#include "reference/fast/loops.hpp"

namespace kerndiff::fast {
namespace {

constexpr int length = estimate_block;
constexpr int terms = 6;

/// Indexes in a run. The polynomial goes through the first six, which are the zeros of a Chebyshev
/// polynomial. It is checked at the others, where that one peaks and so its own error does.
constexpr std::array nodes{17, 150, 379, 644, 873, 1006, 0, 69, 256, 767, 954, 1023};
static_assert(nodes.back() == length - 1);

using AtNodes = std::array<double, nodes.size()>;

/// Coefficients, the constant first.
using Polynomial = std::array<double, terms>;

/// For each node, the polynomial that is 1 there and 0 at the other five.
constexpr auto lagrange_basis = [] {
  std::array<Polynomial, terms> basis{};
  for (int node = 0; node < terms; ++node) {
    Polynomial& product = basis[node];
    product[0] = 1;
    for (int other = 0; other < terms; ++other) {
      for (int power = terms - 1; power >= 0 && other != node; --power) {
        const double shifted = power > 0 ? product[power - 1] : 0;
        product[power] = (shifted - nodes[other] * product[power]) / (nodes[node] - nodes[other]);
      }
    }
  }
  return basis;
}();

/// Fits the differences from the first value, which are small, and so are their rounding errors.
Polynomial fit(const AtNodes& values) {
  Polynomial polynomial{};
  for (int node = 1; node < terms; ++node) {
    for (int power = 0; power < terms; ++power) {
      polynomial[power] += (values[node] - values[0]) * lagrange_basis[node][power];
    }
  }
  polynomial[0] += values[0];
  return polynomial;
}

double horner(const Polynomial& polynomial, double x) {
  double sum = polynomial.back();
  for (int power = terms - 2; power >= 0; --power) {
    sum = sum * x + polynomial[power];
  }
  return sum;
}

void tabulate(Polynomial polynomial, double radius, Estimates* result) {
  for (int index = 0; index < length; ++index) {
    result->values[index] = horner(polynomial, index);
    result->radii[index] = radius;
  }
}

bool is_constant(const AtNodes& values, const AtNodes& radii) {
  const auto is_same = [&](double value) {
    return std::isnan(value) ? std::isnan(values[0])
                             : std::bit_cast<Bits>(value) == std::bit_cast<Bits>(values[0]);
  };
  return std::ranges::all_of(values, is_same) &&
         std::ranges::all_of(radii, [&](double radius) { return radius == radii[0]; });
}

/// One radius serves the whole run, so it would be loose next to a zero. The lower limit keeps the
/// coefficients from underflowing.
bool is_level(const AtNodes& values, const AtNodes& radii) {
  const double size = std::fabs(values[0]);
  const auto is_near = [&](double value) { return std::fabs(value - values[0]) <= size / 4; };
  return size > 0x1p-880 && std::ranges::all_of(values, is_near) && std::ranges::min(radii) > 0;
}

constexpr int side = 32;
static_assert(side * side == length);

/// The first of each row of a run, then the offsets within a row.
using Angles = std::array<double, 2 * std::size_t{side}>;

void add_angles(Angles sines, Angles cosines, Estimates* result) {
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      const int index = row * side + column;
      const int offset = side + column;
      result->values[index] = sines[row] * cosines[offset] + cosines[row] * sines[offset];
      result->radii[index] = cosines[row] * cosines[offset] - sines[row] * sines[offset];
    }
  }
}

template <std::size_t Count>
void evaluate(const Method& method, const std::array<double, Count>& operands,
              std::array<double, Count>& values, std::array<double, Count>& radii) {
  method({std::array{operands.data()}, Count, values.data(), radii.data()});
}

}  // namespace

bool interpolate(const Run& run) {
  AtNodes operands;
  AtNodes values;
  AtNodes radii;
  std::ranges::transform(nodes, operands.begin(), [&](int index) {
    return std::copysign(run.first + index * run.step, run.first);
  });
  evaluate(run.method, operands, values, radii);
  if (is_constant(values, radii)) {
    run.result.values[0] = values[0];
    run.result.radii[0] = radii[0];
    run.result.is_uniform = true;
    return true;
  }
  if (!is_level(values, radii)) {
    return false;
  }
  const Polynomial polynomial = fit(values);
  const double radius = std::ranges::max(radii);
  double misfit = 0;
  for (std::size_t node = terms; node < nodes.size(); ++node) {
    const double distance = std::fabs(horner(polynomial, nodes[node]) - values[node]);
    if (!(distance <= radius / 8)) {
      return false;
    }
    misfit = std::max(misfit, distance);
  }
  run_on<tabulate>(run.method.instructions, polynomial, radius + 8 * misfit, &run.result);
  return true;
}

bool is_short(const Run& run) {
  return std::fabs(run.step) * length <= 0x1p-5;
}

void circle(const Run& run) {
  const auto on_each = [](std::string_view name) {
    return std::array{Method::find(name, Instructions::portable).value(),
                      Method::find(name, Instructions::avx2).value()};
  };
  static const std::array sine = on_each("sin");
  static const std::array cosine = on_each("cos");
  Angles angles;
  for (int index = 0; index < side; ++index) {
    angles[index] = run.first + index * side * run.step;
    angles[side + index] = index * run.step;
  }
  Angles sines;
  Angles cosines;
  Angles radii;
  const Instructions instructions = run.method.instructions;
  evaluate(sine[static_cast<std::size_t>(instructions)], angles, sines, radii);
  evaluate(cosine[static_cast<std::size_t>(instructions)], angles, cosines, radii);
  run_on<add_angles>(instructions, sines, cosines, &run.result);
}

}  // namespace kerndiff::fast
