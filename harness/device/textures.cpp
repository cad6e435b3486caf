#include "harness/device/textures.hpp"

#include <algorithm>

#include "harness/device/context.hpp"

namespace kerndiff {
namespace {

CUarray_format array_format_of(ScalarType type) {
  if (is_float(type)) {
    return type == ScalarType::f16 ? CU_AD_FORMAT_HALF : CU_AD_FORMAT_FLOAT;
  }
  const auto of_bytes =
      is_signed_integer(type) ? CU_AD_FORMAT_SIGNED_INT8 : CU_AD_FORMAT_UNSIGNED_INT8;
  return static_cast<CUarray_format>(of_bytes + size_of(type) / 2);
}

CUDA_TEXTURE_DESC sampling_of(const TextureSpec& texture) {
  const auto mode = static_cast<CUaddress_mode>(texture.address);
  return {{mode, mode, mode},
          texture.filters ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT,
          (texture.is_normalized ? CU_TRSF_NORMALIZED_COORDINATES : 0U) |
              (texture.reads_floats ? 0U : CU_TRSF_READ_AS_INTEGER)};
}

}  // namespace

CUresult ScriptTextures::make(const Script& script, const AddressTable& table) {
  CUresult status = CUDA_SUCCESS;
  for (std::size_t index = 0; index < script.buffers.size() && status == CUDA_SUCCESS; ++index) {
    if (script.buffers[index].texture) {
      status = make_one(script.buffers[index], table.address_of(index), objects_[index]);
    }
  }
  return status;
}

CUresult ScriptTextures::make_one(const ScriptBuffer& buffer, CUdeviceptr address,
                                  Object& object) const {
  const TextureSpec& texture = buffer.texture.value();
  const CUarray_format format = array_format_of(buffer.contents.type);
  object.is_surface = texture.is_surface;
  CUDA_RESOURCE_DESC resource{CU_RESOURCE_TYPE_LINEAR};
  CUresult status = CUDA_SUCCESS;
  if (texture.extents.empty()) {
    resource.res.linear = {address, format, texture.channels, buffer.contents.bytes.size()};
  } else {
    const std::vector<std::uint64_t> extents = texture.three_extents();
    const unsigned flags = (texture.is_layered ? CUDA_ARRAY3D_LAYERED : 0U) |
                           (texture.is_cube ? CUDA_ARRAY3D_CUBEMAP : 0U) |
                           (texture.is_surface ? CUDA_ARRAY3D_SURFACE_LDST : 0U);
    const CUDA_ARRAY3D_DESCRIPTOR description{extents[0], extents[1],       extents[2],
                                              format,     texture.channels, flags};
    const std::size_t row_bytes = extents[0] * texture.channels * size_of(buffer.contents.type);
    const std::size_t rows = std::max<std::size_t>(extents[1], 1);
    object.copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                   .srcDevice = address,
                   .srcPitch = row_bytes,
                   .srcHeight = rows,
                   .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                   .WidthInBytes = row_bytes,
                   .Height = rows,
                   .Depth = std::max<std::size_t>(extents[2], 1)};
    status = KERNDIFF_DRIVER(cuArray3DCreate_v2)(&object.copy.dstArray, &description);
    status = status == CUDA_SUCCESS ? KERNDIFF_DRIVER(cuMemcpy3D_v2)(&object.copy) : status;
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    resource.res.array.hArray = object.copy.dstArray;
  }
  if (status != CUDA_SUCCESS) {
    return status;
  }
  const CUDA_TEXTURE_DESC sampling = sampling_of(texture);
  return texture.is_surface
             ? KERNDIFF_DRIVER(cuSurfObjectCreate)(&object.handle, &resource)
             : KERNDIFF_DRIVER(cuTexObjectCreate)(&object.handle, &resource, &sampling, nullptr);
}

CUresult ScriptTextures::finish() {
  CUresult status = CUDA_SUCCESS;
  const auto note = [&](CUresult next) { status = status == CUDA_SUCCESS ? next : status; };
  for (const auto& [index, object] : std::exchange(objects_, {})) {
    CUDA_MEMCPY3D back = object.copy;
    std::swap(back.srcMemoryType, back.dstMemoryType);
    std::swap(back.srcDevice, back.dstDevice);
    std::swap(back.srcArray, back.dstArray);
    std::swap(back.srcPitch, back.dstPitch);
    std::swap(back.srcHeight, back.dstHeight);
    if (object.is_surface) {
      note(KERNDIFF_DRIVER(cuMemcpy3D_v2)(&back));
      note(KERNDIFF_DRIVER(cuSurfObjectDestroy)(object.handle));
    } else {
      note(KERNDIFF_DRIVER(cuTexObjectDestroy)(object.handle));
    }
    if (back.srcArray != nullptr) {
      note(KERNDIFF_DRIVER(cuArrayDestroy)(back.srcArray));
    }
  }
  return status;
}

}  // namespace kerndiff
