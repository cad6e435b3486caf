#include "harness/capture/recorder/watch.hpp"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <exception>

#include "harness/capture/recorder/driver.hpp"
#include "harness/capture/recorder/state.hpp"
#include "harness/capture/recorder/tally.hpp"

namespace kerndiff::capture {
namespace {

constinit std::atomic<bool> has_stack_limit = false;
constinit std::atomic<bool> has_heap_limit = false;

std::optional<std::uint64_t> limit_if(bool is_set, CUlimit limit) {
  std::size_t bytes = 0;
  return is_set && KERNDIFF_DRIVER(cuCtxGetLimit)(&bytes, limit) == CUDA_SUCCESS
             ? std::optional(bytes)
             : std::nullopt;
}

/// While any stream is captured into a graph, a wait in the usual mode would spoil that capture.
class RelaxedCaptureMode {
 public:
  RelaxedCaptureMode() { KERNDIFF_DRIVER(cuThreadExchangeStreamCaptureMode)(&mode_); }
  RelaxedCaptureMode(const RelaxedCaptureMode&) = delete;
  RelaxedCaptureMode& operator=(const RelaxedCaptureMode&) = delete;
  ~RelaxedCaptureMode() { KERNDIFF_DRIVER(cuThreadExchangeStreamCaptureMode)(&mode_); }

 private:
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

bool is_in_graph(CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  return KERNDIFF_DRIVER(cuStreamIsCapturing)(stream, &status) ==
             CUDA_ERROR_STREAM_CAPTURE_IMPLICIT ||
         status != CU_STREAM_CAPTURE_STATUS_NONE;
}

std::string_view packed_parameters(void* const* extra) {
  const char* bytes = nullptr;
  const std::size_t* size = nullptr;
  for (; extra != nullptr && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
      bytes = static_cast<const char*>(extra[1]);
    } else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) {
      size = static_cast<const std::size_t*>(extra[1]);
    }
  }
  return bytes != nullptr && size != nullptr ? std::string_view(bytes, *size) : std::string_view();
}

/// Nothing if they are missing, which the driver will refuse.
std::optional<std::vector<std::string>> parameters_of(const LaunchRequest& request,
                                                      const KernelOutline& outline) {
  const std::string_view packed = packed_parameters(request.extra);
  std::vector<std::string> parameters;
  for (const auto& [offset, size] : outline.parameters) {
    if (request.parameters != nullptr && request.parameters[parameters.size()] != nullptr) {
      parameters.emplace_back(static_cast<const char*>(request.parameters[parameters.size()]),
                              size);
    } else if (offset < packed.size()) {
      // The buffer may end before the last struct's padding.
      parameters.emplace_back(packed.substr(offset, size)).resize(size);
    } else {
      return std::nullopt;
    }
  }
  return parameters;
}

LaunchSize size_of(const RecordedLaunch& launch) {
  const auto& [grid, block, shared_bytes, cluster, is_cooperative] = launch.launch;
  LaunchSize size{block, std::uint64_t{grid[0]} * grid[1] * grid[2]};
  for (const std::uint64_t word : words_in(launch.parameters)) {
    size.bytes += allocation_size_at(word);
  }
  return size;
}

std::string describe_gpu() {
  CUdevice device = 0;
  std::array<char, 256> name{};
  int version = 0;
  KERNDIFF_DRIVER(cuCtxGetDevice)(&device);
  KERNDIFF_DRIVER(cuDeviceGetName)(name.data(), name.size() - 1, device);
  KERNDIFF_DRIVER(cuDriverGetVersion)(&version);
  return fmt::format("{}, driver for CUDA {}.{}", name.data(), version / 1000, version % 1000 / 10);
}

}  // namespace

void note_limit(CUlimit limit) {
  if (limit == CU_LIMIT_STACK_SIZE) {
    has_stack_limit = true;
  } else if (limit == CU_LIMIT_MALLOC_HEAP_SIZE) {
    has_heap_limit = true;
  }
}

