#include "tests/hardware/operands.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "harness/case/inputs.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::hardware {
namespace {

using enum ScalarType;
using Kind = Generator::Kind;

struct Domain {
  std::string_view name;
  ScalarType element;
  std::size_t elements = 1;
  /// Both zero where any value will do.
  double low = 0;
  double high = 0;
};

constexpr double turn = 2 * std::numbers::pi;

constexpr auto domains = std::to_array<Domain>({
    {"b8", u8},
    {"b16", u16},
    {"b32", u32},
    {"b64", u64},
    {"u8", u8},
    {"u16", u16},
    {"u32", u32},
    {"u64", u64},
    {"s8", i8},
    {"s16", i16},
    {"s32", i32},
    {"s64", i64},
    {"s16x2", i16, 2},
    {"f16", f16},
    {"f16x2", f16, 2},
    {"bf16", bf16},
    {"bf16x2", bf16, 2},
    {"f32", f32},
    {"f64", f64},
    {"pred", u32, 1, 0, 1},
    {"lane", u32, 1, 0, 31},
    {"count", u32, 1, 0, 70},
    {"offset", i32, 1, -32, 32},
    {"halves", f16, 2, -2, 2},
    {"brains", bf16, 2, -2, 2},
    {"single", f32, 1, -2, 2},
    {"double", f64, 1, -2, 2},
    {"one_turn", f32, 1, -turn, turn},
    {"fifty_turns", f32, 1, -50 * turn, 50 * turn},
});

/// A float type has this many edge values, and an integer type fewer.
constexpr std::size_t edge_count = 26;

const Domain& domain_of(std::string_view register_name) {
  const auto* found = std::ranges::find(domains, register_name.substr(2), &Domain::name);
  if (found == domains.end()) {
    throw Error("%{} has an unknown type", register_name);
  }
  return *found;
}

Bits bits_of(ScalarType type, double value) {
  return is_float(type) ? from_double(type, value)
                        : from_integer(type, static_cast<WideInteger>(value));
}

/// A value next to a power of two, or halfway between two neighbours in a narrower type: where
/// conversions saturate and round.
Bits near_a_boundary(ScalarType type, Bits random) {
  const Bits nudge = random % 3 - 1;
  const Bits sign = (random & 0x100) != 0 ? top_bit(type) : 0;
  const Bits position = (random >> 16) % (8 * size_of(type));
  if (!is_float(type)) {
    return ((Bits{1} << position | Bits{1} << (random >> 32) % (position + 1)) + nudge) ^ sign;
  }
  const Bits power = from_double(type, std::ldexp(1, static_cast<int>((random >> 32) % 92) - 26));
  const Bits tie = (Bits{1} << position) & ((Bits{1} << format_of(type).fraction_bits) - 1);
  return ((power | tie) + nudge) ^ sign;
}

/// Edges, then by turns: edges or any bits, everyday magnitudes, and boundaries.
Buffer mixed_values(ScalarType type, std::size_t count, std::uint64_t seed) {
  Buffer values = generate({.kind = Kind::edges, .seed = seed}, type, count);
  const Buffer everyday = generate(
      {Kind::uniform, bits_of(type, is_float(type) ? -8 : 0), bits_of(type, 8), seed}, type, count);
  const Buffer random = generate({.kind = Kind::bits, .seed = seed + 1}, u64, count);
  for (std::size_t index = edge_count; index + 2 < count; index += 4) {
    values.set(index, everyday[index]);
    values.set(index + 2, near_a_boundary(type, random[index]));
  }
  return values;
}

Buffer make_values(const std::string& name, bool is_paired) {
  const auto [_, type, elements, low, high] = domain_of(name);
  const std::size_t count = threads_of_a_probe * elements;
  const std::uint64_t seed = short_digest(name);
  if (low != high) {
    return generate({Kind::uniform, bits_of(type, low), bits_of(type, high), seed}, type, count);
  }
  Buffer values = mixed_values(type, count, seed);
  if (is_paired) {
    const Buffer edges = values;
    for (std::size_t index = 0; index < edge_count * edge_count; ++index) {
      values.set(index, edges[name[0] == 'a' ? index % edge_count : index / edge_count]);
    }
  }
  return values;
}

}  // namespace

std::vector<Register> registers_of(const std::string& statements) {
  static const RE2 pattern(R"(%([a-z]_\w+))");
  std::set<std::string> names;
  re2::StringPiece rest(statements);
  for (std::string name; RE2::FindAndConsume(&rest, pattern, &name);) {
    names.insert(name);
  }
  std::vector<Register> registers;
  for (const std::string& name : names) {
    using enum Register::Role;
    const Domain& domain = domain_of(name);
    const Register::Role other = name[0] >= 'w' ? output : temporary;
    registers.push_back({name, name[0] <= 'h' ? input : other, domain.element,
                         domain.elements * size_of(domain.element), domain.name == "pred"});
  }
  return registers;
}

std::vector<Operand> make_operands(const std::string& statements) {
  // Thousands of probes share a few dozen registers' values.
  thread_local std::map<std::pair<std::string, bool>, Buffer> made;
  const bool has_pair = statements.find("%b_") != std::string::npos;
  std::vector<Operand> operands;
  for (const Register& each : registers_of(statements)) {
    if (each.role == Register::Role::input) {
      const bool is_paired = has_pair && each.name[0] <= 'b';
      Buffer& values = made[{each.name, is_paired}];
      if (values.bytes.empty()) {
        values = make_values(each.name, is_paired);
      }
      operands.push_back({each.name, values});
    }
  }
  return operands;
}

}  // namespace kerndiff::hardware
