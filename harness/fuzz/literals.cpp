#include "harness/fuzz/literals.hpp"

#include <fmt/core.h>

namespace kerndiff {
namespace {

/// Floats all, so that each is exact in both types.
constexpr auto float_edges = std::to_array<std::string_view>({"0.0",
                                                              "0.0",
                                                              "-0.0",
                                                              "1.0",
                                                              "1.0",
                                                              "-1.0",
                                                              "2.0",
                                                              "0.5",
                                                              "-0.5",
                                                              "1.5",
                                                              "2.5",
                                                              "3.0",
                                                              "255.0",
                                                              "0x1p23",
                                                              "0x1p24",
                                                              "0x1p-24",
                                                              "0x1p31",
                                                              "0x1p32",
                                                              "0x1p63",
                                                              "0x1.000002p0",
                                                              "0x1.fffffep-2",
                                                              "0x1p-126",
                                                              "0x1p-149",
                                                              "-0x1p-140",
                                                              "0x1p127",
                                                              "0x1.fffffep127",
                                                              "-0x1.fffffep127",
                                                              "__uint_as_float(0x7f800000)",
                                                              "__uint_as_float(0xff800000)",
                                                              "__uint_as_float(0x7fc00000)"});

constexpr auto double_edges = std::to_array<std::string_view>(
    {"0x1p-1074", "0x1p-1022", "0x1p1023", "0x1.fffffffffffffp1023", "0x1p52", "0x1p53", "0x1p-53",
     "0x1.0000000000001p0", "0x1.fffffffffffffp-2", "0x1.000001p0", "0x1p-150", "0.1"});

std::string random_real(Dice& dice, ValueType type) {
  if (dice.chance(15)) {
    const int fraction = dice.below(1 << 20);
    return fmt::format("0x1.{:05x}p{}", fraction, dice.between(-12, 12));
  }
  return std::string(type == ValueType::f64 && dice.chance(25) ? dice.pick(double_edges)
                                                               : dice.pick(float_edges));
}

std::uint64_t random_word(Dice& dice, int width) {
  const std::uint64_t power = std::uint64_t{1} << dice.below(width);
  const std::uint64_t byte_edge = std::uint64_t{1} << (8 * dice.between(1, width / 8) - 1);
  const std::uint64_t small = dice.below(9);
  const std::uint64_t run = (power - 1) << dice.below(width);
  const std::uint64_t any = dice.bits();
  const std::uint64_t word = dice.pick(std::array{
      small, small, small, -small, power, power - 1, -power, power + 1, byte_edge, byte_edge - 1,
      2 * byte_edge - 1, -byte_edge, run, ~run, any, any, any % 256, any % 100 * 10});
  return word & ~std::uint64_t{0} >> (64 - width);
}

std::string spell(ValueType type, std::uint64_t word) {
  return word < 100 ? fmt::format("{}({})", name_of(type), word)
                    : fmt::format("{}({:#x})", name_of(type), word);
}

}  // namespace

std::string random_literal(Dice& dice, ValueType type) {
  if (type == ValueType::boolean) {
    return dice.chance(50) ? "true" : "false";
  }
  if (type_sets::floats.has(type)) {
    return fmt::format("{}({})", name_of(type), random_real(dice, type));
  }
  const std::uint64_t low = random_word(dice, std::min(width_of(type), 64));
  if (width_of(type) > 64 && dice.chance(60)) {
    return fmt::format("{}(u128({:#x}) << 64 | {:#x})", name_of(type), random_word(dice, 64), low);
  }
  return spell(type, low);
}

std::string random_divisor(Dice& dice, ValueType type) {
  const int width = std::min(width_of(type), 64);
  const std::uint64_t word = random_word(dice, width);
  const bool is_barred = word == 0 || word == ~std::uint64_t{0} >> (64 - width);
  return spell(type, is_barred ? 7 : word);
}

std::int64_t random_number(Dice& dice, int width) {
  const int kind = dice.below(10);
  if (kind < 4) {
    return dice.between(-3, 9);
  }
  if (kind < 8) {
    const std::uint64_t power = std::uint64_t{1} << dice.below(std::min(width, 64));
    const std::uint64_t near = power + dice.between(-1, 1);
    return static_cast<std::int64_t>(dice.chance(25) ? -near : near);
  }
  return static_cast<std::int64_t>(dice.bits()) >> std::max(0, 64 - width);
}

std::string random_in_range(Dice& dice, std::string_view range, ValueType type) {
  const std::string high(range.substr(range.rfind('.') + 1));
  return std::to_string(dice.between(std::stoi(std::string(range)),
                                     high == "mask" ? width_of(type) - 1 : std::stoi(high)));
}

std::string property_of(ValueType type, std::string_view property) {
  const int width = width_of(type);
  if (property == "f") {
    return type == ValueType::f32 ? "f" : "";
  }
  if (property == "bits" || property == "mask") {
    return std::to_string(property == "bits" ? width : width - 1);
  }
  if (property == "S") {
    return fmt::format("i{}", width);
  }
  const int least_width = property == "W" ? 32 : 8;
  return std::string(
      name_of(property == "T" ? type : unsigned_of_width(std::max(width, least_width))));
}

}  // namespace kerndiff
