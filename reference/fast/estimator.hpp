#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "harness/model/scalar.hpp"

namespace kerndiff {

struct Expression;

/// The most elements that a call takes.
inline constexpr std::size_t estimate_block = 1024;

/// A radius, see Estimates.
inline constexpr double rounded_to_odd = -1;

/// What a radius r says of its value v:
///
///   0               v is the exact value, be it NaN, an infinity or a zero of either sign.
///   rounded_to_odd  To 51 bits or fewer, v rounds as the exact value does, in any direction.
///   r > 0           The exact value is at most r away.
///   infinity        Nothing. v is what plain double arithmetic gives.
///
/// A math function's result beyond 2^1000, or below 2^-1000, may stand as an exact infinity or
/// zero.
struct Estimates {
  alignas(64) std::array<double, estimate_block> values, radii;
  /// Set only by estimate_run, if the first element stands for all and no other is written.
  bool is_uniform = false;

  /// Writes them all.
  void spread() {
    if (std::exchange(is_uniform, false)) {
      values.fill(double{values[0]});
      radii.fill(double{radii[0]});
    }
  }
};

enum class Instructions { portable, avx2 };

/// The widest that this processor has.
Instructions best_instructions();

/// The fast tier: evaluates an expression in double precision, and bounds its error. One thread
/// uses it at a time, and its calls allocate nothing. Operands are exact values of f32, f16, bf16
/// or integers of up to 32 bits.
class Estimator {
 public:
  /// Nothing if the expression has a part that only the exact tier knows, such as the index `i`.
  /// `type` is the float type that nextafter steps in.
  static std::optional<Estimator> of(const Expression& expression,
                                     ScalarType type = ScalarType::f32,
                                     Instructions instructions = best_instructions());

  Estimator(Estimator&&) noexcept;
  Estimator& operator=(Estimator&&) noexcept;
  ~Estimator();

  /// operands[k] points at `count` values of the argument at position k, outside `result`.
  /// Subscripts are ignored.
  void estimate(std::span<const double* const> operands, std::size_t count, Estimates& result);

  /// The same for an expression over one operand, which takes the values first + i * step:
  /// consecutive finite floats of one sign and binade. `first` may be a zero of either sign.
  void estimate_run(double first, double step, std::size_t count, Estimates& result);

 private:
  struct State;
  explicit Estimator(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace kerndiff
