#pragma once

#include "harness/case/manifest_writer.hpp"
#include "harness/scaffold/scaffold.hpp"

namespace kerndiff {

/// A manifest with its reasons as comments. `slots` and the layout have an entry for each buffer.
std::string annotated_manifest(std::string_view heading, const std::vector<Slot>& slots,
                               const Draft& draft, ManifestLayout layout);

/// The same for `new`. An input that a flag took from a file names it.
std::string annotated_manifest(const Scaffold& scaffold);

/// The manifest's choices and reasons for a terminal.
std::string summary_of(const Scaffold& scaffold);

/// How its trial went, and what to do next.
std::string outcome_of(const Scaffold& scaffold, const Setting& setting);

}  // namespace kerndiff
