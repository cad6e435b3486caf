#pragma once

// Evaluates a kernel in several ways that are all legal. Each is compared only with another from
// the same evaluator and the same code, never a toolkit's with the reference's. So a miscompile
// cannot show as spread, and cannot widen a tolerance.

#include <functional>

#include "harness/model/execution.hpp"
#include "reference/reference.hpp"

namespace kerndiff {

enum class Freedom { contraction, math, approximation, order };

struct LegalEvaluation {
  Freedom freedom = Freedom::contraction;
  /// Each argument's contents afterwards, without and with that freedom taken.
  std::vector<Buffer> plain;
  std::vector<Buffer> varied;
};

/// What the rule for sums would allow each element of a buffer. Both are empty if no atomic
/// addition leads to it.
struct SumAllowance {
  std::vector<double> with_exact_terms;
  std::vector<double> with_one_ulp;
};

struct Evaluations {
  std::vector<LegalEvaluation> all;
  /// For each argument, where the host build has run.
  std::vector<SumAllowance> sums;
  /// The math functions that were moved, and by how much.
  std::string math;
  /// What could not be tried.
  std::vector<std::string> gaps;
  /// Whether the host build leaves out a freedom that only the PTX shows.
  bool needs_emulator = false;
  /// Whether a math function has no bound at its operands, or an evaluation did not run to its end.
  bool is_open = false;
  /// Such as __expf. What they make of subnormal and huge operands is not all in their bounds.
  bool has_fast_intrinsics = false;
};

/// The case must run in `library`, which is its plain host build.
void evaluate_on_host(const Case& test_case, const HostSettings& settings, const Path& library,
                      Evaluations& found);

/// What an evaluation on the emulator runs in another order. Each includes the one before.
enum class Reordering { none, blocks, threads };

/// `run` launches the kernel's PTX, with no multiply and add fused yet.
void evaluate_on_emulator(const std::function<Execution(const Emulation&)>& run,
                          Reordering reordering, Evaluations& found);

/// Whether the case's options forbid contraction.
bool forbids_contraction(const Case& test_case);

/// Whether they flush subnormal floats, or allow approximations.
bool loosens_floats(const Case& test_case);

}  // namespace kerndiff
