#pragma once

// What a case costs in one setting. Each figure is a name, a value and a unit, so a printer shows
// one without knowing it.

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace kerndiff {

enum class Measure {
  registers,
  stack_bytes,
  spill_bytes,
  shared_bytes,
  resident_warps,
  ptx_bytes,
  code_bytes,
  compile_cpu_s,
  compile_peak_mib,
  executed_instructions,
  kernel_us,
};

/// What a measure means, and when a change in it matters.
struct MeasureTraits {
  enum class Threshold {
    /// The larger value is at least `ratio` times the smaller, and `step` more.
    ratio,
    /// That, or the smaller is zero.
    ratio_or_zero,
    /// A multiprocessor holds another number of warps.
    occupancy,
  };

  std::string_view name;
  std::string_view label;
  std::string_view unit;
  Threshold threshold = Threshold::ratio;
  double ratio = 1;
  double step = 0;
  /// Whether every try gives the same value.
  bool is_exact = true;
  /// Whether it takes a launch, and not only a compile.
  bool needs_launch = false;
  bool is_better_higher = false;
};

inline constexpr auto measure_traits = [] {
  using enum MeasureTraits::Threshold;
  return std::to_array<MeasureTraits>({
      {"registers", "registers", "", occupancy, 1.25, 8},
      {"stack_bytes", "stack", "bytes", ratio_or_zero, 2, 64},
      {"spill_bytes", "spills", "bytes", ratio_or_zero, 2, 64},
      {"shared_bytes", "shared memory", "bytes", occupancy, 1.25, 256},
      {"resident_warps", "resident warps", "", occupancy, 1.25, 1, true, false, true},
      {"ptx_bytes", "PTX", "bytes", ratio, 1.5, 16384},
      {"code_bytes", "machine code", "bytes", ratio, 1.5, 4096},
      {"compile_cpu_s", "compile time", "s", ratio, 2, 1, false},
      {"compile_peak_mib", "compile memory", "MiB", ratio, 2, 128, false},
      {"executed_instructions", "executed instructions", "", ratio, 1.5, 1000, true, true},
      {"kernel_us", "kernel time", "us", ratio, 1.25, 50, false, true},
  });
}();

constexpr auto names_of(Measure /*tag*/) {
  std::array<std::string_view, measure_traits.size()> names;
  for (std::size_t index = 0; index < names.size(); ++index) {
    names[index] = measure_traits[index].name;
  }
  return names;
}

constexpr const MeasureTraits& traits_of(Measure measure) {
  return measure_traits[static_cast<std::size_t>(measure)];
}

struct Measurements {
  /// Only those that could be measured.
  std::map<Measure, double> values;
  /// The inexact ones that are the least of several tries.
  std::set<Measure> repeated;

  std::optional<double> find(Measure measure) const;

  /// A busy machine only adds to a time, so the lesser value stands.
  void add_try(const Measurements& again);
};

/// One measure on the two sides of a change.
struct CostChange {
  Measure measure = Measure::registers;
  double from = 0;
  double to = 0;

  bool is_costlier() const { return (to > from) != traits_of(measure).is_better_higher; }
};

/// Without its unit: "72", "4.71".
std::string spell_number(Measure measure, double value);

/// "stack 16 bytes".
std::string describe(Measure measure, double value);

/// "stack 0 -> 16 bytes".
std::string describe(const CostChange& change);

}  // namespace kerndiff
