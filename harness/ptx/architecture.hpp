#pragma once

// The cards that the emulator can stand for. What a multiprocessor holds is from the table of
// compute capabilities in NVIDIA's CUDA C++ Programming Guide.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace kerndiff::ptx {

/// The generations that add differently, in rising order.
enum class TensorCores { volta, ampere, ada, hopper, blackwell_10, blackwell_12 };

struct Architecture {
  std::string_view name;
  /// Ten times the major version plus the minor.
  int number = 0;
  /// The most that a block can opt in to.
  int shared_bytes = 0;
  int blocks_per_multiprocessor = 0;
  int warps_per_multiprocessor = 0;
  TensorCores tensor_cores = TensorCores::ampere;
  /// Whether there are recordings of those on this very architecture.
  bool is_recorded = false;

  constexpr bool has_clusters() const { return number >= 90; }

  /// What the driver takes of each block's shared memory.
  constexpr int reserved_shared_bytes() const { return number >= 80 ? 1024 : 0; }

  /// How many blocks a multiprocessor holds at once, as far as their shared memory decides.
  constexpr std::uint64_t blocks_that_fit(std::uint64_t shared_bytes_of_block) const {
    const std::uint64_t unit = number < 80 ? 256 : 128;
    const std::uint64_t taken =
        (shared_bytes_of_block + reserved_shared_bytes() + unit - 1) / unit * unit;
    return std::min<std::uint64_t>(
        blocks_per_multiprocessor,
        (shared_bytes + reserved_shared_bytes()) / std::max<std::uint64_t>(taken, 1));
  }
};

/// Those of CUDA 13, in rising order.
inline constexpr auto architectures = std::to_array<Architecture>({
    {"sm_75", 75, 64 << 10, 16, 32, TensorCores::volta},
    {"sm_80", 80, 163 << 10, 32, 64, TensorCores::ampere, true},
    {"sm_86", 86, 99 << 10, 16, 48, TensorCores::ampere, true},
    {"sm_87", 87, 163 << 10, 16, 48, TensorCores::ampere},
    {"sm_88", 88, 99 << 10, 16, 48, TensorCores::ampere},
    {"sm_89", 89, 99 << 10, 24, 48, TensorCores::ada, true},
    {"sm_90", 90, 227 << 10, 32, 64, TensorCores::hopper, true},
    {"sm_100", 100, 227 << 10, 32, 64, TensorCores::blackwell_10, true},
    {"sm_101", 101, 227 << 10, 24, 48, TensorCores::blackwell_10},
    {"sm_103", 103, 227 << 10, 32, 64, TensorCores::blackwell_10},
    {"sm_110", 110, 227 << 10, 24, 48, TensorCores::blackwell_10},
    {"sm_120", 120, 99 << 10, 24, 48, TensorCores::blackwell_12, true},
    {"sm_121", 121, 99 << 10, 24, 48, TensorCores::blackwell_12},
});

/// An sm_80 with as much shared memory as any other has, so that it refuses no kernel that some GPU
/// runs.
inline constexpr Architecture roomiest_architecture{"sm_80", 80, 227 << 10, 32, 64};

/// One that is not in the table has the limits of sm_70 if it is older, and else the roomiest.
constexpr Architecture architecture_numbered(int number) {
  const auto* found = std::ranges::find(architectures, number, &Architecture::number);
  if (found != architectures.end()) {
    return *found;
  }
  return number < architectures[0].number
             ? Architecture{"sm_70", 70, 96 << 10, 32, 64, TensorCores::volta, true}
             : roomiest_architecture;
}

}  // namespace kerndiff::ptx
