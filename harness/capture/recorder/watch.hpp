#pragma once

#include <cuda.h>

#include <memory>
#include <optional>
#include <string>

#include "harness/capture/format/recording.hpp"
#include "harness/capture/recorder/folding.hpp"
#include "harness/capture/recorder/modules.hpp"
#include "harness/capture/recorder/snapshot.hpp"

namespace kerndiff::capture {

/// A launch as any of the driver's calls gives it.
struct LaunchRequest {
  CUfunction function = nullptr;
  Launch launch;
  CUstream stream = nullptr;
  void** parameters = nullptr;
  void** extra = nullptr;
  /// What the kind of launch rules out.
  Obstacle obstacle = Obstacle::none;
};

/// From now on, launches are recorded with this limit.
void note_limit(CUlimit limit);

/// Counts one launch, and records it if it is worth keeping. Whatever goes wrong in here becomes an
/// obstacle, and the program sees nothing of it.
class LaunchWatch {
 public:
  /// Before the driver is called, so that a crash in the kernel keeps the launch.
  LaunchWatch(const LaunchRequest& request, Function& function);

  /// A launch that the driver refused is taken back.
  void finish(bool has_run);

 private:
  /// Nothing if the launch is passed over for no fault of its own.
  std::optional<Obstacle> record();
  std::optional<Obstacle> record_memory();
  void record_results();
  void note(std::optional<Obstacle> obstacle);

  const LaunchRequest& request_;
  Function& function_;
  KernelTally* tally_ = nullptr;
  RecordedLaunch launch_;
  /// Set if the folding chose this launch.
  std::optional<LaunchSize> size_;
  std::optional<Snapshot> snapshot_;
  /// Set once it is in the recording.
  std::string name_;
  bool stands_recorded_ = false;
};

}  // namespace kerndiff::capture
