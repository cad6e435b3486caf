#pragma once

// The launches that are worth trying for a kernel, the likeliest first.

#include "harness/scaffold/guesses.hpp"

namespace kerndiff {

constexpr std::uint64_t volume_of(const Dimensions& shape) {
  return std::uint64_t{shape[0]} * shape[1] * shape[2];
}

std::vector<Dimensions> blocks_to_try(const Subject& subject);

/// With `tiled`, those in which a block covers more than it has threads.
std::vector<Dimensions> grids_to_try(const Subject& subject, const Sizes& sizes,
                                     const Dimensions& block, bool tiled);

}  // namespace kerndiff
