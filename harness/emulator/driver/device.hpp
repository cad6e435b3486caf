#pragma once

// The one device. It has one multiprocessor, which holds as many threads as the machine runs at
// once. So the blocks of a grid that is sized by occupancy really do run together, and may wait
// for each other.

#include <cuda.h>
#include <cstdint>

#include "harness/emulator/machine/program.hpp"

namespace kerndiff::emulator {

inline constexpr int multiprocessors = 1;
inline constexpr int threads_per_multiprocessor = max_block_threads;
/// What every kernel is said to use, since only an assembler could tell. It never limits a launch.
inline constexpr int registers_per_thread = 32;
inline constexpr Dimensions max_block{1024, 1024, 64};
inline constexpr Dimensions max_grid{0x7fffffff, 0xffff, 0xffff};
inline constexpr std::uint64_t device_memory_bytes = std::uint64_t{16} << 30;
inline constexpr int pitch_alignment = 512;
inline constexpr int max_pitch = 0x7fffffff;
inline constexpr int persisting_cache_bytes = 2 << 20;
inline constexpr int least_priority = 0;
inline constexpr int greatest_priority = -5;

/// In texels, along any axis.
inline constexpr std::size_t widest_array = 1 << 17;

int device_attribute(CUdevice_attribute attribute);

/// Throws Error if there is no such preference.
CUfunc_cache checked(CUfunc_cache config);

/// Throws Error unless it is the device or the host. Returns whether it is the host.
bool is_host(const CUmemLocation& location);

}  // namespace kerndiff::emulator
