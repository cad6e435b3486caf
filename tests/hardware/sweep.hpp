#pragma once

// The special-function unit's output for every input of its base intervals, from which a
// bit-exact model can be fitted.

#include <cstdint>
#include <string>
#include <vector>

#include "tests/hardware/probe.hpp"

namespace kerndiff::hardware {

struct Sweep {
  std::string name;
  /// They take one input word and give one output word.
  std::string statements;
  Rule rule;
  /// The inputs are `first`, `first + stride` and so on, as bit patterns.
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::uint32_t stride = 1;
  /// Or they count steps of 2^-25 turns, and the input is the least angle that reaches each.
  bool counts_turns = false;

  std::uint32_t input(std::size_t index) const;
  /// The probe that runs every `step`th input, in whole blocks.
  Probe probe(std::size_t step = 1) const;
};

std::vector<Sweep> unit_sweeps();

/// Packs the 32-bit outputs of a smooth function without loss. It takes differences of the order
/// that leaves the least, writes them as zigzag LEB128 numbers, and compresses those.
std::string pack_smooth(const Buffer& words);

/// Throws if `packed` is damaged.
Buffer unpack_smooth(std::string_view packed);

}  // namespace kerndiff::hardware
