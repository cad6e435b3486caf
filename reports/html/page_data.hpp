#pragma once

#include <span>
#include <string>

#include "reports/topics.hpp"
#include "reports/trend.hpp"

namespace kerndiff {

/// The JSON that the page draws itself from: `Report` in page/report.d.ts.
std::string page_data(const RunIndex& index, const Path& folder, std::span<const Topic> topics,
                      std::span<const RunSummary> trend);

}  // namespace kerndiff
