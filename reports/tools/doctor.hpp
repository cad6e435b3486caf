#pragma once

#include "harness/doctor/doctor.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

/// A line for each toolkit and driver with the parts that are usable, and under it a note on each
/// part that is not.
std::string format_diagnoses(const std::vector<Diagnosis>& findings, const Terminal& terminal);

std::string diagnoses_as_json(const std::vector<Diagnosis>& findings);

}  // namespace kerndiff
