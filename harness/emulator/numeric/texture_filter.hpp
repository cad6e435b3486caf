#pragma once

// The arithmetic of a texture unit. The manual says where the figures come from.

#include <array>
#include <cstdint>
#include <optional>

#include "harness/emulator/machine/texture.hpp"

namespace kerndiff::emulator {

/// How one coordinate picks texels.
struct TextureAxis {
  std::int64_t extent = 1;
  CUaddress_mode mode = CU_TR_ADDRESS_MODE_CLAMP;

  /// The first of the two texels around a position, and the second's share of 256.
  struct Between {
    std::int64_t first = 0;
    unsigned share = 0;
  };

  static std::int64_t nearest(double position);
  Between between(double position) const;
  /// Nothing for the border.
  std::optional<std::uint64_t> inside(std::int64_t index) const;
};

/// For the corners of a cell, whose index has x, y and z as its bits from the lowest on.
template <class T>
using Corners = std::array<T, 8>;

/// They add up to 256.
Corners<unsigned> weights_of(const std::array<unsigned, 3>& shares);

/// Each of these takes a channel's bits, and gives those of a register.
std::uint32_t read_channel(const Texture& texture, std::uint32_t bits);
std::uint32_t blend_channel(const Texture& texture, const Corners<unsigned>& weights,
                            const Corners<std::uint32_t>& channels);

}  // namespace kerndiff::emulator
