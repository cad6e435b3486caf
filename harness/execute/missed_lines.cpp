#include "harness/execute/missed_lines.hpp"

#include <utility>

#include "harness/case/source.hpp"

namespace kerndiff {

Coverage with_missed_lines(Coverage coverage, const Case& test_case, const Execute& execute) {
  auto lines = std::exchange(coverage.lines_never_run, {});
  if (!coverage.is_low()) {
    return coverage;
  }
  const Path& first = test_case.source().path;
  if (uses_only(test_case, Language::ptx)) {
    if (test_case.program.has_one_source() && lines.contains("")) {
      coverage.lines_never_run[first.filename()] = std::move(lines.at(""));
    }
    return coverage;
  }
  const std::optional<Execution> with_lines =
      execute({Build::with_lines}, {.measures_coverage = true});
  if (!with_lines || !with_lines->coverage) {
    return coverage;
  }
  for (const auto& [file, missed] : with_lines->coverage->lines_never_run) {
    const Path path = Path(file).lexically_normal();
    const Path relative = path.lexically_relative(first.parent_path());
    if ((!relative.empty() && *relative.begin() != "..") ||
        std::ranges::count(test_case.program.sources, path, &Source::path) > 0) {
      coverage.lines_never_run[relative] = missed;
    }
  }
  return coverage;
}

}  // namespace kerndiff
