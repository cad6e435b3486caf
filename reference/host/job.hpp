#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/model/assertions.hpp"
#include "harness/model/case.hpp"
#include "harness/model/expectation.hpp"
#include "harness/model/printout.hpp"
#include "harness/model/sum_bound.hpp"
#include "reference/host/latitude.hpp"

namespace kerndiff {

struct HostArgument {
  std::string name;
  bool by_value = false;
  Buffer contents;
  /// Fills the slack around the buffer with the complement of its usual pattern.
  bool other_slack = false;
  /// The bits that may hold anything afterwards, or nothing.
  Buffer ignored;
  /// Set if it holds sums whose terms are to be followed: how many ulp each may be off.
  std::optional<std::uint64_t> ulp_of_terms;
};

/// One launch for the worker.
struct HostJob {
  /// The path of the kernel's shared object.
  std::string library;
  Launch launch;
  std::vector<HostArgument> arguments;
  /// For a build that reports its accesses: watches the buffers.
  bool seeks_races = false;
  Latitude latitude;
};

/// How that launch ended. The fields mean what they do in an Expectation.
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
  /// If the latitude asked for it.
  std::vector<MathUse> math;
  /// For each argument. Empty unless its terms were followed.
  std::vector<SumBounds> sums;
  /// As in an Expectation.
  std::string undefined;
  std::uint64_t barriers = 0;

  bool completed() const { return !problem && !fault && race.empty(); }
};

}  // namespace kerndiff
