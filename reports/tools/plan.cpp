#include "reports/tools/plan.hpp"

#include <fmt/format.h>

#include <set>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using Table = std::vector<std::vector<Cell>>;

struct Counts {
  std::set<std::string> cases;
  std::size_t compiles = 0;
  std::size_t results = 0;
  std::map<std::string, std::size_t> skips;
};

/// `row` is one case and target on all its toolkits.
void add_row(const Matrix& matrix, std::span<const Job> row, Table& table, Counts& counts) {
  for (const std::size_t driver : row[0].drivers) {
    std::map<std::string, std::vector<std::string>> skipped;
    std::size_t running = row.size();
    for (const Job& job : row) {
      if (const std::string& reason = job.skip_reason_on(driver); !reason.empty()) {
        skipped[reason].push_back(matrix.toolkits[job.toolkit].version.text());
        ++counts.skips[reason];
        --running;
      }
    }
    std::string toolkits = counted(running, "toolkit");
    for (const auto& [reason, versions] : skipped) {
      toolkits += fmt::format("; not {} ({})", join(versions, ", "), reason);
    }
    const ResultKey key = key_of(matrix, row[0], driver);
    table.push_back({{key.case_name}, {describe_setting(key), Colour::faint}, {toolkits}});
    counts.cases.insert(key.case_name);
    counts.results += row.size();
  }
  counts.compiles += std::ranges::count(row, "", &Job::skip_reason);
}

}  // namespace

std::string format_plan(const Matrix& matrix, const std::vector<std::string>& known_files,
                        const std::string& baseline, const Terminal& terminal) {
  const std::vector<Job> jobs = plan_jobs(matrix);
  Table lines;
  Counts counts;
  for (std::span rest = jobs; !rest.empty();) {
    const std::span row = first_row(rest);
    add_row(matrix, row, lines, counts);
    rest = rest.subspan(row.size());
  }
  Table whole;
  const auto add = [&](const char* label, const std::string& text) {
    if (!text.empty()) {
      whole.push_back({{label, Colour::faint}, {text}});
    }
  };
  std::vector<std::string> versions;
  for (const Toolkit& toolkit : matrix.toolkits) {
    versions.push_back(toolkit.version.text());
  }
  add("Cases", std::to_string(counts.cases.size()));
  add("Shard", matrix.shard.count > 1 ? matrix.shard.text() : "");
  add("Toolkits", join(versions, ", "));
  for (const Driver& driver : matrix.drivers) {
    add("Driver",
        driver.device.is_emulator
            ? driver.name +
                  (driver.only_compiles() ? ": its JIT compiler, and then the emulator" : "")
            : fmt::format("{}: {}, device {}", driver.name, driver.device.name,
                          fmt::join(driver.ordinals, ", ")));
  }
  for (const OptionSet& set : matrix.option_sets) {
    add("Option set", set.name + (set.options.empty() ? "" : ": ") + command_line(set.options));
  }
  add("Depth", std::string(name_of(matrix.depth)));
  add("Known", join(known_files, ", "));
  add("Baseline", baseline);
  for (const auto& [reason, count] : counts.skips) {
    add("Skipped", fmt::format("{}: {}", count, reason));
  }
  add("Plan", fmt::format("{} from {}; nothing was run", counted(counts.results, "result"),
                          counted(counts.compiles, "compile")));
  return format_table(lines, terminal, "") + '\n' + format_table(whole, terminal, "");
}

}  // namespace kerndiff
