#pragma once

// How a kernel's blocks fit on a multiprocessor, by the rules of NVIDIA's occupancy calculator.

#include <optional>
#include <string>

#include "harness/model/compilation.hpp"

namespace kerndiff {

/// How many of its warps a multiprocessor holds at once. Zero if not even one block fits.
std::uint64_t resident_warps(const KernelResources& kernel, const Launch& launch,
                             const std::string& arch);

/// What a GPU of that arch answers if not even one block fits.
std::optional<Failure> refusal_of_launch(const KernelResources& kernel, const Launch& launch,
                                         const std::string& arch);

}  // namespace kerndiff
