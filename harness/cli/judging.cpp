#include "harness/cli/judging.hpp"

#include <fmt/format.h>

#include "harness/cli/matrix_flags.hpp"
#include "harness/results/known_file.hpp"
#include "harness/results/results_file.hpp"
#include "harness/support/error.hpp"

namespace kerndiff {

Expectations read_expectations(const JudgingFlags& flags) {
  Expectations expectations{
      .allows_no_launch = flags.allows_no_launch,
      .inconclusive_limit = flags.inconclusive_limit.value_or(default_inconclusive_limit)};
  for (const std::string& name : items_of(flags.fail_on)) {
    if (std::ranges::count(fail_on_names, name) == 0) {
      throw Error("--fail-on: '{}' is not one of {}", name, fmt::join(fail_on_names, ", "));
    }
    if (const std::optional<ChangeKind> kind = from_name<ChangeKind>(name)) {
      expectations.failing_changes.insert(*kind);
    } else {
      expectations.fails_if_stale = true;
    }
  }
  for (const std::string& file : flags.known) {
    std::vector<KnownFailure>& all =
        expectations.known ? *expectations.known : expectations.known.emplace();
    std::ranges::move(read_known(file == built_in_name ? built_in_known_failures() : Path(file)),
                      std::back_inserter(all));
  }
  if (std::filesystem::exists(flags.write_known)) {
    read_known(flags.write_known);  // If it is bad, that is better said before the run.
  }
  if (!flags.baseline.empty()) {
    expectations.baseline = read_run(flags.baseline);
  }
  return expectations;
}

void write_known(const RunRecord& run, const JudgingFlags& flags) {
  if (flags.write_known.empty()) {
    return;
  }
  const bool exists = std::filesystem::exists(flags.write_known);
  const std::vector<KnownFailure> added =
      propose_known(run, exists ? read_known(flags.write_known) : std::vector<KnownFailure>{});
  add_known(flags.write_known, added);
  fmt::print(stderr, "Added {} to {}\n", counted(added.size(), "known failure"),
             printable(flags.write_known));
}

}  // namespace kerndiff
