#include "harness/capture/recorder/captured_streams.hpp"

#include <fmt/core.h>

#include <atomic>
#include <cstddef>
#include <string_view>
#include <utility>

#include "harness/capture/recorder/driver.hpp"

namespace kerndiff::capture {
namespace {

constinit std::atomic<bool (*)(CUstream)> is_captured_by_runtime = nullptr;

/// The functions that give a stream work, and which of their arguments it is.
constexpr std::pair<std::string_view, std::size_t> stream_arguments[] = {
    {"cuLaunchKernel", 8},         {"cuLaunchCooperativeKernel", 8},
    {"cuLaunchHostFunc", 0},       {"cuGraphLaunch", 1},
    {"cuMemcpyAsync", 3},          {"cuMemcpyHtoDAsync", 3},
    {"cuMemcpyDtoHAsync", 3},      {"cuMemcpyDtoDAsync", 3},
    {"cuMemcpy2DAsync", 1},        {"cuMemcpy3DAsync", 1},
    {"cuMemcpyPeerAsync", 5},      {"cuMemcpyBatchAsync", 7},
    {"cuMemsetD8Async", 3},        {"cuMemsetD16Async", 3},
    {"cuMemsetD32Async", 3},       {"cuMemsetD2D8Async", 5},
    {"cuMemsetD2D16Async", 5},     {"cuMemsetD2D32Async", 5},
    {"cuMemAllocAsync", 2},        {"cuMemAllocFromPoolAsync", 3},
    {"cuMemFreeAsync", 1},         {"cuEventRecord", 1},
    {"cuEventRecordWithFlags", 1}, {"cuStreamWaitEvent", 0}};

/// Null for a call that gives no work, and for the legacy stream, which cannot be captured.
CUstream stream_given_work(const Call& call) {
  const std::string_view function = call.name.substr(0, call.name.find('_'));
  if (function == "cuLaunchKernelEx") {
    const auto* const config = call.argument<const CUlaunchConfig*>(0);
    return config != nullptr ? call.explicit_stream(config->hStream) : nullptr;
  }
  for (const auto& [name, index] : stream_arguments) {
    if (name == function) {
      return call.explicit_stream(call.argument<CUstream>(index));
    }
  }
  return nullptr;
}

}  // namespace

/// The runtime calls this when it begins a capture.
extern "C" void kerndiff_watch_captured_streams(bool (*is_captured)(CUstream)) {
  is_captured_by_runtime = is_captured;
}

void refuse_captured_stream(const Call& call) {
  const auto is_captured = is_captured_by_runtime.load();
  CUstream stream = is_captured != nullptr ? stream_given_work(call) : nullptr;
  if (stream != nullptr && is_captured(stream)) {
    stop(fmt::format("{} cannot add to a stream capture that the runtime API began", call.name));
  }
}

}  // namespace kerndiff::capture
