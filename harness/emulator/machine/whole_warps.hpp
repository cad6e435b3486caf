#pragma once

// Instructions that a whole warp or warpgroup carries out as one, on all its threads' registers.

#include <array>
#include <cstddef>
#include <deque>
#include <functional>
#include <vector>

#include "harness/emulator/machine/lanes.hpp"

namespace kerndiff::emulator {

class Batch;

inline constexpr std::size_t warps_in_group = 4;

/// The warps that carry an instruction out.
struct Team {
  std::size_t first_warp;
  std::size_t end_warp;
  /// One of their lanes that is active. It answers for all their accesses.
  Lane leader;
};

/// Sixteen bytes of shared memory that a wgmma has read, as they were then.
struct OperandChunk {
  const std::byte* place;
  std::array<std::byte, 16> bytes;
};

class WholeWarps {
 public:
  explicit WholeWarps(std::size_t warps) : arrivals_(warps) {}

  /// Brings the active lanes to the current step, in teams of `warps` warps. They wait until the
  /// last of their team comes, which then does the `work` of all.
  void gather(Batch& batch, std::size_t warps, const std::function<void(const Team&)>& work);

  /// What each of a warpgroup's unfinished groups of wgmma reads. The last is not yet committed.
  std::deque<std::vector<OperandChunk>>& reads_of(const Team& team);

  void reset();

 private:
  struct Arrivals {
    Word lanes = 0;
    std::size_t step = 0;
    std::size_t first_row = 0;
  };

  bool arrive(Batch& batch, const Team& team);

  std::vector<Arrivals> arrivals_;
  /// By each team's first warp, once there are any.
  std::vector<std::deque<std::vector<OperandChunk>>> reads_;
};

}  // namespace kerndiff::emulator
