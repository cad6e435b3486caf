#pragma once

// What can be said of a source without running it.

#include <set>

#include "harness/triage/blame/examination.hpp"

namespace kerndiff {

/// Whether the host's compiler takes the case's sources. It does not object to an unknown name that
/// may be one of CUDA's.
Check check_on_host(const Case& test_case, const std::string& arch);

/// clang's warnings of uninitialised values, missing returns and other undefined behaviour, by
/// their flags. Nothing if there is no clang, or if it cannot parse the sources.
std::optional<std::set<std::string>> signs_of_undefined_behaviour(const Case& test_case,
                                                                  const std::string& arch);

}  // namespace kerndiff
