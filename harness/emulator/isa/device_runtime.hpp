#pragma once

// The external functions that the driver links into every module: assert, printf and the heap.

#include <cstdint>
#include <span>
#include <string_view>

#include "harness/emulator/machine/lanes.hpp"

namespace kerndiff::emulator {

class Batch;

struct RuntimeFunction {
  std::string_view name;
  /// An argument that is wider than 64 bits comes in pieces, which count apart.
  std::size_t arity;
  /// Runs for one lane, which may fault.
  std::uint64_t (*run)(Batch& batch, Lane lane, std::span<const std::uint64_t> arguments);
};

/// Those above, or one of child_launches.hpp.
const RuntimeFunction* find_runtime_function(std::string_view name);

}  // namespace kerndiff::emulator
