#include "harness/judge/poison.hpp"

#include "harness/judge/distance.hpp"
#include "harness/model/ignored.hpp"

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

bool passes_anywhere(const BufferSpec& argument, const ExpectedBuffer& expected, Bits value) {
  for (std::size_t index = 0; index < argument.count; ++index) {
    if (expected.is_written(index) && accepts(argument.rule, expected, index, value)) {
      return true;
    }
  }
  return false;
}

/// An unordered element could pass in any place, so all get one poison that passes in none.
void choose_common_poison(const BufferSpec& argument, const ExpectedBuffer& expected,
                          Buffer& poison) {
  for (unsigned byte = poison_byte; byte <= 0xff; ++byte) {
    const Bits value = Buffer::filled(argument.type, 1, static_cast<unsigned char>(byte))[0];
    if (!passes_anywhere(argument, expected, value)) {
      for (std::size_t index = 0; index < poison.size(); ++index) {
        poison.set(index, expected.is_written(index) ? value : poison[index]);
      }
      return;
    }
  }
}

}  // namespace

void make_poison_wrong(const Case& test_case, const Expectation& expectation,
                       std::span<Buffer> inputs) {
  for (std::size_t position = 0; position < expectation.buffers.size(); ++position) {
    const BufferSpec& argument = test_case.buffers[position];
    const ExpectedBuffer& expected = expectation.buffers[position];
    if (argument.has_input() || !expected.is_output) {
      continue;
    }
    Buffer& poison = inputs[position];
    if (argument.rule.is_unordered()) {
      choose_common_poison(argument, expected, poison);
      continue;
    }
    const IgnoredBits ignored(argument);
    const Buffer as_judged = ignored.replaced_in(poison, expected.values);
    for (std::size_t index = 0; index < poison.size(); ++index) {
      const Bits want = expected.values[index];
      if (expected.is_written(index) && !ignored.covers(index) &&
          accepts(argument.rule, expected, index, as_judged[index])) {
        poison.set(index, ignored.at(index) == 0 ? furthest_from(argument.type, want) : ~want);
      }
    }
  }
}

}  // namespace kerndiff
