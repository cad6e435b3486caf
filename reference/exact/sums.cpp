#include "reference/exact/sums.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "harness/case/inputs.hpp"
#include "harness/case/rule_keys.hpp"
#include "harness/model/sum_bound.hpp"
#include "harness/support/interrupt.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

// ---- Sums of expressions

/// A Sum, with its expressions parsed.
struct ParsedTerms {
  std::size_t count = 0;
  Expression term;
  Expression into;
};

template <class Step>
auto under_key(std::string_view key, Step step) {
  try {
    return step();
  } catch (const ExpressionError& error) {
    throw ExpressionError{fmt::format("{}: {}", key, error.message)};
  }
}

/// The length of the longest argument that the expressions name without a subscript.
std::size_t count_terms(const Sum& terms, std::span<const BufferSpec> arguments) {
  const std::string text = terms.term + ',' + terms.into;
  std::size_t count = 0;
  for (const BufferSpec& argument : arguments) {
    if (argument.count > std::max<std::size_t>(count, 1) &&
        RE2::PartialMatch(text, R"(\b)" + argument.name + R"(\b\s*(?:[^\s\[(]|$))")) {
      count = argument.count;
    }
  }
  if (count == 0) {
    throw ExpressionError{"terms: the key is missing, and no buffer without a subscript gives it"};
  }
  if (count > term_count_limit) {
    throw ExpressionError{
        fmt::format("terms: {} are past the limit of {}", count, term_count_limit)};
  }
  return count;
}

/// Each term's element and its own number, in the order of the elements.
std::vector<std::pair<Bits, std::size_t>> place_terms(const ParsedTerms& parsed,
                                                      std::span<const Buffer> inputs,
                                                      const BufferSpec& sums) {
  const Buffer places =
      evaluate_expression(parsed.into, inputs, ScalarType::i64, parsed.count).values;
  std::vector<std::pair<Bits, std::size_t>> placed;
  for (std::size_t term = 0; term < parsed.count; ++term) {
    if (places[term] >= sums.count) {
      throw ExpressionError{fmt::format("term {0} goes to {1}[{2}], but '{1}' has {3}", term,
                                        sums.name, to_decimal(places.type, places[term]),
                                        counted(sums.count, "element"))};
    }
    placed.emplace_back(places[term], term);
  }
  std::ranges::sort(placed);
  return placed;
}

ParsedTerms resolve(const Sum& terms, std::span<const BufferSpec> arguments,
                    std::size_t /*position*/) {
  const std::size_t count = terms.count != 0 ? terms.count : count_terms(terms, arguments);
  const auto parse = [&](std::string_view key, std::string_view text) {
    return under_key(key, [&] { return parse_expression(text, arguments, count); });
  };
  return {count, parse("of", terms.term), parse("into", terms.into.empty() ? "0" : terms.into)};
}

/// A buffer's input is one more term of each sum.
ExpectedBuffer add_up(const ParsedTerms& parsed, const BufferSpec& sums,
                      std::span<const Buffer> inputs, std::size_t position) {
  const ScalarType type = sums.type;
  const auto placed = under_key("into", [&] { return place_terms(parsed, inputs, sums); });
  const ExpectedBuffer terms =
      under_key("of", [&] { return evaluate_expression(parsed.term, inputs, type, parsed.count); });

  Buffer values = Buffer::filled(type, sums.count);
  SumBounds bounds;
  auto next = placed.begin();
  for (std::size_t index = 0; index < sums.count; ++index) {
    TermTally tally;
    tally.add(sums.has_input() ? to_double(type, inputs[position][index]) : 0);
    for (; next != placed.end() && next->first == index; ++next) {
      const ExactValue& exact = terms.exact[next->second];
      tally.add(to_double(type, terms.values[next->second]),
                std::ldexp(exact.offset, exact.ulp_exponent));
    }
    values.set(index, from_double(type, tally.total()));
    bounds.append(tally, type, sums.rule.tolerance.ulp, values[index]);
  }
  return {.values = std::move(values),
          .is_output = true,
          .allowed = std::move(bounds.allowed),
          .coarse_sums = bounds.coarse_sums};
}

// ---- Matrix products

/// Of multiplications. The reference takes minutes for so many.
constexpr double matmul_size_limit = 0x1p36;

/// Where the elements of a batch of matrices lie in a buffer.
struct MatrixView {
  std::size_t position = 0;
  std::size_t row_step = 0;
  std::size_t column_step = 0;
  std::size_t stride = 0;

  std::size_t index(std::size_t matrix, std::size_t row, std::size_t column) const {
    return matrix * stride + row * row_step + column * column_step;
  }
};

