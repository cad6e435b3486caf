#pragma once

#include <functional>
#include <vector>

#include "harness/run/output_folder.hpp"
#include "harness/run/supplier.hpp"

namespace kerndiff {

std::size_t count_results(const Matrix& matrix);

/// Runs a matrix on several threads. Returns the results in
/// the plan's order, and keeps in `folder` the code and log behind each that needs a look.
/// `listener` hears of each as it arrives, from one thread at a time.
std::vector<Result> run_matrix(const Matrix& matrix, const Supplier& supplier, unsigned threads,
                               const OutputFolder& folder,
                               const std::function<void(const Result&)>& listener);

/// Asks `supplier` for all that run_matrix may need, and uses no device.
void rehearse_matrix(const Matrix& matrix, const Supplier& supplier, unsigned threads);

}  // namespace kerndiff
