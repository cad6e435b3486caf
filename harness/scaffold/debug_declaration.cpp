#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "harness/scaffold/declaration.hpp"

namespace kerndiff {
namespace {

using Place = std::uint64_t;

/// Beyond these a type is taken for a cycle, or for too large to list.
constexpr int deepest_type = 64;
constexpr std::size_t most_leaves = 1 << 15;

/// A number, an array of numbers or a pointer, within a value.
struct Leaf {
  std::string path;
  Place declared = 0;
  Field field;
  std::size_t lanes = 1;
  std::optional<Place> pointee;

  std::size_t end() const { return field.offset + lanes * size_of(field.type); }
};

/// Throws std::out_of_range where the entries make no sense.
class Types {
 public:
  explicit Types(const DebugInfo& info) : info_(info) {}

  std::string spelling(Place place, int depth = 0) const {
    const DebugEntry& type = at(place, depth);
    switch (type.tag) {
      case DebugTag::constant:
        return (at(type.type, depth).tag == DebugTag::pointer ? "" : "const ") +
               spelling(type.type, depth + 1);
      case DebugTag::pointer:
      case DebugTag::reference:
        return spelling(type.type, depth + 1) + (type.tag == DebugTag::pointer ? "*" : "&");
      case DebugTag::array:
        return fmt::format("{}[{}]", spelling(type.type, depth + 1), length_of(type));
      default:
        return type.name.empty() && type.type != 0 ? spelling(type.type, depth + 1) : type.name;
    }
  }

  /// Without its aliases and qualifiers.
  const DebugEntry& bare(Place place, bool* is_const = nullptr) const {
    using enum DebugTag;
    for (int depth = 0;; ++depth) {
      const DebugEntry& type = at(place, depth);
      if (std::ranges::count(std::array{alias, constant, volatile_type, restricted}, type.tag) ==
          0) {
        return type;
      }
      if (is_const != nullptr && type.tag == constant) {
        *is_const = true;
      }
      place = type.type;
    }
  }

  std::size_t size_in_bytes(Place place, int depth = 0) const {
    const DebugEntry& type = bare(place);
    if (type.tag == DebugTag::array && depth < deepest_type) {
      return length_of(type) * size_in_bytes(type.type, depth + 1);
    }
    return is_address(type) ? sizeof(std::uint64_t) : type.size;
  }

  /// In the order of their offsets. Of those that overlap, as in a union, the first stands.
  std::vector<Leaf> leaves_of(Place place, const std::string& name) const {
    std::vector<Leaf> all;
    collect({name, place}, 0, all);
    std::vector<Leaf> apart;
    for (const Leaf& leaf : all) {
      if (apart.empty() || leaf.field.offset >= apart.back().end()) {
        apart.push_back(leaf);
      }
    }
    return apart;
  }

 private:
  static bool is_address(const DebugEntry& type) {
    return type.tag == DebugTag::pointer || type.tag == DebugTag::reference;
  }

  const DebugEntry& at(Place place, int depth) const {
    static const DebugEntry nothing{.name = "void"};
    if (depth > deepest_type) {
      throw std::out_of_range("a type contains itself");
    }
    return place == 0 ? nothing : info_.at(place);
  }

  std::size_t length_of(const DebugEntry& array) const {
    std::size_t length = 1;
    for (const Place child : array.children) {
      length *= info_.at(child).count;
    }
    return length;
  }

  static std::optional<Field> as_number(const DebugEntry& type) {
    enum Encoding : std::uint8_t { boolean = 2, floating = 4, integer = 5, character = 6 };
    for (const ScalarTraits& row : scalar_types) {
      if (!row.cuda_header.empty() && type.name == row.cuda_name) {
        return Field{.type = row.type};
      }
    }
    if (type.tag != DebugTag::base && type.tag != DebugTag::enumeration) {
      return std::nullopt;
    }
    const bool is_signed = type.encoding == integer || type.encoding == character;
    const char kind = type.encoding == floating ? 'f' : is_signed ? 'i' : 'u';
    const auto scalar = from_name<ScalarType>(fmt::format("{}{}", kind, 8 * type.size));
    const bool is_flag = type.encoding == boolean || type.tag == DebugTag::enumeration;
    return scalar ? std::optional(Field{0, *scalar, is_flag}) : std::nullopt;
  }

  void collect(Leaf whole, int depth, std::vector<Leaf>& leaves) const {
    if (depth > deepest_type || leaves.size() > most_leaves) {
      throw std::out_of_range("a type is too large");
    }
    const DebugEntry& type = bare(whole.declared);
    const bool is_array = type.tag == DebugTag::array;
    const std::size_t offset = whole.field.offset;
    if (const std::optional<Field> number = as_number(is_array ? bare(type.type) : type)) {
      leaves.push_back({whole.path,
                        whole.declared,
                        {offset, number->type, number->is_flag},
                        is_array ? length_of(type) : 1});
    } else if (is_address(type)) {
      leaves.push_back({whole.path, whole.declared, {offset, ScalarType::u64}, 1, type.type});
    } else if (type.tag == DebugTag::base && type.size >= sizeof(std::uint64_t)) {
      leaves.push_back({whole.path, whole.declared, {offset, ScalarType::u64}, type.size / 8});
    } else if (is_array) {
      for (std::size_t index = 0; index < std::min(length_of(type), most_leaves); ++index) {
        collect({fmt::format("{}_{}", whole.path, index),
                 type.type,
                 {offset + index * size_in_bytes(type.type)}},
                depth + 1, leaves);
      }
    }
    for (const Place child : as_number(type) ? std::vector<Place>{} : type.children) {
      const DebugEntry& member = info_.at(child);
      if ((member.tag == DebugTag::member && !member.is_declaration) ||
          member.tag == DebugTag::inheritance) {
        const bool is_nameless = member.name.empty() || member.name.starts_with("__b_");
        collect({is_nameless ? whole.path : whole.path + '.' + member.name,
                 member.type,
                 {offset + member.offset}},
                depth + 1, leaves);
      }
    }
  }

