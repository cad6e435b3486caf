#pragma once

// What the instructions for textures and for surfaces share.

#include <optional>
#include <vector>

#include "harness/emulator/decode/decoder.hpp"
#include "harness/emulator/machine/batch.hpp"

namespace kerndiff::emulator {

/// An operand such as `[handle, {layer, x, y, _}]`.
struct TexelOperand {
  TexelOperand(Decoder& decoder, std::size_t index);

  /// Throws Unsupported if the lane's handle names none.
  const Texture& texture(Batch& batch, Lane lane) const;

  Register handle;
  std::optional<Register> layer;
  /// As many as the geometry has.
  std::vector<Register> coordinates;
};

}  // namespace kerndiff::emulator
