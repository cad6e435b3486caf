#pragma once

// The textures, surfaces and tensor maps that a program has made, in a manifest's terms.

#include <cuda.h>

#include <optional>
#include <string_view>
#include <vector>

#include "harness/capture/format/recording.hpp"

namespace kerndiff::capture {

struct View {
  /// Without a place and without data.
  RecordedView described;
  /// Of its elements to the host, but for the destination.
  CUDA_MEMCPY3D copy{};

  std::size_t bytes() const { return copy.WidthInBytes * copy.Height * copy.Depth; }
};

/// The texture and the surface that have this handle.
std::vector<View> views_with_handle(std::uint64_t handle);

/// Whether the bytes start with a tensor map that the driver has encoded.
bool starts_with_tensor_map(std::string_view bytes);

/// That map, if a manifest can describe it.
std::optional<View> tensor_map_in(std::string_view bytes);

}  // namespace kerndiff::capture
