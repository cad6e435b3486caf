#include "harness/scaffold/spread.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "harness/judge/distance.hpp"

namespace kerndiff {
namespace {

/// Up to here a count of ULPs says best how close two values are. In a short fraction, more would
/// be over a 64th of the value.
std::uint64_t most_ulp_of(ScalarType type) {
  return std::min<std::uint64_t>(8, (std::uint64_t{1} << format_of(type).fraction_bits) / 64);
}

/// Those of the floats that were written and are not zero, in rising order.
std::vector<double> sizes_in(const Buffer& buffer, const Rule& rule) {
  const Bits poison = Buffer::filled(buffer.type, 1, poison_byte)[0];
  std::vector<double> sizes;
  for (std::size_t index = 0; index < buffer.size(); ++index) {
    const double size = std::abs(to_double(buffer.type, buffer[index]));
    if (buffer[index] != poison && size != 0 && std::isfinite(size) && !rule.is_exact_at(index)) {
      sizes.push_back(size);
    }
  }
  std::ranges::sort(sizes);
  return sizes;
}

/// To two digits, so that it reads well.
double rounded_up(double value) {
  if (value <= 0) {
    return 0;
  }
  const int exponent = static_cast<int>(std::floor(std::log10(value))) - 1;
  const double digits = std::ceil(value / std::pow(10.0, exponent));
  return std::strtod(fmt::format("{}e{}", digits, exponent).c_str(), nullptr);
}

std::vector<std::string_view> sorted_records(const Buffer& buffer, std::size_t length) {
  const std::size_t width = length * size_of(buffer.type);
  std::vector<std::string_view> records;
  for (std::size_t start = 0; start < buffer.bytes.size(); start += width) {
    records.push_back(std::string_view(buffer.bytes).substr(start, width));
  }
  std::ranges::sort(records);
  return records;
}

Spread spread_at(double scale, std::span<const BufferPair> pairs, const Rule& rule) {
  Spread spread{.type = pairs[0].plain->type, .scale = scale};
  for (const auto& [plain, varied] : pairs) {
    const ScalarType type = plain->type;
    std::size_t differing = 0;
    for (std::size_t index = 0; index < plain->size(); ++index) {
      if ((*plain)[index] == (*varied)[index] ||
          (same_value(type, (*plain)[index], (*varied)[index]) && !rule.is_exact_at(index))) {
        continue;
      }
      ++differing;
      const double one = to_double(type, (*plain)[index]);
      const double other = to_double(type, (*varied)[index]);
      if (!is_float(type) || rule.is_exact_at(index) || !std::isfinite(one - other)) {
        spread.jumps = true;
      } else if (one != other) {
        spread.ulp =
            std::max(spread.ulp, ulp_distance(type, (*plain)[index], (*varied)[index]).value_or(0));
        spread.absolute = std::max(spread.absolute, std::abs(one - other));
        spread.share =
            std::max(spread.share, std::abs(one - other) / (std::abs(one) + spread.scale));
      }
    }
    spread.differing = std::max(spread.differing, differing);
  }
  return spread;
}

}  // namespace

Spread spread_of(std::span<const BufferPair> pairs, const std::vector<ElementRange>& exact) {
  if (pairs.empty()) {
    return {};
  }
  const Rule rule{.exact = exact};
  const std::vector<double> sizes = sizes_in(*pairs[0].plain, rule);
  const Spread spread = spread_at(sizes.empty() ? 0 : sizes[sizes.size() / 2], pairs, rule);
  // The median suits values of one size. Among those of many, zero would pass for the small ones.
  const bool swallows_values =
      sizes.size() >= 16 && spread_margin * spread.share * spread.scale >= sizes[sizes.size() / 8];
  return swallows_values ? spread_at(sizes[sizes.size() / 16], pairs, rule) : spread;
}

bool is_ill_conditioned(const Spread& spread) {
  if (spread.jumps || spread.ulp <= most_ulp_of(spread.type)) {
    return spread.jumps;
  }
  return spread.share >
         std::min(std::exp2(-format_of(spread.type).fraction_bits / 2.0), 1.0 / 8 / spread_margin);
}

Tolerance tolerance_for(const Spread& spread) {
  if (spread.differing == 0) {
    return {};
  }
  if (spread.ulp <= most_ulp_of(spread.type)) {
    return Tolerance::in_ulp(spread_margin * spread.ulp);
  }
  return Tolerance::within(rounded_up(spread_margin * spread.share * spread.scale),
                           rounded_up(spread_margin * spread.share));
}

bool are_permutations(std::span<const BufferPair> pairs, std::size_t length) {
  return std::ranges::all_of(pairs, [&](const BufferPair& pair) {
    return pair.plain->size() % length == 0 &&
           sorted_records(*pair.plain, length) == sorted_records(*pair.varied, length);
  });
}

}  // namespace kerndiff
