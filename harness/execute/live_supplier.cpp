#include "harness/execute/live_supplier.hpp"

#include <algorithm>

#include "harness/execute/toolkit_reference.hpp"
#include "harness/support/file_digest.hpp"
#include "reference/host/host.hpp"
#include "reference/reference.hpp"

namespace kerndiff {
namespace {

/// Those on which the run compiles the case.
std::vector<Route> routes_of(const Matrix& matrix, const Case& test_case) {
  std::vector<Route> routes = test_case.routes.empty() ? matrix.routes : test_case.routes;
  std::erase_if(routes, [&](Route route) {
    return !matrix.routes.empty() && std::ranges::count(matrix.routes, route) == 0;
  });
  return test_case.routes.empty() && routes.empty() ? std::vector{Route::ptx} : routes;
}

Limits compile_limits(const Matrix& matrix, const Case& test_case) {
  return {matrix.seconds_for(test_case), matrix.compile_mebibytes * mebibyte};
}

}  // namespace

LiveSupplier::LiveSupplier(const Matrix& matrix) : matrix_(matrix) {
  std::ranges::for_each(matrix.cases, check_references);
  for (const Case& test_case : matrix.cases) {
    const std::string& version = test_case.reference_toolkit;
    if (!version.empty() && !references_.contains(version)) {
      references_.try_emplace(version, find_reference_toolkit(test_case, matrix.toolkits));
    }
  }
  for (const Toolkit& toolkit : matrix.toolkits) {
    const Compiler& compiler = compilers_.emplace_back(toolkit);
    compiler.has_linker();  // Loads it now, so that the run's record has its hash.
    for (const Case& test_case : matrix.cases) {
      for (const Route route : routes_of(matrix, test_case)) {
        compiler.prepare(test_case, route);
      }
    }
  }
}

std::optional<Compilation> LiveSupplier::compile(const Job& job, Build build) const {
  const Case& test_case = matrix_.cases[job.test_case];
  return compilers_[job.toolkit].compile(test_case, job.target, compile_limits(matrix_, test_case),
                                         build);
}

std::optional<Compilation> LiveSupplier::compile_reference(const Job& job, Build build) const {
  const Case& test_case = matrix_.cases[job.test_case];
  return references_.at(test_case.reference_toolkit)
      .compile(without_option_set(test_case), job.target, compile_limits(matrix_, test_case),
               build);
}

std::optional<OtherRelease> LiveSupplier::compile_elsewhere(const Job& job) const {
  const Case& test_case = matrix_.cases[job.test_case];
  return unoptimised_elsewhere(test_case, job.target, compile_limits(matrix_, test_case),
                               matrix_.toolkits[job.toolkit].version, matrix_.toolkits);
}

Compilation LiveSupplier::assemble(const Job& job, const std::string& ptx) const {
  const Case& test_case = matrix_.cases[job.test_case];
  return compilers_[job.toolkit].assemble(test_case, job.target.arch, ptx,
                                          compile_limits(matrix_, test_case));
}

Expectation LiveSupplier::expect(const Job& job, const std::string& entry,
                                 std::span<const Buffer> inputs) const {
  const Case& test_case = matrix_.cases[job.test_case];
  const HostSettings settings{entry, job.target.arch, {matrix_.seconds_for(test_case)}};
  // No value that a case states can tell whether its kernel stops.
  return test_case.expect ? run_on_host(test_case, inputs, settings)
                          : make_expectation(test_case, inputs, settings);
}

std::vector<ToolkitRecord> LiveSupplier::toolkits() const {
  std::vector<ToolkitRecord> records;
  for (const Compiler& compiler : compilers_) {
    const Toolkit& toolkit = compiler.toolkit();
    records.push_back({toolkit.version.text(),
                       std::string(name_of(toolkit.origin)),
                       compiler.loaded_files(),
                       {toolkit.include_folders.begin(), toolkit.include_folders.end()}});
    for (const std::string& file : records.back().loaded_files) {
      records.back().file_hashes[file] = file_digest(file);
    }
  }
  return records;
}

}  // namespace kerndiff
