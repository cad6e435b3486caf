#pragma once

// What this process has seen of each kernel. The caller holds the lock.

#include <chrono>
#include <optional>

#include "harness/capture/format/recording.hpp"
#include "harness/capture/recorder/folding.hpp"
#include "harness/capture/recorder/modules.hpp"

namespace kerndiff::capture {

/// Null if nothing is to be recorded.
const Recording* current_recording();

/// It lasts as long as the process, and so covers all loads of the same code.
struct KernelTally {
  SeenKernel seen;
  /// What rules all its launches out.
  Obstacle lasting_obstacle = Obstacle::none;
  bool has_recorded_launch = false;
  Folding folding;
  /// What the recording was last told, and when.
  std::optional<SeenKernel> written;
  std::chrono::steady_clock::time_point written_at;
};

/// The first call for a function adds its code to the recording and gives it its outline.
KernelTally& tally_of(Function& function);

/// Tells the recording of a new obstacle at once, and of a new count about once a second and when
/// the process exits.
void write_tally(KernelTally& tally);

}  // namespace kerndiff::capture
