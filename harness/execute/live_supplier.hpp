#pragma once

#include <deque>
#include <map>

#include "harness/execute/supplier.hpp"

namespace kerndiff {

/// Compiles and computes references on this machine.
class LiveSupplier : public Supplier {
 public:
  /// Starts each toolkit, and tries those of its components that the cases need. Throws if one is
  /// broken, if a reference toolkit is not installed, or if a case has a bad expression.
  explicit LiveSupplier(const Matrix& matrix);

  std::optional<Compilation> compile(const Job& job, Build build) const override;
  std::optional<Compilation> compile_reference(const Job& job, Build build) const override;
  std::optional<OtherRelease> compile_elsewhere(const Job& job) const override;
  Compilation assemble(const Job& job, const std::string& ptx) const override;
  Expectation expect(const Job& job, const std::string& entry,
                     std::span<const Buffer> inputs) const override;
  std::vector<ToolkitRecord> toolkits() const override;

 private:
  const Matrix& matrix_;
  std::deque<Compiler> compilers_;
  /// By version.
  std::map<std::string, Compiler> references_;
};

}  // namespace kerndiff
