// The exports for arrays, texture objects and surface objects.

#include <algorithm>

#include "harness/emulator/driver/device.hpp"
#include "harness/emulator/driver/state.hpp"

using namespace kerndiff::emulator;

namespace {

Texels dense_texels(CUarray_format format, unsigned channels, std::uint64_t width,
                    std::uint64_t height, std::uint64_t depth) {
  Texels texels{
      .format = format,
      .channels = channels,
      .extents = {width, std::max<std::uint64_t>(height, 1), std::max<std::uint64_t>(depth, 1)}};
  if (!texels.is_float() && !texels.is_signed() &&
      (format < CU_AD_FORMAT_UNSIGNED_INT8 || format > CU_AD_FORMAT_UNSIGNED_INT32)) {
    throw Unsupported("textures of packed or compressed texels");
  }
  require(channels == 1 || channels == 2 || channels == 4, "a texel has 1, 2 or 4 channels");
  require(width > 0, "a texture cannot be empty");
  texels.pitch = width * texels.texel_bytes();
  return texels;
}

Texels texels_of(const CUDA_RESOURCE_DESC& resource) {
  if (resource.resType == CU_RESOURCE_TYPE_ARRAY) {
    return driver().memory.arrays.at(resource.res.array.hArray).texels;
  }
  Texels texels;
  if (resource.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto& [address, format, channels, bytes] = resource.res.linear;
    texels =
        dense_texels(format, channels, bytes / dense_texels(format, channels, 1, 1, 1).pitch, 1, 1);
    texels.address = address;
  } else if (resource.resType == CU_RESOURCE_TYPE_PITCH2D) {
    const auto& [address, format, channels, width, height, pitch] = resource.res.pitch2D;
    texels = dense_texels(format, channels, width, height, 1);
    require(pitch >= texels.pitch &&
                pitch % device_attribute(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT) == 0,
            "the pitch of a texture is too small, or not aligned");
    texels.address = address;
    texels.pitch = pitch;
  } else {
    throw Unsupported("mipmaps");
  }
  return texels;
}

CUresult make_object(unsigned long long* handle, const CUDA_RESOURCE_DESC* resource,
                     const CUDA_TEXTURE_DESC& sampling) {
  return in_context([&](Context& context) {
    const Texture texture{texels_of(*not_null(resource)), sampling, context.handle};
    if ((sampling.flags & (CU_TRSF_SRGB | CU_TRSF_SEAMLESS_CUBEMAP)) != 0) {
      throw Unsupported("sRGB textures and seamless cube maps");
    }
    require(sampling.filterMode == CU_TR_FILTER_MODE_POINT || texture.texels.is_float() ||
                texture.gives_fractions() || resource->resType == CU_RESOURCE_TYPE_LINEAR,
            "integers cannot be filtered");
    // Small numbers, as on a GPU, which depend only on the objects that there are.
    auto& textures = driver().memory.device.textures;
    *not_null(handle) = textures.empty() ? 1 : textures.rbegin()->first + 1;
    textures.emplace(*handle, texture);
  });
}

CUresult destroy_object(unsigned long long handle) {
  return in_context([&](Context&) {
    require(handle == 0 || driver().memory.device.textures.erase(handle) == 1,
            "there is no such texture or surface");
  });
}

}  // namespace

CUresult cuArray3DCreate(CUarray* handle, const CUDA_ARRAY3D_DESCRIPTOR* description) {
  return in_context([&](Context& context) {
    const auto& [width, height, depth, format, channels, flags] = *not_null(description);
    require(std::max({width, height, depth}) <= widest_array, "the array is too large");
    require((flags & CUDA_ARRAY3D_CUBEMAP) == 0 || (width == height && depth > 0 && depth % 6 == 0),
            "a cube has six square faces");
    TexelArray array{nullptr, context.handle, *description,
                     dense_texels(format, channels, width, height, depth)};
    not_null(handle);
    Memory& memory = driver().memory;
    const std::uint64_t bytes = array.texels.row(0, array.texels.extents[2]);
    array.texels.address = memory.allocate({.size = bytes, .context = context.handle}).address;
    *handle = memory.arrays.add(array).handle;
  });
}

CUresult cuArrayCreate(CUarray* handle, const CUDA_ARRAY_DESCRIPTOR* description) {
  if (description == nullptr) {
    return cuArray3DCreate(handle, nullptr);
  }
  const auto& [width, height, format, channels] = *description;
  const CUDA_ARRAY3D_DESCRIPTOR whole{width, height, 0, format, channels, 0};
  return cuArray3DCreate(handle, &whole);
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* description, CUarray handle) {
  return in_driver([&] { *not_null(description) = driver().memory.arrays.at(handle).description; });
}

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR* description, CUarray handle) {
  return in_driver([&] {
    const CUDA_ARRAY3D_DESCRIPTOR& whole = driver().memory.arrays.at(handle).description;
    *not_null(description) = {whole.Width, whole.Height, whole.Format, whole.NumChannels};
  });
}

CUresult cuArrayDestroy(CUarray handle) {
  return in_context([&](Context&) {
    Memory& memory = driver().memory;
    memory.release(memory.at(memory.arrays.at(handle).texels.address));
    memory.arrays.erase(handle);
  });
}

CUresult cuTexObjectCreate(CUtexObject* handle, const CUDA_RESOURCE_DESC* resource,
                           const CUDA_TEXTURE_DESC* sampling, const CUDA_RESOURCE_VIEW_DESC* view) {
  const CUresult result = guarded([&] {
    not_null(sampling);
    if (view != nullptr) {
      throw Unsupported("views of a texture's resource");
    }
  });
  return result == CUDA_SUCCESS ? make_object(handle, resource, *sampling) : result;
}

CUresult cuSurfObjectCreate(CUsurfObject* handle, const CUDA_RESOURCE_DESC* resource) {
  const CUresult result = guarded([&] {
    require(not_null(resource)->resType == CU_RESOURCE_TYPE_ARRAY, "a surface needs an array");
  });
  return result == CUDA_SUCCESS ? make_object(handle, resource, {}) : result;
}

CUresult cuTexObjectDestroy(CUtexObject handle) {
  return destroy_object(handle);
}

CUresult cuSurfObjectDestroy(CUsurfObject handle) {
  return destroy_object(handle);
}
