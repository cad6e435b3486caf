#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "harness/run/output_folder.hpp"
#include "harness/run/plan.hpp"

namespace kerndiff {

/// Runs a matrix on several threads, each with device workers of its own.
class Runner {
 public:
  using Listener = std::function<void(const Result&)>;

  /// Plans the jobs and starts each toolkit. Throws if a case's expressions or a toolkit are bad.
  explicit Runner(const Matrix& matrix);

  std::size_t result_count() const;
  /// In the order of the matrix's toolkits.
  const std::deque<Compiler>& compilers() const { return compilers_; }

  /// Returns the results in the plan's order, and keeps in `folder` the code and log behind each
  /// that needs a look. `listener` hears of each as it arrives, from one thread at a time.
  std::vector<Result> run(unsigned threads, const OutputFolder& folder,
                          const Listener& listener) const;

 private:
  const Matrix& matrix_;
  std::vector<Job> jobs_;
  std::deque<Compiler> compilers_;
};

}  // namespace kerndiff
