// The driver as an axis of its own.

#include <fmt/core.h>

#include "harness/results/merge.hpp"
#include "tests/helpers/helpers.hpp"
#include "tests/results/sample_results.hpp"

namespace kerndiff {
namespace {

/// One machine's run of two toolkits.
StoredRun on_driver(const std::string& name, const std::string& version, std::string_view letters) {
  StoredRun run = sample_row(letters);
  run.folder = "on-" + version;
  run.record.drivers = {{.name = name, .device = "H100", .version = version}};
  for (Result& result : run.record.results) {
    result.key.driver = name;
    result.key.device = "H100";
    result.key.driver_version = version;
  }
  return run;
}

std::vector<std::string> changes_in(StoredRun& run, const Expectations& expectations = {}) {
  assess(run, expectations);
  std::vector<std::string> lines;
  for (const Change& change : run.record.changes) {
    if (change.is_between_drivers || change.is_against_baseline) {
      lines.push_back(fmt::format("{} {}: {} -> {}", name_of(change.kind), change.key.toolkit,
                                  change.from, change.to));
    }
  }
  return lines;
}

StoredRun three_machines() {
  return {"all", merge_runs({on_driver("system", "590.48.01", "pf"),
                             on_driver("system", "1000.1.02", "pp"),
                             on_driver("system", "535.216.03", "pp")})};
}

TEST(DriverAxis, MachinesMergeAndNeighboursGoByVersion) {
  StoredRun run = three_machines();
  EXPECT_EQ(run.record.drivers.size(), 3);
  EXPECT_THAT(changes_in(run), ElementsAre("regressed 12.1: 535.216.03 -> 590.48.01",
                                           "fixed 12.1: 590.48.01 -> 1000.1.02"));
}

TEST(DriverAxis, AKnownFailureAmongSeveralVersionsHoldsForItsOwn) {
  StoredRun run = three_machines();
  const std::vector<KnownFailure> known = propose_known(run.record, {});
  ASSERT_EQ(known.size(), 1);
  assess(run, {.known = known, .fails_if_stale = true});
  EXPECT_EQ(run.record.conclusion.exit_status, ExitStatus::fine);
  StoredRun other = on_driver("system", "535.216.03", "pf");
  assess(other, {.known = known});
  EXPECT_EQ(other.record.conclusion.exit_status, ExitStatus::unexpected);
}

TEST(DriverAxis, ABaselinePairsAcrossAnUpgradeAndShowsIt) {
  StoredRun tonight = on_driver("system", "590.48.01", "pf");
  EXPECT_THAT(changes_in(tonight, {.baseline = on_driver("system", "575.57.08", "pp")}),
              ElementsAre("regressed 12.1: system 575.57.08 -> system 590.48.01"));
  EXPECT_THAT(tonight.record.baseline.value().upgrades,
              ElementsAre(DriverUpgrade{"system", "575.57.08", "590.48.01"}));
}

TEST(DriverAxis, OneOfSeveralMachinesMayBeUpgraded) {
  StoredRun tonight{"all", merge_runs({on_driver("system", "595.45.04", "pf"),
                                       on_driver("system", "1000.1.02", "pp"),
                                       on_driver("system", "535.216.03", "pp")})};
  assess(tonight, {.baseline = three_machines()});
  EXPECT_EQ(tonight.record.conclusion.exit_status, ExitStatus::fine);
  EXPECT_THAT(tonight.record.baseline.value().upgrades,
              ElementsAre(DriverUpgrade{"system", "590.48.01", "595.45.04"}));
}

}  // namespace
}  // namespace kerndiff
