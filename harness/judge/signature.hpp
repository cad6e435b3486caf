#pragma once

// When two results went wrong in the same way.

#include <string>

#include "harness/model/result.hpp"

namespace kerndiff {

/// Equal for two results with the same error. Empty for one without an error.
std::string error_identity(const Verdict& verdict);

/// Equal for two results with the same warnings. Empty for one without any.
std::string warnings_identity(const Verdict& verdict);

/// These also take a result that was stored without its identities.
bool has_same_error(const Verdict& one, const Verdict& other);
bool has_same_warnings(const Verdict& one, const Verdict& other);

/// The kind of a fault: "crash compile", "fail illegal-address", "fail values". Empty for a result
/// that is no fault.
std::string fault_kind(const Verdict& verdict);

/// The kind and a digest of the very error or wrong values: "fail values 3f2a9c1d7b10". Files of
/// known failures hold these, so a verdict's signature must stay the same in every release.
std::string signature_of(const Verdict& verdict);

}  // namespace kerndiff
