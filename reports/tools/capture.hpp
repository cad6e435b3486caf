#pragma once

#include "harness/capture/report.hpp"
#include "harness/case/manifest_writer.hpp"
#include "harness/scaffold/draft.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

/// The kernels that were seen, captured and left out. `out` is the folder as the user named it, and
/// `release` the toolkit with which the cases were tried.
std::string summary_of(const capture::CaptureReport& report, const Path& out,
                       const std::string& release, const Terminal& terminal);

/// A captured case's manifest, with its reasons as comments.
std::string captured_manifest(const std::vector<Slot>& slots, const Draft& draft,
                              ManifestLayout layout);

}  // namespace kerndiff
