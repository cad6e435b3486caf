#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/model/compilation.hpp"
#include "harness/model/expectation.hpp"
#include "harness/results/run_record.hpp"
#include "harness/run/plan.hpp"

namespace kerndiff {

/// A case's code from another release than the job's.
struct OtherRelease {
  std::string version;
  Compilation code;
};

/// Where a run gets all that needs no device: from the compilers and the reference, or from a
/// folder that they filled on another machine. Several threads may use it at once.
class Supplier {
 public:
  virtual ~Supplier() = default;

  /// The case's own build is always there. Another may not be.
  virtual std::optional<Compilation> compile(const Job& job, Build build) const = 0;

  /// For a case with a `reference_toolkit`: that release's code, without the run's option set.
  virtual std::optional<Compilation> compile_reference(const Job& /*job*/, Build /*build*/) const {
    return std::nullopt;
  }

  /// The unoptimised build of the newest other release at hand that can make one.
  virtual std::optional<OtherRelease> compile_elsewhere(const Job& /*job*/) const {
    return std::nullopt;
  }

  /// What the toolkit's ptxas says to the job's PTX, as Compiler::assemble gives it.
  virtual Compilation assemble(const Job& /*job*/, const std::string& /*ptx*/) const { return {}; }

  /// What kernel `entry` should make of `inputs`.
  virtual Expectation expect(const Job& job, const std::string& entry,
                             std::span<const Buffer> inputs) const = 0;

  virtual std::vector<ToolkitRecord> toolkits() const = 0;
};

}  // namespace kerndiff