  const DebugInfo& info_;
};

/// Whether the leaves fill `size` bytes with numbers of one type.
bool is_uniform(const std::vector<Leaf>& leaves, std::size_t size) {
  std::size_t filled = 0;
  for (const Leaf& leaf : leaves) {
    if (leaf.pointee || leaf.field.type != leaves[0].field.type) {
      return false;
    }
    filled += leaf.lanes * size_of(leaf.field.type);
  }
  return !leaves.empty() && filled == size;
}

void describe_items(const Types& types, Place pointee, Slot& slot) {
  types.bare(pointee, &slot.is_const);
  const std::size_t size = types.size_in_bytes(pointee);
  const std::vector<Leaf> leaves = types.leaves_of(pointee, "");
  slot.is_buffer = true;
  slot.type = ScalarType::u8;
  slot.is_flag = leaves.size() == 1 && leaves[0].field.is_flag;
  for (const Leaf& leaf : leaves) {
    slot.holds_pointers = slot.holds_pointers || leaf.pointee;
    // Only floats need their own type, for a tolerance.
    const ScalarType type = leaf.field.type;
    const auto rank = [](ScalarType one) { return std::pair(is_float(one), size_of(one)); };
    if (size % size_of(type) == 0 && rank(type) >= rank(slot.type)) {
      slot.type = type;
    }
    for (std::size_t at = leaf.field.offset; at < std::min(leaf.end(), size); at += size_of(type)) {
      slot.fields.push_back({at, type, leaf.field.is_flag});
    }
  }
  slot.lanes = std::max<std::size_t>(1, size / size_of(slot.type));
  if (is_uniform(leaves, size)) {
    slot.fields.clear();
  }
}

void add_parameter(const Types& types, const DebugEntry& parameter, std::size_t position,
                   std::vector<Slot>& slots) {
  const std::string name = parameter.name.empty() ? fmt::format("arg{}", position) : parameter.name;
  std::vector<Leaf> leaves = types.leaves_of(parameter.type, name);
  const std::size_t size = types.size_in_bytes(parameter.type);
  // The names of a struct's integers tell what they count. A vector of floats is just a list.
  if (is_uniform(leaves, size) && is_float(leaves[0].field.type)) {
    leaves = {{name, parameter.type, leaves[0].field, size / size_of(leaves[0].field.type)}};
  }
  for (const Leaf& leaf : leaves) {
    Slot& slot = slots.emplace_back(Slot{.name = leaf.path,
                                         .declared = types.spelling(leaf.declared),
                                         .type = leaf.field.type,
                                         .lanes = leaf.lanes,
                                         .is_flag = leaf.field.is_flag,
                                         .parameter = position,
                                         .offset = leaf.field.offset});
    if (leaf.pointee) {
      describe_items(types, *leaf.pointee, slot);
    }
  }
}

}  // namespace

std::optional<Slot> slot_of_variable(const DebugInfo& info, const std::string& symbol) {
  const auto found = std::ranges::find_if(info, [&](const auto& placed) {
    const DebugEntry& entry = placed.second;
    return entry.tag == DebugTag::variable && entry.symbol == symbol && entry.type != 0;
  });
  if (found == info.end()) {
    return std::nullopt;
  }
  try {
    const Types types(info);
    Slot slot{.name = found->second.name, .declared = types.spelling(found->second.type)};
    const DebugEntry& type = types.bare(found->second.type);
    describe_items(types, type.tag == DebugTag::array ? type.type : found->second.type, slot);
    return slot;
  } catch (const std::out_of_range&) {
    return std::nullopt;
  }
}

std::optional<std::vector<Slot>> slots_in_debug_info(const DebugInfo& info, const Kernel& kernel) {
  try {
    for (const auto& [place, function] : info) {
      if (function.tag != DebugTag::function ||
          (function.symbol.empty() ? function.name : function.symbol) != kernel.symbol) {
        continue;
      }
      std::vector<Slot> slots;
      std::size_t position = 0;
      for (const Place child : function.children) {
        if (const DebugEntry& entry = info.at(child); entry.tag == DebugTag::parameter) {
          add_parameter(Types(info), entry.origin != 0 ? info.at(entry.origin) : entry, position++,
                        slots);
        }
      }
      if (position == kernel.parameters.size()) {
        return slots;
      }
    }
  } catch (const std::out_of_range&) {
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace kerndiff
