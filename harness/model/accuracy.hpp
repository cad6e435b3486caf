#pragma once

// What a sweep finds out about one output, beyond what any output has.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/sweep.hpp"

namespace kerndiff {

/// Steps from the correctly rounded value. Nothing if a NaN stands against a number.
using UlpDistance = std::optional<std::uint64_t>;

/// Stands for an infinite error, which JSON cannot hold.
inline constexpr double infinite_error = 1e300;

/// One input with its result.
struct Specimen {
  std::string input;
  Bits got = 0;
  Bits want = 0;
  UlpDistance ulp;
  double ulp_exact = 0;
};

/// What was measured where one bound holds.
struct BoundFigures {
  /// "2 ulp", "abs 2.2e-6" or "none".
  std::string rule;
  std::string where;
  std::uint64_t inputs = 0;
  std::uint64_t mismatches = 0;
  UlpDistance max_ulp = 0;
  /// In the bound's own measure, if that is absolute or relative.
  std::optional<double> max_error;
  /// What `rule` says. There is no `limit` where the bound has none, or a formula gives it.
  Bound::Kind kind = Bound::Kind::none;
  std::optional<double> limit;
};

/// The value of a formula that is just a decimal number.
std::optional<double> plain_number(std::string_view formula);

/// The results that are `from` to `to` steps off.
struct HistogramBar {
  std::uint64_t from = 0;
  std::uint64_t to = 0;
  std::uint64_t count = 0;
};

/// The largest error where the first float operand's magnitude starts at 2^exponent.
struct BinadeError {
  int exponent = 0;
  double max_ulp_exact = 0;
};

/// How the results differ from those of the toolkit before.
struct Drift {
  std::string from;
  std::uint64_t changed = 0;
  /// How many of those are now closer to the exact value, and how many further from it.
  std::uint64_t closer = 0;
  std::uint64_t further = 0;
  /// The largest change, and an input that has it.
  UlpDistance max_ulp = 0;
  std::string input;
  Bits before = 0;
  Bits after = 0;
  /// The largest error before and after, in exact ULPs for a float and else in steps.
  double worst_before = 0;
  double worst_after = 0;
};

struct Accuracy {
  /// Their names. An input is spelled as `--input` takes it: their values between commas.
  std::vector<std::string> operands;
  std::uint64_t inputs = 0;
  /// Whether those are all that the operands can be.
  bool is_complete = false;
  /// Results that may be anything, and are in no other figure.
  std::uint64_t undefined = 0;
  /// Results that are right only because a subnormal may be taken as zero.
  std::uint64_t flushed = 0;
  /// Mismatches that a GPU's approximate instructions or fusing might not have.
  std::uint64_t open = 0;
  /// What the worst mismatch breaks.
  std::string broken_rule;
  /// The same as data, with the limit for its input. A results file does not keep these.
  Bound::Kind broken_kind = Bound::Kind::none;
  double broken_limit = 0;
  std::vector<BoundFigures> bounds;
  std::vector<HistogramBar> histogram;
  std::vector<BinadeError> binades;
  /// By the exact tier, the largest error first.
  std::vector<Specimen> worst;
  /// The input of the output's `worst` element, and of each of its first mismatches.
  std::string input_of_worst;
  std::vector<std::string> inputs_of_mismatches;
  std::optional<Drift> drift;
};

/// "better", "worse" or "same": what became of the worst error.
std::string_view trend_of(const Drift& drift);

/// "x = 0x1.8p+1, n = 3".
std::string describe_input(const Accuracy& accuracy, std::string_view input);

}  // namespace kerndiff
