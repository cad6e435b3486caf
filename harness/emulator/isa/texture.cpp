// Fetches from texture objects, which have one level.

#include "harness/emulator/isa/texture.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <cstring>

#include "harness/emulator/error.hpp"
#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/machine/access.hpp"
#include "harness/emulator/numeric/texture_filter.hpp"

namespace kerndiff::emulator {
namespace {

using Channels = std::array<Word, 4>;
using Indices = std::array<std::int64_t, 3>;
using Point = std::array<float, 3>;

constexpr U64 cube_faces = 6;

const Texture& texture_named(Batch& batch, U64 handle) {
  const auto found = batch.device_memory.textures.find(handle);
  if (found == batch.device_memory.textures.end()) {
    throw Unsupported(fmt::format("the texture or surface that the handle {:#x} names", handle));
  }
  return found->second;
}

/// Turns a direction into a place on a face, between 0 and 1, and returns that face.
U64 project_on_cube(Point& point) {
  const auto [x, y, z] = point;
  const std::size_t axis = std::abs(z) >= std::max(std::abs(x), std::abs(y)) ? 2
                           : std::abs(y) >= std::abs(x)                      ? 1
                                                                             : 0;
  const float sign = point[axis] < 0 ? -1 : 1;
  const float s = axis == 0 ? -sign * z : axis == 1 ? x : sign * x;
  const float t = axis == 1 ? sign * z : -y;
  const float length = std::abs(point[axis]);
  point = {(s / length + 1) / 2, (t / length + 1) / 2, 0};
  return 2 * axis + (sign < 0 ? 1 : 0);
}

/// One lane's reads from one layer or face of a texture, or from all of its volume.
class Sampler {
 public:
  Sampler(Batch& batch, Lane lane, const Texture& texture, U64 layer)
      : lane_(lane),
        texture_(texture),
        layer_(layer),
        access_(batch, Space::global, texture.texels.texel_bytes(), Access::Kind::read) {}

  std::array<TextureAxis, 3> axes;

  /// Outside, the result is zero whatever the border's colour.
  Channels at(const Indices& indices) { return converted(texel(indices).value_or(Channels{})); }

  Channels nearest(const std::array<double, 3>& position) {
    Indices indices{};
    std::ranges::transform(position, indices.begin(), TextureAxis::nearest);
    return converted(texel_or_border(indices));
  }

  /// Blends the cell around the position, or gathers one channel of its four corners.
  Channels around(const std::array<double, 3>& position, std::optional<unsigned> gathered) {
    Indices first{};
    std::array<unsigned, 3> shares{};
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      TextureAxis unclamped = axes[axis];
      unclamped.mode = gathered ? CU_TR_ADDRESS_MODE_BORDER : unclamped.mode;
      const TextureAxis::Between between = unclamped.between(position[axis]);
      first[axis] = between.first;
      shares[axis] = between.share;
    }
    const Corners<unsigned> weights = gathered ? Corners<unsigned>{1, 1, 1, 1} : weights_of(shares);
    std::array<Corners<Word>, 4> by_channel{};
    for (unsigned corner = 0; corner < weights.size(); ++corner) {
      const Indices indices{first[0] + corner % 2, first[1] + corner / 2 % 2,
                            first[2] + corner / 4};
      const Channels channels = weights[corner] == 0 ? Channels{} : texel_or_border(indices);
      for (std::size_t channel = 0; channel < channels.size(); ++channel) {
        by_channel[channel][corner] = channels[channel];
      }
    }
    if (gathered) {
      const Corners<Word>& corners = by_channel[*gathered];
      return converted({corners[2], corners[3], corners[1], corners[0]});
    }
    Channels result{};
    for (std::size_t channel = 0; channel < texture_.texels.channels; ++channel) {
      result[channel] = blend_channel(texture_, weights, by_channel[channel]);
    }
    return result;
  }

 private:
  Channels converted(Channels channels) const {
    for (Word& channel : channels) {
      channel = read_channel(texture_, channel);
    }
    return channels;
  }

  /// A channel that the texture lacks is zero.
  std::optional<Channels> texel(const Indices& indices) {
    const Texels& texels = texture_.texels;
    const auto x = axes[0].inside(indices[0]);
    const auto y = axes[1].inside(indices[1]);
    const auto z = axes[2].inside(indices[2]);
    if (!x || !y || !z) {
      return std::nullopt;
    }
    Channels channels{};
    const Address address = texels.row(*y, *z + layer_) + *x * texels.texel_bytes();
    if (const std::byte* const place = access_.locate(lane_, address)) {
      access_.notify_of_load(lane_, place);
      const std::size_t bytes = texels.channel_bytes();
      for (std::size_t channel = 0; channel < texels.channels; ++channel) {
        std::memcpy(&channels[channel], place + channel * bytes, bytes);
      }
    }
    return channels;
  }

  Channels texel_or_border(const Indices& indices) {
    if (const std::optional<Channels> channels = texel(indices)) {
      return *channels;
    }
    Channels colour{};
    std::memcpy(colour.data(), texture_.sampling.borderColor,
                sizeof(Word) * texture_.texels.channels);
    if (colour != Channels{} && texture_.texels.format != CU_AD_FORMAT_FLOAT) {
      throw Unsupported("border colours of other textures than those of f32");
    }
    return colour;
  }

  Lane lane_;
  const Texture& texture_;
  U64 layer_;
  Access access_;
};

struct Fetch {
  TexelOperand from;
  std::vector<Register> results;
  bool is_by_index = false;
  bool is_cube = false;
  /// The channel of a gather.
  std::optional<unsigned> gathered;
  /// Whether the texels are resident, as they always are.
  std::optional<Register> resident;

