#pragma once

#include <span>
#include <string>

#include "reports/topics.hpp"
#include "reports/trend.hpp"

namespace kerndiff {

/// One page that needs no other file. `folder` has the run's artifacts, if they are still there.
/// `trend` ends with this run.
std::string format_html(const RunIndex& index, const Path& folder, std::span<const Topic> topics,
                        std::span<const RunSummary> trend);

}  // namespace kerndiff
