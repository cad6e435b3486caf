#pragma once

// Whether a drafted case should also run on the newer generation of NVVM.

#include "harness/execute/executor.hpp"

namespace kerndiff {

/// NVVM has two generations, which share few bugs. This is the first arch of the newer one.
inline constexpr std::string_view newer_nvvm_arch = "sm_100";

/// If the front end refuses it, the source is not meant for that arch.
bool is_refused_unoptimised(Executor& executor, const Case& test_case, const Setting& setting);

/// A note for the manifest, on why it lacks that arch.
std::string note_against_newer_nvvm(const Verdict& verdict);

}  // namespace kerndiff
