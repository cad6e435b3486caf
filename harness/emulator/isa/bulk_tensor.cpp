// Copies of a box of elements between a tensor in global memory and shared memory.

#include <algorithm>
#include <cstring>

#include "harness/emulator/error.hpp"
#include "harness/emulator/isa/atomic.hpp"
#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/isa/transfer.hpp"
#include "harness/emulator/machine/tensor_map.hpp"

namespace kerndiff::emulator {
namespace {

using Coordinates = TiledMap::ByDimension<S64>;

/// In the order of CUtensorMapDataType.
constexpr auto element_types = std::to_array<std::string_view>(
    {"u8", "u16", "u32", "s32", "u64", "s64", "f16", "f32", "f64", "bf16", "f32"});

/// A NaN at any width.
constexpr Word nan_pattern = 0x7ff77ff7;
constexpr S64 tile_alignment = 128;
constexpr S64 map_alignment = 64;

/// Null if the lane faults.
std::optional<TiledMap> read_map(Batch& batch, Lane lane, Address address) {
  if (!is_multiple(batch, lane, "a tensor map at {:#x}", static_cast<S64>(address),
                   map_alignment)) {
    return std::nullopt;
  }
  Access access(batch, Space::generic, sizeof(U64), Access::Kind::read);
  std::array<U64, sizeof(TiledMap) / sizeof(U64)> words{};
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::byte* const word = access.locate(lane, address + index * sizeof(U64));
    if (word == nullptr) {
      return std::nullopt;
    }
    words[index] = access.load(word, sizeof(U64));
  }
  const auto map = std::bit_cast<TiledMap>(words);
  if (!map.is_sound() || static_cast<std::size_t>(map.type) >= element_types.size()) {
    throw Unsupported("tensor maps that its own cuTensorMapEncodeTiled did not make");
  }
  return map;
}

/// The elements that one copy is for, in rows along the first dimension.
struct Box {
  const TiledMap& map;
  Coordinates corner;

  U64 taken_along(std::size_t axis) const { return (map.box[axis] - 1) / map.steps[axis] + 1; }
  U64 row_bytes() const { return map.box[0] * map.element_bytes(); }
  /// In shared memory, a row is as long as the swizzle at least.
  U64 pitch() const { return std::max(row_bytes(), map.swizzle_width * bulk_unit_bytes); }

  U64 rows() const {
    U64 count = 1;
    for (std::size_t axis = 1; axis < map.rank; ++axis) {
      count *= taken_along(axis);
    }
    return count;
  }

  /// Of the tensor's row, unless the box's lies outside the tensor.
  std::optional<Address> start_of(U64 row) const {
    Address address = map.address;
    for (std::size_t axis = 1; axis < map.rank; row /= taken_along(axis++)) {
      const U64 index = corner[axis] + row % taken_along(axis) * map.steps[axis];
      if (index > map.last_indices[axis]) {
        return std::nullopt;
      }
      address += index * map.strides[axis];
    }
    return address;
  }
};

struct TensorCopy {
  bool loads;
  MemoryOperand tile;
  MemoryOperand descriptor;
  std::vector<Register> coordinates;
  Delivery delivery;
  /// By the type of the elements. A plain copy has none.
  std::vector<LaneFunction> updates;

  void operator()(Batch& batch) const {
    batch.active().for_each([&](Lane lane) {
      if (const auto map = read_map(batch, lane, address_in(batch, descriptor, lane))) {
        start(batch, lane, *map);
      }
    });
  }

  void start(Batch& batch, Lane lane, const TiledMap& map) const {
    if (map.rank != coordinates.size()) {
      return batch.fault_at(lane, CUDA_ERROR_ILLEGAL_INSTRUCTION, [] {
        return std::string("a tensor copy has other dimensions than its tensor map");
      });
    }
    Box box{map, {}};
    std::ranges::transform(coordinates, box.corner.begin(), [&](Register coordinate) {
      return static_cast<S32>(batch.registers.read(coordinate)[lane]);
    });
    const Address shared = address_in(batch, tile, lane);
    if (is_multiple(batch, lane, "a tensor copy at the shared address {:#x}",
                    static_cast<S64>(shared), tile_alignment) &&
        is_multiple(batch, lane, "a tensor copy from byte {} of a row",
                    box.corner[0] * static_cast<S64>(map.element_bytes()), bulk_unit_bytes)) {
      delivery.deliver(batch, lane, shared, static_cast<Word>(box.rows() * box.row_bytes()),
                       [&](Address destination) { return move(batch, lane, box, destination); });
    }
  }