/// A MatrixProduct, with its names resolved and its defaults filled in.
struct Gemm {
  std::size_t m = 0;
  std::size_t n = 0;
  std::size_t k = 0;
  std::size_t batch = 1;
  double alpha = 1;
  double beta = 0;
  MatrixView a;
  MatrixView b;
  /// The result has these places too. It is not read if beta is zero.
  MatrixView c;
  ScalarType accumulator = ScalarType::f32;
};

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

Gemm resolve(const MatrixProduct& product, std::span<const BufferSpec> buffers,
             std::size_t position) {
  return GemmResolver(product, buffers).resolve(position);
}

/// The largest power of two that divides a number. Infinite for zero, and for what is no number.
double grain_of(double value) {
  if (value == 0 || !std::isfinite(value)) {
    return INFINITY;
  }
  const double unit = std::ldexp(1.0, std::max(std::ilogb(value) - 52, -1074));
  const auto steps = static_cast<std::uint64_t>(std::fabs(value) / unit);
  return std::ldexp(unit, std::countr_zero(steps));
}

/// The terms of one element, before alpha scales them.
struct DotProduct {
  double sum = 0;
  /// The sum of their magnitudes.
  double magnitude = 0;
  /// A power of two that divides them all.
  double grain = INFINITY;
};

/// Bounds the error of each element of a Gemm. In any order of adding, fused or not, a term goes
/// through at most r roundings, so it is off by a share of at most (1 + u)^r - 1, known as gamma.
class GemmBound {
 public:
  GemmBound(const Gemm& gemm, ScalarType result, std::uint64_t ulp_of_terms)
      : gemm_(gemm),
        result_(result),
        format_(format_of(gemm.accumulator)),
        // The kernel's alpha and beta may be rounded already, and each scaling rounds again.
        roundings_(
            static_cast<double>(gemm.k + (gemm.alpha != 1 ? 2 : 0) + (gemm.beta != 0 ? 2 : 0))),
        // The reference's own sum in doubles errs too.
        share_((1 + gamma(format_)) *
                   std::ldexp(static_cast<double>(ulp_of_terms), -format_.fraction_bits) +
               gamma(format_) + gamma(format_of(ScalarType::f64))),
        has_exact_terms_(ulp_of_terms == 0) {}

  struct Element {
    Bits expected = 0;
    /// Infinite if the terms rule nothing out.
    double allowed = INFINITY;
    bool may_hide_a_term = true;
  };

  Element operator()(const DotProduct& terms, double c) const {
    const double value = gemm_.alpha * terms.sum + gemm_.beta * c;
    const double magnitude = std::fabs(gemm_.alpha) * terms.magnitude + std::fabs(gemm_.beta * c);
    const Bits expected = from_double(result_, value);
    if (std::isnan(magnitude)) {
      return {expected, 0, false};
    }
    const double error = error_of(terms, c, magnitude);
    // Rounding to the result's type keeps order, so the two ends give all that it can lead to.
    const double centre = to_double(result_, expected);
    const double below = centre - to_double(result_, from_double(result_, value - error));
    const double above = to_double(result_, from_double(result_, value + error)) - centre;
    const bool may_overflow =
        std::max(magnitude, terms.magnitude) * (1 + share_) > largest_value(gemm_.accumulator);
    if (may_overflow || !std::isfinite(below + above) || (error > 0 && error >= magnitude)) {
      return {expected};
    }
    const double allowed = std::max(below, above);
    return {expected, allowed, allowed > 0 && allowed * static_cast<double>(gemm_.k) >= magnitude};
  }

 private:
  double gamma(FloatFormat format) const {
    return std::expm1(roundings_ * std::log1p(std::ldexp(1.0, -format.fraction_bits - 1)));
  }

  double error_of(const DotProduct& terms, double c, double magnitude) const {
    if (magnitude == 0) {
      return 0;
    }
    const double grain =
        std::min(terms.grain * grain_of(gemm_.alpha), grain_of(gemm_.beta) * grain_of(c));
    // Atomic additions of f32 flush subnormals, and other types keep them.
    const bool may_flush = gemm_.accumulator == ScalarType::f32;
    const double tiniest =
        std::ldexp(1.0, format_.min_exponent() - (may_flush ? 0 : format_.fraction_bits));
    if (std::min(grain, terms.grain) < tiniest) {
      const double lost = 2 * roundings_ * tiniest * std::max(1.0, std::fabs(gemm_.alpha));
      return share_ * magnitude + (1 + share_) * lost;
    }
    // Every partial sum is then a value of the accumulator, as with small whole numbers.
    const bool is_exact =
        has_exact_terms_ && magnitude < std::ldexp(grain, format_.fraction_bits + 1);
    return is_exact ? 0 : share_ * magnitude;
  }

