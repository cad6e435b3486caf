#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace kerndiff::ptx {

/// A PTX type, named without its dot.
struct Type {
  std::string_view name;
  unsigned bits = 0;

  constexpr bool is_signed() const { return name.starts_with('s'); }
  constexpr bool is_integer() const { return is_signed() || name.starts_with('u'); }
  constexpr bool is_pair() const { return name.ends_with("x2"); }
  constexpr unsigned bytes() const { return (bits + 7) / 8; }
  constexpr unsigned words() const { return (bits + 31) / 32; }
};

inline std::optional<Type> find_type(std::string_view name) {
  static constexpr auto types = std::to_array<Type>({
      {"b32", 32},    {"s32", 32},    {"u32", 32},    {"f32", 32},     {"b64", 64},   {"s64", 64},
      {"u64", 64},    {"f64", 64},    {"b16", 16},    {"s16", 16},     {"u16", 16},   {"f16", 16},
      {"b8", 8},      {"s8", 8},      {"u8", 8},      {"pred", 1},     {"b128", 128}, {"bf16", 16},
      {"tf32", 32},   {"f16x2", 32},  {"bf16x2", 32}, {"f32x2", 64},   {"s16x2", 32}, {"u16x2", 32},
      {"e4m3x2", 16}, {"e5m2x2", 16}, {"e4m3", 8},    {"e5m2", 8},     {"e3m2", 6},   {"e2m3", 6},
      {"e2m1x2", 8},  {"e3m2x2", 16}, {"e2m3x2", 16}, {"ue8m0x2", 16}, {"s8x4", 32},  {"u8x4", 32},
      {"s2", 2},      {"u2", 2},      {"e2m1", 4},    {"ue8m0", 8},    {"ue4m3", 8},  {"s4", 4},
      {"u4", 4},      {"b1", 1},
  });
  for (const Type& type : types) {
    if (type.name == name) {
      return type;
    }
  }
  return std::nullopt;
}

/// Where a variable lives, or what an address is relative to.
enum class Space { generic, global, constant, shared, local, parameter, registers };

inline constexpr auto space_names = std::to_array<std::string_view>(
    {"generic", "global", "const", "shared", "local", "param", "reg"});

constexpr std::string_view name_of(Space space) {
  return space_names[static_cast<std::size_t>(space)];
}

/// Ignores a sub-space, as in `shared::cta`.
constexpr std::optional<Space> find_space(std::string_view name) {
  for (std::size_t index = 1; index < space_names.size(); ++index) {
    if (space_names[index] == name.substr(0, name.find(':'))) {
      return static_cast<Space>(index);
    }
  }
  return std::nullopt;
}

}  // namespace kerndiff::ptx