  std::optional<AsynchronousCopy> move(Batch& batch, Lane lane, const Box& box,
                                       Address shared) const {
    const TiledMap& map = box.map;
    const U64 element = map.element_bytes();
    const Reduction reduction{updates.empty() ? nullptr : updates[map.type],
                              static_cast<unsigned>(element)};
    const Space to = loads ? Space::shared : Space::global;
    const Space from = loads ? Space::global : Space::shared;
    PieceMover units(batch, lane, to, from, bulk_unit_bytes, reduction);
    PieceMover elements(batch, lane, to, from, element, reduction);
    const U64 length = (U64{map.last_indices[0]} + 1) * element;
    for (U64 row = 0; row < box.rows(); ++row) {
      const std::optional<Address> start = box.start_of(row);
      for (U64 offset = 0; offset < box.row_bytes();) {
        const U64 along = box.corner[0] * element + offset;
        // Only the unit in which the tensor's row ends is taken apart.
        const bool is_whole = along / bulk_unit_bytes != length / bulk_unit_bytes;
        const bool is_inside = start && along < length;
        if (!move_piece(is_whole ? units : elements, map,
                        swizzled(shared + row * box.pitch() + offset, map.swizzle_width),
                        is_inside ? std::optional(*start + along) : std::nullopt)) {
          return std::nullopt;
        }
        offset += is_whole ? bulk_unit_bytes : element;
      }
    }
    const std::byte* const place =
        Access(batch, Space::shared, 1, Access::Kind::read).find(lane, shared);
    return AsynchronousCopy{lane, loads ? nullptr : place, loads ? place : nullptr,
                            box.rows() * box.pitch()};
  }

  bool move_piece(PieceMover& transfer, const TiledMap& map, Address shared,
                  std::optional<Address> global) const {
    if (!global) {
      return !loads || transfer.fill(shared, map.fills_with_nan ? nan_pattern : 0);
    }
    return loads ? transfer.move(shared, *global) : transfer.move(*global, shared);
  }
};

/// The instruction names the operation, and the tensor map the type.
std::vector<LaneFunction> updates_by_type(Decoder& decoder) {
  std::vector<LaneFunction> updates;
  for (const std::string_view type : element_types) {
    ptx::Instruction typed{"red", {decoder.modifiers().begin(), decoder.modifiers().end()}};
    typed.modifiers.push_back(type);
    const bool is_sum_only = type == "f32" || type == "f64";
    const bool is_defined = type.starts_with('u') || type.starts_with('s') || decoder.has("add") ||
                            (!is_sum_only && (decoder.has("min") || decoder.has("max")));
    updates.push_back(is_defined ? atomic_update_of(Decoder(decoder.scope(), typed))
                                 : [](const Inputs&) -> U64 {
      throw Unsupported("this reduction of a tensor of floats");
    });
  }
  return updates;
}

template <bool loads>
void copy_tensor(Decoder& decoder) {
  const ptx::Operand& tensor = decoder.operand(loads ? 1 : 0);
  if (tensor.form != ptx::Operand::Form::address || tensor.parts.size() != 2 ||
      tensor.parts[1].parts.size() > TiledMap::most_dimensions) {
    decoder.refuse();
  }
  TensorCopy copy{loads,
                  decoder.memory(loads ? 0 : 1, Space::shared),
                  decoder.memory(tensor.parts[0], Space::generic),
                  {},
                  {decoder, 2}};
  for (const ptx::Operand& coordinate : tensor.parts[1].parts) {
    copy.coordinates.push_back(decoder.input(coordinate));
  }
  if (decoder.has("reduce")) {
    copy.updates = updates_by_type(decoder);
  }
  decoder.emit(std::move(copy));
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"cp async bulk tensor 1d|2d|3d|4d|5d <shared> global tile? mbarrier::complete_tx::bytes "
     "multicast::cluster? L2::cache_hint?",
     copy_tensor<true>},
    {"cp async bulk tensor 1d|2d|3d|4d|5d global <shared> tile? bulk_group L2::cache_hint?",
     copy_tensor<false>},
    {"cp reduce async bulk tensor 1d|2d|3d|4d|5d global <shared> add|min|max|inc|dec|and|or|xor "
     "tile? bulk_group L2::cache_hint?",
     copy_tensor<false>},
    {"cp async bulk prefetch tensor 1d|2d|3d|4d|5d L2 global tile? L2::cache_hint?", no_effect},
    {"prefetch const|param? tensormap", no_effect},
    {"fence proxy tensormap::generic acquire|release <scope>", no_effect},
});

}  // namespace

Forms bulk_tensor_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
