#pragma once

#include <span>
#include <string>

#include "reports/topics.hpp"
#include "reports/trend.hpp"

namespace kerndiff {

/// A job summary: the verdict, then the worst news first. It is always under GitHub's 1 MiB.
/// `trend` ends with this run.
std::string format_markdown(const RunIndex& index, std::span<const Topic> topics,
                            std::span<const RunSummary> trend);

}  // namespace kerndiff
