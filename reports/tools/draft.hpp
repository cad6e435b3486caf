#pragma once

#include "harness/scaffold/scaffold.hpp"

namespace kerndiff {

/// The manifest, with its reasons as comments. An input that a flag took from a file names it.
std::string annotated_manifest(const Scaffold& scaffold);

/// The manifest's choices and reasons for a terminal.
std::string summary_of(const Scaffold& scaffold);

/// How its trial went, and what to do next.
std::string outcome_of(const Scaffold& scaffold, const Setting& setting);

}  // namespace kerndiff
