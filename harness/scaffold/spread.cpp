#include "harness/scaffold/spread.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "harness/judge/distance.hpp"

namespace kerndiff {
namespace {

/// Up to here a count of ULPs says best how close two values are.
constexpr std::uint64_t most_ulp = 8;

double median_size(const Buffer& buffer) {
  const Bits poison = Buffer::filled(buffer.type, 1, poison_byte)[0];
  std::vector<double> sizes;
  for (std::size_t index = 0; index < buffer.size(); ++index) {
    const double size = std::abs(to_double(buffer.type, buffer[index]));
    if (buffer[index] != poison && size != 0 && std::isfinite(size)) {
      sizes.push_back(size);
    }
  }
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, middle);
  return sizes.empty() ? 0 : *middle;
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

}  // namespace

Spread spread_of(std::span<const BufferPair> pairs) {
  Spread spread{.scale = pairs.empty() ? 0 : median_size(*pairs[0].plain)};
  for (const auto& [plain, varied] : pairs) {
    const ScalarType type = plain->type;
    std::size_t differing = 0;
    for (std::size_t index = 0; index < plain->size(); ++index) {
      if (same_value(type, (*plain)[index], (*varied)[index])) {
        continue;
      }
      ++differing;
      const double one = to_double(type, (*plain)[index]);
      const double other = to_double(type, (*varied)[index]);
      if (!is_float(type) || !std::isfinite(one - other)) {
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

bool is_ill_conditioned(ScalarType type, const Spread& spread) {
  return spread.jumps ||
         (spread.ulp > most_ulp && spread.share > std::exp2(-format_of(type).fraction_bits / 2.0));
}

Tolerance tolerance_for(const Spread& spread) {
  if (spread.differing == 0) {
    return {};
  }
  if (spread.ulp <= most_ulp) {
    return {.kind = Tolerance::Kind::ulp, .ulp = spread_margin * spread.ulp};
  }
  return {.kind = Tolerance::Kind::absolute_relative,
          .absolute = rounded_up(spread_margin * spread.share * spread.scale),
          .relative = rounded_up(spread_margin * spread.share)};
}

bool are_permutations(std::span<const BufferPair> pairs, std::size_t length) {
  return std::ranges::all_of(pairs, [&](const BufferPair& pair) {
    return pair.plain->size() % length == 0 &&
           sorted_records(*pair.plain, length) == sorted_records(*pair.varied, length);
  });
}

}  // namespace kerndiff
