#pragma once

// The values that a sweep's operands take when it cannot afford them all.

#include <cstdint>
#include <span>
#include <vector>

#include "harness/model/sweep.hpp"

namespace kerndiff {

/// The values at which functions change their behaviour, the most telling first: zeros,
/// infinities, NaNs, subnormals, ties and the ends of ranges.
std::vector<Bits> special_values(const Operand& operand);

/// Each power of two, and its neighbours.
std::vector<Bits> binade_edges(const Operand& operand);

/// Sets `tuple` to number `index` of the seeded sample, which is the same on every machine.
void draw_sample(std::span<const Operand> operands, std::uint64_t index, std::span<Bits> tuple);

/// A well-mixed function of `index`.
std::uint64_t scramble(std::uint64_t index);

}  // namespace kerndiff
