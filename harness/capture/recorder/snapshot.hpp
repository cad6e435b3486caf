#pragma once

// Copies the memory that a launch can reach into the recording, in the order of its stream.

#include <cuda.h>

#include <vector>

#include "harness/capture/format/recording.hpp"
#include "harness/capture/recorder/allocations.hpp"
#include "harness/capture/recorder/modules.hpp"
#include "harness/capture/recorder/views.hpp"

namespace kerndiff::capture {

/// Waits until the stream has done its work. That work may itself wait for what the program will do
/// next, so after ten seconds this gives CUDA_ERROR_NOT_READY, and then does so at once for as long
/// as the stream is busy.
CUresult wait_for_stream(CUstream stream);

/// The aligned 8-byte words of the parameters, which may be pointers.
std::vector<std::uint64_t> words_in(const std::vector<std::string>& parameters);

/// The stream must be idle at each call.
class Snapshot {
 public:
  Snapshot(const Recording& recording, CUstream stream) : recording_(recording), stream_(stream) {}

  /// Fills `launch.memory` and `launch.views`, starting from the parameters and from the kernel's
  /// variables.
  Obstacle take_before(RecordedLaunch& launch, const Function& function);
  /// Gives every part its `after`, or returns false.
  bool take_after(RecordedLaunch& launch);

 private:
  Obstacle take_views(RecordedLaunch& launch);
  Obstacle take_view(View view, std::size_t parameter, std::size_t offset, RecordedLaunch& launch);
  void reach(std::size_t index);
  void follow(std::uint64_t word);
  void follow_all(std::string_view bytes);
  std::string_view read(const Allocation& allocation, std::size_t offset, std::size_t size);
  bool is_alive(const Allocation& allocation);
  std::optional<std::string> store(const Allocation& allocation, bool follows_pointers);

  const Recording& recording_;
  CUstream stream_;
  std::vector<Allocation> allocations_;
  std::vector<bool> is_reached_;
  /// Indices of `allocations_`, in the end those of the launch's memory.
  std::vector<std::size_t> reached_;
  std::uint64_t reached_bytes_ = 0;
  bool has_reached_tensor_map_ = false;
  std::string buffer_;
};

}  // namespace kerndiff::capture
