// kerndiff-mutants: the program behind ci/check-mutants. It exits with 0 if the cases catch the
// share that is asked, 1 if they do not, and 2 if it could not tell.

#include <CLI/CLI.hpp>
#include <cstdio>

#include "harness/case/suite.hpp"
#include "harness/support/error.hpp"
#include "harness/support/names.hpp"
#include "harness/support/parallel.hpp"
#include "harness/toolkit/selection.hpp"
#include "tests/mutation/score.hpp"

namespace kerndiff::mutation {
namespace {

/// Without selectors: all but the cases that are about failing, and the math sweeps, which would
/// outnumber the rest with code that NVIDIA's library supplies.
std::vector<Case> cases_for(std::span<const std::string> selectors) {
  std::vector<Case> cases = select_cases(selectors, built_in_suite(), Variants::quick);
  if (selectors.empty()) {
    std::erase_if(cases, [](const Case& test_case) {
      return test_case.name.starts_with("errors/") || test_case.name.starts_with("faults/") ||
             test_case.name.starts_with("math/");
    });
  }
  return cases;
}

int measure(int count, char** arguments) {
  CLI::App app("Changes the PTX of cases, one instruction at a time, and counts what they catch");
  std::vector<std::string> selectors;
  std::string toolkit;
  std::string arch(portable_arch);
  std::string kind;
  Sample sample;
  unsigned jobs = usable_cores();
  double least_percent = 0;
  constexpr auto kinds = names_of(Kind{});
  app.option_defaults()->always_capture_default()->take_last();
  app.add_option("CASE", selectors, "By default, all but errors, faults and math")->take_all();
  app.add_option("--toolkit", toolkit, "One release")->required();
  app.add_option("--arch", arch, "For the cases that name none");
  app.add_option("--seed", sample.seed);
  app.add_option("--per-case", sample.per_case)->check(CLI::Range(1, 1'000'000));
  app.add_option("--kind", kind, "Only mutants of this kind")
      ->check(CLI::IsMember(std::vector<std::string>(kinds.begin(), kinds.end())));
  app.add_option("--at-least", least_percent, "The percentage of the mutants to catch")
      ->check(CLI::Range(0, 100));
  app.add_option("--jobs", jobs)->check(CLI::Range(1, 1024));
  try {
    app.parse(count, arguments);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  }
  sample.kind = from_name<Kind>(kind);

  const Matrix matrix{.cases = cases_for(selectors),
                      .toolkits = select_toolkits(toolkit, built_in_catalogue(), ToolkitCache()),
                      .drivers = {open_driver("emulator")},
                      .default_arch = arch};
  if (matrix.toolkits.size() != 1) {
    throw Error("--toolkit: '{}' is {} releases, not one", toolkit, matrix.toolkits.size());
  }
  const std::vector<CaseOutcome> outcomes = try_mutants(matrix, sample, jobs);
  const Score score = score_of(outcomes);
  if (score.mutants == 0) {
    throw Error("no case has a mutant; {} has none as {}", outcomes.at(0).name,
                outcomes.at(0).left_out);
  }
  fmt::print("{}", describe(outcomes));
  return score.percent() >= least_percent ? 0 : 1;
}

}  // namespace
}  // namespace kerndiff::mutation

int main(int count, char** arguments) {
  try {
    return kerndiff::mutation::measure(count, arguments);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kerndiff-mutants: %s\n", error.what());
    return 2;
  }
}
