#pragma once

// Rules out the kernel and the reference, before anything is held against a compiler.

#include <string>
#include <vector>

#include "harness/triage/suspect.hpp"

namespace kerndiff {

/// Who may be to blame. `nvvm` stands for all that makes PTX from a source, NVRTC's front end too,
/// and `ptxas` for all that makes machine code of that PTX, in a toolkit or in a driver.
enum class Culprit { nobody, kernel, reference, nvvm, ptxas, emulator, undecided };

constexpr auto names_of(Culprit /*tag*/) {
  return std::to_array<std::string_view>(
      {"nobody", "kernel", "reference", "front-half", "back-half", "emulator", "undecided"});
}

/// One piece of evidence.
struct Check {
  enum class Finding { clear, objects, not_done };

  std::string name;
  Finding finding = Finding::clear;
  /// One line: what was seen, or why nothing was.
  std::string detail;
  /// Whom an objection is to.
  Culprit side = Culprit::kernel;
  /// Whether it was not done because the host build ran past its time limit.
  bool has_timed_out = false;
};

constexpr auto names_of(Check::Finding /*tag*/) {
  return std::to_array<std::string_view>({"clear", "objects", "not-checked"});
}

/// `quick` stops at the first objection, and may leave its line unnamed.
enum class Thoroughness { quick, full };

/// Looks for undefined behaviour, uninitialised values and races in a case that compiles in this
/// setting and has a launch, and then for doubts about its reference. The cheap checks come first.
/// Throws if there is no host compiler.
std::vector<Check> examine(Executor& executor, const Case& test_case, const Setting& setting,
                           const Driver& emulator, Thoroughness thoroughness);

/// Null if there is none.
const Check* first_objection(const std::vector<Check>& checks);

/// Whether the host build ran past its time limit.
bool hangs_on_host(const std::vector<Check>& checks);

}  // namespace kerndiff
