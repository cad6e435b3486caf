#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kerndiff::mutation {

enum class Kind { operation, signedness, comparison, rounding, constant, store, barrier };

constexpr auto names_of(Kind /*tag*/) {
  return std::to_array<std::string_view>(
      {"operator", "signedness", "comparison", "rounding", "constant", "store", "barrier"});
}

/// One change to one instruction.
struct Mutation {
  Kind kind = Kind::operation;
  /// Where the instruction starts in the PTX: in bytes from 0, and in lines from 1.
  std::size_t offset = 0;
  std::size_t line = 0;
  /// The instruction with its guard and its semicolon.
  std::string before;
  /// Empty if it is dropped.
  std::string after;

  bool operator==(const Mutation&) const = default;
};

/// Every mutation that the text allows, in its order. Nothing is asked of what the code does: an
/// instruction that never runs is mutated like any other.
std::vector<Mutation> mutations_of(std::string_view ptx);

/// The same change to the same instruction in another build of the source. Builds differ in their
/// registers and in saying `.rn`, so it is found by its place among the mutations that are alike
/// but for those. Nothing if the builds have different numbers of them.
std::optional<Mutation> counterpart(const Mutation& mutation, std::string_view ptx,
                                    std::string_view other_ptx);

/// `ptx` must be the text that the mutation was found in.
std::string mutated(std::string ptx, const Mutation& mutation);

}  // namespace kerndiff::mutation
