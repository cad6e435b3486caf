#pragma once

#include <span>
#include <string>

#include "reports/terminal.hpp"

namespace kerndiff {

/// Each result that is wanted once, however many toolkits and combinations share
/// it: its cause, its values and the command that repeats it. `folder` is where the run's artifacts
/// are.
std::string format_failures(std::span<const Result> results, const Path& folder,
                            const Terminal& terminal, bool (*is_wanted)(const Result&));

/// The same for the passes that end in an error or print something, if there are only a few.
std::string format_telling_passes(std::span<const Result> results, const Path& folder,
                                  const Terminal& terminal);

}  // namespace kerndiff
