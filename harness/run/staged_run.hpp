#pragma once

// A run in two parts: compiled on one machine, and finished on another that has only a driver.

#include "harness/execute/supplier.hpp"

namespace kerndiff {

struct StagingCounts {
  std::size_t compiles = 0;
  std::size_t failed = 0;
};

/// Fills `folder`, which must be new or empty, with the matrix, its code, its expected values and
/// this program. The folder appears whole or not at all. The matrix's drivers are left out.
StagingCounts stage_run(const Matrix& matrix, const Supplier& supplier, unsigned threads,
                        const Path& folder);

/// Supplies a run from such a folder.
class StagedRun : public Supplier {
 public:
  /// Throws if the folder is not one, is damaged, or was made by another build of kerndiff.
  explicit StagedRun(Path folder);

  /// Without drivers.
  const Matrix& matrix() const { return matrix_; }

  std::optional<Compilation> compile(const Job& job, Build build) const override;
  std::optional<Compilation> compile_reference(const Job& job, Build build) const override;
  std::optional<OtherRelease> compile_elsewhere(const Job& job) const override;
  Compilation assemble(const Job& job, const std::string& ptx) const override;
  Expectation expect(const Job& job, const std::string& entry,
                     std::span<const Buffer> inputs) const override;
  std::vector<ToolkitRecord> toolkits() const override { return toolkits_; }

 private:
  Path folder_;
  Matrix matrix_;
  std::vector<ToolkitRecord> toolkits_;
};

}  // namespace kerndiff
