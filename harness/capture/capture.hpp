#pragma once

// Runs a command among the stand-ins for CUDA, and makes cases of its launches.

#include "harness/capture/case_maker.hpp"

namespace kerndiff::capture {

struct CaptureRequest {
  std::vector<std::string> command;
  Path out;
  /// What the command's kernels run on.
  Driver driver;
  std::string arch;
  std::vector<std::string> kernel_globs;
  /// Its toolkit has nvcc.
  CaseMaker::Options making;
  ManifestWriter writer;
  /// As for CaseMaker::make_rest. Nothing is told while the command runs.
  std::function<void(std::string_view, std::size_t)> on_kernel;
};

/// Cases are made while the command runs, so a kill keeps those so far. The rest of the recording
/// then stays in the folder, and the next capture there finishes it.
CaptureReport capture_command(const CaptureRequest& request);

}  // namespace kerndiff::capture