LaunchWatch::LaunchWatch(const LaunchRequest& request, Function& function)
    : request_(request), function_(function) {
  if (current_recording() == nullptr) {
    return;
  }
  try {
    note(record());
  } catch (const std::exception&) {
    note(Obstacle::cannot_write);
  }
}

std::optional<Obstacle> LaunchWatch::record() {
  std::unique_lock lock(state_mutex());
  tally_ = &tally_of(function_);
  launch_.ordinal = tally_->seen.launches++;
  if (tally_->lasting_obstacle != Obstacle::none || tally_->folding.is_full()) {
    return std::nullopt;
  }
  lock.unlock();

  if (request_.obstacle != Obstacle::none) {
    return request_.obstacle;
  }
  std::optional<std::vector<std::string>> parameters = parameters_of(request_, *function_.outline);
  if (!parameters) {
    return std::nullopt;
  }
  launch_.launch = request_.launch;
  launch_.parameters = std::move(*parameters);
  if (is_in_graph(request_.stream)) {
    return Obstacle::in_graph;
  }
  const LaunchSize size = size_of(launch_);

  lock.lock();
  if (!tally_->folding.wants(size)) {
    return std::nullopt;
  }
  tally_->folding.add(size);
  size_ = size;
  launch_.code = tally_->seen.code;
  launch_.kernel = tally_->seen.kernel;
  lock.unlock();
  return record_memory();
}

std::optional<Obstacle> LaunchWatch::record_memory() {
  const Recording& recording = *current_recording();
  const LaunchPlace place(recording, launch_);
  if (!place.is_free()) {
    return Obstacle::none;
  }
  const RelaxedCaptureMode relaxed;
  if (const CUresult result = wait_for_stream(request_.stream); result != CUDA_SUCCESS) {
    // After any other answer the launch fails too.
    return result == CUDA_ERROR_NOT_READY ? std::optional(Obstacle::stream_blocked) : std::nullopt;
  }
  const Obstacle obstacle =
      snapshot_.emplace(recording, request_.stream).take_before(launch_, function_);
  if (obstacle != Obstacle::none) {
    return obstacle;
  }
  launch_.limits = {limit_if(has_stack_limit, CU_LIMIT_STACK_SIZE),
                    limit_if(has_heap_limit, CU_LIMIT_MALLOC_HEAP_SIZE)};
  if (const std::string name = name_of_launch(launch_); place.take(name)) {
    launch_.gpu = is_emulated() ? "" : describe_gpu();
    try {
      recording.put_launch(name, launch_);
    } catch (const std::exception&) {
      place.give_back(name);
      throw;
    }
    name_ = name;
  }
  return Obstacle::none;
}

void LaunchWatch::note(std::optional<Obstacle> obstacle) {
  if (tally_ == nullptr) {
    return;
  }
  const std::lock_guard lock(state_mutex());
  stands_recorded_ = obstacle == Obstacle::none;
  if (obstacle && !tally_->has_recorded_launch) {
    tally_->seen.obstacle = *obstacle;
  }
  if (size_ && obstacle && !stands_recorded_) {
    tally_->folding.note_failure();
    size_.reset();
  }
  write_tally(*tally_);
}

void LaunchWatch::finish(bool has_run) {
  if (tally_ == nullptr) {
    return;
  }
  std::unique_lock lock(state_mutex());
  if (has_run) {
    tally_->has_recorded_launch |= stands_recorded_;
  } else {
    --tally_->seen.launches;
    if (size_) {
      tally_->folding.remove(*size_);
    }
  }
  lock.unlock();
  try {
    if (!name_.empty() && !has_run) {
      current_recording()->remove_launch(name_);
      LaunchPlace(*current_recording(), launch_).give_back(name_);
    } else if (!name_.empty() && !is_emulated()) {
      record_results();
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // The launch stays as it was written before the kernel ran.
  }
}

void LaunchWatch::record_results() {
  const RelaxedCaptureMode relaxed;
  // A device fault lasts, so the program still gets it from its own next call.
  if (wait_for_stream(request_.stream) == CUDA_SUCCESS && snapshot_->take_after(launch_)) {
    current_recording()->put_launch(name_, launch_);
  }
}

}  // namespace kerndiff::capture
