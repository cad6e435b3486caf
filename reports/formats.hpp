#pragma once

#include <span>
#include <string>

#include "reports/topics.hpp"
#include "reports/trend.hpp"

namespace kerndiff {

/// All that a report of a stored run can draw on.
struct ReportSource {
  const RunIndex& index;
  /// It has the run's artifacts, if they are still there.
  const Path& folder;
  std::span<const Topic> topics;
  /// It ends with this run.
  std::span<const RunSummary> trend;
};

/// A kind of file that `kerndiff report` writes.
struct ReportFormat {
  const char* flag;
  const char* help;
  std::string (*format)(const ReportSource& source);
};

std::span<const ReportFormat> report_formats();

}  // namespace kerndiff
