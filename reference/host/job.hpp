#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/model/assertions.hpp"
#include "harness/model/expectation.hpp"
#include "harness/model/printout.hpp"
#include "harness/model/script.hpp"
#include "harness/model/sum_bound.hpp"
#include "reference/host/freedoms.hpp"

namespace kerndiff {

/// The function by which a host build describes the kernel or variable with this symbol.
inline std::string export_name(const std::string& symbol) {
  return "kerndiff_export_" + symbol;
}

/// How the worker treats one of the script's buffers.
struct BufferTreatment {
  /// Fills the slack around the buffer with the complement of its usual pattern.
  bool other_slack = false;
  /// The bits that may hold anything afterwards, or nothing.
  Buffer ignored;
  /// Set if it holds sums whose terms are to be followed: how many ulp each may be off.
  std::optional<std::uint64_t> ulp_of_terms;
};

/// One run of a case, for the worker.
struct HostJob {
  /// The path of the kernel's shared object.
  std::string library;
  Script script;
  /// For each buffer.
  std::vector<BufferTreatment> treatments;
  /// For a build that reports its accesses: watches the buffers.
  bool seeks_races = false;
  Freedoms freedoms;
};

/// How that run ended. The fields mean what they do in an Expectation.
struct HostResult {
  std::optional<ReferenceProblem> problem;
  std::optional<ErrorClass> fault;
  std::string fault_message;
  std::vector<Buffer> buffers;
  Assertions assertions;
  ExpectedPrintout printed;
  /// It tells of the first thread that asserts. A fuller one follows, unless the others hang.
  bool is_provisional = false;
  /// The first race on a buffer, if it was sought. The launch ends there.
  std::string race;
  /// If the freedoms asked for it.
  std::vector<MathUse> math;
  /// For each buffer. Empty unless its terms were followed.
  std::vector<SumBounds> sums;
  /// As in an Expectation.
  std::string undefined;
  std::uint64_t barriers = 0;
  std::optional<std::size_t> fault_step;

  bool completed() const { return !problem && !fault && race.empty(); }
};

}  // namespace kerndiff
