#pragma once

// Texture objects without filtering, and surface objects.

#include "traits.hpp"

using cudaTextureObject_t = unsigned long long;
using cudaSurfaceObject_t = unsigned long long;

enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };

namespace kerndiff {
namespace shim {

using runtime::Texture;

inline const Texture& texture_at(unsigned long long handle) {
  return *reinterpret_cast<const Texture*>(handle);
}

/// The index along one axis of the texel under a coordinate. On the border, it is outside.
inline long texel_under(unsigned long long handle, int axis, float coordinate) {
  const Texture& texture = texture_at(handle);
  const long extent = texture.extents[axis];
  const float scaled = texture.is_normalized ? coordinate * static_cast<float>(extent) : coordinate;
  if (texture.filters || !(__builtin_fabsf(scaled) < 1e7F)) {
    runtime::give_up("the host cannot know how a card filters a texture, or reads one so far out");
  }
  const auto index = static_cast<long>(__builtin_floorf(scaled));
  if (texture.address == Texture::Address::border) {
    return index;
  }
  if (texture.address == Texture::Address::clamp || !texture.is_normalized) {
    return clamp(index, 0, extent - 1);
  }
  const long in_two = (index % (2 * extent) + 2 * extent) % (2 * extent);
  return in_two < extent                             ? in_two
         : texture.address == Texture::Address::wrap ? in_two - extent
                                                     : 2 * extent - 1 - in_two;
}

inline long layer_of(unsigned long long handle, int layer) {
  return clamp<long>(static_cast<unsigned>(layer), 0, texture_at(handle).extents[2] - 1);
}

/// `x` counts bytes. Null outside.
inline char* place_in(const Texture& texture, long x, long y, long z, long size) {
  const long row = texture.extents[0] * texture.channels * texture.channel_size;
  const bool is_inside = x >= 0 && x + size <= row && y >= 0 && y < texture.extents[1] && z >= 0 &&
                         z < texture.extents[2];
  return is_inside ? texture.texels + (z * texture.extents[1] + y) * row + x : nullptr;
}

/// As a 32-bit register has it.
inline unsigned channel_at(const Texture& texture, const char* place) {
  unsigned bits = 0;
  __builtin_memcpy(&bits, place, texture.channel_size);
  if (texture.channel_size == 4) {
    return bits;
  }
  if (texture.is_float) {
    return bits_as<unsigned>(runtime::decode(static_cast<unsigned short>(bits), Format::f16));
  }
  const int largest = (1 << (8 * texture.channel_size - (texture.is_signed ? 1 : 0))) - 1;
  const int value =
      static_cast<int>(bits) - (static_cast<int>(bits) > largest ? 2 * (largest + 1) : 0);
  const float fraction =
      static_cast<float>(clamp(value, -largest, largest)) / static_cast<float>(largest);
  return texture.reads_floats ? bits_as<unsigned>(fraction) : static_cast<unsigned>(value);
}

template <class Texel>
auto element_of(const Texel* texel) -> decltype(Texel(*texel).x);
template <class Texel, If<is_number<Texel>()> = 0>
Texel element_of(const Texel* texel);

template <class Texel>
Texel fetched(unsigned long long handle, long x, long y, long z) {
  const Texture& texture = texture_at(handle);
  const long size = static_cast<long>(texture.channels) * texture.channel_size;
  const char* const place = place_in(texture, x * size, y, z, size);
  Texel texel{};
  const long element_size = sizeof(element_of(&texel));
  const long count = clamp<long>(texture.channels, 0, sizeof texel / element_size);
  for (long channel = 0; place != nullptr && channel < count; ++channel) {
    const unsigned bits = channel_at(texture, place + channel * texture.channel_size);
    __builtin_memcpy(reinterpret_cast<char*>(&texel) + channel * element_size, &bits, element_size);
  }
  return texel;
}

/// Null for an access that has no effect.
inline char* surface_place(unsigned long long handle, long x, long y, long z, long size,
                           cudaSurfaceBoundaryMode mode) {
  const Texture& surface = texture_at(handle);
  if (mode == cudaBoundaryModeClamp) {
    x = clamp(x, 0, surface.extents[0] * surface.channels * surface.channel_size - size);
    y = clamp(y, 0, surface.extents[1] - 1);
    z = clamp(z, 0, surface.extents[2] - 1);
  }
  char* const place = place_in(surface, x, y, z, size);
  if (place == nullptr && mode != cudaBoundaryModeZero) {
    runtime::give_up("the host cannot know how a card ends an access outside a surface");
  }
  return place;
}

}  // namespace shim
}  // namespace kerndiff

