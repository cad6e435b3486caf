#include "harness/emulator/numeric/texture_filter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "harness/emulator/numeric/float_format.hpp"

namespace kerndiff::emulator {
namespace {

constexpr unsigned whole_weight = 256;

unsigned share_of(unsigned weight, unsigned share) {
  return (weight * share + whole_weight / 2) / whole_weight;
}

std::int32_t integer_channel(const Texels& texels, std::uint32_t bits) {
  const unsigned unused = 32 - 8 * texels.channel_bytes();
  return texels.is_signed() ? static_cast<std::int32_t>(bits << unused) >> unused
                            : static_cast<std::int32_t>(bits);
}

std::uint32_t fraction_bits(std::int32_t numerator, std::int32_t range) {
  return std::bit_cast<std::uint32_t>(static_cast<float>(std::max(numerator, -range)) /
                                      static_cast<float>(range));
}

/// A NaN keeps its payload.
std::uint32_t widened_texel(std::uint64_t half) {
  if (float16.is_nan(half)) {
    return static_cast<std::uint32_t>((half & 0x8000) << 16 | 0x7f80'0000 | (half & 0x3ff) << 13);
  }
  return std::bit_cast<std::uint32_t>(static_cast<float>(float16.decode(half)));
}

/// Within each slice, a texel is cut some bits below the largest that has any weight.
std::uint32_t blend_floats(bool is_half, const Corners<unsigned>& weights,
                           const Corners<std::uint32_t>& channels) {
  const FloatFormat format = is_half ? float16 : float32;
  const auto value_of = [&](std::size_t corner) {
    return format.decode(is_half ? channels[corner] : format.flush(channels[corner]));
  };
  double sum = -0.0;
  for (const std::size_t slice : {0, 4}) {
    double largest = 0;
    for (std::size_t corner = slice; corner < slice + 4; ++corner) {
      largest = weights[corner] == 0 ? largest : std::max(largest, std::abs(value_of(corner)));
    }
    const double unit =
        std::isnormal(largest) ? std::ldexp(1, std::ilogb(largest) - (is_half ? 14 : 27)) : 1;
    for (std::size_t corner = slice; corner < slice + 4; ++corner) {
      if (weights[corner] != 0) {
        sum += std::trunc(value_of(corner) / unit) * unit * weights[corner] / whole_weight;
      }
    }
  }
  const std::uint64_t bits = format.encode(sum, Rounding::nearest_away);
  return is_half ? widened_texel(bits) : static_cast<std::uint32_t>(format.flush(bits));
}

}  // namespace

std::int64_t TextureAxis::nearest(double position) {
  constexpr double far = 0x1p48;
  return std::isnan(position)
             ? 0
             : static_cast<std::int64_t>(std::floor(std::clamp(position, -far, far)));
}

TextureAxis::Between TextureAxis::between(double position) const {
  position = std::isnan(position) ? 0 : position;
  if (mode == CU_TR_ADDRESS_MODE_CLAMP) {
    position = std::clamp(position, 0.5, static_cast<double>(extent) - 0.5);
  }
  const std::int64_t steps = nearest((position - 0.5) * whole_weight + 0.5);
  return {steps >> 8, static_cast<unsigned>(steps) % whole_weight};
}

std::optional<std::uint64_t> TextureAxis::inside(std::int64_t index) const {
  const auto modulo = [&](std::int64_t period) { return (index % period + period) % period; };
  switch (mode) {
    case CU_TR_ADDRESS_MODE_WRAP:
      return modulo(extent);
    case CU_TR_ADDRESS_MODE_MIRROR:
      return std::min(modulo(2 * extent), 2 * extent - 1 - modulo(2 * extent));
    case CU_TR_ADDRESS_MODE_CLAMP:
      return std::clamp<std::int64_t>(index, 0, extent - 1);
    default:
      return index >= 0 && index < extent ? std::optional<std::uint64_t>(index) : std::nullopt;
  }
}

Corners<unsigned> weights_of(const std::array<unsigned, 3>& shares) {
  const auto [x, y, z] = shares;
  Corners<unsigned> weights{};
  for (const std::size_t slice : {0, 4}) {
    const unsigned of_slice = slice == 0 ? whole_weight - z : z;
    const unsigned far = share_of(of_slice, x);
    const unsigned near = of_slice - far;
    weights[slice] = share_of(near, whole_weight - y);
    weights[slice + 2] = near - weights[slice];
    weights[slice + 3] = share_of(far, y);
    weights[slice + 1] = far - weights[slice + 3];
  }
  return weights;
}

std::uint32_t read_channel(const Texture& texture, std::uint32_t bits) {
  const Texels& texels = texture.texels;
  if (texels.is_float()) {
    return texels.format == CU_AD_FORMAT_HALF ? widened_texel(bits) : bits;
  }
  const std::int32_t value = integer_channel(texels, bits);
  if (!texture.gives_fractions()) {
    return static_cast<std::uint32_t>(value);
  }
  return fraction_bits(value,
                       (1 << (8 * texels.channel_bytes() - (texels.is_signed() ? 1 : 0))) - 1);
}

std::uint32_t blend_channel(const Texture& texture, const Corners<unsigned>& weights,
                            const Corners<std::uint32_t>& channels) {
  const Texels& texels = texture.texels;
  if (texels.is_float()) {
    return blend_floats(texels.format == CU_AD_FORMAT_HALF, weights, channels);
  }
  std::int32_t sum = 0;
  for (std::size_t corner = 0; corner < weights.size(); ++corner) {
    sum += static_cast<std::int32_t>(weights[corner]) * integer_channel(texels, channels[corner]);
  }
  // Bytes are blended to 16 bits too.
  if (texels.format == CU_AD_FORMAT_SIGNED_INT8) {
    return fraction_bits(sum + ((257 * (sum >> 4) + 1024) >> 11), INT16_MAX);
  }
  const std::int32_t scaled = texels.channel_bytes() == 1 ? sum * 257 : sum;
  return fraction_bits((scaled + 128) >> 8, texels.is_signed() ? INT16_MAX : UINT16_MAX);
}

}  // namespace kerndiff::emulator
