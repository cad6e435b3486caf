#include "harness/run/live_supplier.hpp"

#include <algorithm>

#include "reference/reference.hpp"

namespace kerndiff {

LiveSupplier::LiveSupplier(const Matrix& matrix) : matrix_(matrix) {
  std::ranges::for_each(matrix.cases, check_references);
  for (const Toolkit& toolkit : matrix.toolkits) {
    compilers_.emplace_back(toolkit);
  }
}

std::optional<Compilation> LiveSupplier::compile(const Job& job, Build build) const {
  const Case& test_case = matrix_.cases[job.test_case];
  const Limits limits{matrix_.seconds_for(test_case), matrix_.compile_mebibytes * mebibyte};
  return compilers_[job.toolkit].compile(test_case, job.target, limits, build);
}

Expectation LiveSupplier::expect(const Job& job, const std::string& entry,
                                 std::span<const Buffer> inputs) const {
  const Case& test_case = matrix_.cases[job.test_case];
  return make_expectation(test_case, inputs,
                          {entry, job.target.arch, {matrix_.seconds_for(test_case)}});
}

std::vector<ToolkitRecord> LiveSupplier::toolkits() const {
  std::vector<ToolkitRecord> records;
  for (const Compiler& compiler : compilers_) {
    const Toolkit& toolkit = compiler.toolkit();
    records.push_back({toolkit.version.text(),
                       std::string(name_of(toolkit.origin)),
                       compiler.loaded_files(),
                       {toolkit.include_folders.begin(), toolkit.include_folders.end()}});
  }
  return records;
}

}  // namespace kerndiff
