#include "reports/formats.hpp"

#include <array>

#include "reports/html/page.hpp"
#include "reports/junit.hpp"
#include "reports/markdown.hpp"

namespace kerndiff {

std::span<const ReportFormat> report_formats() {
  static constexpr auto formats = std::to_array<ReportFormat>({
      {"--html", "One page that needs nothing else; - is stdout",
       [](const ReportSource& run) {
         return format_html(run.index, run.folder, run.topics, run.trend);
       }},
      {"--junit", "JUnit XML", [](const ReportSource& run) { return format_junit(run.index); }},
      {"--markdown", "A job summary",
       [](const ReportSource& run) { return format_markdown(run.index, run.topics, run.trend); }},
  });
  return formats;
}

}  // namespace kerndiff
