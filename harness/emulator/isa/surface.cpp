// Unformatted loads and stores on surface objects, whose first coordinate counts bytes.

#include <fmt/core.h>
#include <algorithm>
#include <cstring>

#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/isa/texture.hpp"
#include "harness/emulator/machine/access.hpp"

namespace kerndiff::emulator {
namespace {

using Kind = Access::Kind;

struct SurfaceAccess {
  Kind kind;
  TexelOperand surface;
  unsigned element_bytes;
  bool clamps;
  bool traps;
  std::vector<Register> values;

  void operator()(Batch& batch) const {
    Access access(batch, Space::global, element_bytes * values.size(), kind);
    batch.active().for_each([&](Lane lane) {
      const std::optional<Address> address = address_of(batch, lane, access.size());
      std::byte* const place = address ? access.locate(lane, *address) : nullptr;
      if (kind == Kind::read) {
        load(batch, access, lane, place);
      } else if (place != nullptr) {
        store(batch, access, lane, place);
      }
    });
  }

  /// Nothing outside the surface, where the lane may fault.
  std::optional<Address> address_of(Batch& batch, Lane lane, U64 size) const {
    const Texels& texels = surface.texture(batch, lane).texels;
    std::array<S64, 3> place{};
    std::ranges::transform(surface.coordinates, place.begin(), [&](Register which) {
      return static_cast<S32>(batch.registers.read(which)[lane]);
    });
    place[2] = surface.layer ? batch.registers.read(*surface.layer)[lane] : place[2];
    std::array<S64, 3> clamped{};
    for (std::size_t axis = 0; axis < place.size(); ++axis) {
      const U64 last =
          axis == 0 ? texels.extents[0] * texels.texel_bytes() - size : texels.extents[axis] - 1;
      clamped[axis] = std::max<S64>(std::min(place[axis], static_cast<S64>(last)), 0);
    }
    if (clamped == place || clamps) {
      return texels.row(clamped[1], clamped[2]) + clamped[0];
    }
    if (traps) {
      batch.fault_at(lane, CUDA_ERROR_ILLEGAL_ADDRESS, [&] {
        return fmt::format("an access outside a surface, at byte {} of row {} of layer {}",
                           place[0], place[1], place[2]);
      });
    }
    return std::nullopt;
  }

  void load(Batch& batch, const Access& access, Lane lane, const std::byte* place) const {
    if (place != nullptr) {
      access.notify_of_load(lane, place);
    }
    for (std::size_t index = 0; index < values.size(); ++index) {
      batch.registers.view(values[index])
          .set(lane,
               place == nullptr ? 0 : access.load(place + index * element_bytes, element_bytes));
    }
  }

  void store(Batch& batch, const Access& access, Lane lane, std::byte* place) const {
    std::array<Word, 8> words{};
    auto* const bytes = reinterpret_cast<std::byte*>(words.data());
    for (std::size_t index = 0; index < values.size(); ++index) {
      const U64 value = batch.registers.view(values[index])[lane];
      std::memcpy(bytes + index * element_bytes, &value, element_bytes);
    }
    access.store_words(lane, place, words.data());
  }
};

template <Kind kind>
void access_surface(Decoder& decoder) {
  const bool loads = kind == Kind::read;
  SurfaceAccess step{kind,
                     {decoder, loads ? 1U : 0U},
                     decoder.type().bytes(),
                     decoder.has("clamp"),
                     !decoder.has("zero")};
  const unsigned words = decoder.type().words();
  for (const ptx::Operand& value : decoder.elements(loads ? 0 : 1, decoder.vector_length())) {
    step.values.push_back(loads ? decoder.output(value, words) : decoder.input(value, words));
  }
  decoder.emit(std::move(step));
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"suld b 1d|2d|3d|a1d|a2d <caching>? v2|v4? b8|b16|b32|b64 trap|clamp|zero?",
     access_surface<Kind::read>},
    {"sust b 1d|2d|3d|a1d|a2d <caching>? v2|v4? b8|b16|b32|b64 trap|clamp|zero?",
     access_surface<Kind::write>},
});

}  // namespace

Forms surface_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
