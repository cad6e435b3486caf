#pragma once

// What a look at a kernel's PTX tells, without running it. All of it is a hint: what is made from
// it is tried before it is believed.

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "harness/ptx/interface.hpp"
#include "harness/scaffold/slot.hpp"

namespace kerndiff {

/// How the kernel uses a number that it loads from its parameters.
struct ParameterUse {
  std::size_t size = 0;
  bool is_address = false;
  bool is_atomic = false;
  Handle handle = Handle::none;
  /// Of what it points to if it is an address, else its own if it is used as a float.
  std::optional<ScalarType> type;
};

struct PtxSurvey {
  /// By parameter, and by offset within it.
  std::map<std::pair<std::size_t, std::size_t>, ParameterUse> uses;
  /// How many axes of its thread's and its block's index it reads.
  std::size_t thread_axes = 0;
  std::size_t block_axes = 0;
  std::optional<std::array<std::uint32_t, 3>> required_block;
  /// From __launch_bounds__, or else 0.
  std::uint32_t most_threads = 0;
  bool has_dynamic_shared = false;
  /// The symbols of the variables without an initialiser that it reads and never writes.
  std::vector<std::string> unset_variables;
  /// The same for the variables that it writes and never reads.
  std::vector<std::string> result_variables;
  /// Whether it uses a texture or a surface whose handle is none of its parameters.
  bool loads_handles = false;
  bool has_atomics = false;
  bool adds_floats_atomically = false;
  /// Whether it has floats that are multiplied and added, fused or not.
  bool may_contract = false;
  bool multiplies_halves = false;
  bool prints = false;
  /// The constants that it compares with, and the entries of its branch tables.
  std::set<double> thresholds;
};

PtxSurvey survey_ptx(std::string_view ptx, const Kernel& entry);

}  // namespace kerndiff
