#pragma once

#include <string>

#include "harness/results/run_record.hpp"

namespace kerndiff {

/// What ran the code on one of the run's drivers, and any upgrade since the baseline.
std::string describe(const DriverRecord& driver, const RunRecord& run);

}  // namespace kerndiff
