#pragma once

#include <cstdint>
#include <vector>

namespace kerndiff {

/// A buffer as a texture object or a surface object.
struct TextureSpec {
  /// In the order of CUaddress_mode.
  enum class Address { wrap, clamp, mirror, border };

  /// What every GPU takes along every axis of an array, layers aside.
  static constexpr std::uint64_t longest_axis = 1 << 14;

  bool is_surface = false;
  /// Of the array that the buffer fills, in texels. Without any, the texture is on the buffer
  /// itself.
  std::vector<std::uint64_t> extents;
  unsigned channels = 1;
  /// Whether the last extent counts layers.
  bool is_layered = false;
  /// Whether it counts the faces of cubes, six of which make a layer if it is layered too.
  bool is_cube = false;
  Address address = Address::clamp;
  bool filters = false;
  /// Whether coordinates go from 0 to 1.
  bool is_normalized = false;
  /// Whether integers are read as fractions of their range.
  bool reads_floats = false;

  /// The width, the height, and the depth or the layers, with 0 for what it lacks.
  std::vector<std::uint64_t> three_extents() const {
    std::vector<std::uint64_t> three = extents;
    three.resize(3);
    if (is_layered && extents.size() == 2) {
      std::swap(three[1], three[2]);
    }
    return three;
  }
};

}  // namespace kerndiff
