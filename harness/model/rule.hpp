#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "harness/model/scalar.hpp"

namespace kerndiff {

/// How far one value may be from another.
struct Tolerance {
  enum class Kind { equal_bits, ulp, absolute_relative };

  Kind kind = Kind::equal_bits;
  std::uint64_t ulp = 0;
  double absolute = 0;
  double relative = 0;

  static Tolerance in_ulp(std::uint64_t steps) { return {Kind::ulp, steps}; }
  /// Allows `margin + share * |expected|`.
  static Tolerance within(double margin, double share = 0) {
    return {Kind::absolute_relative, 0, margin, share};
  }

  bool is_in_ulp() const { return kind == Kind::ulp; }
  bool is_absolute_relative() const { return kind == Kind::absolute_relative; }

  bool operator==(const Tolerance&) const = default;
};

constexpr auto names_of(Tolerance::Kind /*tag*/) {
  return std::to_array<std::string_view>({"equal-bits", "ulp", "abs-rel"});
}

/// Terms that are given as expressions, in which `i` counts the terms.
struct Sum {
  static constexpr std::string_view key = "sum";

  /// Empty if the terms are what the host build adds atomically.
  std::string term;
  /// The element that each term is added to. Empty if there is only one.
  std::string into;
  /// Zero if the buffers that the expressions name give it.
  std::size_t count = 0;

  bool operator==(const Sum&) const = default;
};

/// The terms of alpha * op(A) * op(B) + beta * C, with the parameters of BLAS's gemm. The result is
/// m by n, and op(A) is m by k.
struct MatrixProduct {
  static constexpr std::string_view key = "matmul";

  enum class Parameter { m, n, k, lda, ldb, ldc, alpha, beta, batch, stride_a, stride_b, stride_c };
  /// A number, or the name of an argument that holds one.
  using Value = std::variant<double, std::string>;

  /// Names of buffers. C is laid out as the result, and without a name it is the result's input.
  std::string a;
  std::string b;
  std::string c;
  /// Those that the manifest gives.
  std::map<Parameter, Value> parameters;
  /// By default the widest of f32 and the types of the matrices.
  std::optional<ScalarType> accumulator;
  bool is_column_major = false;
  bool transposes_a = false;
  bool transposes_b = false;
  /// How precise the sums are if that is less than the accumulator, or zero. It follows from the
  /// code, and no manifest gives it.
  int sum_fraction_bits = 0;

  bool operator==(const MatrixProduct&) const = default;
};

constexpr auto names_of(MatrixProduct::Parameter /*tag*/) {
  return std::to_array<std::string_view>({"m", "n", "k", "lda", "ldb", "ldc", "alpha", "beta",
                                          "batch", "stride_a", "stride_b", "stride_c"});
}

/// What each element of a buffer is added up from, if anything. Each kind has a `key`, which names
/// it in manifests, results and reports.
using Terms = std::variant<std::monostate, Sum, MatrixProduct>;

/// Empty for no terms.
std::string_view key_of(const Terms& terms);

/// Some neighbouring elements of a buffer.
struct ElementRange {
  std::size_t first = 0;
  std::size_t last = 0;
  /// They repeat at this distance, unless that is zero.
  std::size_t every = 0;

  bool holds(std::size_t index) const {
    return index >= first && (every == 0 ? index - first : (index - first) % every) <= last - first;
  }

  bool operator==(const ElementRange&) const = default;
};

/// A part of a buffer that may hold anything after the kernel.
struct IgnoredPart {
  /// Whether the three numbers below count bytes rather than elements.
  bool in_bytes = false;
  std::size_t first = 0;
  std::size_t last = 0;
  /// The part repeats at this distance, unless that is zero.
  std::size_t every = 0;
  /// Of each element, or each byte, in the part.
  Bits bits = ~Bits{0};

  bool operator==(const IgnoredPart&) const = default;
};

/// How a buffer is compared with its expected contents. The default asks for equal bits in every
/// element, with all NaNs alike, and each member changes that in one way. For example,
/// `"tolerance": {"ulp": 2}, "unordered": {"record": 3}` accepts triples in any order whose members
/// are each within two steps. With `terms`, each element has a bound of its own, which the
/// reference derives from what is added up into it, so that any order of adding passes.
///
/// case/rule_keys reads and writes a rule, and judge/distance applies it. Other code asks the
/// questions below.
struct Rule {
  /// For each element, or with `terms` for each term.
  Tolerance tolerance;
  Terms terms;
  /// Unless zero, the buffer holds records of this many elements in any order. Its listed contents
  /// may then be shorter than the buffer.
  std::size_t unordered_record = 0;
  /// The elements that are no floats, such as a struct's integers. All their bits must be equal,
  /// even where those spell a NaN.
  std::vector<ElementRange> exact;
  std::vector<IgnoredPart> ignored;

  /// Whether the last bits of a right result may depend on the order of additions.
  bool has_terms() const { return !std::holds_alternative<std::monostate>(terms); }
  /// Whether only the host build can list the terms.
  bool has_atomic_terms() const { return terms == Terms(Sum{}); }
  /// Whether the manifest gives the terms, and with them the expected values.
  bool states_terms() const { return has_terms() && !has_atomic_terms(); }

  bool is_unordered() const { return unordered_record != 0; }
  /// Whether an element's index may say which elements of the inputs went into it.
  bool is_elementwise() const {
    return !is_unordered() && !std::holds_alternative<MatrixProduct>(terms);
  }
  bool is_exact_at(std::size_t index) const {
    return std::ranges::any_of(exact, [&](const ElementRange& one) { return one.holds(index); });
  }

  bool needs_equal_bits() const { return tolerance == Tolerance{} && !has_terms(); }
  /// Whether its author has already allowed for the ways in which a compiler may round.
  bool allows_for_rounding() const { return !needs_equal_bits() && !has_atomic_terms(); }
  /// Whether it makes the buffer an output even if the reference leaves that as it was.
  bool marks_output() const { return is_unordered() || !needs_equal_bits(); }

  bool operator==(const Rule&) const = default;
};

/// The rule for a comparison with the host build, in which stated terms play no part.
Rule against_host_build(Rule rule);

/// The rule for the first `count` elements of its buffer.
Rule clipped(Rule rule, ScalarType type, std::size_t count);

/// As results name it: "equal bits", "2 ulp", "abs 1e-06 + rel 0.001", "sum, unordered".
std::string describe(const Rule& rule);

/// As a remark on a buffer: "within 2 ulp", "a sum in any order". Empty for equal bits in order.
std::string remark_on(const Rule& rule);

}  // namespace kerndiff
