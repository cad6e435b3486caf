// Arrays, and the texture and surface objects that are made of them or of other memory.

#include <algorithm>
#include <array>

#include "harness/capture/runtime/arrays.hpp"
#include "harness/capture/runtime/context.hpp"

namespace kerndiff::runtime {
namespace {

struct ChannelFormat {
  CUarray_format format;
  cudaChannelFormatKind kind;
  int bits;
};

constexpr auto channel_formats = std::to_array<ChannelFormat>({
    {CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, 8},
    {CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, 16},
    {CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, 32},
    {CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, 8},
    {CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, 16},
    {CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, 32},
    {CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, 16},
    {CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, 32},
});

std::pair<CUarray_format, unsigned> format_and_channels(const cudaChannelFormatDesc& texel) {
  if (texel.f > cudaChannelFormatKindNone) {
    stop_unsupported("a texture of packed or compressed texels");
  }
  const std::array bits{texel.x, texel.y, texel.z, texel.w};
  const auto channels = static_cast<unsigned>(std::ranges::count(bits, texel.x));
  const auto* found = std::ranges::find_if(channel_formats, [&](const ChannelFormat& format) {
    return format.kind == texel.f && format.bits == texel.x;
  });
  require(found != channel_formats.end() && channels != 3 &&
              std::all_of(bits.begin() + channels, bits.end(), std::logical_not{}),
          cudaErrorInvalidChannelDescriptor);
  return {found->format, channels};
}

cudaChannelFormatDesc texel_of(const CUDA_ARRAY3D_DESCRIPTOR& array) {
  const auto* found = std::ranges::find(channel_formats, array.Format, &ChannelFormat::format);
  if (found == channel_formats.end()) {
    stop_unsupported("a texture of packed or compressed texels");
  }
  const auto bits = [&](unsigned channel) { return channel < array.NumChannels ? found->bits : 0; };
  return {bits(0), bits(1), bits(2), bits(3), found->kind};
}

CUarray driver_array(cudaArray_const_t array) {
  return reinterpret_cast<CUarray>(const_cast<cudaArray_t>(array));
}

CUDA_RESOURCE_DESC driver_resource(const cudaResourceDesc& given) {
  CUDA_RESOURCE_DESC resource{static_cast<CUresourcetype>(given.resType)};
  if (given.resType == cudaResourceTypeLinear) {
    const auto& [memory, texel, bytes] = given.res.linear;
    const auto [format, channels] = format_and_channels(texel);
    resource.res.linear = {reinterpret_cast<CUdeviceptr>(memory), format, channels, bytes};
  } else if (given.resType == cudaResourceTypePitch2D) {
    const auto& [memory, texel, width, height, pitch] = given.res.pitch2D;
    const auto [format, channels] = format_and_channels(texel);
    resource.res.pitch2D = {
        reinterpret_cast<CUdeviceptr>(memory), format, channels, width, height, pitch};
  } else {
    resource.res.array.hArray = driver_array(given.res.array.array);
  }
  return resource;
}

CUDA_TEXTURE_DESC driver_sampling(const cudaTextureDesc& given) {
  const auto flag = [](bool is_set, unsigned value) { return is_set ? value : 0; };
  CUDA_TEXTURE_DESC sampling{
      .filterMode = static_cast<CUfilter_mode>(given.filterMode),
      .flags = flag(given.readMode == cudaReadModeElementType, CU_TRSF_READ_AS_INTEGER) |
               flag(given.normalizedCoords != 0, CU_TRSF_NORMALIZED_COORDINATES) |
               flag(given.sRGB != 0, CU_TRSF_SRGB) |
               flag(given.seamlessCubemap != 0, CU_TRSF_SEAMLESS_CUBEMAP),
      .maxAnisotropy = given.maxAnisotropy};
  std::ranges::transform(given.addressMode, sampling.addressMode,
                         as_driver_type<CUaddress_mode, cudaTextureAddressMode>);
  std::ranges::copy(given.borderColor, sampling.borderColor);
  return sampling;
}

}  // namespace

CUDA_ARRAY3D_DESCRIPTOR description_of(cudaArray_const_t array) {
  CUDA_ARRAY3D_DESCRIPTOR description{};
  DRIVER(cuArray3DGetDescriptor)(&description, driver_array(array));
  return description;
}

size_t texel_bytes_of(cudaArray_const_t array) {
  if (array == nullptr) {
    return 1;
  }
  const auto [x, y, z, w, kind] = texel_of(description_of(array));
  return (x + y + z + w) / 8;
}

extern "C" {

/// Programs call this in static initialisers, so it needs no driver.
cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* texel,
                              cudaExtent extent, unsigned flags) {
  return in_context([&] {
    const auto [format, channels] = format_and_channels(required(texel));
    const CUDA_ARRAY3D_DESCRIPTOR description{extent.width, extent.height, extent.depth,
                                              format,       channels,      flags};
    CUarray made = nullptr;
    DRIVER(cuArray3DCreate)(&made, &description);
    required(array) = reinterpret_cast<cudaArray_t>(made);
  });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* texel, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, texel, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return in_context([&] {
    if (array != nullptr) {
      DRIVER(cuArrayDestroy)(driver_array(array));
    }
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* texel, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
  return in_context([&] {
    const CUDA_ARRAY3D_DESCRIPTOR description = description_of(array);
    set_if_wanted(texel, texel_of(description));
    set_if_wanted(extent, cudaExtent{description.Width, description.Height, description.Depth});
    set_if_wanted(flags, description.Flags);
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* texel, cudaArray_const_t array) {
  return in_context([&] { required(texel) = texel_of(description_of(array)); });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling,
                                    const cudaResourceViewDesc* view) {
  return in_context([&] {
    if (view != nullptr) {
      stop_unsupported("a view of a texture's resource");
    }
    const CUDA_RESOURCE_DESC texels = driver_resource(required(resource));
    const CUDA_TEXTURE_DESC reading = driver_sampling(required(sampling));
    DRIVER(cuTexObjectCreate)(texture, &texels, &reading, nullptr);
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface,
                                    const cudaResourceDesc* resource) {
  return in_context([&] {
    const CUDA_RESOURCE_DESC texels = driver_resource(required(resource));
    DRIVER(cuSurfObjectCreate)(surface, &texels);
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return in_context([&] { DRIVER(cuTexObjectDestroy)(texture); });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return in_context([&] { DRIVER(cuSurfObjectDestroy)(surface); });
}

}  // extern "C"
}  // namespace kerndiff::runtime
