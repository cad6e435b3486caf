#pragma once

#include "tests/bench/runner.hpp"

namespace kerndiff::bench {

/// Whole numbers from 1 up to `limit`.
Words random_integers(std::size_t count, std::uint32_t limit);

/// One for each portable kernel. They take a few milliseconds each, times the square of `scale`.
std::vector<Workload> portable_workloads(unsigned scale = 1);

/// Whether another engine's output is the emulator's, but for rounding.
bool agrees(const Workload& workload, const Words& output, const Words& expected);

}  // namespace kerndiff::bench
