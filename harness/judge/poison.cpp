#include "harness/judge/poison.hpp"

#include "harness/judge/distance.hpp"

namespace kerndiff {
namespace {

/// The value furthest from `want`: a NaN for a float, and the far end of an integer's range.
Bits furthest_from(ScalarType type, Bits want) {
  if (is_float(type)) {
    return all_bits(type);
  }
  const bool is_low = 2 * to_integer(type, want) < lowest_integer(type) + highest_integer(type);
  return from_integer(type, is_low ? highest_integer(type) : lowest_integer(type));
}

}  // namespace

void make_poison_wrong(const Case& test_case, const Expectation& expectation,
                       std::span<Buffer> inputs) {
  for (std::size_t position = 0; position < expectation.buffers.size(); ++position) {
    const Argument& argument = test_case.arguments[position];
    const ExpectedBuffer& expected = expectation.buffers[position];
    if (argument.has_input() || !expected.is_output) {
      continue;
    }
    Buffer& poison = inputs[position];
    for (std::size_t index = 0; index < poison.size(); ++index) {
      const Bits want = expected.values[index];
      if (expected.is_written(index) && accepts(argument.tolerance, argument.type, poison[index],
                                                want, expected.exact_at(index))) {
        poison.set(index, furthest_from(argument.type, want));
      }
    }
  }
}

}  // namespace kerndiff