  const Gemm& gemm_;
  ScalarType result_;
  FloatFormat format_;
  double roundings_;
  double share_;
  bool has_exact_terms_;
};

/// One matrix of a batch as doubles, row after row.
struct DenseMatrix {
  std::vector<double> values;
  /// For each row and for each column, a power of two that divides all its elements.
  std::vector<double> row_grains;
  std::vector<double> column_grains;

  DenseMatrix(const Buffer& buffer, const MatrixView& view, std::size_t matrix, std::size_t rows,
              std::size_t columns)
      : row_grains(rows, INFINITY), column_grains(columns, INFINITY) {
    values.reserve(rows * columns);
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t column = 0; column < columns; ++column) {
        values.push_back(to_double(buffer.type, buffer[view.index(matrix, row, column)]));
        const double grain = grain_of(values.back());
        row_grains[row] = std::min(row_grains[row], grain);
        column_grains[column] = std::min(column_grains[column], grain);
      }
    }
  }
};

std::vector<DotProduct> row_of_product(const DenseMatrix& a, const DenseMatrix& b,
                                       std::size_t row) {
  const std::size_t depth = b.row_grains.size();
  const std::size_t width = b.column_grains.size();
  std::vector<DotProduct> sums(width);
  for (std::size_t column = 0; column < width; ++column) {
    sums[column].grain = a.row_grains[row] * b.column_grains[column];
  }
  for (std::size_t step = 0; step < depth; ++step) {
    const double left = a.values[row * depth + step];
    const double* right = &b.values[step * width];
    for (DotProduct& dot : sums) {
      const double term = left * *right++;
      dot.sum += term;
      dot.magnitude += std::fabs(term);
    }
  }
  return sums;
}

/// What lies outside the result's matrices must stay as it was.
ExpectedBuffer add_up(const Gemm& gemm, const BufferSpec& result, std::span<const Buffer> inputs,
                      std::size_t position) {
  ExpectedBuffer expected{.values = inputs[position],
                          .is_output = true,
                          .unwritten = std::vector(result.count, true),
                          .allowed = std::vector(result.count, 0.0)};
  const GemmBound bound(gemm, result.type, result.rule.tolerance.ulp);
  const Buffer& c = inputs[gemm.c.position];
  for (std::size_t matrix = 0; matrix < gemm.batch; ++matrix) {
    const DenseMatrix a(inputs[gemm.a.position], gemm.a, matrix, gemm.m, gemm.k);
    const DenseMatrix b(inputs[gemm.b.position], gemm.b, matrix, gemm.k, gemm.n);
    for (std::size_t row = 0; row < gemm.m; ++row) {
      throw_if_interrupted();
      std::size_t column = 0;
      for (const DotProduct& terms : row_of_product(a, b, row)) {
        const std::size_t index = gemm.c.index(matrix, row, column++);
        const auto element = bound(terms, gemm.beta != 0 ? to_double(c.type, c[index]) : 0);
        expected.values.set(index, element.expected);
        expected.allowed[index] = element.allowed;
        expected.unwritten[index] = false;
        expected.coarse_sums += element.may_hide_a_term ? 1 : 0;
      }
    }
  }
  return expected;
}

// ---- Any kind of terms

/// Calls `use` with the buffer's terms, once their names are resolved and their sizes checked.
template <class Use>
void with_terms(std::span<const BufferSpec> buffers, std::size_t position, Use use) {
  const auto visit = [&]<class Kind>(const Kind& terms) {
    if constexpr (!std::is_same_v<Kind, std::monostate>) {
      try {
        use(resolve(terms, buffers, position));
      } catch (const ExpressionError& error) {
        throw ExpressionError{fmt::format("{}.{}", Kind::key, error.message)};
      }
    }
  };
  std::visit(visit, buffers[position].rule.terms);
}

}  // namespace

void check_terms(std::span<const BufferSpec> buffers, std::size_t position) {
  with_terms(buffers, position, [](const auto& /*terms*/) {});
}

ExpectedBuffer add_terms(std::span<const BufferSpec> buffers, std::span<const Buffer> inputs,
                         std::size_t position) {
  ExpectedBuffer sums;
  with_terms(buffers, position,
             [&](const auto& terms) { sums = add_up(terms, buffers[position], inputs, position); });
  return sums;
}

}  // namespace kerndiff
