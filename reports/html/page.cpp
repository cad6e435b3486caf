#include "reports/html/page.hpp"

#include <fmt/core.h>

#include "reports/html/assets.hpp"
#include "reports/html/page_data.hpp"
#include "reports/markdown.hpp"
#include "reports/plain_text.hpp"
#include "reports/summary.hpp"

namespace kerndiff {

std::string format_html(const RunIndex& index, const Path& folder, std::span<const Topic> topics,
                        std::span<const RunSummary> trend) {
  const std::string data = page_data(index, folder, topics, trend);
  return fmt::format(fmt::runtime(page_frame),
                     // It depends on all of the users' text, so that none of it can name it.
                     fmt::arg("nonce", digest(data)),
                     fmt::arg("title", html_text(format_conclusion(index.run().conclusion, {}))),
                     fmt::arg("summary", html_text(format_markdown(index, topics, trend))),
                     fmt::arg("style", page_style), fmt::arg("script", page_script),
                     fmt::arg("data", data));
}

}  // namespace kerndiff
