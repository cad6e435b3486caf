#include "harness/fuzz/shapes.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace kerndiff {
namespace {

int rounded_up(int number, int step) {
  return (number + step - 1) / step * step;
}

/// Lays members out as the Itanium C++ ABI does, which host and device share.
class StructBuilder {
 public:
  explicit StructBuilder(int packing) : packing_(packing) {}

  void add(const Shape& shape, int extent) {
    const int alignment = packing_ == 0 ? shape.alignment : std::min(packing_, shape.alignment);
    const int bits = 8 * shape.size * std::max(extent, 1);
    if (!place(rounded_up(end_, 8 * alignment), bits, alignment)) {
      return;
    }
    const std::string name = next_name();
    text_ +=
        fmt::format(" {} {}{};", shape.name, name, extent == 0 ? "" : fmt::format("[{}]", extent));
    has_dense_members_ = has_dense_members_ && shape.is_dense;
    for (Member member : shape.members) {
      member.path = fmt::format(".{}{}", name, member.path);
      member.extent = std::max(member.extent, extent);
      members_.push_back(std::move(member));
    }
  }

  void add_bit_field(ValueType type, int bits) {
    const int unit = width_of(type);
    if (place(end_ % unit + bits > unit ? rounded_up(end_, unit) : end_, bits, unit / 8)) {
      const std::string name = next_name();
      text_ += fmt::format(" {} {} : {};", name_of(type), name, bits);
      members_.push_back({"." + name, type, 0, true});
    }
  }

  Shape finish(const std::string& name, int least_alignment, std::string& definition) const {
    const int alignment = std::max(alignment_, least_alignment);
    const int size = rounded_up(end_, 8 * alignment) / 8;
    definition = fmt::format("struct {}{} {{{} }};",
                             alignment > alignment_ ? fmt::format("alignas({}) ", alignment) : "",
                             name, text_);
    if (packing_ != 0) {
      definition =
          fmt::format("#pragma pack(push, {})\n{}\n#pragma pack(pop)", packing_, definition);
    }
    return {name, size, alignment, has_dense_members_ && used_ == 8 * size, members_};
  }

 private:
  /// False if there is no room.
  bool place(int start, int bits, int alignment) {
    if (start + bits > 8 * largest_object_bytes) {
      return false;
    }
    end_ = start + bits;
    used_ += bits;
    alignment_ = std::max(alignment_, alignment);
    return true;
  }

  std::string next_name() { return fmt::format("m{}", count_++); }

  int packing_;
  int alignment_ = 1;
  /// In bits.
  int end_ = 0;
  int used_ = 0;
  int count_ = 0;
  bool has_dense_members_ = true;
  std::string text_;
  std::vector<Member> members_;
};

}  // namespace

Shape scalar_shape(ValueType type) {
  const int size = width_of(type) / 8;
  return {std::string(name_of(type)), size, size, true, {{"", type}}};
}

Shape random_vector(Dice& dice) {
  using enum ValueType;
  constexpr auto elements =
      std::to_array<std::pair<std::string_view, ValueType>>({{"char", i8},
                                                             {"uchar", u8},
                                                             {"short", i16},
                                                             {"ushort", u16},
                                                             {"int", i32},
                                                             {"uint", u32},
                                                             {"float", f32},
                                                             {"longlong", i64},
                                                             {"ulonglong", u64},
                                                             {"double", f64}});
  const auto [stem, type] = dice.pick(elements);
  const int size = width_of(type) / 8;
  const int count = size == 8 ? 2 : dice.pick(std::array{2, 3, 4, 4});
  Shape shape{fmt::format("{}{}", stem, count), size * count, count == 3 ? size : size * count};
  for (const char axis : std::string_view("xyzw").substr(0, count)) {
    shape.members.push_back({fmt::format(".{}", axis), type});
  }
  return shape;
}

Shape random_struct(Dice& dice, std::span<const ValueType> types, std::span<const Shape> earlier,
                    std::vector<Definition>& globals) {
  const int packing = dice.chance(15) ? dice.between(1, 2) : 0;
  const int bit_field_share = packing == 0 ? dice.pick(std::array{0, 0, 30, 80}) : 0;
  StructBuilder builder(packing);
  for (int left = dice.between(1, 5); left > 0; --left) {
    const ValueType type = dice.pick(types);
    if (type_sets::machine.has(type) && dice.chance(bit_field_share)) {
      // An unsigned field of 31 bits is promoted to an int, which `++` could overflow.
      const int bits = dice.between(1, dice.chance(50) ? 8 : width_of(type));
      builder.add_bit_field(type, bits == 31 ? 24 : bits);
    } else if (packing == 0 && !earlier.empty() && dice.chance(20)) {
      builder.add(dice.pick(earlier), 0);
    } else {
      const int longest = std::min(7, 8 * largest_object_bytes / width_of(type));
      builder.add(scalar_shape(type), dice.chance(25) ? dice.between(1, longest) : 0);
    }
  }
  const int alignment = packing == 0 && dice.chance(35) ? 2 << dice.below(4) : 1;
  Definition definition{fmt::format("S{}", globals.size())};
  Shape shape = builder.finish(definition.name, alignment, definition.piece.pattern);
  globals.push_back(std::move(definition));
  return shape;
}

}  // namespace kerndiff
