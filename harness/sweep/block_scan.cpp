#include "harness/sweep/block_scan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "harness/support/vectorised.hpp"

namespace kerndiff {
namespace {

template <class Word>
void make_nans_alike(Column values, std::size_t count) {
  const auto nan = static_cast<Word>(canonical_nan(values.type));
  const auto infinity = static_cast<Word>(format_of(values.type).infinity());
  std::for_each(values.as<Word>(), values.as<Word>() + count,
                [=](Word& word) { word = (word & nan) > infinity ? nan : word; });
}

/// For floats of at most 32 bits.
template <class Word>
BlockScan scan_floats(Column got, Column want, const float* offsets, std::size_t count) {
  using Lane = std::int32_t;
  const FloatFormat format = format_of(got.type);
  const auto nan = static_cast<Lane>(canonical_nan(got.type));
  const auto largest = static_cast<Lane>(format.infinity() - 1);
  Word* const results = got.as<Word>();
  const Word* const expected = want.as<Word>();
  std::uint32_t strays = 0;
  Lane max_ulp = 0;
  // As integers, floats that are not negative keep their order, and a NaN is the greatest.
  Lane max_error = 0;
  Lane off = 0;
#pragma omp simd reduction(| : strays) reduction(max : max_ulp, max_error) reduction(+ : off)
  for (std::size_t index = 0; index < count; ++index) {
    const std::uint32_t wanted = expected[index];
    const std::uint32_t raw = results[index];
    const std::uint32_t result = static_cast<Lane>(raw & nan) > largest + 1 ? nan : raw;
    results[index] = static_cast<Word>(result);
    const auto difference = static_cast<Lane>(result - wanted);
    strays |= difference != 0 ? (result ^ wanted) | (result ^ (wanted - 1)) : 0;
    off += difference != 0 ? 1 : 0;
    max_ulp = std::max(max_ulp, difference < 0 ? static_cast<Lane>(wanted - result) : difference);
    const float offset = offsets[index];
    const auto error = std::bit_cast<Lane>(std::fabs(static_cast<float>(difference) - offset));
    const bool overflows = (static_cast<Lane>(wanted & nan) > largest) | (offset >= 1);
    strays |= overflows ? static_cast<std::uint32_t>(difference != 0) << 31 : 0;
    max_error = std::max(max_error, overflows ? 0 : error);
  }
  BlockScan scan{.is_plain = strays >> format.fraction_bits == 0 &&
                             max_ulp <= static_cast<Lane>(BlockScan::counted_steps),
                 .beyond = {static_cast<std::uint32_t>(off)},
                 .max_ulp = static_cast<std::uint32_t>(max_ulp),
                 .max_ulp_exact = std::bit_cast<float>(max_error)};
  for (Lane steps = 1; scan.is_plain && steps < max_ulp; ++steps) {
    std::uint32_t beyond = 0;
    for (std::size_t index = 0; index < count; ++index) {
      beyond += std::abs(static_cast<Lane>(results[index] - expected[index])) > steps ? 1 : 0;
    }
    scan.beyond[steps] = beyond;
  }
  return scan;
}

KERNDIFF_VECTORISED BlockScan scan_any(Column got, Column want, const float* offsets,
                                       std::size_t count) {
  if (got.type == ScalarType::f32) {
    return scan_floats<std::uint32_t>(got, want, offsets, count);
  }
  if (got.type == ScalarType::f16 || got.type == ScalarType::bf16) {
    return scan_floats<std::uint16_t>(got, want, offsets, count);
  }
  if (got.type == ScalarType::f64) {
    make_nans_alike<std::uint64_t>(got, count);
  }
  return {};
}

KERNDIFF_VECTORISED Bits differing_bits(Column values, std::size_t count) {
  return with_word_of(values.type, [&]<class Word>(Word differences) -> Bits {
    const Word* const words = values.as<Word>();
    for (std::size_t index = 0; index < count; ++index) {
      differences |= words[index] ^ words[0];
    }
    return differences;
  });
}

}  // namespace

BlockScan scan_block(Column got, const Truth& truth, std::size_t first, std::size_t count) {
  const Column want = truth.values.want().from(first);
  const float least_error = truth.blocks[first / sweep_block].least_error;
  if (!std::isnan(least_error) &&
      std::memcmp(got.from(first).data, want.data, count * size_of(got.type)) == 0) {
    return {.is_plain = true, .max_ulp_exact = least_error};
  }
  return scan_any(got.from(first), want, &truth.values.offsets[first], count);
}

bool share_a_binade(Column values, std::size_t count) {
  return differing_bits(values, count) >> format_of(values.type).fraction_bits == 0;
}

}  // namespace kerndiff
