#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/support/process.hpp"
#include "reference/host/unit.hpp"

namespace kerndiff {

struct Preprocessed {
  Outcome outcome;
  /// If that succeeded, the text from the unit's own first line on.
  std::string text;
};

/// Runs a compiler with these arguments after its own.
using RunCompiler = std::function<Outcome(const std::vector<std::string>&)>;

/// In a unit for nvcc, a header of NVIDIA's that the shim lacks counts as empty, even where it is
/// installed. Host code that needs it is removed later, and device code that does fails to build.
Preprocessed preprocess(const Unit& unit, const Path& scratch_folder, const RunCompiler& run);

}  // namespace kerndiff
