#pragma once

// The launches that are worth trying for a kernel, the likeliest first.

#include "harness/model/volume.hpp"
#include "harness/scaffold/guesses.hpp"

namespace kerndiff {

std::vector<Dimensions> blocks_to_try(const Subject& subject);

/// With `tiled`, those in which a block covers more than it has threads.
std::vector<Dimensions> grids_to_try(const Subject& subject, const Sizes& sizes,
                                     const Dimensions& block, bool tiled);

}  // namespace kerndiff
