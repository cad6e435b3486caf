#pragma once

#include <functional>
#include <vector>

#include "harness/run/output_folder.hpp"
#include "harness/run/supplier.hpp"

namespace kerndiff {

std::size_t count_results(const Matrix& matrix);

/// Hears of a run as it goes, from one thread at a time.
struct RunListener {
  std::function<void(const Result&)> finished;
  std::function<void(const SweepProgress&)> advanced;
};

/// Runs a matrix on several threads. Returns the results in the plan's order, and keeps in `folder`
/// the code and log behind each that needs a look.
std::vector<Result> run_matrix(const Matrix& matrix, const Supplier& supplier, unsigned threads,
                               const OutputFolder& folder, const RunListener& listener);

/// Asks `supplier` for all that run_matrix may need, and uses no device.
void rehearse_matrix(const Matrix& matrix, const Supplier& supplier, unsigned threads);

}  // namespace kerndiff