#define KERNDIFF_UNPACKED(...) __VA_ARGS__
#define KERNDIFF_UNDER(axis, coordinate) kerndiff::shim::texel_under(texture, axis, coordinate)

#define KERNDIFF_FETCH(name, parameters, ...)                                          \
  template <class Texel>                                                               \
  Texel name(cudaTextureObject_t texture, KERNDIFF_UNPACKED parameters) {              \
    return kerndiff::shim::fetched<Texel>(texture, __VA_ARGS__);                       \
  }                                                                                    \
  template <class Texel>                                                               \
  void name(Texel* texel, cudaTextureObject_t texture, KERNDIFF_UNPACKED parameters) { \
    *texel = kerndiff::shim::fetched<Texel>(texture, __VA_ARGS__);                     \
  }

KERNDIFF_FETCH(tex1Dfetch, (int x), x, 0, 0)
KERNDIFF_FETCH(tex1D, (float x), KERNDIFF_UNDER(0, x), 0, 0)
KERNDIFF_FETCH(tex2D, (float x, float y), KERNDIFF_UNDER(0, x), KERNDIFF_UNDER(1, y), 0)
KERNDIFF_FETCH(tex3D, (float x, float y, float z), KERNDIFF_UNDER(0, x), KERNDIFF_UNDER(1, y),
               KERNDIFF_UNDER(2, z))
KERNDIFF_FETCH(tex1DLayered, (float x, int layer), KERNDIFF_UNDER(0, x), 0,
               kerndiff::shim::layer_of(texture, layer))
KERNDIFF_FETCH(tex2DLayered, (float x, float y, int layer), KERNDIFF_UNDER(0, x),
               KERNDIFF_UNDER(1, y), kerndiff::shim::layer_of(texture, layer))

#define KERNDIFF_SURFACE(name, parameters, ...)                                            \
  template <class Texel>                                                                   \
  void name##read(Texel* texel, cudaSurfaceObject_t surface, KERNDIFF_UNPACKED parameters, \
                  cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                   \
    const char* const place =                                                              \
        kerndiff::shim::surface_place(surface, __VA_ARGS__, sizeof(Texel), mode);          \
    *texel = place == nullptr ? Texel{} : *reinterpret_cast<const Texel*>(place);          \
  }                                                                                        \
  template <class Texel>                                                                   \
  Texel name##read(cudaSurfaceObject_t surface, KERNDIFF_UNPACKED parameters,              \
                   cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                  \
    const char* const place =                                                              \
        kerndiff::shim::surface_place(surface, __VA_ARGS__, sizeof(Texel), mode);          \
    return place == nullptr ? Texel{} : *reinterpret_cast<const Texel*>(place);            \
  }                                                                                        \
  template <class Texel>                                                                   \
  void name##write(Texel texel, cudaSurfaceObject_t surface, KERNDIFF_UNPACKED parameters, \
                   cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                  \
    if (char* const place =                                                                \
            kerndiff::shim::surface_place(surface, __VA_ARGS__, sizeof(Texel), mode)) {    \
      *reinterpret_cast<Texel*>(place) = texel;                                            \
    }                                                                                      \
  }

KERNDIFF_SURFACE(surf1D, (int x), x, 0, 0)
KERNDIFF_SURFACE(surf2D, (int x, int y), x, y, 0)
KERNDIFF_SURFACE(surf3D, (int x, int y, int z), x, y, z)
KERNDIFF_SURFACE(surf1DLayered, (int x, int layer), x, 0, layer)
KERNDIFF_SURFACE(surf2DLayered, (int x, int y, int layer), x, y, layer)

#undef KERNDIFF_SURFACE
#undef KERNDIFF_FETCH
#undef KERNDIFF_UNDER
#undef KERNDIFF_UNPACKED
