#pragma once

#include <string>
#include <vector>

namespace kerndiff::capture {

/// The variables, each NAME=VALUE, under which a command's calls to NVRTC, libNVVM and nvJitLink
/// are recorded, and under which it gets the recorder by whatever path it asks for the driver.
/// Auditors that the user has set are kept.
std::vector<std::string> jit_watch_environment();

}  // namespace kerndiff::capture