  void operator()(Batch& batch) const {
    batch.active().for_each([&](Lane lane) {
      const Channels channels = fetch(batch, lane, from.texture(batch, lane));
      for (std::size_t channel = 0; channel < results.size(); ++channel) {
        batch.registers.view(results[channel]).set(lane, channels[channel]);
      }
      if (resident) {
        batch.registers.view(*resident).set(lane, 1);
      }
    });
  }

  Channels fetch(Batch& batch, Lane lane, const Texture& texture) const {
    std::array<Word, 3> words{};
    std::ranges::transform(from.coordinates, words.begin(),
                           [&](Register which) { return batch.registers.read(which)[lane]; });
    auto point = std::bit_cast<Point>(words);
    const U64 layers = std::max<U64>(texture.texels.extents[2] / (is_cube ? cube_faces : 1), 1);
    U64 layer = from.layer ? std::min<U64>(batch.registers.read(*from.layer)[lane], layers - 1) : 0;
    layer = is_cube ? layer * cube_faces + project_on_cube(point) : layer;

    Sampler sampler(batch, lane, texture, layer);
    const bool filters = gathered || texture.sampling.filterMode == CU_TR_FILTER_MODE_LINEAR;
    const bool is_normalized =
        is_cube || (texture.sampling.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
    // A texture of one dimension is one of two with a single row, which is sampled at its edge.
    const std::size_t rank =
        is_cube ? 2 : std::max<std::size_t>(from.coordinates.size(), from.layer ? 1 : 2);
    std::array<double, 3> position{0.5, 0.5, 0.5};
    for (std::size_t axis = 0; axis < rank; ++axis) {
      const U64 extent = texture.texels.extents[axis];
      const CUaddress_mode mode = texture.sampling.addressMode[axis];
      const bool clamps =
          (is_cube && !filters) || (!is_normalized && mode != CU_TR_ADDRESS_MODE_BORDER);
      sampler.axes[axis] = {static_cast<S64>(extent), is_by_index ? CU_TR_ADDRESS_MODE_BORDER
                                                      : clamps    ? CU_TR_ADDRESS_MODE_CLAMP
                                                                  : mode};
      position[axis] = is_normalized ? point[axis] * static_cast<float>(extent) : point[axis];
    }
    if (is_by_index) {
      const auto indices = std::bit_cast<std::array<S32, 3>>(words);
      return sampler.at({indices[0], indices[1], indices[2]});
    }
    return filters ? sampler.around(position, gathered) : sampler.nearest(position);
  }
};

void fetch_texels(Decoder& decoder) {
  Fetch fetch{
      {decoder, 1}, {}, decoder.type(1).name == "s32", decoder.has("cube") || decoder.has("acube")};
  const ptx::Operand& whole = decoder.operand(0);
  const bool is_pair = whole.form == ptx::Operand::Form::pair;
  if (is_pair) {
    fetch.resident = decoder.output(whole.parts[1]);
  }
  for (const ptx::Operand& result : (is_pair ? whole.parts[0] : whole).parts) {
    fetch.results.push_back(decoder.output(result));
  }
  if (fetch.results.size() != std::tuple_size_v<Channels>) {
    decoder.reject("the result is a vector of four");
  }
  constexpr auto channel_names = std::to_array<std::string_view>({"r", "g", "b", "a"});
  for (unsigned channel = 0; channel < channel_names.size(); ++channel) {
    fetch.gathered = decoder.has(channel_names[channel]) ? channel : fetch.gathered;
  }
  if (decoder.has("level")) {
    decoder.operand(2);
  }
  decoder.emit(std::move(fetch));
}

void query(Decoder& decoder) {
  const std::size_t axis = decoder.has("width") ? 0 : decoder.has("height") ? 1 : 2;
  const ptx::Operand& named = decoder.operand(1);
  if (named.parts.size() != 1) {
    decoder.refuse();
  }
  decoder.emit(
      [axis, handle = decoder.input(named.parts[0], 2), result = decoder.output(0)](Batch& batch) {
        batch.active().for_each([&](Lane lane) {
          const Texture& texture = texture_named(batch, batch.registers.view(handle)[lane]);
          batch.registers.view(result).set(lane, texture.texels.extents[axis]);
        });
      });
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"tex base|level? 1d|2d|3d|a1d|a2d|cube|acube v4 u32|s32|f32 s32|f32", fetch_texels},
    {"tld4 r|g|b|a 2d|a2d|cube|acube v4 u32|s32|f32 f32", fetch_texels},
    {"txq|suq width|height|depth b32", query},
});

}  // namespace

TexelOperand::TexelOperand(Decoder& decoder, std::size_t index) {
  const ptx::Operand& whole = decoder.operand(index);
  if (whole.form != ptx::Operand::Form::address || whole.parts.size() != 2) {
    decoder.refuse();
  }
  handle = decoder.input(whole.parts[0], 2);
  const ptx::Operand& place = whole.parts[1];
  std::span<const ptx::Operand> parts = place.parts.empty() ? std::span(&place, 1) : place.parts;
  const bool is_layered = decoder.has("a1d") || decoder.has("a2d") || decoder.has("acube");
  const std::size_t count = decoder.has("1d") || decoder.has("a1d")   ? 1
                            : decoder.has("2d") || decoder.has("a2d") ? 2
                                                                      : 3;
  if (parts.size() < count + (is_layered ? 1 : 0)) {
    decoder.reject("a coordinate is missing");
  }
  if (is_layered) {
    layer = decoder.input(parts[0]);
    parts = parts.subspan(1);
  }
  for (const ptx::Operand& coordinate : parts.first(count)) {
    coordinates.push_back(decoder.input(coordinate));
  }
}

const Texture& TexelOperand::texture(Batch& batch, Lane lane) const {
  return texture_named(batch, batch.registers.view(handle)[lane]);
}

Forms texture_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
