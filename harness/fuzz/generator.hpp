#pragma once

#include <cstdint>

#include "harness/fuzz/program.hpp"

namespace kerndiff {

/// Programs go to a compiler in runs of this many numbers.
inline constexpr std::uint64_t programs_per_batch = 40;

/// Programs with numbers from this one on are relatives of those below it.
inline constexpr std::uint64_t first_relative = 1'000'000'000;

/// A program that is no relative is its own.
constexpr std::uint64_t parent_of(std::uint64_t number) {
  return number % first_relative;
}

/// The same on every machine, for one build of the grammar.
Program generate_program(std::uint64_t seed, std::uint64_t number, Family family = Family::cuda);

/// All that the programs of a family use.
Names constructs_in(Family family);

/// The seed of the inputs that it runs on, which its batch shares.
std::uint64_t input_seed_of(std::uint64_t seed, std::uint64_t number);

}  // namespace kerndiff
