// Resolves the names in a matrix product's rule, and checks that its matrices fit their buffers.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "harness/case/inputs.hpp"
#include "harness/support/text.hpp"
#include "reference/exact/gemm.hpp"

namespace kerndiff {
namespace {

/// Of multiplications. The reference takes minutes for so many.
constexpr double matmul_size_limit = 0x1p36;

class GemmResolver {
 public:
  GemmResolver(const MatrixProduct& product, std::span<const BufferSpec> buffers)
      : product_(product), buffers_(buffers) {}

  Gemm resolve(std::size_t result) const {
    using enum Parameter;
    Gemm gemm{whole(m, 1),     whole(n, 1),      whole(k, 1),
              whole(batch, 1), number(alpha, 1), number(beta, product_.c.empty() ? 0 : 1)};
    if (static_cast<double>(gemm.m * gemm.n) * static_cast<double>(gemm.k * gemm.batch) >
        matmul_size_limit) {
      fail("k", "the product is past the limit of 2^36 multiplications");
    }
    gemm.a =
        view({"a", lda, stride_a, gemm.m, gemm.k, product_.transposes_a}, operand("a", product_.a));
    gemm.b =
        view({"b", ldb, stride_b, gemm.k, gemm.n, product_.transposes_b}, operand("b", product_.b));
    gemm.c = view({"m", ldc, stride_c, gemm.m, gemm.n}, result);
    refuse_overlap(gemm);
    if (!product_.c.empty()) {
      gemm.c = view({"c", ldc, stride_c, gemm.m, gemm.n}, operand("c", product_.c));
    } else if (gemm.beta != 0 && !buffers_[result].has_input()) {
      fail("beta", "there is no C to scale; give the buffer an 'input', or name another in 'c'");
    }
    gemm.accumulator = accumulator_for(gemm, buffers_[result].type);
    gemm.sum_fraction_bits = product_.sum_fraction_bits;
    return gemm;
  }

 private:
  using Parameter = MatrixProduct::Parameter;

  /// One matrix as the product sees it, and the keys that place it.
  struct Shape {
    std::string_view key;
    Parameter leading;
    Parameter stride;
    std::size_t rows = 0;
    std::size_t columns = 0;
    bool is_transposed = false;
  };

  [[noreturn]] static void fail(std::string_view key, std::string_view cause) {
    throw ExpressionError{fmt::format("{}: {}", key, cause)};
  }

  std::size_t input_named(std::string_view key, const std::string& name) const {
    const auto found = std::ranges::find(buffers_, name, &BufferSpec::name);
    if (found == buffers_.end()) {
      fail(key, fmt::format("no argument is named '{}'", shortened(name, 40)));
    }
    if (!found->has_input()) {
      fail(key, fmt::format("'{}' has no input", name));
    }
    return found - buffers_.begin();
  }

  std::size_t operand(std::string_view key, const std::string& name) const {
    const std::size_t position = input_named(key, name);
    if (const ScalarType type = buffers_[position].type; !is_float(type)) {
      fail(key, fmt::format("'{}' holds {}, and the rule is for floats", name, name_of(type)));
    }
    return position;
  }

  double number(Parameter parameter, double fallback) const {
    const auto given = product_.parameters.find(parameter);
    if (given == product_.parameters.end()) {
      return fallback;
    }
    if (const auto* literal = std::get_if<double>(&given->second)) {
      return *literal;
    }
    const std::string_view key = name_of(parameter);
    const BufferSpec& holder = buffers_[input_named(key, std::get<std::string>(given->second))];
    if (holder.count != 1) {
      fail(key, fmt::format("'{}' has {} elements, not one", holder.name, holder.count));
    }
    const double value = to_double(holder.type, input_of(holder)[0]);
    if (!std::isfinite(value)) {
      fail(key, fmt::format("'{}' is not finite", holder.name));
    }
    return value;
  }

  /// The default is the lowest value too, unless another is given.
  std::size_t whole(Parameter parameter, std::size_t fallback,
                    std::optional<std::size_t> lowest = {}) const {
    if (!product_.parameters.contains(parameter)) {
      return fallback;
    }
    constexpr double highest = 1 << 30;
    const double value = number(parameter, 0);
    const auto low = static_cast<double>(lowest.value_or(fallback));
    if (value != std::floor(value) || value < low || value > highest) {
      fail(name_of(parameter),
           fmt::format("must be a whole number from {} to {}, not {}", low, highest, value));
    }
    return static_cast<std::size_t>(value);
  }

  MatrixView view(const Shape& shape, std::size_t position) const {
    const bool is_by_rows = product_.is_column_major == shape.is_transposed;
    const std::size_t lines = is_by_rows ? shape.rows : shape.columns;
    const std::size_t length = is_by_rows ? shape.columns : shape.rows;
    const std::size_t leading = whole(shape.leading, length);
    const std::size_t stride = whole(shape.stride, lines * leading, 0);
    const std::size_t batch = whole(Parameter::batch, 1);
    const std::size_t extent = (lines - 1) * leading + length;
    const WideInteger needed = WideInteger{batch - 1} * stride + extent;
    if (const BufferSpec& buffer = buffers_[position]; needed > buffer.count) {
      fail(shape.key, fmt::format("'{}' has {}, but {} of {} by {} with {} = {} need{} {}",
                                  buffer.name, counted(buffer.count, "element"),
                                  batch == 1 ? "a matrix" : fmt::format("{} matrices", batch),
                                  shape.rows, shape.columns, name_of(shape.leading), leading,
                                  batch == 1 ? "s" : "", needed));
    }
    return {position, is_by_rows ? leading : 1, is_by_rows ? 1 : leading, stride};
  }

  /// The results of a batch lie one after another, or side by side within the leading dimension.
  void refuse_overlap(const Gemm& gemm) const {
    const MatrixView& c = gemm.c;
    const std::size_t length = product_.is_column_major ? gemm.m : gemm.n;
    const bool are_side_by_side = c.stride >= length && (gemm.batch - 1) * c.stride + length <=
                                                            std::max(c.row_step, c.column_step);
    if (gemm.batch > 1 && c.stride <= c.index(0, gemm.m - 1, gemm.n - 1) && !are_side_by_side) {
      fail("stride_c", "the results of the batch overlap");
    }
  }

  ScalarType accumulator_for(const Gemm& gemm, ScalarType result) const {
    std::vector types{buffers_[gemm.a.position].type, buffers_[gemm.b.position].type};
    if (gemm.beta != 0) {
      types.push_back(buffers_[gemm.c.position].type);
    }
    if (!product_.accumulator) {
      types.insert(types.end(), {result, ScalarType::f32});
      return std::ranges::max(types, {}, size_of);
    }
    const FloatFormat own = format_of(*product_.accumulator);
    for (const ScalarType type : types) {
      if (own.fraction_bits < format_of(type).fraction_bits ||
          own.max_exponent < format_of(type).max_exponent) {
        fail("accumulator", fmt::format("{} does not hold every {}", name_of(*product_.accumulator),
                                        name_of(type)));
      }
    }
    return *product_.accumulator;
  }

  const MatrixProduct& product_;
  std::span<const BufferSpec> buffers_;
};

}  // namespace

Gemm resolve(const MatrixProduct& product, std::span<const BufferSpec> buffers,
             std::size_t position) {
  return GemmResolver(product, buffers).resolve(position);
}

}  // namespace kerndiff
