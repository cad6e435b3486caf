#include "harness/capture/recorder/views.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <string>

#include "harness/capture/recorder/call.hpp"
#include "harness/capture/recorder/driver.hpp"
#include "harness/capture/recorder/state.hpp"

namespace kerndiff::capture {
namespace {

/// By handle, and by whether it is a surface's.
using Textures = std::map<std::pair<std::uint64_t, bool>, View>;

/// Some programs encode a map for each launch, and none says when it has done with one.
struct TensorMaps {
  static constexpr std::size_t most = 1 << 14;

  std::map<std::string, std::optional<View>, std::less<>> by_bytes;
  std::deque<std::string> oldest_first;
};

std::optional<ScalarType> channel_type_of(CUarray_format format) {
  using enum ScalarType;
  static const std::map<CUarray_format, ScalarType> types{
      {CU_AD_FORMAT_UNSIGNED_INT8, u8},   {CU_AD_FORMAT_UNSIGNED_INT16, u16},
      {CU_AD_FORMAT_UNSIGNED_INT32, u32}, {CU_AD_FORMAT_SIGNED_INT8, i8},
      {CU_AD_FORMAT_SIGNED_INT16, i16},   {CU_AD_FORMAT_SIGNED_INT32, i32},
      {CU_AD_FORMAT_HALF, f16},           {CU_AD_FORMAT_FLOAT, f32}};
  return types.contains(format) ? std::optional(types.at(format)) : std::nullopt;
}

/// Pitched memory becomes an array. Nothing for mipmaps, packed texels and overlong axes.
std::optional<View> view_of(const CUDA_RESOURCE_DESC& resource) {
  CUDA_ARRAY3D_DESCRIPTOR shape{};
  CUDA_MEMCPY3D copy{.srcMemoryType = CU_MEMORYTYPE_DEVICE};
  if (resource.resType == CU_RESOURCE_TYPE_ARRAY) {
    copy = {.srcMemoryType = CU_MEMORYTYPE_ARRAY, .srcArray = resource.res.array.hArray};
    KERNDIFF_DRIVER(cuArray3DGetDescriptor)(&shape, copy.srcArray);
  } else if (resource.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto& [address, format, channels, bytes] = resource.res.linear;
    shape = {.Format = format, .NumChannels = channels};
    copy.srcDevice = address;
    copy.srcPitch = bytes;
  } else if (resource.resType == CU_RESOURCE_TYPE_PITCH2D) {
    const auto& [address, format, channels, width, height, pitch] = resource.res.pitch2D;
    shape = {width, height, 0, format, channels};
    copy.srcDevice = address;
    copy.srcPitch = pitch;
  }
  const std::optional<ScalarType> type = channel_type_of(shape.Format);
  if (!type || std::max({shape.Width, shape.Height, shape.Depth}) > TextureSpec::longest_axis) {
    return std::nullopt;
  }
  TextureSpec texture{.extents = {shape.Width, shape.Height, shape.Depth},
                      .channels = shape.NumChannels,
                      .is_layered = (shape.Flags & CUDA_ARRAY3D_LAYERED) != 0,
                      .is_cube = (shape.Flags & CUDA_ARRAY3D_CUBEMAP) != 0};
  std::erase(texture.extents, 0);
  const std::size_t texel = size_of(*type) * shape.NumChannels;
  copy.WidthInBytes = (shape.Width != 0 ? shape.Width : copy.srcPitch / texel) * texel;
  copy.srcHeight = copy.Height = std::max<std::size_t>(shape.Height, 1);
  copy.Depth = std::max<std::size_t>(shape.Depth, 1);
  return View{{.type = *type, .texture = std::move(texture)}, copy};
}

/// A case has one address mode for all axes, and a border of zeros.
void add_sampling(const CUDA_TEXTURE_DESC& sampling, ScalarType type, TextureSpec& texture) {
  using Address = TextureSpec::Address;
  const auto address = static_cast<Address>(sampling.addressMode[0]);
  texture.is_normalized = (sampling.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
  texture.address = texture.is_normalized || address == Address::border ? address : Address::clamp;
  texture.reads_floats =
      !is_float(type) && size_of(type) <= 2 && (sampling.flags & CU_TRSF_READ_AS_INTEGER) == 0;
  texture.filters = sampling.filterMode == CU_TR_FILTER_MODE_LINEAR && !texture.extents.empty() &&
                    (is_float(type) || texture.reads_floats);
}

void keep_texture(std::uint64_t handle, bool is_surface, const std::optional<View>& view) {
  const std::lock_guard lock(state_mutex());
  if (view) {
    lasting<Textures>()[{handle, is_surface}] = *view;
  } else {
    lasting<Textures>().erase({handle, is_surface});
  }
}

CUresult create_texture(Call& call, const CUtexObject* handle, const CUDA_RESOURCE_DESC* resource,
                        const CUDA_TEXTURE_DESC* sampling, const CUDA_RESOURCE_VIEW_DESC* part) {
  return call.proceed_then([&] {
    std::optional<View> view = part == nullptr ? view_of(*resource) : std::nullopt;
    if (view) {
      add_sampling(*sampling, view->described.type, view->described.texture.value());
    }
    keep_texture(*handle, false, view);
  });
}

CUresult create_surface(Call& call, const CUsurfObject* handle,
                        const CUDA_RESOURCE_DESC* resource) {
  return call.proceed_then([&] {
    std::optional<View> view = view_of(*resource);
    if (view) {
      view->described.texture.value().is_surface = true;
    }
    keep_texture(*handle, true, view && !view->described.texture->is_cube ? view : std::nullopt);
  });
}

template <bool is_surface>
CUresult destroy_texture(Call& call, std::uint64_t handle) {
  keep_texture(handle, is_surface, std::nullopt);
  return call.proceed();
}

std::string_view bytes_of(const CUtensorMap* encoded) {
  return {reinterpret_cast<const char*>(encoded), TensorMap::bytes};
}

void keep_tensor_map(const CUtensorMap* encoded, const std::optional<View>& view) {
  const std::lock_guard lock(state_mutex());
  auto& [by_bytes, oldest_first] = lasting<TensorMaps>();
  if (by_bytes.emplace(bytes_of(encoded), view).second) {
    oldest_first.emplace_back(bytes_of(encoded));
  }
  if (oldest_first.size() > TensorMaps::most) {
    by_bytes.erase(oldest_first.front());
    oldest_first.pop_front();
  }
}

std::optional<View> tiled_view(const Call& call) {
  using enum ScalarType;
  // In the order of CUtensorMapDataType.
  constexpr std::array types{u8, u16, u32, i32, u64, i64, f16, f32, f64, bf16, f32, f32, f32};
  const auto type = call.argument<unsigned>(1);
  const auto rank = call.argument<unsigned>(2);
  const std::span extents(call.argument<const cuuint64_t*>(4), rank);
  const std::span strides(call.argument<const cuuint64_t*>(5), rank - 1);
  const std::span box(call.argument<const cuuint32_t*>(6), rank);
  const std::span steps(call.argument<const cuuint32_t*>(7), rank);
  const auto swizzle = call.argument<unsigned>(9);
  if (type >= types.size() || std::ranges::max(steps) > 1 ||
      call.argument<unsigned>(8) != CU_TENSOR_MAP_INTERLEAVE_NONE ||
      swizzle > CU_TENSOR_MAP_SWIZZLE_128B || std::ranges::count(strides, 0) > 0) {
    return std::nullopt;
  }
  TensorMap map{.extents = {extents.begin(), extents.end()},
                .box = {box.begin(), box.end()},
                .swizzle_bytes = swizzle == 0 ? 0 : 16U << swizzle,
                .fills_with_nan = call.argument<unsigned>(11) != 0};
  const std::size_t element = size_of(types[type]);
  std::size_t bytes = extents[0] * element;
  for (std::size_t axis = 1; axis < rank; ++axis) {
    // The stride of a lone slice may be anything.
    map.strides.push_back((extents[axis] == 1 ? 16 : strides[axis - 1]) / element);
    bytes += (extents[axis] - 1) * strides[axis - 1];
  }
  return View{{.type = types[type], .tensor_map = std::move(map)},
              {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
               .srcDevice = call.argument<CUdeviceptr>(3),
               .srcPitch = bytes,
               .srcHeight = 1,
               .WidthInBytes = bytes,
               .Height = 1,
               .Depth = 1}};
}

CUresult encode_tiled(Call& call, const CUtensorMap* encoded) {
  return call.proceed_then([&] { keep_tensor_map(encoded, tiled_view(call)); });
}

CUresult encode_otherwise(Call& call, const CUtensorMap* encoded) {
  return call.proceed_then([&] { keep_tensor_map(encoded, std::nullopt); });
}

CUresult replace_address(Call& call, const CUtensorMap* encoded, CUdeviceptr address) {
  std::optional<View> view = encoded == nullptr ? std::nullopt : tensor_map_in(bytes_of(encoded));
  if (view) {
    view->copy.srcDevice = address;
  }
  return call.proceed_then([&] { keep_tensor_map(encoded, view); });
}

}  // namespace

std::vector<View> views_with_handle(std::uint64_t handle) {
  const std::lock_guard lock(state_mutex());
  const auto& textures = lasting<Textures>();
  std::vector<View> views;
  for (auto found = textures.lower_bound({handle, false});
       found != textures.upper_bound({handle, true}); ++found) {
    views.push_back(found->second);
  }
  return views;
}

bool starts_with_tensor_map(std::string_view bytes) {
  const std::lock_guard lock(state_mutex());
  return lasting<TensorMaps>().by_bytes.contains(bytes.substr(0, TensorMap::bytes));
}

std::optional<View> tensor_map_in(std::string_view bytes) {
  const std::lock_guard lock(state_mutex());
  const auto& maps = lasting<TensorMaps>().by_bytes;
  const auto found = maps.find(bytes.substr(0, TensorMap::bytes));
  return found == maps.end() ? std::nullopt : found->second;
}

std::span<const Hook> view_hooks() {
  static constexpr std::array hooks{
      hook<create_texture>("cuTexObjectCreate"),
      hook<create_surface>("cuSurfObjectCreate"),
      hook<destroy_texture<false>>("cuTexObjectDestroy"),
      hook<destroy_texture<true>>("cuSurfObjectDestroy"),
      hook<encode_tiled>("cuTensorMapEncodeTiled"),
      hook<encode_otherwise>("cuTensorMapEncodeIm2col"),
      hook<encode_otherwise>("cuTensorMapEncodeIm2colWide"),
      hook<replace_address>("cuTensorMapReplaceAddress"),
  };
  return hooks;
}

}  // namespace kerndiff::capture
