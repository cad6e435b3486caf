#include "harness/model/numeral.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// Nothing unless the text is all digits. Past 64 bits the value is 2^64, which fits no type.
std::optional<WideInteger> parse_digits(std::string_view digits, int base) {
  Bits value = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (digits.empty() || end != digits.end()) {
    return std::nullopt;
  }
  return failure == std::errc::result_out_of_range ? WideInteger{1} << 64 : WideInteger{value};
}

double parse_real(const std::string& numeral) {
  char* end = nullptr;
  const double value = std::strtod(numeral.c_str(), &end);
  if (numeral.empty() || *end != '\0') {
    throw Error("\"{}\" is not a number", shortened(numeral, 40));
  }
  return value;
}

Bits parse_float(ScalarType type, const std::string& numeral) {
  const FloatFormat format = format_of(type);
  const double value = parse_real(numeral);
  const Bits bits = from_double(type, value);
  const bool overflows = !std::isnan(value) && (bits & ~top_bit(type)) > format.largest();
  const bool names_infinity = numeral.find_first_of("iI") != std::string::npos;
  if (overflows && !(names_infinity && format.has_infinity)) {
    throw Error("{} is out of {}'s range, which ends at {}; {}", shortened(numeral, 40),
                name_of(type), to_decimal(type, format.largest()),
                format.has_infinity ? R"(write "inf" if that is meant)" : "it has no infinity");
  }
  return bits;
}

Bits parse_integer(ScalarType type, const std::string& numeral) {
  const auto check_range = [&](bool within) {
    if (!within) {
      throw Error("{} is out of {}'s range, {} to {}", shortened(numeral, 40), name_of(type),
                  lowest_integer(type), highest_integer(type));
    }
  };
  const bool negative = numeral.starts_with('-');
  std::optional<WideInteger> value =
      parse_digits(std::string_view(numeral).substr(negative ? 1 : 0), 10);
  if (value) {
    value = negative ? -*value : *value;
  } else {
    const double real = parse_real(numeral);
    if (real != std::floor(real)) {
      throw Error("{} is not a whole number, as {} needs", shortened(numeral, 40), name_of(type));
    }
    check_range(std::fabs(real) < 0x1p64);
    value = static_cast<WideInteger>(real);
    if (size_of(type) == 8 && std::fabs(real) >= 0x1p53) {
      throw Error("{} may have lost digits; write it out in full", shortened(numeral, 40));
    }
  }
  check_range(*value >= lowest_integer(type) && *value <= highest_integer(type));
  return from_integer(type, *value);
}

}  // namespace

Bits parse_numeral(ScalarType type, const std::string& numeral) {
  if (numeral.starts_with("0x") || numeral.starts_with("0X")) {
    if (const auto pattern = parse_digits(std::string_view(numeral).substr(2), 16)) {
      if (*pattern > all_bits(type)) {
        throw Error("{} is wider than {}'s {} bits", shortened(numeral, 40), name_of(type),
                    8 * size_of(type));
      }
      return static_cast<Bits>(*pattern);
    }
  }
  return is_float(type) ? parse_float(type, numeral) : parse_integer(type, numeral);
}

Bits read_numeral(const JsonField& field, ScalarType type) {
  const std::string numeral = field.numeral();
  try {
    return parse_numeral(type, numeral);
  } catch (const Error& error) {
    field.fail(error.what());
  }
}

}  // namespace kerndiff
