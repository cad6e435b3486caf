#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/model/assertions.hpp"
#include "harness/model/case.hpp"
#include "harness/model/printout.hpp"

namespace kerndiff {

/// Where an exact value lies, seen from the float that it rounds to. A float `x` is
/// |(x - rounded) / 2^ulp_exponent - offset| ULPs from it, with infinity counted as the power of
/// two after the largest finite number.
struct ExactValue {
  /// (exact - rounded) / 2^ulp_exponent: within ±0.5, unless the exact value overflows the type.
  /// Then it may be anything up to infinity. Zero for a NaN.
  double offset = 0;
  /// The ULP of the exact value: never below the subnormal step, nor above the largest number's.
  int ulp_exponent = 0;
};

/// What one argument must hold after the kernel.
struct ExpectedBuffer {
  Buffer values;
  /// False for an argument that must merely stay as it was.
  bool is_output = false;
  /// For each element, whether the host build left its poison in place. Empty if it left none.
  std::vector<bool> unwritten;
  /// For each element of a float buffer that has a `reference` expression. Otherwise empty.
  std::vector<ExactValue> exact;
  /// For each element of a buffer of sums, how far from its value any order of adding can lead.
  /// Otherwise empty.
  std::vector<double> allowed;
  /// How many of those bounds are so wide that a lost term of average size could stay within.
  std::size_t coarse_sums = 0;
  /// Whether the reference knows nothing about it, so that it may hold anything.
  bool is_scratch = false;

  bool is_written(std::size_t index) const { return unwritten.empty() || !unwritten[index]; }
  std::optional<double> allowed_at(std::size_t index) const {
    return allowed.empty() ? std::nullopt : std::optional(allowed[index]);
  }
  const ExactValue* exact_at(std::size_t index) const {
    return exact.empty() ? nullptr : &exact[index];
  }
};

/// Why the reference cannot say what a kernel should do.
struct ReferenceProblem {
  enum class Kind {
    /// The manifest or the kernel is wrong, and `detail` says how to correct it.
    invalid_case,
    /// The host cannot build the source, which may well be sound.
    no_host_build,
    /// The host build was not run, or lacks something that it needs at run time.
    cannot_run,
    /// It ran past its time limit.
    timeout,
    /// It crashed, deadlocked or varied from run to run, which the sanitizers may explain.
    erratic,
  };

  Kind kind = Kind::invalid_case;
  /// One line.
  std::string detail;

  /// The detail, and how a manifest can do without the host build if that would help.
  std::string with_advice() const {
    const bool helps = kind != Kind::invalid_case && kind != Kind::cannot_run;
    return detail + (helps ? "; state the result with `expected` or `reference`" : "");
  }
};

/// What a case should do, according to its reference. The judge compares an Execution with it.
///
/// It comes from the values or formulas in the manifest, from the kernel built for the host, or
/// from other code of NVIDIA's compiler. It says one of three things: that the buffers end with
/// these contents, that the kernel ends with a device fault such as a failed assert, or that there
/// is a problem and the reference cannot tell.
struct Expectation {
  /// If it is set, the other fields are empty.
  std::optional<ReferenceProblem> problem;
  /// Set if the host build asserted, trapped or made a bad access. `buffers` is empty then.
  std::optional<ErrorClass> fault;
  std::string fault_message;
  /// One for each argument, by-value ones included.
  std::vector<ExpectedBuffer> buffers;
  /// With an assert as the fault.
  Assertions assertions;
  /// Nothing if neither the host build nor the manifest says what the kernel prints.
  std::optional<ExpectedPrintout> printed;
  /// Whether it is what other code of NVIDIA's compiler gave on the device.
  bool is_from_device = false;
  /// The first operation of the host build whose result C++ leaves undefined, and a GPU gives
  /// otherwise than a CPU. Empty if there was none.
  std::string undefined;
  /// How many times the threads of some block passed a barrier in the host build.
  std::uint64_t barriers = 0;
  /// The position of the step with the fault, where that is known.
  std::optional<std::size_t> fault_step;

  bool has_problem(ReferenceProblem::Kind kind) const { return problem && problem->kind == kind; }

  static Expectation none(ReferenceProblem::Kind kind, std::string detail) {
    return {.problem = ReferenceProblem{kind, std::move(detail)}};
  }
};

}  // namespace kerndiff
