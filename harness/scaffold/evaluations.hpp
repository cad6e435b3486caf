#pragma once

// Evaluates a kernel in several ways that are all legal. Each is compared only with another from
// the same evaluator and the same code, never a toolkit's with the reference's. So a miscompile
// cannot show as spread, and cannot widen a tolerance.

#include "harness/scaffold/rehearsal.hpp"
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
};

/// The case must run on the host.
void evaluate_on_host(const Case& test_case, const HostSettings& settings, Evaluations& found);

/// `code` is the kernel's PTX with no multiply and add fused yet. The order of blocks is varied
/// only with `reorders`.
void evaluate_on_emulator(const Case& test_case, Rehearsal& code, bool reorders,
                          Evaluations& found);

/// PTX that was compiled without contraction, such that an assembler would be free to contract it.
std::string made_fusable(std::string ptx);

/// Whether the case's options forbid contraction.
bool forbids_contraction(const Case& test_case);

}  // namespace kerndiff
